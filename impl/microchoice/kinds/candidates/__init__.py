"""Any scikit-learn estimators, fitted on a part of the rows and counted on the rest: §3 and Lemma 2."""

from microchoice.core.methods import CANDIDATES
from microchoice.options import FIT_FRACTION, POSITIVE, Option
from microchoice.registry import Kind

KIND = Kind(
    name="candidates",
    model="fixed",
    takes="estimators",
    gives_scores=True,
    methods=(CANDIDATES,),
    options=(
        Option("estimators", (), "The candidates, which are left untouched.", flag_type=None),
        FIT_FRACTION,
        POSITIVE,
    ),
    certify=f"{__name__}.training:certify",
    certificate="microchoice.kinds.predictions.certificate:FixedCertificate",
    description=f"{__name__}.certificate:CandidatesDescription",
    recount=f"{__name__}.recount:CandidatesRecount",
)
