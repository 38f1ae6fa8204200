"""The two PUBs that the paper gives, in §4."""

from flint import arb

from microchoice.numerics.rounding import ball, ball_up, precise
from microchoice.pubs.base import (
    LossPub,
    WithoutReplacementPub,
    checked_arguments,
    checked_losses,
    checked_n_test,
)
from microchoice.pubs.losses import Losses


class Hoeffding(LossPub):
    """G_IID of the paper: Hoeffding's bound."""

    name = "hoeffding"

    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        _, n, L = checked_arguments(errors, n, log_inv_delta)
        return ball_up((arb(L) / (2 * n)).sqrt())

    @precise
    def bound(self, *, losses: Losses, log_inv_delta: float) -> float:
        losses, L = checked_losses(losses, log_inv_delta)
        return ball_up(ball(losses.mean) + (arb(L) / (2 * losses.n)).sqrt())


class GatWithoutReplacement(WithoutReplacementPub):
    """G_WOR of the paper, derived from Serfling's inequality."""

    name = "gat-wor"

    @precise
    def gap(self, *, errors: int, n: int, n_test: int, log_inv_delta: float) -> float:
        m, n, L = checked_arguments(errors, n, log_inv_delta)
        n_test = checked_n_test(n_test)
        mean = arb(m) / n
        c = arb(n + n_test) / n * (arb(L) / 2).sqrt()
        return ball_up((c * c + c * (c * c + 4 * (n + n_test) * mean).sqrt()) / (2 * n_test))
