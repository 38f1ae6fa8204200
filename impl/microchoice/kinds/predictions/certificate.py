"""The certificate of a fixed classifier. It describes the model, and does not hold it."""

from dataclasses import dataclass
from typing import Literal

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description, some_names
from microchoice.core.paths import ChoiceStep
from microchoice.render.text import percent, printable


@dataclass(frozen=True, kw_only=True, repr=False)
class FixedCertificate(Certificate):
    """``trace`` has a bound for each of the ``candidates``, and ``step`` is the place of the one kept.

    That of predictions has one candidate, and fits nothing: its ``fit_fraction`` is None.
    """

    model: Literal["fixed"]
    candidates: tuple[str, ...]
    fit_fraction: float | None
    fitted_rows: int
    predictions_fingerprint: str
    trace: tuple[ChoiceStep, ...]

    def structural_fault(self) -> str | None:
        if len(self.candidates) != len(self.trace):
            return "trace must have an entry for each of the candidates"
        if (self.fit_fraction is None) == (self.kind.takes == "estimators"):
            return "its fit_fraction does not suit its method"
        if (self.positive is None) != (self.threshold is None):
            return "it must have a positive class just if it has a threshold"
        return super().structural_fault()


class FixedDescription(Description[FixedCertificate]):
    is_trained_on_counted_rows = False

    def error_facts(self) -> list[tuple[str, str]]:
        errors, n = self.c.train_errors, self.c.n
        return [("Counted error", f"{percent(errors / n)}: {errors:,} of {n:,} rows")]

    def model_facts(self) -> list[tuple[str, str]]:
        return [("Model", printable(self.c.candidates[self.c.step]))]

    def data_held(self) -> list[str]:
        return []

    def data_facts(self, most: int) -> list[tuple[str, str]]:
        return [("Fingerprint of the predictions", self.c.predictions_fingerprint)]


class PredictionsDescription(FixedDescription):
    condition = "and the model was made and chosen without them"
    how_it_was_counted = (
        "The model's predictions were compared with the true labels, and the errors were counted."
    )
    about_the_model = "The model is known only by its predictions. The certificate does not hold it."
    fingerprint_covers = (
        "Here it covers only the labels, the predictions and the columns that the guarantees read."
    )
    verify_cannot_know = (
        "It cannot know which model made the predictions, or whether that model had seen these rows."
    )
    what_to_try = (
        "If the counted error is well below it, gather more rows. If not, the model needs improving."
    )
    column = "Column of predictions"

    def data_facts(self, most: int) -> list[tuple[str, str]]:
        column = [(self.column, some_names(self.c.columns.names, most))] if self.c.columns.named else []
        return [*super().data_facts(most), *column]
