"""Each field that says how rows are read is checked by verify, or listed in the manual as not checked."""

import json
import re

import pytest

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from tests.samples import ROOT, STORED

MANUAL = (ROOT / "docs/reference/certificate.md").read_text(encoding="utf-8")
TABLE = MANUAL.split("| Covered by the checksum alone |")[1].split("\n\n")[0]
LISTED = {name for row in TABLE.splitlines()[1:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}
ROWS = "a;b;skip;c;y\n" + "".join(
    f"{i % 7},5;{i * i % 211};s;{'pqr'[i % 3]};{int(i % 7 > 3 or i % 3 == 0)}\n" for i in range(200)
)
CHECKSUM_ALONE = None

# Each edit, and what verify says of it once the checksum fits.
EDITS = [
    ("names", ["b", "a", "c"], "NOT VERIFIED.*fingerprint"),
    ("levels", {"c": ["q"]}, "NOT VERIFIED"),
    ("levels", {"c": ["s"]}, "NOT VERIFIED.*levels"),
    ("unused_levels", {"c": 1}, "NOT VERIFIED.*levels"),
    ("named", False, "NOT VERIFIED.*columns.named"),
    ("origin.header", ["b", "a", "skip", "c", "y"], "NOT VERIFIED.*stored order of columns"),
    ("origin.header", ["a", "b", "new", "skip", "c", "y"], "NOT VERIFIED.*origin.header"),
    ("origin.header", ["a", "b", "c", "y"], "NOT VERIFIED.*origin.dropped"),
    ("origin.header", ["a", "b", "skip", "c"], "NOT VERIFIED.*origin.label"),
    ("origin.header", ["y", "a", "b", "skip", "c"], CHECKSUM_ALONE),
    ("origin.label", "skip", "NOT VERIFIED"),
    ("origin.dropped", [], "NOT VERIFIED.*'skip'"),
    ("origin.dropped", ["a", "skip"], "NOT VERIFIED.*origin.header"),
    ("reading.encoding", "cp1251", CHECKSUM_ALONE),
    ("reading.encoding", "../x", "malformed.*reading.encoding"),
    ("reading.decimal", ".", "warning: The certificate has decimal"),
    ("reading.decimal", None, "warning: The certificate has decimal"),
    ("reading.decimal", ";", "malformed.*reading.decimal"),
    ("reading.other_decimal", ["b"], "warning: The certificate has other_decimal"),
    ("reading.other_decimal", ["c"], "malformed.*reading.other_decimal"),
    ("reading.other_decimal", ["b", "b"], "malformed.*twice"),
    ("reading.missing", ["", "other"], "NOT VERIFIED.*reading.missing"),
    ("reading.missing", [], "NOT VERIFIED.*reading.missing"),
    ("reading.missing", ["NA"], "malformed.*reading.missing"),
    ("reading.declared", ["c"], "warning: The certificate has declared"),
    ("reading.declared", ["a"], "malformed.*reading.declared"),
    ("reading.index_base", 1, CHECKSUM_ALONE),
    ("reading.index_base", 2, "malformed.*reading.index_base"),
    ("reading.as_shown", False, CHECKSUM_ALONE),
    ("reading.uncoded", {"c": "p"}, "NOT VERIFIED"),
    ("reading.uncoded", {"a": "p"}, "malformed"),
]


@pytest.fixture
def issued(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text(ROWS)
    flags = ["--drop", "skip", "--model", "tree", "--method", "continuous", "--seed", 0, "--out", "c.json"]
    return json.loads(cli("certify", "d.csv", *flags, "--json").out)


def said_of(fields, cli, data="d.csv"):
    try:
        text = with_checksum(mc.Certificate.from_json(json.dumps(fields))).to_json()
    except mc.InputError as error:
        return 2, str(error)
    with open("edited.json", "w", encoding="utf-8") as file:
        file.write(text)
    result = cli("verify", "edited.json", data)
    return result.status, result.out + result.err


def test_every_field_is_edited(issued, cli):
    columns = issued["columns"]
    inner = {f"{part}.{name}" for part in ("origin", "reading") for name in columns[part]}
    assert {field for field, *_ in EDITS} == inner | columns.keys() - {"origin", "reading"}
    status, text = said_of(issued, cli)
    assert (status, "The certificate has" in text) == (0, False)


@pytest.mark.parametrize(("field", "new", "said"), EDITS)
def test_an_edit_is_caught_or_listed(field, new, said, issued, cli):
    part, _, name = field.rpartition(".")
    (issued["columns"][part] if part else issued["columns"])[name] = new
    status, text = said_of(issued, cli)
    assert re.search(said or "Verified", text)
    assert status or name in LISTED


def test_each_edit_of_a_node_is_caught_or_listed(issued, cli):
    passed = set()
    for node in issued["tree"]:
        for name, old in node.items():
            node[name] = {bool: not old, float: old + 0.001, int: old ^ 1 if type(old) is int else 0}[
                type(old)
            ]
            passed |= set() if said_of(issued, cli)[0] else {name}
            node[name] = old
    assert passed == {"threshold", "missing_left"} <= LISTED


def test_a_decimal_mark_that_changes_a_certified_value_does_not_verify(issued, cli, tmp_path):
    (tmp_path / "e.csv").write_text("a;y\n" + "1.500;high\n2.250;high\n12,5;low\n" * 20)
    fields = json.loads(cli("certify", "e.csv", "--json").out)
    fields["columns"]["reading"]["decimal"] = "."
    assert said_of(fields, cli, "e.csv")[0]


@pytest.mark.parametrize(("name", "new"), [("decimal", ","), ("missing", ["a"]), ("index_base", 0)])
def test_data_from_python_has_no_reading_of_a_file(name, new):
    X, y = [["a"], ["b"]] * 30, [0, 1] * 30
    fields = json.loads(mc.certify_tree(X, y).to_json())
    fields["columns"]["reading"][name] = new
    assert not mc.verify(with_checksum(mc.Certificate.from_json(json.dumps(fields))), X, y)


MISREAD = STORED / "misread"
DOUBTFUL = {"codes", "dashes", "formulas", "marks", "padded-codes", "totals", "versions"}


@pytest.mark.parametrize("file", sorted(MISREAD.glob("*.json")), ids=lambda file: file.stem)
def test_a_file_that_is_now_read_otherwise_still_verifies(file, cli):
    """Each certificate, and the predictions beside it, are those of the release in its name."""
    name = file.stem.rpartition("-")[0]
    (table,) = MISREAD.glob(f"{name}.*")
    result = cli("verify", file, table, "--header")
    assert (result.status, "The count is doubtful" in result.out) == (0, name in DOUBTFUL), result
    if (said := file.with_suffix(".txt")).exists():
        assert cli("predict", file, table, "--header").out == said.read_text()


@pytest.mark.parametrize("command", ["verify", "predict"])
def test_forgotten_data_is_asked_for(command, cli, tmp_path):
    result = cli(command, STORED / "v1-paper.json")
    assert (result.status, result.out, "DATA is missing" in result.err) == (2, "", True)
    cli("certify", "--drop", 2, "--max-steps", 3, "--out", tmp_path / "c.json")
    assert cli(command, tmp_path / "c.json").status == 0


@pytest.mark.parametrize("command", ["verify", "predict"])
def test_the_encoding_can_be_named(command, issued, cli, tmp_path):
    text = "цвет,y\n" + "да,1\nнет,0\n" * 30
    (tmp_path / "d.csv").write_text(text, encoding="utf-8")
    (tmp_path / "e.csv").write_text(text, encoding="cp1251")
    cli("certify", "d.csv", "--header", "--out", "c.json")
    assert cli(command, "c.json", "e.csv", "--header").status
    assert cli(command, "c.json", "e.csv", "--header", "--encoding", "cp1251").status == 0
