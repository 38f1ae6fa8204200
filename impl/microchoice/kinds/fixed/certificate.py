"""The certificate of a fixed classifier. It describes the model, and does not hold it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NoReturn

from microchoice.certificate.base import Certificate
from microchoice.core.ledger import ChoiceStep
from microchoice.errors import InputError
from microchoice.render.text import percent, printable


@dataclass(frozen=True, kw_only=True, repr=False)
class FixedCertificate(Certificate, model="fixed"):
    """``trace`` has a bound for each of the ``candidates``, and ``step`` is the place of the one kept.

    Method "predictions" has one candidate, and fits nothing: its ``fit_fraction`` is None.
    """

    model: Literal["fixed"]
    candidates: tuple[str, ...]
    fit_fraction: float | None
    fitted_rows: int
    predictions_fingerprint: str
    trace: tuple[ChoiceStep, ...]

    def predict(self, X: Any) -> NoReturn:
        """This certificate cannot predict: ask the model that it is of."""
        self._decide(X)

    def _decide(self, features: Any) -> NoReturn:
        raise InputError(
            "this certificate holds no model, so it cannot predict; use the model that was certified"
        )

    def _structural_fault(self) -> str | None:
        if len(self.candidates) != len(self.trace):
            return "trace must have an entry for each of the candidates"
        if (self.fit_fraction is None) != (self.method == "predictions"):
            return "its fit_fraction does not suit its method"
        return super()._structural_fault()

    def _condition(self) -> str:
        if self.fit_fraction is None:
            return "and the model was made and chosen without them"
        return "and the estimators were set up without them"

    def _error_facts(self) -> list[tuple[str, str]]:
        counted = f"{percent(self.train_errors / self.n)}: {self.train_errors:,} of {self.n:,} rows"
        fitted = "" if self.fit_fraction is None else f" ({self.fitted_rows:,} others went to fitting)"
        return [("Counted error", counted + fitted)]

    def _model_facts(self) -> list[tuple[str, str]]:
        facts = [("Model", printable(self.candidates[self.step]))]
        if len(self.candidates) > 1:
            facts.append(
                ("Choice", f"the best of {len(self.candidates):,} candidates, which the bound pays for")
            )
        return facts

    def _data_held(self) -> list[str]:
        return []

    def _candidates(self) -> tuple[str, ...]:
        return self.candidates if len(self.candidates) > 1 else ()

    def _steps(self) -> list[dict[str, Any]]:
        return [
            {
                "j": j,
                "t": Fraction(1, len(self.trace)),
                "log_inv_delta": step.log_inv_delta,
                "errors": step.errors,
                "gap": self._gap(step, errors=step.errors, n=self.n),
                "risk_bound": step.risk_bound,
            }
            for j, step in enumerate(self.trace)
        ]
