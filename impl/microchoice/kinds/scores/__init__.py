"""Any model, known only by its scores, and a threshold on those for a recall that is given."""

from microchoice.core.methods import THRESHOLD
from microchoice.options import MODEL_FILE, POSITIVE
from microchoice.registry import Kind

KIND = Kind(
    name="scores",
    model="fixed",
    takes="scores",
    gives_scores=True,
    methods=(THRESHOLD,),
    options=(POSITIVE, MODEL_FILE),
    certify=f"{__name__}.threshold:certify",
    certificate="microchoice.kinds.predictions.certificate:FixedCertificate",
    description=f"{__name__}.threshold:ScoresDescription",
    recount="microchoice.kinds.predictions.recount:PredictionsRecount",
)
