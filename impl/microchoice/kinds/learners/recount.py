"""Running a registered learner again from the seed, and checking its trace against the theory."""

import json
from collections.abc import Iterator
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, cast

from microchoice.core.guarantees import CountedRows
from microchoice.data.dataset import Dataset
from microchoice.framework.measures import uniform
from microchoice.framework.walks import MistakeDrivenWalk, Walk
from microchoice.kinds.learners.certificate import LearnerCertificate, dense
from microchoice.kinds.perceptron.recount import check_precedence
from microchoice.limits import MAX_STEPS
from microchoice.verification.bound_checks import require_level
from microchoice.verification.findings import require, require_equal, require_within
from microchoice.verification.recount import Recount
from microchoice_theory.extensions.fixed import CANDIDATE_LEVEL
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_procedure import FIRST_LEVEL, NEXT_LEVEL


class LearnerRecount(Recount[LearnerCertificate]):
    unknowable = (*Recount.unknowable, "whether the learner uses the rows only where the framework allows")

    def check(self, data: Dataset) -> CountedRows:
        c, draws = self.c, self.draws()
        require_equal("n", c.n, data.rows)
        learner, steps = (
            c.stored.learner(data.columns.width),
            require_within("max_steps", c.max_steps, 0, MAX_STEPS),
        )
        walk: Walk[Any]
        if c.method == "paper":
            walk = MistakeDrivenWalk(learner, dense(data.features), data.codes, steps, draws)
            errors = list(_errors_along(walk, len(c.trace)))
            require_equal("the length of trace", len(c.trace), len(errors))
            check_precedence(
                cast(Any, self), cast(Any, SimpleNamespace(errors=lambda: errors)), draws, exact=False
            )
        else:
            walk = Walk(learner, dense(data.features), data.codes, steps, draws)
            self._check_choices(
                list(walk.continuous(learner, c.n_test) if c.n_test else walk.finite(learner, uniform))
            )
        state = json.loads(json.dumps(c.stored.store(walk.states[c.step])))
        require(c.state == state, "state", "the learner reaches another at that step")
        return c.stored.counted(data, c.state)

    def _check_choices(self, path: list[tuple[Fraction, int]]) -> None:
        """Eq. (2): each step's level has paid for its own weight, and for every choice so far."""
        c, t = self.c, step_weight
        require_equal("the length of trace", len(c.trace), len(path))
        truth = (
            FIRST_LEVEL(t=t(0), delta_o=self.delta)
            if c.n_test
            else CANDIDATE_LEVEL(candidates=1, delta_o=t(0) * self.delta)
        )
        for j, (step, (q, errors)) in enumerate(zip(c.trace, path, strict=True)):
            truth = NEXT_LEVEL(log_inv_delta=truth, t=t(j - 1), t_next=t(j), q=q) if j else truth
            require_equal(f"trace[{j}].errors", step.errors, errors)
            level = require_level(f"trace[{j}].log_inv_delta", step.log_inv_delta, truth)
            self.bounds.require_risk(
                f"trace[{j}].risk_bound", step.risk_bound, errors=errors, n=c.n, level=level
            )


def _errors_along(walk: MistakeDrivenWalk[Any], steps: int) -> Iterator[int]:
    yield walk.m
    while len(walk.states) < steps and walk.m:
        walk.update()
        yield walk.m
