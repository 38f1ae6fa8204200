"""The perceptron of §6, bounded from its own training run."""

from microchoice.core.methods import EXACT_RANKS, PAPER, UNTOUCHED
from microchoice.limits import MAX_RESTARTS
from microchoice.options import KEEP, N_TEST, POSITIVE, STEPS, Option, switch, whole_number
from microchoice.registry import Kind

KIND = Kind(
    name="perceptron",
    methods=(PAPER, EXACT_RANKS, UNTOUCHED),
    options=(
        POSITIVE,
        STEPS,
        KEEP,
        N_TEST,
        switch("bias", True, "Give the perceptron an intercept."),
        switch("scale", True, "Scale the columns, using a few rows that are then not counted."),
        whole_number(
            "restarts",
            1,
            "Keep the best of this many runs. Each gets its share of delta.",
            low=1,
            high=MAX_RESTARTS,
        ),
        Option(
            "step_weights",
            None,
            "A function from j to t_j, the share of delta for step j. By default 1/((j + 1)(j + 2)).",
            flag_type=None,
        ),
    ),
    certify=f"{__name__}.training:certify",
    certificate=f"{__name__}.certificate:PerceptronCertificate",
    description=f"{__name__}.certificate:PerceptronDescription",
    recount=f"{__name__}.recount:PerceptronRecount",
    compare=f"{__name__}.comparison:compare",
)
