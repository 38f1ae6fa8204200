"""Beyond the paper: what follows when the checker that is proved in Coq accepts a certificate's ledger."""

from sympy import And, Eq

from microchoice_theory.claim import Claim, Entry
from microchoice_theory.notation import R_P, delta
from microchoice_theory.terms import Exists, Item, P, Space, primitive, symbol

ledger = Item("Lambda")
accepted = symbol("accepted", r"\mathcal{A}_\delta", Space)
"""The ledgers that the checker accepts at the level δ."""
stored = primitive("stored", r"\mathrm{stored}(#1)")
actual = primitive("actual", r"\mathrm{actual}(#1)")
"""The counts and the uniforms that a ledger has, and those that its run had at the same steps."""
kept = primitive("kept", "c(#1)", sort="classifier")
kept_bound = primitive("kept_bound", "B(#1)", real=True)

_MISLEADS = And(Eq(stored(ledger), actual(ledger)), R_P(kept(ledger)) > kept_bound(ledger))

ENTRIES: tuple[Entry, ...] = (
    Claim(
        id="accepted_ledger",
        kind="extension",
        title="The checker accepts true counts with a false bound with probability at most δ",
        place="docs/proofs/accepted.md",
        statement=P(Exists(_MISLEADS, ledger, accepted)) <= delta,
        assumptions=(
            "The rows are independent draws from one distribution, and n ≥ 1 of them are counted.",
            "δ > 0, n, n′, the method, its checker and the numbers of runs and of candidates are fixed beforehand.",
            "Λ is a ledger of any of the runs, up to any step. It keeps the classifier c(Λ), with the bound B(Λ).",
            "It may be written with all the rows and all the draws in sight.",
            "Updates and probes are uniform. The uniforms are independent, each with P(U ≥ x) ≤ 1 − x.",
            "A tree's cuts, and the classes that its leaves may name, depend on the pilot alone.",
        ),
        uses=("theorem_1", "exact_theorem", "untouched_theorem", "tree_binned_weights", "pub_binomial"),
        code=("microchoice.core.procedure:procedure", "microchoice.core.draws:Draws.uniforms"),
        coq=(
            *("paper_accepted", "exact_accepted", "confirmed_accepted"),
            *("fixed_accepted", "binned_accepted", "untouched_accepted"),
        ),
    ),
)
