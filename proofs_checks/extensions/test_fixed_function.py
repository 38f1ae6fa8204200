"""A certificate is one function from a row to a class, in every container and file format."""

from functools import cache

import pytest

from microchoice_theory.extensions import premises
from microchoice_theory.notation import S, m
from proofs_checks.support import forms
from proofs_checks.support.marks import EXAMPLES, PROPERTY_TESTED, checks
from proofs_checks.support.statements import stated, value

world = cache(forms.world)


@checks("fixed_function", PROPERTY_TESTED)
@pytest.mark.parametrize("form", forms.FORMS)
def test_a_row_gets_one_class_in_any_batch_and_its_errors_were_counted(form):
    found = world(form, "continuous", forms.FORMS.index(form))
    assert value(stated("fixed_function"), found)
    assert len(set(found[premises.alone].values())) >= len(forms.SEEN) - 1  # In a CSV file, NA is missing.


@checks("fixed_function", EXAMPLES)
def test_it_fails_if_one_row_of_one_batch_changes_or_one_error_goes_uncounted():
    found, statement = world("array", "continuous", 0), stated("fixed_function")
    assert found[m] > 2
    assert value(statement, found)
    assert not value(statement, found | {m: found[m] - 1})
    for batch in found[premises.batches][1:]:
        changed = found[premises.predicted] | {(batch, batch[-1]): "another class"}
        assert not value(statement, found | {premises.predicted: changed})


@checks("fixed_function", EXAMPLES)
def test_more_errors_may_be_certified_than_predict_makes():
    """A tie is counted as a mistake, though it is predicted rightly for one class."""
    found = world("array", "continuous", 0)
    assert value(stated("fixed_function"), found | {m: len(found[S])})
