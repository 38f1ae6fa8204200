"""Method ``untouched``, an extension of the paper."""

from dataclasses import dataclass
from typing import Protocol

from microchoice.core.ledger import Ledger, choice_step
from microchoice.core.lift import direct_sampling
from microchoice.core.paths import Path, Run, RunSettings, output
from microchoice.core.step_weights import checked_weights


class ProbedPath(Path, Protocol):
    """A path that finds each mistake by probing random rows."""

    @property
    def untouched(self) -> tuple[int, int]:
        """The rows never probed on the way to c_j, and its errors on those."""


@dataclass(frozen=True)
class UntouchedStep:
    """m_j, L_j, the bound on the risk of c_j, u_j and e_j. L is None where u_j or t_j is 0."""

    errors: int
    log_inv_delta: float | None
    risk_bound: float
    untouched_rows: int
    untouched_errors: int

    @property
    def is_final(self) -> bool:
        """Whether no later iterate can get a bound below 1."""
        return not self.untouched_rows


def untouched(path: ProbedPath, settings: RunSettings) -> Run[UntouchedStep]:
    """Bound each c_j by an IID PUB at t_j·δ on its untouched rows, of which it is independent.

    All the bounds hold together with probability 1 − δ. docs/proofs/extensions.md has the proof.
    """
    ledger, t = Ledger.open(settings.delta), checked_weights(settings.step_weights)
    trace = []
    while True:
        (u, e), t_j = path.untouched, next(t)
        if u:
            step = choice_step(e, ledger, t_j, direct_sampling(settings.pub, u))
            trace.append(UntouchedStep(path.m, step.log_inv_delta, step.risk_bound, u, e))
        else:
            trace.append(UntouchedStep(path.m, None, 1.0, u, e))
        if path.stops() or (trace[-1].is_final and settings.keep == "best"):
            return output(trace, settings.keep)
        path.update()
