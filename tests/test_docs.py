"""Every example in the manual runs, page by page, in order, in an empty folder.

- A ``python`` block is run. If its first line is ``# file: NAME``, it is written to that file instead.
- In a ``console`` block, each ``$ microchoice ...`` line is run. The lines under it must be whole lines of
  its output (standard output, then standard error), one after another; a line ``...`` skips any number.
  Blank lines and the width of spaces do not count. A command may exit with 2 only if an ``error:`` line is shown,
  and with 1 only if some output is. Other ``$`` lines are not run.
"""

import fnmatch
import itertools
import re
import shlex
from pathlib import Path

import pytest

from microchoice import registry
from microchoice.core.draws import Draws

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(text):
    return re.findall(r"^```(python|console)\n(.*?)^```", text, flags=re.M | re.S)


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def appears(shown, output):
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in lines(shown))
    return re.search(f"^{pattern}", "".join(f"{line}\n" for line in lines(output)), flags=re.M) is not None


def run_console(block, cli):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", " "), flags=re.M):
        program, *arguments = shlex.split(command, comments=True)
        if program == "microchoice":
            result = cli(*arguments)
            output = result.out + result.err
            assert appears(shown, output), f"$ {command}\n{output}"
            expected = {0: True, 1: set(lines(shown)) - {"..."}, 2: "error:" in shown.lower()}
            assert expected[result.status or 0], f"$ {command} exited with {result.status}\n{output}"


def run_page(text, name, cli):
    names = {}
    for language, block in blocks(text):
        if language == "console":
            run_console(block, cli)
        elif file := re.match(r"# file: (\S+)\n", block):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(block, encoding="utf-8")
        else:
            exec(compile(block, name, "exec"), names)
    return names


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for table in ("KINDS", "GUARANTEES"):  # An example may register its own.
        monkeypatch.setattr(registry, table, dict(getattr(registry, table)))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page.read_text(encoding="utf-8"))], ids=name_of
)
def test_the_examples_of_a_page_run_in_order(page, cli, capsys):
    def quiet_cli(*arguments):
        capsys.readouterr()  # What Python blocks printed is not the command's output.
        return cli(*arguments)

    run_page(page.read_text(encoding="utf-8"), page.name, quiet_cli)


@pytest.mark.parametrize("page", [page for page in PAGES if page.parent.name == "guide"], ids=name_of)
def test_a_page_of_the_guide_has_an_example_on_its_first_screen(page):
    assert re.search(
        r"^```(python|console)$", "\n".join(page.read_text(encoding="utf-8").splitlines()[:20]), flags=re.M
    )


@pytest.mark.parametrize(
    ("shown", "matches"),
    [
        ("a\nb  1", True),
        ("b 1\nc", True),
        ("a\n...\nc", True),
        ("a\nc", False),
        ("c\n...\na", False),
        ("b", False),
        ("1", False),
    ],
)
def test_shown_output_is_matched_by_whole_lines_in_order(shown, matches):
    assert appears(shown, "a\n\n  b 1\nc\n") == matches


@pytest.mark.parametrize("block", ["$ microchoice pubs\nno such line\n", "$ microchoice check-pub nothing\n"])
def test_a_wrong_example_fails(block, cli):
    with pytest.raises(AssertionError):
        run_page(f"```console\n{block}```\n", "page", cli)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_named_source_files_exist(page):
    text = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    sources = [
        f"/{path.as_posix()}"
        for top in ("impl", "theory", "proofs_checks", "tests", "examples")
        for path in (ROOT / top).rglob("*.py")
    ]
    named = re.findall(r"`(?:pytest )?([\w/*]+\.py)`", text)
    assert [name for name in named if not fnmatch.filter(sources, f"*/{name}")] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_to_sections_find_their_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / (file or page.name)).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", target, flags=re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_check_in_the_recipe_passes_on_its_claim(cli, monkeypatch):
    names = run_page((ROOT / "docs/contributing/adding.md").read_text(encoding="utf-8"), "adding.md", cli)
    monkeypatch.setattr("microchoice_theory.claims.CLAIMS", names["ENTRIES"])
    monkeypatch.setattr("proofs_checks.support.statements.READ", read := set())
    names["test_the_weights_spent_are_those_of_the_code"]()
    assert read == {("weights_spent", "statement")}


def test_the_draws_quoted_in_the_worked_example_are_those_of_its_seed(cli):
    names = run_page((ROOT / "docs/proofs/example.md").read_text(encoding="utf-8"), "example.md", cli)
    assert names["uniforms"] == [round(float(u), 4) for u in itertools.islice(Draws(0).uniforms(), 2)]
