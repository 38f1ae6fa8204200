"""The JSON form of a certificate. The files in stored/ are never rewritten: every release must read them."""

import json
from types import SimpleNamespace

import jsonschema
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import microchoice as mc
from microchoice.certificate import storage
from microchoice.certificate.checksum import is_unedited
from tests.certificate import schema
from tests.samples import STORED

FILES = sorted(STORED.glob("*.json"))
WITH_A_COMMAND = [file for file in FILES if not file.stem.endswith("-candidates")]
SCHEMA = schema.published()
every_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


def table_of(file):
    """The data that a stored certificate is of."""
    tables = {"v1-fitted": "numbers.csv", "v2-fitted": "numbers.csv", "v2-binned": "commas.csv"}
    since_3 = {"fitted": "numbers.csv", "predictions": "said.csv", "doubted": "numbered.csv"}
    since_3 |= dict.fromkeys(["exact", "binned", "continuous", "candidates"], "visits.csv")
    since_3 |= dict.fromkeys(["losses", "slices", "anytime", "threshold", "boosting"], "screening.csv")
    since_3["counts"] = "counts.csv"
    version, _, kind = file.stem.partition("-")
    return STORED / (tables.get(file.stem) or (version >= "v3" and since_3.get(kind)) or "mixed.csv")


def outline(schema):
    """The fields of each object and their plain types. The rest of the wording varies with pydantic's release."""
    return {
        name: (part["required"], {field: kind.get("type") for field, kind in part["properties"].items()})
        for name, part in schema["$defs"].items()
    }


def test_each_kind_is_stored_and_the_published_schema_is_current():
    assert len(FILES) >= 38
    assert outline(schema.current()) == outline(SCHEMA)


@every_file
def test_a_stored_certificate_opens_whole(file):
    fields = json.loads(file.read_bytes())
    jsonschema.validate(fields, SCHEMA)
    text = mc.Certificate.from_json(file.read_bytes()).to_json()
    opened = json.loads(text)
    jsonschema.validate(opened, SCHEMA)
    assert is_within(fields, opened | (opened["migrated_from"] or {}))
    assert mc.Certificate.from_json(text).to_json() == text


def is_within(old, new):
    """Every field is there with its value, and only fields were added."""
    if isinstance(old, dict):
        return all(is_within(value, new[name]) for name, value in old.items())
    return old == new


@every_file
def test_an_edit_still_shows_once_the_certificate_is_migrated(file):
    fields = json.loads(file.read_bytes()) | {"warnings": ["An edit."]}
    assert not is_unedited(mc.Certificate.from_json(json.dumps(fields)))


@pytest.mark.parametrize("file", WITH_A_COMMAND, ids=lambda file: file.stem)
def test_a_stored_certificate_verifies_and_predicts(file, cli):
    table = table_of(file)
    assert cli("verify", file, table).status == 0
    if json.loads(file.read_bytes())["model"] != "fixed":
        assert cli("predict", file, table).out == file.with_suffix(".csv").read_text()


@pytest.mark.parametrize("version", [3, 4])
def test_the_stored_candidates_verify_with_the_rule_that_was_kept(version):
    file = STORED / f"v{version}-candidates.json"
    cert, rows = mc.Certificate.from_json(file.read_bytes()), pd.read_csv(table_of(file))
    model = SimpleNamespace(predict=lambda X: np.where(X["length"] > 53.55, "wide", "narrow"))
    result = mc.verify(
        cert, rows[list(cert.columns.names)], rows["kind"], groups=rows["patient"], model=model
    )
    assert result.passed, result.mismatch


def test_the_stored_decimal_mark_reads_a_row_that_shows_none(cli, tmp_path):
    for length, kind in [("1.500", "wide"), ("1,500", "narrow")]:
        (tmp_path / "new.csv").write_text(f"length;mass;shade\n{length};0;pale\n")
        assert cli("predict", STORED / "v2-binned.json", tmp_path / "new.csv").out == f"prediction\n{kind}\n"


@every_file
def test_another_json_writer_does_not_break_the_checksum(file):
    whole_as_integer = json.loads(
        file.read_bytes(), parse_float=lambda text: json.loads(text.removesuffix(".0"))
    )
    cert = mc.Certificate.from_json(
        json.dumps(whole_as_integer, sort_keys=True, indent=4, ensure_ascii=False)
    )
    assert is_unedited(cert)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("v1-paper", '"format_version": 1', '"format_version": 5', "needs a later microchoice"),
        ("v1-paper", '"format_version": 1', '"format_version": 0', "there is no format 0"),
        ("v1-paper", '"delta": 0.05', '"delta": 0.05, "guarantees": []', "format 1 has no such field"),
        ("v2-paper", '"format_version": 2', '"format_version": 1', "at reading: format 1 has no such"),
        ("v3-paper", '"format_version": 3', '"format_version": 4', "malformed at"),
        ("v1-paper", '"procedure_version": 1', '"procedure_version": 2', "needs a later microchoice"),
        ("v1-paper", '"format_version": 1,', "", "no format_version"),
        ("v1-paper", '"delta": 0.05', '"delta": NaN', "at delta"),
        ("v1-paper", '"delta": 0.05', '"delta": "0.05"', "at delta"),
        ("v1-paper", '"delta": 0.05', '"delta": 0.5, "delta": 0.05', "given twice"),
        ("v1-paper", '"delta": 0.05', '"delta": 0.05, "extra": 1', "at extra"),
        ("v1-paper", '"weights": [', '"weights": [1.0, ', "weights and fill"),
        ("v1-paper", '"model": "perceptron"', '"model": "pickle"', "malformed"),
        ("v1-binned", '"left": 1,', '"left": 0,', "do not form a tree"),
        ("v1-binned", '"outcome": 1', '"outcome": 9', "does not exist"),
    ],
)
def test_a_malformed_certificate_is_refused_with_its_cause(file, old, new, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.Certificate.from_json((STORED / f"{file}.json").read_text().replace(old, new, 1))


@given(file=st.sampled_from(FILES), at=st.floats(0, 1), junk=st.none() | st.binary(max_size=3))
def test_a_cut_or_damaged_certificate_opens_or_gets_an_input_error(file, at, junk):
    content = file.read_bytes().rstrip()
    cut = int(at * (len(content) - 1))
    if junk is None:
        with pytest.raises(mc.InputError, match="cut off"):
            mc.Certificate.from_json(content[:cut])
        return
    try:
        cert = mc.Certificate.from_json(content[:cut] + junk + content[cut + 1 :])
    except mc.InputError:
        return
    assert mc.Certificate.from_json(cert.to_json()) == cert


def test_deep_nesting_and_great_size_are_refused(monkeypatch):
    with pytest.raises(mc.InputError, match="malformed"):
        mc.Certificate.from_json("[" * 10**6)
    monkeypatch.setattr(storage, "MAX_CERTIFICATE_BYTES", 100)
    with pytest.raises(mc.InputError, match="limit"):
        mc.Certificate.from_json(FILES[0].read_bytes())


@every_file
def test_an_unknown_field_is_refused_at_any_depth(file):
    fields = json.loads(file.read_bytes())
    nested = [fields["columns"], fields["columns"]["origin"], *fields["trace"], *fields.get("tree", [])]
    nested += [fields.get("groups"), *fields.get("class_counts", [])]
    for holder in filter(None, [fields, *nested, fields["columns"].get("reading")]):
        holder["added"] = 1
        with pytest.raises(mc.InputError, match=r"malformed at .*added"):
            mc.Certificate.from_json(json.dumps(fields))
        assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(fields)
        del holder["added"]
