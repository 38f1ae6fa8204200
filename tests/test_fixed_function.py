"""The claim that a certificate is one function from a row to a class, for the methods that its check leaves out."""

import pytest

from proofs_checks.support import forms
from proofs_checks.support.statements import stated, value

METHODS = ["paper", "exact", "untouched", "binned"]


@pytest.mark.parametrize(("seed", "form"), list(enumerate(forms.FORMS)))
def test_a_row_gets_one_class_in_any_batch(seed, form):
    assert value(stated("fixed_function"), forms.world(form, METHODS[seed % len(METHODS)], 100 + seed))
