"""The computational procedure of §6.4."""

import math
from dataclasses import dataclass

from microchoice.core.ledger import Ledger
from microchoice.core.lift import ghost_sampling
from microchoice.core.paths import Path, Run, RunSettings, output
from microchoice.core.ranks import RankLaw, charge_rank
from microchoice.core.step_weights import checked_weights


@dataclass(frozen=True)
class PrecedenceStep:
    """m_j, L_j, the bound on the risk of c_j, l̄_j and R_j. None stands for a value that was not computed."""

    errors: int
    log_inv_delta: float | None
    risk_bound: float
    alternatives_bound: int | float | None
    rank: int | None

    @property
    def is_final(self) -> bool:
        """Whether no later iterate can get a bound below 1."""
        return self.alternatives_bound is None


def procedure(path: Path, settings: RunSettings, law: RankLaw) -> Run[PrecedenceStep]:
    """Follow a learner that steps on uniformly random mistakes, and bound each of its iterates.

    With probability at least 1 − δ_o, every c_j has a true error rate of at most its bound (Theorem 1).
    δ_j would underflow, so it is carried as L_j = ln(1/δ_j), and every value is rounded to the safe side.

    Parameters
    ----------
    path : the learner, at a_0 = 0. Its rows must be independent draws from one distribution.
    settings : δ_o, n′, the t_j, and the PUB G, which must be one for sampling without replacement.
    law : how l̄_j is rounded and R_j drawn. The paper's is `GEOMETRIC`.

    Returns
    -------
    A step for each iterate, and the place of the one that is output.

    References
    ----------
    Gat (2003), §6.4 and §7.1. docs/proofs/proof.md proves the theorem for this very function.
    """
    n, sampling = path.n, ghost_sampling(settings.pub, path.n, settings.n_test)
    n_test, t = sampling.n_test, checked_weights(settings.step_weights)
    trace = []

    # Initialization: δ_0 = t_0·δ_o/2. The 2 is Lemma 3's.
    ledger = Ledger.open(sampling.level(settings.delta))

    while True:
        # Alternatives set size: l̄_j = m_j + n′(m_j/n + G(δ_j)).
        m, L = path.m, ledger.log_inv_delta(next(t))
        ghost_rate = sampling.rate_bound(m, L)  # m_j/n + G(δ_j)
        l_bar = law.alternatives_bound(m, ghost_rate, n_test)
        bound = sampling.lift(ghost_rate)  # m_j/n + G(δ_j) + 1/n′

        # Stop or iterate. The paper asks this after the update, but at m_j = 0 there is nothing to draw.
        # The ledger closes once not even a classifier without errors could get a bound below 1.
        stops = path.stops()
        closes = math.isinf(l_bar) or (bound == 1 and sampling.risk_bound(0, L) == 1)
        if stops or closes or m == 0:
            trace.append(PrecedenceStep(m, None if math.isinf(L) else L, bound, None, None))
            break

        # Precedence order: draw R_j, and pay q_j, so that δ_{j+1} = (t_{j+1}/t_j)·q_j·δ_j.
        R = law.draw(errors=m, alternatives=l_bar, uniform=next(settings.uniforms))
        ledger = charge_rank(ledger, R, n=n, n_test=n_test)
        trace.append(PrecedenceStep(m, L, bound, l_bar, R))

        # Update: a_{j+1} = a_j + Y·X, for a random misclassified row.
        path.update()

    # Output. If the very last iterate is wanted, those past a closed ledger get the bound 1.
    while settings.keep == "last" and not stops:
        path.update()
        trace.append(PrecedenceStep(path.m, None, 1.0, None, None))
        stops = path.stops()
    return output(trace, settings.keep)
