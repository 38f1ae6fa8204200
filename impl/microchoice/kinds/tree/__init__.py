"""Decision trees, bounded on the rows that grew them: the application to CART that §6 names and does not give."""

from microchoice.core.methods import BINNED, CONTINUOUS
from microchoice.limits import MAX_SPLITS
from microchoice.options import N_TEST, POSITIVE, STEPS, whole_number
from microchoice.registry import Kind

KIND = Kind(
    name="tree",
    methods=(BINNED, CONTINUOUS),
    options=(POSITIVE, whole_number(STEPS.name, STEPS.default, STEPS.help, low=0, high=MAX_SPLITS), N_TEST),
    certify=f"{__name__}.training:certify",
    certificate=f"{__name__}.certificate:TreeCertificate",
    description=f"{__name__}.certificate:TreeDescription",
    recount=f"{__name__}.recount:TreeRecount",
    compare=f"{__name__}.comparison:compare",
)
