"""Any classifier, known only by its predictions: the fixed-classifier bound of §3."""

from microchoice.core.methods import PREDICTIONS
from microchoice.options import MODEL_FILE
from microchoice.registry import Kind

KIND = Kind(
    name="predictions",
    model="fixed",
    takes="predictions",
    methods=(PREDICTIONS,),
    options=(MODEL_FILE,),
    certify=f"{__name__}.counting:certify",
    certificate=f"{__name__}.certificate:FixedCertificate",
    description=f"{__name__}.certificate:PredictionsDescription",
    recount=f"{__name__}.recount:PredictionsRecount",
)
