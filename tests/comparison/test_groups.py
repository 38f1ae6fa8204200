"""`compare` on rows that come in groups, and the options that it refuses."""

import json

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.core.rows import one_of_each_group
from microchoice.data.groups import as_groups
from tests.samples import two_clouds

pytestmark = pytest.mark.usefixtures("no_boosting")
X, y = two_clouds(rows=450)
PATIENTS = pd.Series(np.arange(450) % 150, name="patient")
OPTIONS = {"max_steps": 6, "seed": 3}


@pytest.mark.parametrize(
    ("model", "certify"), [("perceptron", mc.certify_perceptron), ("tree", mc.certify_tree)]
)
def test_every_entry_is_on_the_rows_that_certify_draws(model, certify):
    comparison = mc.compare(X, y, model=model, groups=PATIENTS, **OPTIONS)
    certificate = certify(X, y, groups=PATIENTS, **OPTIONS)
    assert comparison[certificate.method].risk_bound == certificate.risk_bound
    for field in ("rows", "groups", "majority_errors"):
        assert getattr(comparison, field) == getattr(certificate, field)

    drawn = one_of_each_group(as_groups(PATIENTS, 450).codes, Draws(3))
    alone = mc.compare(X[drawn], y[drawn], model=model, **OPTIONS)
    assert comparison.entries == alone.entries
    for words in ("on a random row of a new group", "the groups are", "150 groups in 450 rows, by 'patient'"):
        assert words in comparison.summary()
    assert "group" not in alone.summary()
    assert json.loads(comparison.to_json())["groups"]["count"] == 150


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "fixed"}, "use certify --predictions"),
        ({"per_class": True}, "use certify --per-class"),
        ({"groups": PATIENTS[:9]}, "groups has 9 entries"),
        ({"groups": "patient", "model": "tree"}, "not a name"),
    ],
)
def test_a_refusal_names_its_cause(options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.compare(X, y, **options)
