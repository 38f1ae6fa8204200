"""The claims of the fixed-classifier PUBs that the paper does not have, other than the hypergeometric one."""

from sympy import And

from microchoice_theory.claim import Claim
from microchoice_theory.extensions import binomial as s4_binomial
from microchoice_theory.extensions import concentration as s4_concentration
from microchoice_theory.extensions import kl as s4_kl
from microchoice_theory.paper import s4_pubs

_PLACE = "extends §4"
_KL = ("microchoice.pubs.concentration:KullbackLeibler",)
_BINOMIAL = ("microchoice.pubs.exact:BinomialTail",)
_SERFLING = ("microchoice.pubs.concentration:Serfling",)
_BARDENET_MAILLARD = ("microchoice.pubs.concentration:BardenetMaillard",)

ENTRIES: tuple[Claim, ...] = (
    Claim(
        id="pub_kl",
        title="The kl PUB has its level",
        place=_PLACE,
        statement=And(s4_kl.DEFINITION, s4_kl.LEVEL),
        assumptions=(*s4_pubs.G_IID.assumptions, "The root is the one at or above m/n, and is 1 at m = n."),
        uses=("pub_definition", "kl_monotone"),
        code=_KL,
        kind="extension",
        source="Hoeffding (1963)",
    ),
    Claim(
        id="kl_monotone",
        title="The kl PUB rises with L, and its risk bound with m",
        place=_PLACE,
        statement=s4_kl.SLOPES,
        assumptions=("0 < r < p < 1, where r = m/n. The root moves as these two slopes dictate.",),
        code=_KL,
        kind="extension",
    ),
    Claim(
        id="pub_binomial",
        title="The binomial PUB has its level",
        place=_PLACE,
        statement=And(s4_binomial.DEFINITION, s4_binomial.LEVEL),
        assumptions=(*s4_pubs.G_IID.assumptions, "At m = n the risk bound is 1."),
        uses=("pub_definition", "binomial_monotone"),
        code=_BINOMIAL,
        kind="extension",
        source="Clopper and Pearson (1934)",
    ),
    Claim(
        id="binomial_monotone",
        title="The binomial PUB rises with L, and its risk bound with m",
        place=_PLACE,
        statement=s4_binomial.TAIL_STEPS,
        assumptions=("0 < p < 1. Summed over i ≤ m, these make the tail fall with p and rise with m.",),
        code=_BINOMIAL,
        kind="extension",
    ),
    Claim(
        id="serfling_derivation",
        title="Serfling's inequality for the mean gives the serfling PUB",
        place=_PLACE,
        statement=And(s4_concentration.SCALING, s4_concentration.SERFLING_DERIVATION),
        code=_SERFLING,
        kind="extension",
    ),
    Claim(
        id="pub_serfling",
        title="The serfling PUB has its level",
        place=_PLACE,
        statement=And(s4_concentration.SERFLING_FOR_THE_MEAN, s4_concentration.SERFLING_LEVEL),
        assumptions=s4_concentration.G_SERFLING.assumptions,
        uses=("pub_definition", "serfling_derivation"),
        code=_SERFLING,
        kind="extension",
        source="Serfling (1974)",
    ),
    Claim(
        id="serfling_monotone",
        title="The serfling PUB rises with L, and its risk bound with m",
        place=_PLACE,
        statement=s4_pubs.MONOTONE,
        assumptions=("G is G_Serfling.",),
        code=_SERFLING,
        kind="extension",
    ),
    Claim(
        id="bardenet_maillard_root",
        title="The largest error rate that the Bernstein–Serfling inequality allows",
        place=_PLACE,
        statement=s4_concentration.LARGEST_PLAUSIBLE,
        assumptions=("a and b are the inequality's two coefficients, and rate is m/n.",),
        code=_BARDENET_MAILLARD,
        kind="extension",
    ),
    Claim(
        id="pub_bardenet_maillard",
        title="The bardenet-maillard PUB has its level",
        place=_PLACE,
        statement=s4_concentration.BERNSTEIN_SERFLING,
        assumptions=(*s4_pubs.G_WOR.assumptions, "The gap is (N/n′)(μ − m/n), at the largest μ ≤ 1 allowed."),
        uses=("pub_definition", "bardenet_maillard_root"),
        code=_BARDENET_MAILLARD,
        kind="extension",
        source="Bardenet and Maillard (2015), as others restate it",
    ),
    Claim(
        id="bardenet_maillard_monotone",
        title="The bardenet-maillard PUB rises with L, and its risk bound with m",
        place=_PLACE,
        statement=And(s4_concentration.STAYS_PLAUSIBLE, s4_concentration.RISK_RISES),
        assumptions=("0 < μ < 1. At μ = 1 the risk bound is 1. The coefficients a and b rise with L.",),
        uses=("bardenet_maillard_root",),
        code=_BARDENET_MAILLARD,
        kind="extension",
    ),
)
