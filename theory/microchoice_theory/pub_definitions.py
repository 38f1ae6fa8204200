"""The definition of each built-in PUB, under the name that the implementation gives it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Protocol, TypeAlias

from microchoice_theory.extensions.binomial import BinomialDefinition
from microchoice_theory.extensions.concentration import G_SERFLING, BardenetMaillardDefinition
from microchoice_theory.extensions.hypergeometric import HypergeometricDefinition
from microchoice_theory.extensions.kl import KlDefinition
from microchoice_theory.formula import Formula
from microchoice_theory.loss_definitions import LOSS_DEFINITIONS, OverLooksDefinition
from microchoice_theory.paper.s4_pubs import G_IID, G_WOR
from microchoice_theory.precision import Number, Real, at_least

Sampling: TypeAlias = Literal["iid", "without-replacement"]


class PubDefinition(Protocol):
    """A PUB at 50 digits. It need not have a closed form."""

    @property
    def sampling(self) -> Sampling:
        """The family of distributions under which it has its level."""

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """The bound on the gap. Only sampling without replacement has an ``n_test``."""

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Whether ``gap`` is at least the true one, decided by one inequality and no search."""


@dataclass(frozen=True)
class FormulaDefinition:
    """A PUB given by one formula."""

    statement: Formula
    sampling: Sampling

    def gap(self, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None) -> Real:
        """Evaluate the formula on those of the arguments that it mentions."""
        given = {"errors": errors, "n": n, "n_test": n_test, "log_inv_delta": log_inv_delta}
        wanted = self.statement.symbols
        return self.statement(**{k: v for k, v in given.items() if k in wanted and v is not None})

    def admits(
        self, gap: Fraction, *, errors: int, n: int, log_inv_delta: Number, n_test: int | None = None
    ) -> bool:
        """Compare with the formula."""
        return at_least(gap, self.gap(errors=errors, n=n, n_test=n_test, log_inv_delta=log_inv_delta))


PUB_DEFINITIONS: dict[str, PubDefinition] = {
    "hoeffding": FormulaDefinition(G_IID, "iid"),
    "gat-wor": FormulaDefinition(G_WOR, "without-replacement"),
    "hypergeometric": HypergeometricDefinition(),
    "kl": KlDefinition(),
    "binomial": BinomialDefinition(),
    "serfling": FormulaDefinition(G_SERFLING, "without-replacement"),
    "bardenet-maillard": BardenetMaillardDefinition(),
    **{name: LOSS_DEFINITIONS[name] for name in ("maurer-pontil", "betting", "anytime-betting")},
    "anytime-binomial": OverLooksDefinition(),
}
