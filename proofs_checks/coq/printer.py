"""A sympy term as a real number of Coq, part for part. Nothing is simplified on the way."""

import sympy

from microchoice_theory.terms import Named


def real(term, leaves):
    """``leaves`` has Coq's text for each symbol and primitive. That of a natural number x is ``INR x``."""
    if term in leaves:
        return f"({leaves[term]})"
    if isinstance(term, Named):
        return real(term.args[0], leaves)
    if term.is_Rational:
        return f"({term.p} / {term.q})" if term.q > 1 else f"({term.p})"
    if term.is_Add or term.is_Mul:
        return f"({(' + ' if term.is_Add else ' * ').join(real(part, leaves) for part in term.args)})"
    if isinstance(term, sympy.log):
        return f"(ln {real(term.args[0], leaves)})"
    if isinstance(term, sympy.exp):
        return f"(exp {real(term.args[0], leaves)})"
    assert term.is_Pow, f"Coq has no term for {term}"
    base, exponent = real(term.base, leaves), term.exp
    if exponent == sympy.S.Half:
        return f"(sqrt {base})"
    if exponent.is_Rational and exponent.q == 2:
        base, exponent = f"(sqrt {base})", 2 * exponent
    if exponent.is_Integer:
        return f"({'/ ' * bool(exponent < 0)}{base} ^ {abs(exponent)})"
    return f"(powerRZ {base} {_integer(exponent, leaves)}%Z)"


def _integer(term, leaves):
    """An exponent is an integer, since among the natural numbers 0 − 1 would be 0."""
    if term.is_Integer:
        return f"({term})"
    if term.is_Add:
        return f"({' + '.join(_integer(part, leaves) for part in term.args)})"
    assert leaves.get(term, "").startswith("INR "), f"Coq has no exponent for {term}"
    return f"({leaves[term].replace('INR', 'Z.of_nat')})"
