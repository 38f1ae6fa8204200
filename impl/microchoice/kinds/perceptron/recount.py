"""Replaying a perceptron's run, and checking its trace line by line."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from microchoice.core.draws import Draws
from microchoice.core.guarantees import CountedRows
from microchoice.core.procedure import PrecedenceStep
from microchoice.core.untouched import UntouchedStep
from microchoice.data.dataset import Dataset
from microchoice.data.encoding import places_among
from microchoice.data.matrix import as_tuple
from microchoice.kinds.perceptron.certificate import FRACTION, PerceptronCertificate
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.kinds.perceptron.training import what_it_did
from microchoice.limits import MAX_RESTARTS, MAX_STEPS
from microchoice.verification.bound_checks import require_level
from microchoice.verification.findings import (
    Unverified,
    require,
    require_all_equal,
    require_equal,
    require_within,
)
from microchoice.verification.guarantees import recounted
from microchoice.verification.recount import Recount
from microchoice_theory.extensions.untouched import LEVEL as UNTOUCHED_LEVEL
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT, RANK_TAIL, geometric_quantile
from microchoice_theory.paper.s6_procedure import FIRST_LEVEL, NEXT_LEVEL
from microchoice_theory.precision import at_least


class PerceptronRecount(Recount[PerceptronCertificate]):
    @classmethod
    def cannot_know(cls, certificate: PerceptronCertificate) -> Sequence[str]:
        weights = ["whether the step weights were fixed before the data was seen"]
        return [*cls.unknowable, *(weights if certificate.step_weights else [])]

    def check(self, data: Dataset) -> CountedRows:
        c = self.c
        require(c.method in TRACE_CHECKS, "method", f"there is no check of the method {c.method!r}")
        require_within("restarts", c.restarts, 1, MAX_RESTARTS)
        draws = self.draws(require_within("restart", c.restart, 0, c.restarts - 1))
        require_within("max_steps", c.max_steps, len(c.trace) - 1, MAX_STEPS)
        path = PerceptronPath(data, c.positive, draws, max_steps=len(c.trace) - 1, bias=c.bias, scale=c.scale)
        require_equal("n", c.n, path.n)
        kept, in_use = places_among(c.columns, data.columns), np.logical_or(c.weights, c.fill)
        require_all_equal("fill", c.fill, as_tuple(np.where(in_use, path.scaling.fill[kept], 0.0)))

        TRACE_CHECKS[c.method](self, path, draws)
        require_equal("the length of trace", len(c.trace), len(path.updates) + 1)
        iterate = path.iterate(c.step)
        require_all_equal("weights", c.weights, as_tuple(iterate.weights[kept]))
        require(
            not np.delete(iterate.weights, kept).any(),
            "columns.levels",
            "it leaves out a level that has a weight",
        )
        require_equal("intercept", c.intercept, iterate.intercept)
        counted, self._untouched, wrong = path.outcome(c.step, iterate)
        self._on_rows = partial(what_it_did, data, c.positive, iterate, path.scaling.fill, wrong)
        return self._on_rows(counted)

    def bounded(self, counted: CountedRows) -> CountedRows:
        if not isinstance(self.c.trace[self.c.step], UntouchedStep):
            return counted
        rows = self._on_rows(self._untouched)
        if (stored := self.c.untouched_class_counts) is not None:
            require_all_equal("untouched_class_counts", stored, recounted(rows.labels, rows.wrong))
        return rows


def check_precedence(recount: PerceptronRecount, path: PerceptronPath, draws: Draws, *, exact: bool) -> None:
    """§6.4. Once a step has no rank, the ledger is closed, and no later step may claim anything."""
    c, bounds = recount.c, recount.bounds
    assert c.n_test is not None
    weights, uniforms = _step_weights(c), draws.uniforms()
    t = next(weights)
    truth = FIRST_LEVEL(t=t, delta_o=recount.delta / c.restarts) if t else None
    for j, (step, errors) in enumerate(zip(c.trace, path.errors(), strict=False)):
        at = f"trace[{j}]"
        if not isinstance(step, PrecedenceStep):
            raise Unverified(at, f"this is not a step of method {c.method!r}")
        require_equal(f"{at}.errors", step.errors, errors)
        if truth is None or step.log_inv_delta is None:
            require_equal(at, step, PrecedenceStep(errors, None, 1.0, None, None))
            truth = None
            continue
        level = require_level(f"{at}.log_inv_delta", step.log_inv_delta, truth)
        bounds.require_risk(f"{at}.risk_bound", step.risk_bound, errors=errors, n=c.n, level=level)
        if step.rank is None and step.alternatives_bound is None:
            truth = None
            continue
        alternatives, rank = step.alternatives_bound, require_within(f"{at}.rank", step.rank, 1, 1e300)
        if alternatives is None or not (errors and alternatives < 1e308 and j + 1 < len(c.trace)):
            raise Unverified(f"{at}.alternatives_bound", f"a rank cannot be drawn here with {alternatives}")
        bounds.require_alternatives(
            f"{at}.alternatives_bound", alternatives, errors=errors, n=c.n, level=level, whole=exact
        )
        drawn = _is_drawn(rank, errors, alternatives, next(uniforms), exact=exact)
        require(
            drawn, f"{at}.rank", f"{rank} is not what the seed draws with alternatives_bound {alternatives}"
        )
        q, t_next = CHOICE_WEIGHT(n=c.n, n_test=c.n_test, rank=rank), next(weights)
        truth, t = NEXT_LEVEL(log_inv_delta=truth, t=t, t_next=t_next, q=q) if t_next else None, t_next


def _is_drawn(rank: int, errors: int, alternatives: float, uniform: Fraction, *, exact: bool) -> bool:
    """Whether ``rank`` is the least r with P(R > r) ≤ U."""
    if not exact:
        return rank == geometric_quantile(errors=errors, alternatives=alternatives, uniform=uniform)
    if rank > alternatives - errors + 1:
        return False
    before, after = (RANK_TAIL(errors=errors, alternatives=alternatives, rank=r) for r in (rank - 1, rank))
    return at_least(uniform, after) and at_least(before, uniform)


def check_untouched(recount: PerceptronRecount, path: PerceptronPath, draws: Draws) -> None:
    """An IID PUB on the untouched rows, at level t_j·δ/s."""
    c, bounds = recount.c, recount.bounds
    lines = zip(c.trace, path.untouched_counts(), _step_weights(c), strict=False)
    for j, (step, (errors, rows, unseen_errors), t) in enumerate(lines):
        at = f"trace[{j}]"
        if not isinstance(step, UntouchedStep):
            raise Unverified(at, f"this is not a step of method {c.method!r}")
        require_equal(f"{at}.errors", step.errors, errors)
        require_equal(f"{at}.untouched_rows", step.untouched_rows, rows)
        require_equal(f"{at}.untouched_errors", step.untouched_errors, unseen_errors)
        level = None
        if rows and t:
            truth = UNTOUCHED_LEVEL(t=t, delta_o=recount.delta, restarts=c.restarts)
            level = require_level(f"{at}.log_inv_delta", step.log_inv_delta, truth)
        else:
            require_equal(f"{at}.log_inv_delta", step.log_inv_delta, None)
        bounds.require_risk(f"{at}.risk_bound", step.risk_bound, errors=unseen_errors, n=rows, level=level)


TRACE_CHECKS: dict[str, Callable[[PerceptronRecount, PerceptronPath, Draws], None]] = {
    "paper": partial(check_precedence, exact=False),
    "exact": partial(check_precedence, exact=True),
    "untouched": check_untouched,
}
"""It stands apart from the table of methods, to share no code with it."""


def _step_weights(c: PerceptronCertificate) -> Iterator[Fraction]:
    if c.step_weights is None:
        return map(step_weight, range(len(c.trace)))
    require(
        all(map(FRACTION.fullmatch, c.step_weights)), "step_weights", "each must be a fraction such as 1/6"
    )
    weights = list(map(Fraction, c.step_weights))
    require_equal("the length of step_weights", len(weights), len(c.trace))
    require(sum(weights) <= 1, "step_weights", "they sum to more than 1")
    return iter(weights)
