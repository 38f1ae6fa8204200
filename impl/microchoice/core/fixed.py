"""§3 and Lemma 2: classifiers that were all fixed before the counted rows were seen."""

from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from microchoice.core.budget import Budget, rests_on_means
from microchoice.core.counts import ERROR, losses_of
from microchoice.core.guarantees import CountedRows
from microchoice.core.ledger import Ledger, choice_step
from microchoice.core.lift import DirectSampling, direct_sampling
from microchoice.core.paths import ChoiceStep, Run, output
from microchoice.pubs.base import LossPub, Pub
from microchoice.pubs.rate_bound import mean_bound


def fixed_choice(errors: Sequence[int], sampling: DirectSampling, delta: Fraction) -> Run[ChoiceStep]:
    """Bound each of k classifiers at δ/k. The bounds hold together, so the least may be kept."""
    ledger, weight = Ledger.open(sampling.level(delta)), Fraction(1, len(errors))
    return output([choice_step(m, ledger, weight, sampling) for m in errors], "best")


def best_candidate(candidates: Sequence[CountedRows], budget: Budget, pub: Pub) -> Run[ChoiceStep]:
    """Count the errors of each candidate on the same rows, and bound them."""
    if rests_on_means(candidates[0], pub):
        L = Ledger.open(budget.overall).log_inv_delta(Fraction(1, len(candidates)))
        means = (mean_bound(cast(LossPub, pub), losses_of(ERROR, rows), L) for rows in candidates)
        return output([ChoiceStep(rows.total.errors, L, next(means)) for rows in candidates], "best")
    errors = [rows.independent.total.errors for rows in candidates]
    return fixed_choice(errors, direct_sampling(pub, candidates[0].independent.total.rows), budget.overall)
