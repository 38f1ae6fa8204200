"""The distributions q_c, and μ of Eq. (2) and μ′ of §7.1, exactly.

Each q maps a state and its alternatives to one weight for each. The measures visit every state, so they suit small
algorithms. No bound needs them: a run pays for its own path, whose weight is at most μ′, which is at most μ.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from microchoice.core.step_weights import StepWeights, checked_weights, exact_weight, telescoping
from microchoice.errors import InputError, require_integer
from microchoice.framework.algorithms import FiniteAlgorithm, State
from microchoice.framework.states import copied

ChoiceWeights = Callable[[Any, Sequence[Any]], Sequence[Fraction | float]]


def uniform(state: Any, alternatives: Sequence[Any]) -> list[Fraction]:
    """The same weight for every alternative."""
    return [Fraction(1, len(alternatives)) for _ in alternatives]


def langford_blum(is_likely: Callable[[Any, Any], bool]) -> ChoiceWeights:
    """Equal weights where ``is_likely(state, alternative)``, and zero elsewhere, as §4 describes.

    ``is_likely`` must not look at the training set. A run that takes an unlikely choice gets the bound 1.
    """

    def weights(state: Any, alternatives: Sequence[Any]) -> list[Fraction]:
        likely = [bool(is_likely(state, alternative)) for alternative in alternatives]
        share = Fraction(1, max(sum(likely), 1))
        return [share * flag for flag in likely]

    return weights


def geometric_precedence(n: int, n_test: int) -> ChoiceWeights:
    """n/(n + n′)·(n′/(n + n′))^(r − 1) for the r-th alternative listed, as in §6.3."""
    n, n_test = require_integer("n", n, 1), require_integer("n_test", n_test, 1)

    def weights(state: Any, alternatives: Sequence[Any]) -> list[Fraction]:
        first, decay = Fraction(n, n + n_test), Fraction(n_test, n + n_test)
        return [first * decay**place for place in range(len(alternatives))]

    return weights


def weigh(q: ChoiceWeights, state: Any, alternatives: Sequence[Any]) -> list[Fraction]:
    """What ``q`` gives, as exact numbers, refused unless it is a sub-probability."""
    weights = [exact_weight("a weight from q", weight) for weight in q(copied(state), copied(alternatives))]
    if len(weights) != len(alternatives):
        raise InputError(f"q gave {len(weights)} weights for {len(alternatives)} alternatives")
    if sum(weights) > 1:
        raise InputError(f"the weights from q sum to more than 1 at {state!r}; Fractions avoid rounding")
    return weights


def measure(
    algorithm: FiniteAlgorithm[State],
    *,
    max_steps: int,
    q: ChoiceWeights = uniform,
    step_weights: StepWeights = telescoping,
) -> dict[State, Fraction]:
    """μ of each state: the sum of t_k·∏q over the paths to it of at most ``max_steps`` steps."""
    return _over_paths(algorithm, max_steps, q, step_weights, operator.add)


def best_path_measure(
    algorithm: FiniteAlgorithm[State],
    *,
    max_steps: int,
    q: ChoiceWeights = uniform,
    step_weights: StepWeights = telescoping,
) -> dict[State, Fraction]:
    """μ′ of each state: the largest t_k·∏q among the paths to it of at most ``max_steps`` steps."""
    return _over_paths(algorithm, max_steps, q, step_weights, max)


def _over_paths(
    algorithm: FiniteAlgorithm[State],
    max_steps: int,
    q: ChoiceWeights,
    step_weights: StepWeights,
    combine: Callable[[Fraction, Fraction], Fraction],
) -> dict[State, Fraction]:
    weights = checked_weights(step_weights)
    reached = {algorithm.initial: Fraction(1)}
    result = {algorithm.initial: next(weights)}
    for _ in range(require_integer("max_steps", max_steps, 0)):
        previous, reached = reached, {}
        for state, product in previous.items():
            options = algorithm.alternatives(copied(state))
            for option, weight in zip(options, weigh(q, state, options), strict=True):
                reached[option] = combine(reached.get(option, Fraction(0)), product * weight)
        t = next(weights)
        for state, product in reached.items():
            result[state] = combine(result.get(state, Fraction(0)), t * product)
    return result
