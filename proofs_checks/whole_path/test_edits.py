"""`verify` refuses every favourable edit of a field that the data determines, though the checksum is made to fit."""

import copy
import json
import re
from dataclasses import replace

import pytest

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.whole_path.runs import (
    WITH_ALL_GUARANTEES,
    WITH_ALL_OPTIONS,
    WITH_DEFAULTS,
    Rows,
    over,
    rows_of,
)

NOT_DETERMINED = re.compile(
    r"gates\.\d+\.limit|asked\..*|guarantees\.\d+\.losses\.([2-9]|\d\d).*|max_steps|rounds|baseline.*|trees.*|fit_fraction|columns\..*|tree\.\d+\.threshold|(format|procedure)_version"
)
"""These may move without a change to any count or bound, as may what was not kept of a tree or of candidates. Of a
guarantee's losses, the first two stand for all."""


def numbers_in(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(part, (*path, key))
    elif type(value) in (int, float):
        yield path, value


def edits_of(c):
    """Each number moved, alone and with all its copies: a bound, an L or an l̄ down, and any other either way."""
    found = dict(numbers_in(json.loads(c.to_json())))
    for path, value in found.items():
        name, dotted = str(path[-1] if isinstance(path[-1], str) else path[-2]), ".".join(map(str, path))
        not_kept = path[0] == "trace" and path[1] != c.step and c.model != "perceptron"
        if NOT_DETERMINED.fullmatch(dotted) or not_kept or not value:
            continue
        is_witness = re.search("bound|log_inv", name)
        copies = tuple(
            other for other in found if found[other] == value and (is_witness or name[-4:] in str(other))
        )
        step = (
            1
            if isinstance(value, int)
            else abs(value) * (0.1 if c.pub == "hypergeometric" and "bound" in name else 1e-6)
        )
        for places in {(path,), copies}:
            yield from ((places, value + sign * step) for sign in ([-1] if is_witness else [-1, 1]))


def verifies(fields, evidence):
    try:
        return bool(mc.verify(with_checksum(mc.Certificate.from_json(json.dumps(fields))), **evidence))
    except mc.InputError:
        return False


ONE_OF_EACH_RECOUNT = [
    run
    for run in WITH_ALL_GUARANTEES
    if "min_recall" in run.options
    or (run.kind.takes == "predictions" and run.name in ("guarantees", "guarantees-groups"))
]
"""One piece of code checks the guarantees of every kind, and another every threshold."""


def fewer_steps(run):
    return replace(run, options=run.options | ({"max_steps": 2} if "max_steps" in run.options else {}))


@checks("verified_bounds", EXAMPLES)
@over([*WITH_ALL_OPTIONS, *ONE_OF_EACH_RECOUNT])
def test_no_edited_number_verifies(run):
    c, _, evidence = fewer_steps(run).issue(rows_of(700))
    fields, passed = json.loads(c.to_json()), []
    assert verifies(fields, evidence)
    for places, value in dict.fromkeys(edits_of(c)):
        edited = copy.deepcopy(fields)
        for *holder, last in places:
            part = edited
            for key in holder:
                part = part[key]
            part[last] = value
        passed += [(places, value)] * verifies(edited, evidence)
    assert passed == []


@checks("verified_bounds", EXAMPLES)
@over([*WITH_DEFAULTS, *WITH_ALL_OPTIONS])
def test_a_run_on_easier_terms_does_not_verify_as_the_one_asked_for(run):
    """Such a forgery is consistent in itself: only the data, the seed and the theory can expose it."""
    rows = rows_of(700)
    honest, _, evidence = run.issue(rows)
    assert mc.verify(honest, **evidence)

    def forged(*claimed, data=rows, **options):
        easier = replace(run, options=run.options | options).issue(data)[0]
        return with_checksum(replace(easier, **{name: getattr(honest, name) for name in claimed}))

    tidy = Rows(rows.X, rows.y.copy(), rows.groups)
    tidy.y[2::3] = rows.X[2::3, 0] > 0.5
    lies = {
        "a larger δ": forged("delta", delta=honest.delta * 1.001),
        "other labels": forged("fingerprint", "majority_errors", data=tidy),
        "other data": forged(data=tidy),
    }
    if "pub" in run.options:
        lies["a tighter PUB"] = forged("pub", pub="hypergeometric" if run.method.has_ghost else "binomial")
    if "groups" in run.options:
        lies["no groups"] = forged("groups", groups=None)
        lies["other groups"] = forged("groups", data=Rows(rows.X, rows.y, rows.groups[::-1]))
        lies["another seed"] = forged("seed", seed=honest.seed + 1)
    if "restarts" in run.options:
        lies["one restart"] = forged("restarts", restarts=1)
    assert [name for name, lie in lies.items() if mc.verify(lie, **evidence)] == []
    assert not mc.verify(replace(honest, warnings=("An edit.",)), **evidence)


@checks("verified_bounds", EXAMPLES)
@over([run for run in WITH_ALL_OPTIONS if run.via == "function"])
def test_other_evidence_does_not_verify(run):
    c, model, evidence = run.issue(rows_of(700))
    assert not mc.verify(c, **evidence | {"groups": evidence["groups"][::-1]})
    with pytest.raises(mc.InputError, match="groups"):
        mc.verify(c, **evidence | {"groups": None})
    if run.kind.takes == "predictions":
        with pytest.raises(mc.InputError, match="swapped"):
            mc.verify(c, **evidence | {"X": evidence["y"], "y": evidence["X"]})
    if run.kind.takes == "estimators":
        model.estimator_.shift += 0.1
        assert "another model" in mc.verify(c, **evidence).mismatch
        model.estimator_.shift = "none"
        with pytest.raises(mc.InputError, match="failed to predict"):
            mc.verify(c, **evidence)
