"""Terms that a formula or a tail may use, beside sympy's own. ``enclosure.py`` evaluates them."""

import sympy


class binomial_tail(sympy.Function):  # type: ignore[misc]
    """``binomial_tail(m, n, p)`` is P(Bin(n, p) ≤ m)."""

    nargs = 3


class hypergeometric_tail(sympy.Function):  # type: ignore[misc]
    """``hypergeometric_tail(m, n, n_test, K)`` is the chance that at most m of K marked rows fall in the n.

    The n + n_test rows are split at random.
    """

    nargs = 4


class bernoulli_kl(sympy.Function):  # type: ignore[misc]
    """``bernoulli_kl(q, p)`` is q·ln(q/p) + (1 − q)·ln((1 − q)/(1 − p)), with 0·ln 0 = 0."""

    nargs = 2
