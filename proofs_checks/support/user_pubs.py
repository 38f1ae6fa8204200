"""PUBs that are not built in, and whose values a check chooses."""

from fractions import Fraction
from functools import cache

import microchoice as mc
from microchoice.pubs.rate_bound import rate_bound


def user_pub(exact, bound):
    """A PUB of the same kind as the exact one. Its value is ``bound(errors, the exact PUB's value)``."""
    least = cache(lambda errors, L, **sizes: rate_bound(mc.get_pub(exact), errors, L, **sizes))

    class Outside(mc.IidPub if exact == "binomial" else mc.WithoutReplacementPub):
        name = "outside"

        def gap(self, *, errors, log_inv_delta, **sizes):
            return bound(errors, least(errors, log_inv_delta, **sizes)) - Fraction(errors, sizes["n"])

    return Outside()
