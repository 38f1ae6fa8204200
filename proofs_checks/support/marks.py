"""How a check says what it is evidence for."""

import pytest

from microchoice_theory import claims
from microchoice_theory.claim import Evidence

PROVED_IN_COQ, PROVED, PROVED_OF_THE_CODE, PARTLY_IN_COQ, STEP_PROVED, ENUMERATED, *_WEAKER = Evidence
CROSS_CHECKED, PROPERTY_TESTED, EXAMPLES, SIMULATED, SAME_IN_COQ, _, PREMISE = _WEAKER


def checks(name, evidence):
    """Mark a test as evidence of this grade for the claim or the remark with this id. Stack it for several."""
    is_remark = any(remark.id == name for remark in claims.REMARKS)
    return (pytest.mark.remark if is_remark else pytest.mark.claim)(id=name, evidence=evidence)
