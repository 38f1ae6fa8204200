"""§6.4 and its extensions in plain loops, with the pilot and the tie rule. Only the random draws are shared."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from microchoice.core.draws import Draws
from microchoice_theory.extensions.exact import exact_procedure, exact_quantile
from microchoice_theory.extensions.pilot import COUNTED_ROWS
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import geometric_quantile
from microchoice_theory.paper.s6_procedure import procedure

METHODS = {"paper": (procedure, geometric_quantile), "exact": (exact_procedure, exact_quantile)}
_PLACES = 2 * 1074 + 51
"""In units of 2 to the minus this, a product of two floats is an integer, and so is τ."""


@dataclass
class NaiveRun:
    n: int
    n_test: int
    steps: list
    """The theory's steps, for as long as the ledger is open."""
    ranks: list
    errors: list
    classifiers: list
    """The weights and intercept of each iterate."""
    kept: int


def terms(weights, intercept, x):
    """The summands of w·x + b, exactly."""
    return [Fraction(w) * Fraction(v) for w, v in zip(weights, x, strict=True)] + [Fraction(intercept)]


def is_mistake(weights, intercept, x, y):
    """A margin of at most τ is a mistake, where τ covers any rounding of the sum."""
    return _is_mistake(tuple(weights), intercept, tuple(x), y)


@lru_cache(maxsize=2**17)
def _is_mistake(weights, intercept, x, y):
    """Remembered, since one seed gives one path under every method and PUB."""
    summands = [_in_units(w, v) for w, v in zip((*weights, intercept), (*x, 1), strict=True)]
    used = sum(w != 0 for w in weights)
    tau = ((used + 2) * sum(map(abs, summands)) >> 51) + (1 << (_PLACES - 1000))
    return int(y) * sum(summands) <= tau


def _in_units(w, v):
    """The product of two floats, as a whole number of units."""
    (a, b), (c, d) = float(w).as_integer_ratio(), float(v).as_integer_ratio()
    return (a * c) << (_PLACES + 1 - (b * d).bit_length())


def centre_and_spread(column, bias):
    """The scaling of one feature, from its values in the pilot."""
    if not column:
        return 0.0, 1.0
    centre = math.fsum(column) / len(column) if bias else 0.0
    spread = math.sqrt(math.fsum((v - centre) ** 2 for v in column) / len(column))
    return centre, 1.0 if spread == 0 or (bias and len(set(column)) == 1) else spread


def iterates(points, scaling, bias, probes):
    """§6.1: yield each classifier with the verdict on each point, and update on a random mistake."""
    a, a_bias = [0.0] * len(scaling), 0.0
    distinct = set(points)
    while True:
        weights = [a_i / spread for a_i, (_, spread) in zip(a, scaling, strict=True)]
        intercept = a_bias - math.fsum(w * centre for w, (centre, _) in zip(weights, scaling, strict=True))
        verdicts = {point: is_mistake(weights, intercept, *point) for point in distinct}
        wrong = [verdicts[point] for point in points]
        yield (weights, intercept), wrong
        if not any(wrong):
            return
        x, y = points[next(i for i in probes if wrong[i])]
        a = [a_i + y * (v - centre) / spread for a_i, v, (centre, spread) in zip(a, x, scaling, strict=True)]
        a_bias += y if bias else 0


def prepare(X, labels, *, seed, bias, scale):
    """The counted rows' numbers, their points, and the pilot's scaling."""
    size = len(X) - int(COUNTED_ROWS.exactly(rows=len(X)))
    pilot = Draws(seed).pilot(len(X), size).tolist() if scale else []
    scaling = [centre_and_spread([X[i][k] for i in pilot], bias) for k in range(len(X[0]))]
    counted, positive = [i for i in range(len(X)) if i not in pilot], max(labels)
    return counted, [(tuple(X[i]), 1 if labels[i] == positive else -1) for i in counted], scaling


@dataclass
class NaiveVisit:
    classifier: tuple
    counts: tuple
    """The training errors, the untouched rows, and the errors on those."""
    untouched: list
    """Row numbers in the data."""
    probes: int
    """How many were made on the way here."""


def naive_visits(X, labels, *, seed, restart=0, bias=True, scale=True):
    """The iterates of method ``untouched``, one probe at a time, until one makes no mistake."""
    counted, points, scaling = prepare(X, labels, seed=seed, bias=bias, scale=scale)
    untouched, made = set(range(len(points))), []

    def probes():
        for i in chain.from_iterable(Draws(seed, restart).probes(len(points))):
            untouched.discard(i)
            made.append(i)
            yield i

    for classifier, wrong in iterates(points, scaling, bias, probes()):
        counts = sum(wrong), len(untouched), sum(wrong[i] for i in untouched)
        yield NaiveVisit(classifier, counts, [counted[i] for i in untouched], len(made))


def naive_run(
    X,
    labels,
    *,
    pub,
    seed,
    max_steps,
    delta=0.05,
    keep="best",
    n_test=None,
    bias=True,
    scale=True,
    step_weights=step_weight,
    method="paper",
    restart=0,
):
    """Train and account as `certify_perceptron` should. ``X`` and ``labels`` are lists; ``pub`` is a definition."""
    draws = Draws(seed, restart)
    _, points, scaling = prepare(X, labels, seed=seed, bias=bias, scale=scale)
    account, quantile = METHODS[method]
    run = NaiveRun(len(points), n_test or len(points), steps=[], ranks=[], errors=[], classifiers=[], kept=0)
    uniforms = draws.uniforms()

    def draw_rank(step):
        law = {"errors": step.errors, "alternatives": step.alternatives_bound}
        run.ranks.append(quantile(**law, uniform=next(uniforms)))
        return run.ranks[-1]

    # The ledger reads run.errors as it grows, one count for each step asked of it.
    ledger = account(
        run.errors,
        n=run.n,
        n_test=run.n_test,
        delta=delta,
        pub=pub,
        draw_rank=draw_rank,
        step_weights=step_weights,
    )
    closed = False
    probes = chain.from_iterable(draws.probes(run.n))
    for j, (classifier, wrong) in enumerate(iterates(points, scaling, bias, probes)):
        run.classifiers.append(classifier)
        run.errors.append(sum(wrong))
        if not closed:
            run.steps.append(next(ledger))
            closed = run.steps[-1].closes
        if j == max_steps or (closed and keep == "best"):
            break
    best = min((step.risk_bound, step.errors, j) for j, step in enumerate(run.steps))
    run.kept = best[-1] if keep == "best" else len(run.errors) - 1
    return run
