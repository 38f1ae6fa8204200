"""The claims of §2 to §5: the general framework."""

from sympy import And

from microchoice_theory.claim import Claim
from microchoice_theory.paper import s5_conditioning, s5_lift

_FIXED_MU = "μ is a sub-probability over countably many classifiers, fixed before the data are seen."
_EACH_PUB = "G(c, ε) is a level-ε PUB for each fixed classifier c, and is infinite at ε = 0."
_GHOST = "microchoice.accounting.sampling:GhostSampling"
_HYPERGEOMETRIC = ("microchoice.pubs.exact:HypergeometricTail",)
_G_IID, _G_WOR = "microchoice.pubs.paper:Hoeffding.gap", "microchoice.pubs.paper:GatWithoutReplacement.gap"

ENTRIES: tuple[Claim, ...] = (
    Claim(
        id="uhlmann",
        title="A ghost sample shows a large gap at least half the time",
        place="§5",
        statement=And(s5_lift.UHLMANN, s5_lift.MEDIAN),
        assumptions=("The points are IID, and B is Bin(n′, p).", "ε may depend on the training set."),
        code=(_GHOST,),
        source="Uhlmann (1963), as the paper cites it",
    ),
    *s5_conditioning.ENTRIES,
    Claim(
        id="lemma_3",
        title="From sampling without replacement to IID sampling",
        place="§5, Lemma 3",
        statement=s5_lift.LEMMA_3,
        assumptions=s5_lift.LIFTED_GAP.assumptions,
        uses=("pub_definition", "uhlmann", "conditioning"),
        code=(_GHOST, "microchoice.framework.bounds:weighted_bound"),
    ),
    Claim(
        id="corollary_1",
        title="The bound for a continuous microchoice algorithm",
        place="§5, Corollary 1",
        statement=s5_lift.LEMMA_3,
        assumptions=(*s5_lift.LIFTED_GAP.assumptions, "G_z is the finite bound for the alternatives M_z^s."),
        uses=("lemma_3", "finite_bound", "conditioning"),
        code=(
            "microchoice.framework.bounds:certify_continuous",
            "microchoice.framework.bounds:certify_mistake_driven",
        ),
    ),
)
