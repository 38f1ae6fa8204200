"""§3 and Lemma 2: classifiers that were all fixed before the counted rows were seen."""

from collections.abc import Sequence
from fractions import Fraction

from microchoice.core.ledger import ChoiceStep, Ledger, choice_step
from microchoice.core.lift import DirectSampling
from microchoice.core.paths import Run, output


def fixed_choice(errors: Sequence[int], sampling: DirectSampling, delta: Fraction) -> Run[ChoiceStep]:
    """Bound each of k classifiers at δ/k. The bounds hold together, so the least may be kept."""
    ledger, weight = Ledger.open(sampling.level(delta)), Fraction(1, len(errors))
    return output([choice_step(m, ledger, weight, sampling) for m in errors], "best")
