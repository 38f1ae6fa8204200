"""§6.3: the law of the winning rank, its geometric bound R, and the weight q of a rank."""

from fractions import Fraction

from sympy import binomial, log

from microchoice_theory.formula import Formula
from microchoice_theory.notation import ell, m, n, n_test, r
from microchoice_theory.precision import MP, Number

RANK_TAIL = Formula(
    name="P(π > r)",
    place="§6.3",
    expression=binomial(ell - r, m) / binomial(ell, m),
    assumptions=("The l alternatives are in uniformly random order.", "1 ≤ m ≤ l and r ≤ l."),
)

GEOMETRIC_TAIL = Formula(
    name="P(R > r)",
    place="§6.3",
    expression=((ell - m) / ell) ** r,
    assumptions=("1 ≤ m ≤ l̄.",),
)

GEOMETRIC_MASS = Formula(
    name="P(R = r)",
    place="§6.3; §6.4, Precedence order",
    expression=m / ell * ((ell - m) / ell) ** (r - 1),
    assumptions=("1 ≤ m ≤ l̄ and r ≥ 1.",),
)

CHOICE_WEIGHT = Formula(
    name="q",
    place="§6.3; §6.4, Precedence order",
    expression=n / (n + n_test) * (n_test / (n + n_test)) ** (r - 1),
    assumptions=("The order of precedence does not depend on the split.", "r ≥ 1."),
)

_LOG_RATIO = Formula(
    name="ln P(R > 1)",
    place=GEOMETRIC_TAIL.place,
    expression=log(GEOMETRIC_TAIL.expression.subs(r, 1)),
    assumptions=("1 ≤ m < l̄.",),
)


def geometric_quantile(*, errors: int, alternatives: Number, uniform: Fraction) -> int:
    """The least r ≥ 1 with P(R > r) ≤ uniform, at 50 digits. Exact ties need `GEOMETRIC_TAIL.exactly`."""
    if alternatives == errors:
        return 1
    log_uniform = MP.log(MP.mpf(uniform.numerator) / uniform.denominator)
    return max(1, int(MP.ceil(log_uniform / _LOG_RATIO(errors=errors, alternatives=alternatives))))
