"""Questions off the grids. They are drawn with a fixed seed, and one that shows a fault is shrunk."""

import functools
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from microchoice.battery.subject import Case, Refusal
from microchoice.limits import MAX_SAMPLE

_DRAWS = 800
_SHRINKS = 400  # Smaller pairs that may be tried.

# Each stretch between two marks gets the same share of the draws. Within it the scale is log.
_SIZES = (1, 30, 150, 1000, 10**4, 10**5, 10**6, 10**9, MAX_SAMPLE)
_LEVELS = (1e-6, 0.3, 2, 5, 15, 80, 800, 10**4, 10**7)
_STEPS = (1e-9, 1e-3, 0.01, 0.1, 1)

_Fault = TypeVar("_Fault")


class Pair(NamedTuple):
    """A case, and a neighbour in which one argument has moved by about ``factor`` towards a larger bound."""

    case: Case
    moved: str
    factor: float

    @property
    def cases(self) -> tuple[Case, Case]:
        n, n_test, L, m = self.case
        values: dict[str, Any] = {
            "n": max(1, m, n - 1 - int((n - m) * (1 - 1 / self.factor))),
            "n_test": n_test and max(1, int(n_test / self.factor)),
            "log_inv_delta": L * self.factor,
            "errors": min(n, m + 1 + int(min(m, n - m) * (self.factor - 1))),
        }
        return self.case, self.case._replace(**{self.moved: values[self.moved]})


def _pair(has_ghost: bool, random: Callable[[], float]) -> Pair:
    """Only ``random`` is used, since Python promises that its sequence never changes."""
    size, ghost_size, level, count, ghost, moved, step = (int(random() * k) for k in (8, 8, 8, 8, 4, 4, 4))

    def within(marks: Sequence[float], stretch: int = 0) -> float:
        return float(marks[stretch] * (marks[stretch + 1] / marks[stretch]) ** random())

    n = int(within(_SIZES, size))
    # n′ is n, near n, or unrelated to it.
    n_test = n if ghost == 0 else int(within((n / 10, n * 10)) if ghost == 1 else within(_SIZES, ghost_size))
    # The errors are few, any share of n, or nearly all. Past 10⁹ rows a tail in the middle takes too long to sum.
    reach = n if n <= 10**9 else 10**6
    errors = int(random() * (reach + 1)) if count < 3 else int(within((1, reach + 2))) - 1
    case = Case(
        n,
        min(max(n_test, 1), MAX_SAMPLE) if has_ghost else None,
        within(_LEVELS, level),
        errors if count < 7 else n - errors,
    )
    arguments = ("log_inv_delta", "errors", "n", "n_test" if has_ghost else "log_inv_delta")
    return Pair(case, arguments[moved], 1 + within(_STEPS, step))


@functools.cache
def drawn(has_ghost: bool) -> tuple[Pair, ...]:
    """The same pairs for every PUB, and in every run."""
    random = Random(0).random
    return tuple(_pair(has_ghost, random) for _ in range(_DRAWS))


def search(has_ghost: bool, fault: Callable[[Pair], _Fault | None], *, every: int = 1) -> _Fault | None:
    """The fault at the smallest pair found to have one. A costly check takes one draw in ``every``.

    A `Refusal` that ``fault`` raises is shrunk like any other fault, and raised again.
    """
    outcomes: dict[Pair, _Fault | Refusal | None] = {}

    def fails(pair: Pair) -> bool:
        if pair not in outcomes:
            try:
                outcomes[pair] = fault(pair)
            except Refusal as refusal:
                outcomes[pair] = refusal
        return outcomes[pair] is not None

    # Small samples come first, but a δ near 1 makes a poor example.
    pairs = sorted(drawn(has_ghost)[::every], key=lambda pair: (pair.case.log_inv_delta < 0.3, pair))
    pair = next(filter(fails, pairs), None)
    if pair is None:
        return None
    limit = len(outcomes) + _SHRINKS // every
    while smaller := next((x for x in _smaller(pair) if len(outcomes) < limit and fails(x)), None):
        pair = smaller
    if isinstance(found := outcomes[pair], Refusal):
        raise found
    return found


def _smaller(pair: Pair) -> Iterator[Pair]:
    """Pairs with fewer rows or errors, or a shorter L. The boldest come first."""

    def below(value: int, least: int) -> list[int]:
        shares = (0, 0.01, 0.1, 0.5, 0.75, 0.9, 0.97)
        return sorted({max(least, int(float(f"{value * share:.3g}"))) for share in shares} - {value})

    case = n, n_test, L, m = pair.case
    cases = [
        case._replace(n=size, errors=count) for size in below(n, 1) for count in (m * size // n, min(m, size))
    ]
    cases += [case._replace(n_test=size) for size in below(n_test or 1, 1)]
    cases += [case._replace(errors=count) for count in below(m, 0) if n <= 10**9 or count <= 10**6]
    levels = [1.0, 3.0, *(float(f"{L:.{digits}g}") for digits in (1, 2, 3, 6))]
    cases += [case._replace(log_inv_delta=x) for x in levels if (len(repr(x)), x) < (len(repr(L)), L)]
    yield from (pair._replace(case=smaller) for smaller in cases)
    if pair.moved == "log_inv_delta" and pair.factor > 1:  # The fault may be at the neighbour alone.
        yield Pair(case._replace(log_inv_delta=float(f"{L * pair.factor:.1g}")), pair.moved, 1.0)
