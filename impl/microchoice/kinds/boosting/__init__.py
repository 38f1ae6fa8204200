"""Gradient-boosted trees, fitted on a part of the rows and counted on the rest: the bound of §3."""

from microchoice.core.methods import HOLDOUT
from microchoice.options import FIT_FRACTION, POSITIVE, whole_number
from microchoice.registry import Kind

ROUNDS = whole_number("rounds", 100, "The rounds of boosting. Each adds a small tree.", low=1, high=10_000)

KIND = Kind(
    name="boosting",
    gives_scores=True,
    methods=(HOLDOUT,),
    options=(POSITIVE, FIT_FRACTION, ROUNDS),
    certify=f"{__name__}.training:certify",
    certificate=f"{__name__}.certificate:BoostingCertificate",
    description=f"{__name__}.certificate:BoostingDescription",
    recount=f"{__name__}.recount:BoostingRecount",
)
