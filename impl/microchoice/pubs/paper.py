"""The two PUBs that the paper gives, in §4."""

from flint import arb

from microchoice.numerics.rounding import ball_up, precise
from microchoice.pubs.base import IidPub, WithoutReplacementPub, checked_arguments, checked_n_test


class Hoeffding(IidPub):
    """G_IID of the paper: Hoeffding's bound."""

    name = "hoeffding"

    @precise
    def gap(self, *, errors: int, n: int, log_inv_delta: float) -> float:
        _, n, L = checked_arguments(errors, n, log_inv_delta)
        return ball_up((arb(L) / (2 * n)).sqrt())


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
