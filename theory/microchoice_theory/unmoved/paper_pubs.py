"""The claims of §2 to §5: the general framework."""

from sympy import And

from microchoice_theory.claim import Claim
from microchoice_theory.extensions import hypergeometric as s4_hypergeometric
from microchoice_theory.paper import s4_pubs, s4_serfling
from microchoice_theory.paper.s3_probability import PUB_DEFINITION

_FIXED_MU = "μ is a sub-probability over countably many classifiers, fixed before the data are seen."
_EACH_PUB = "G(c, ε) is a level-ε PUB for each fixed classifier c, and is infinite at ε = 0."
_GHOST = "microchoice.accounting.sampling:GhostSampling"
_HYPERGEOMETRIC = ("microchoice.pubs.exact:HypergeometricTail",)
_G_IID, _G_WOR = "microchoice.pubs.paper:Hoeffding.gap", "microchoice.pubs.paper:GatWithoutReplacement.gap"

ENTRIES: tuple[Claim, ...] = (
    Claim(
        id="pub_definition",
        title="V is a level-δ PUB of U",
        place="§3",
        statement=PUB_DEFINITION,
        assumptions=("A definition. It must hold for every distribution of the family.",),
        code=("microchoice.pubs.base:IidPub", "microchoice.pubs.base:WithoutReplacementPub"),
    ),
    Claim(
        id="g_iid",
        title="G_IID has its level",
        place=s4_pubs.G_IID.place,
        statement=s4_pubs.G_IID_LEVEL,
        assumptions=s4_pubs.G_IID.assumptions,
        uses=("pub_definition",),
        code=(_G_IID,),
        source="Hoeffding (1963), as §4 quotes it",
    ),
    Claim(
        id="serfling",
        title="Serfling's inequality, with the K errors as the sample",
        place=s4_pubs.G_WOR.place,
        statement=s4_serfling.SERFLING,
        assumptions=("1 ≤ K ≤ n + n′.", *s4_pubs.G_WOR.assumptions),
        code=(_G_WOR,),
        source="Serfling (1974)",
    ),
    Claim(
        id="g_wor_derivation",
        title="Serfling's inequality gives G_WOR",
        place=s4_pubs.G_WOR.place,
        statement=s4_serfling.DERIVATION,
        assumptions=("1 ≤ K ≤ n + n′ in the steps that divide by K.",),
        uses=("serfling",),
        code=(_G_WOR,),
    ),
    Claim(
        id="g_wor",
        title="G_WOR has its level",
        place=s4_pubs.G_WOR.place,
        statement=s4_pubs.G_WOR_LEVEL,
        assumptions=s4_pubs.G_WOR.assumptions,
        uses=("pub_definition", "g_wor_derivation"),
        code=(_G_WOR,),
        source="Serfling (1974)",
    ),
    Claim(
        id="pub_monotone",
        title="G_IID and G_WOR rise with L, and their risk bounds with m",
        place="§4",
        statement=s4_pubs.MONOTONE,
        assumptions=("G is G_IID or G_WOR. Any other PUB must be shown monotone in its turn.",),
        uses=("pub_definition",),
        code=(_G_IID, _G_WOR),
    ),
    Claim(
        id="hypergeometric_tail_steps",
        title="How a hypergeometric tail moves with K and m",
        place="extends §4",
        statement=s4_hypergeometric.TAIL_STEPS,
        assumptions=("0 ≤ K < n + n′.",),
        code=_HYPERGEOMETRIC,
        kind="extension",
    ),
    Claim(
        id="pub_hypergeometric",
        title="The hypergeometric PUB has its level",
        place="extends §4",
        statement=And(s4_hypergeometric.DEFINITION, s4_hypergeometric.LEVEL),
        assumptions=(*s4_pubs.G_WOR.assumptions, "The gap is (Kbar − m)/n′ − m/n, with m ≤ Kbar ≤ m + n′."),
        uses=("pub_definition", "hypergeometric_tail_steps"),
        code=_HYPERGEOMETRIC,
        kind="extension",
    ),
    Claim(
        id="hypergeometric_monotone",
        title="The hypergeometric PUB rises with L, and its risk bound with m",
        place="extends §4",
        statement=s4_hypergeometric.MONOTONE,
        assumptions=("m < n in the step from m to m + 1.",),
        uses=("pub_hypergeometric", "hypergeometric_tail_steps"),
        code=_HYPERGEOMETRIC,
        kind="extension",
    ),
)
