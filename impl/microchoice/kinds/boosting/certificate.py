"""The certificate of boosted trees. It holds them, so it predicts without the library that fitted them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description
from microchoice.data.matrix import Matrix
from microchoice.kinds.boosting.forest import LARGEST_VALUE, BoostedTree, log_odds, outcome_scores
from microchoice.limits import MAX_TREES
from microchoice.render.text import count_of, percent


@dataclass(frozen=True, kw_only=True, repr=False)
class BoostingCertificate(Certificate):
    """Each outcome's score is its ``baseline`` and what its ``trees`` add. The first of the highest is predicted.

    With a ``threshold``, the positive class is predicted where its score less the other's, over 2²⁰, is at least that.
    """

    model: Literal["boosting"]
    rounds: int
    fit_fraction: float
    fitted_rows: int
    baseline: tuple[int, ...]
    trees: tuple[BoostedTree, ...]

    def decide(self, features: Matrix) -> NDArray[np.intp]:
        scores = outcome_scores(self.trees, self.baseline, features)
        if self.threshold is None:
            return np.asarray(scores.argmax(axis=1))
        return (log_odds(scores) >= self.threshold).astype(np.intp)

    def structural_fault(self) -> str | None:
        if fault := super().structural_fault():
            return fault
        outcomes, width = range(len(self.outcomes)), range(self.columns.width)
        if len(self.baseline) != len(outcomes) or max(map(abs, self.baseline)) > LARGEST_VALUE:
            return "baseline must have a score of at most 2⁴⁰ for each outcome"
        for place, tree in enumerate(self.trees):
            fits = tree.first_leaves() is not None and tree.outcome in outcomes and place < MAX_TREES
            if not (
                fits and max(map(abs, tree.values)) <= LARGEST_VALUE and all(c in width for c in tree.columns)
            ):
                return f"trees[{place}] is no tree for these columns and classes"
        return None if len(self.trace) == 1 else "trace must have one entry"


class BoostingDescription(Description[BoostingCertificate]):
    is_trained_on_counted_rows = False
    how_it_was_counted = (
        "The trees were fitted on a random part of the data, and their errors were counted on the rest."
    )
    about_the_model = (
        "The model adds up the scores of many small decision trees. The certificate holds them all."
    )
    verify_cannot_know = "It does not fit the trees again, so it cannot know which rows they were fitted on."
    what_to_try = "Gather more rows, or columns that say more about the label."

    def error_facts(self) -> list[tuple[str, str]]:
        c = self.c
        counted = f"{percent(c.train_errors / c.n)}: {c.train_errors:,} of {c.n:,} rows"
        return [("Counted error", f"{counted} ({c.fitted_rows:,} others went to fitting)")]

    def data_held(self) -> list[str]:
        return [*super().data_held(), "a split's threshold may be one row's value"]

    def model_facts(self) -> list[tuple[str, str]]:
        return [
            (
                "Model",
                f"{count_of(len(self.c.trees), 'boosted tree')}, from {count_of(self.c.rounds, 'round')}",
            )
        ]
