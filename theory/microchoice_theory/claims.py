"""The registry, in the paper's order. `pytest proofs_checks` fails if a claim's statement is not checked."""

from microchoice_theory.claim import Claim, Entry, Evidence, Remark
from microchoice_theory.errata import errors, hazards
from microchoice_theory.extensions import (
    accepted,
    binomial,
    classes,
    concentration,
    confirmed,
    exact,
    fixed,
    groups,
    hypergeometric,
    kl,
    losses,
    pilot,
    premises,
    restarts,
    shortcuts,
    slices,
    threshold,
    tree_classes,
    trees,
    untouched,
)
from microchoice_theory.paper import (
    s2_algorithms,
    s3_probability,
    s4_lemmas,
    s4_measure,
    s4_pubs,
    s4_serfling,
    s5_conditioning,
    s5_lift,
    s6_perceptron,
    s6_precedence,
    s6_procedure,
    s7_theorem_1,
    s7_theorem_2,
)

__all__ = ["CLAIMS", "MAIN_RESULTS", "REMARKS", "Claim", "Evidence", "Remark"]

_MODULES = (
    *(s2_algorithms, s3_probability, s4_pubs, s4_serfling, s4_lemmas, s4_measure),
    *(s5_conditioning, s5_lift, s6_perceptron, s6_precedence, s6_procedure, s7_theorem_1, s7_theorem_2),
    *(errors, hazards),
    *(hypergeometric, kl, binomial, concentration),
    *(pilot, premises, exact, untouched, restarts, trees, confirmed, fixed, classes, groups),
    *(losses, slices, threshold, tree_classes, accepted, shortcuts),
)
_ENTRIES: tuple[Entry, ...] = tuple(entry for module in _MODULES for entry in module.ENTRIES)

CLAIMS: tuple[Claim, ...] = tuple(entry for entry in _ENTRIES if isinstance(entry, Claim))
REMARKS: tuple[Remark, ...] = tuple(entry for entry in _ENTRIES if isinstance(entry, Remark))

MAIN_RESULTS = (
    *("eq_1", "g_iid", "g_wor", "pub_monotone", "lemma_1", "lemma_2", "eq_2", "finite_bound"),
    *("lemma_3", "corollary_1"),
    *(
        "step_initialization",
        "step_alternatives",
        "step_precedence",
        "step_update",
        "step_stop",
        "step_output",
    ),
    *("invariant", "theorem_1", "eq_3", "theorem_2"),
)
"""The paper's equations, lemmas, corollary, six steps, invariant, monotonicity and theorems."""
