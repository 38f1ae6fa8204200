"""Beyond the paper: a threshold on a score, for a recall that is given. See docs/proofs/slices.md."""

from fractions import Fraction

from sympy import And, Or, Symbol, log

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.extensions.fixed import IID
from microchoice_theory.extensions.losses import rate_bound
from microchoice_theory.notation import delta
from microchoice_theory.terms import Item, P, Size, Space, Where, named, primitive, symbol

RECALL_SHARE = Fraction(49, 50)
"""Of δ. The false alarms have the rest."""

i, T = Item("i"), Symbol("T", real=True)
rho = symbol("recall_share", r"\rho", positive=True)
positives, negatives = (
    symbol("positives", r"\mathcal{I}_{+}", Space),
    symbol("negatives", r"\mathcal{I}_{-}", Space),
)
score = primitive("score", "s_{#1}", real=True)
allowed = primitive("allowed_misses", "k(#1)", integer=True, nonnegative=True)
misses = primitive("miss_rate_at", "M(#1)", nonnegative=True)
alarms = primitive("alarm_rate_at", "F(#1)", nonnegative=True)

_K = named("k_{+}", allowed(Size(positives)))
_MISSED = named("m_{+}", Size(Where(score(i) < T, i, positives)))
_ALARMS = named("m_{-}", Size(Where(score(i) >= T, i, negatives)))
_RECALL_FAILS = And(_MISSED <= _K, misses(T) > rate_bound(_K, Size(positives), -log(rho * delta)))
_ALARMS_FAIL = alarms(T) > rate_bound(_ALARMS, Size(negatives), -log((1 - rho) * delta))

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="threshold",
        kind="extension",
        title="A threshold that misses at most k positives has the bound for k errors, and fresh negatives",
        place="docs/proofs/slices.md",
        statement=P(Or(_RECALL_FAILS, _ALARMS_FAIL)) <= delta,
        assumptions=(
            IID,
            "Row i has the score s_i, by a fixed function. It is one of the positives, or of the negatives.",
            "T is any function of the positives, and k one of their number. In the code T is their (k + 1)-th score.",
            "M(T) is the chance that a new positive scores below T, and F(T) that a new negative does not.",
            "B(m, n, L) is the bound of an IID PUB at the level exp(−L), and is never below the exact one. With no "
            "row it is 1.",
            "The recall has the share ρ of δ, with 0 ≤ ρ ≤ 1.",
        ),
        uses=("pub_binomial", "fixed_classifier", "lemma_2"),
        code=("microchoice.core.threshold:at_recall", "microchoice.core.threshold:allowed_misses"),
        coq=("threshold",),
    ),
)
