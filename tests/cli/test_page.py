"""microchoice show --html. The page is read back as XML, and the commands on it are run."""

import base64
import json
import re
import shlex
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.certificate import picture
from microchoice.certificate.checksum import with_checksum
from microchoice.kinds.tree.nodes import Leaf, Split
from proofs_checks.support.forgery import edited
from tests.samples import STORED, csv_text, two_clouds

X, y = two_clouds()
SAID, GROUPS = (X.sum(axis=1) > 2.6).astype(int), np.arange(len(y)) // 2
FIXED = mc.certify_predictions(y, SAID)
HOSTILE, SPELLED = "</pre><script>{{7*7}}$x$&amp;\u202e\x1b", r"</pre><script>{{7*7}}$x$&amp;\u202e\x1b"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_trace(monkeypatch):
    """Drawing takes most of the time."""
    monkeypatch.setattr(picture, "small_trace", lambda _: None)


@pytest.fixture
def page(cli):
    def write(cert, *flags, name="cert.json"):
        Path(name).write_text(cert.to_json())
        result = cli("show", Path(name).absolute(), "--html", "page.html", *flags)
        assert (result.status, result.out) == (0, ""), result.err
        return ElementTree.parse("page.html").getroot()

    return write


def part(root, name):
    return root.find(f".//*[@id='{name}']")


def words(element):
    return " ".join("".join(element.itertext()).split())


def rows(element):
    return [[words(cell) for cell in row] for row in element.iterfind(".//tbody/tr")]


def commands(root):
    return ["".join(block.itertext()) for block in part(root, "verify").iter("pre")]


def rounded_up(shown, bound):
    return bound <= Fraction(shown.removesuffix("%")) / 100 < 1.01 * bound


def require_offline(root):
    assert not {"script", "link", "a", "iframe", "object", "form"} & {element.tag for element in root.iter()}
    assert not re.search(r"url\(|@import|https?:", Path("page.html").read_text(encoding="utf-8"))
    assert all(image.get("src").startswith("data:") for image in root.iter("img"))


@pytest.mark.parametrize("file", sorted(STORED.glob("*.json")), ids=lambda file: file.stem)
def test_every_stored_certificate_has_a_page(file, page, no_trace, tmp_path):
    root = page(cert := mc.Certificate.from_json(file.read_bytes()))
    require_offline(root)
    assert rounded_up(re.search(r"at most ([\d.]+%)", words(part(root, "guarantee")))[1], cert.risk_bound)
    assumed = [words(item) for item in part(root, "assumptions").iter("li")]
    assert assumed == [f"Cannot be checked: {one}" for one in cert.assumptions]
    assert [words(item) for item in part(root, "warnings").iter("li")] == list(cert.warnings)
    assert cert.fingerprint in words(part(root, "data"))
    assert f"here it is {cert.pub}." in words(part(root, "method"))
    assert ("That one is built in" in words(root)) == cert.pub_built_in
    assert ("does not record the errors" in words(part(root, "classes"))) == (cert.class_counts is None)
    assert "The page itself verified nothing" in words(root)
    assert tmp_path.name not in words(root)


def test_a_run_is_drawn_and_its_page_is_always_the_same(page):
    cert = mc.Certificate.from_json((STORED / "v1-paper.json").read_bytes())
    require_offline(root := page(cert))
    drawing = ElementTree.fromstring(base64.b64decode(root.find(".//img").get("src").partition(",")[2]))
    assert f"kept: step {cert.step}," in words(drawing)
    assert ElementTree.tostring(page(cert)) == ElementTree.tostring(root)


def test_counts_are_marked_as_counts_and_bounds_are_rounded_up(page):
    labels, said = ["rare"] * 50 + ["usual"] * 950, ["rare"] * 41 + ["usual"] * 959
    root = page(mc.certify_predictions(labels, said))
    assert "worst on the class 'rare', where it got 9 of 50 rows wrong (18.0%)" in words(
        part(root, "guarantee")
    )
    assert "counts, not bounds" in words(part(root, "classes"))
    assert rows(part(root, "classes")) == [["'rare'", "50", "9", "18.0%"], ["'usual'", "950", "0", "0%"]]

    root = page(cert := mc.certify_predictions(labels, said, per_class=True))
    shown = [row[-1] for row in rows(part(root, "classes"))]
    assert list(map(rounded_up, shown, cert.class_bounds)) == [True, True]
    assert f"is {shown[0]}, for the class 'rare'" in words(part(root, "guarantee"))
    bars = [float(bar.get("width")[:-1]) for bar in root.iterfind(".//rect[@class='bound']")]
    bounds = np.array([cert.risk_bound, *cert.class_bounds])
    assert bars == pytest.approx(bounds * bars[1] / bounds[1], abs=0.02)


def test_every_bound_is_rounded_up_wherever_it_stands(page):
    cert = (
        mc.CertifiedClassifier([DummyClassifier()] * 2, per_class=True, random_state=0).fit(X, y).certificate_
    )
    trace = tuple(replace(step, risk_bound=0.77701) for step in cert.trace)
    text = words(page(edited(cert, risk_bound=0.77701, class_bounds=(0.77701,) * 2, trace=trace)))
    assert (text.count("77.8%"), text.count("77.7%")) == (11, 0)


def test_a_vacuous_bound_is_called_so_even_without_its_warning(page):
    cert = mc.certify_predictions([0, 1], [1, 0], per_class=True)
    text = words(part(page(with_checksum(replace(cert, warnings=()))), "guarantee"))
    assert "That bound is vacuous" in text
    assert "For 2 of the 2 classes the bound is 100%" in text


def test_the_page_has_every_class_in_full(page):
    labels = [f"{i:03}" + "x" * 300 for i in range(300)]
    root = page(mc.certify_predictions(labels * 2, labels + labels[::-1]))
    assert [row[0] for row in rows(part(root, "classes"))] == list(map(repr, labels))
    assert "The worst 12 of 300 classes" in words(part(root, "picture"))


def test_a_wide_perceptron_and_a_large_tree_are_cut_short_and_say_so(page):
    cert = mc.certify_perceptron(X, y, max_steps=0, seed=0)
    columns = replace(cert.columns, names=tuple(f"f{i}" for i in range(3000)), named=True)
    wide = replace(cert, columns=columns, weights=tuple(map(float, range(3000))), fill=(0.5,) * 3000)
    root = page(with_checksum(wide))
    assert rows(part(root, "model"))[1:] == [[f"f{i}", str(i), "0.5"] for i in range(1, 101)]
    assert "the first 100 of 2,999 weights" in words(root)
    assert "'f99' and 2,900 more" in words(root)

    fork, leaf = {"column": 0, "threshold": 0.0, "missing_left": True, "rows": 1}, Leaf(0, 1, 0)
    nodes = (*(Split(left=2 * i + 1, right=2 * i + 2, **fork) for i in range(400)), *[leaf] * 401)
    large = replace(mc.certify_tree(X, y, max_steps=0, seed=0), tree=nodes)
    assert "the first 500 of 800 lines" in words(page(with_checksum(large)))


def hostile(model):
    """A certificate in which every text that can be is HOSTILE."""
    frame = pd.DataFrame({HOSTILE: X.sum(axis=1), f"{HOSTILE}2": np.where(X[:, 0] > 1, HOSTILE, "b")})
    labels, groups = np.where(y, HOSTILE, "b"), pd.Series(GROUPS, name=HOSTILE)
    if model == "fixed":
        chooser = mc.CertifiedClassifier([DummyClassifier()] * 2, per_class=True, random_state=0)
        cert = chooser.fit(frame, labels, groups=groups).certificate_
        cert = replace(cert, candidates=(HOSTILE,) * 2, predictions_fingerprint=HOSTILE)
    else:
        cert = getattr(mc, f"certify_{model}")(frame, labels, max_steps=5, groups=groups, seed=0)
    texts = dict.fromkeys(["pub", "issued_by", "fingerprint"], HOSTILE)
    texts |= {"warnings": (HOSTILE,), "assumptions": (HOSTILE,)}
    return with_checksum(replace(cert, **texts, groups=replace(cert.groups, fingerprint=HOSTILE)))


@pytest.mark.parametrize("model", ["perceptron", "tree", "fixed"])
def test_a_user_s_text_stays_text(model, page, no_trace):
    root = page(hostile(model), "--steps", name="<i>&\u202e.json")
    require_offline(root)
    assert words(root.find(".//title")).endswith(r"<i>&\u202e.json")
    for name in ("warnings", "assumptions", "picture", "data", "method", "classes", "model"):
        assert SPELLED in words(part(root, name)), name
    assert "".join(root.itertext()).replace("\n", "").isprintable()


def test_a_word_in_hebrew_cannot_move_the_numbers_beside_it(page):
    root = page(with_checksum(replace(FIXED, warnings=("שם פרטי <= 3",))))
    isolated = part(root, "warnings").find(".//bdi")
    assert (isolated.text, isolated.tail) == ("שם פרטי", " <= 3")


@pytest.mark.parametrize("name", ["it's $(a) `b`;*.json", "--pub.json", "a\nb\u202e.json", "a\udcff  b.json"])
def test_a_shell_reads_the_certificate_s_name_as_it_is(name, page):
    script = f'microchoice() {{ printf %s "$2"; }}; {commands(page(FIXED, name=name))[0]}'
    seen = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    assert seen.decode(errors="surrogateescape") == "./" * name.startswith("-") + name


@pytest.mark.parametrize("kind", ["built in", "tree", "predictions"])
def test_the_command_on_the_page_verifies(kind, page, cli, no_trace):
    if kind == "built in":
        cert = mc.Certificate.from_json(cli("certify", "--max-steps", 2, "--seed", 0, "--json").out)
    elif kind == "tree":
        Path("DATA").write_text(csv_text(X, y))
        cert = mc.certify_tree(X, y, max_steps=2, seed=0)
    else:
        pd.DataFrame({"LABELS": y, "PREDICTIONS": SAID, "GROUPS": GROUPS}).to_csv("DATA", index=False)
        cert = mc.certify_predictions(y, SAID, groups=GROUPS)
    root = page(cert, name="my cert.json")
    result = cli(*shlex.split(commands(root)[0])[1:])
    assert (result.status, "Verified" in result.out) == (0, True), result.err
    assert words(part(root, "guarantee").find("p")) in result.out


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_the_python_on_the_page_verifies(groups, page, capsys):
    model = mc.CertifiedClassifier(DecisionTreeClassifier(max_depth=1)).fit(X, y, groups=groups)
    names = {"X": X, "y": y, "predicted": SAID, "groups": groups, "model": model}
    for cert, blocks in [(model.certificate_, 1), (mc.certify_predictions(y, SAID, groups=groups), 2)]:
        found = commands(page(cert, name="it's.json"))
        exec(found[-1], dict(names))
        assert (len(found), capsys.readouterr().out) == (blocks, "True None\n")


def test_steps_go_on_the_page_and_json_is_still_printed(page, cli):
    assert part(page(FIXED), "steps") is None
    table = cli("show", "cert.json", "--steps").out.split("\n\n")[-1]
    assert part(page(FIXED, "--steps"), "steps").find("pre").text == table
    result = cli("show", "cert.json", "--json", "--html", "other.html")
    assert json.loads(result.out) == json.loads(FIXED.to_json())
    assert Path("other.html").read_text(encoding="utf-8").endswith("</html>\n")


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("cert.json", "cert.json", "would be lost"),
        ("cert.json", "link.html", "would be lost"),
        ("cert.json", "none/page.html", "no folder"),
        ("edited.json", "page.html", "checksum shows an edit"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(source, target, cause, cli):
    Path("cert.json").write_text(FIXED.to_json())
    Path("edited.json").write_text(replace(FIXED, risk_bound=0.001).to_json())
    Path("page.html").write_text("earlier")
    Path("link.html").symlink_to("cert.json")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    result = cli("show", source, "--html", target)
    assert (result.status, cause in result.err) == (2, True)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before
