"""The paper's general framework (§2 to §6.3), for certifying a learner of your own. See docs/guide/learners.md."""

from microchoice.framework.algorithms import ContinuousAlgorithm, FiniteAlgorithm, MistakeDrivenAlgorithm
from microchoice.framework.conditioning import alternatives, condition
from microchoice.framework.measures import (
    best_path_measure,
    geometric_precedence,
    langford_blum,
    measure,
    uniform,
)
from microchoice.framework.runs import (
    CertifiedRun,
    certify_continuous,
    certify_finite,
    certify_mistake_driven,
    weighted_bound,
)

__all__ = [
    "CertifiedRun",
    "ContinuousAlgorithm",
    "FiniteAlgorithm",
    "MistakeDrivenAlgorithm",
    "alternatives",
    "best_path_measure",
    "certify_continuous",
    "certify_finite",
    "certify_mistake_driven",
    "condition",
    "geometric_precedence",
    "langford_blum",
    "measure",
    "uniform",
    "weighted_bound",
]
