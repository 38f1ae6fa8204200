"""§5: given the train-test set, a continuous algorithm has finitely many alternatives."""

from sympy import Eq, Expr, Symbol, binomial, latex

from microchoice_theory.claim import Claim
from microchoice_theory.notation import c, n, n_test, z
from microchoice_theory.terms import Item, Space, Union, named, primitive, symbol

sigma, permutations = symbol("sigma", r"\sigma", Item), symbol("permutations", r"\mathrm{Sym}(n+n')", Space)
omega, omegas = symbol("omega", r"\omega'", Item), symbol("omegas", r"\Omega'", Space)
select = primitive("s", "s(#1, #2, #3)", sort="classifier")
first = primitive("first", r"(#1_{#2(1)}, \ldots, #1_{#2(#3)})", sort="sample")
"""first(z, σ, n) is the first n points of z after the permutation σ."""
M_z = primitive("M_z", r"M^{s}_{#1}(#2)", sort="set")

p = Symbol("p", nonnegative=True)
K, i = (Symbol(name, integer=True, nonnegative=True) for name in "Ki")


def _binomial_mass(sample: str, size: Expr, count: Expr) -> Expr:
    """The chance of so many errors in a sample, under a name that says so."""
    mass = binomial(size, count) * p**count * (1 - p) ** (size - count)
    return named(rf"\mathbf{{P}}({latex(count)}\ \mathrm{{errors\ in}}\ {sample})", mass)


_in_training = _binomial_mass(r"\mathcal{S}", n, i)
_in_test = _binomial_mass(r"\mathcal{S}'", n_test, K - i)
_in_both = _binomial_mass(r"\mathbf{z}", n + n_test, K)

ENTRIES = (
    Claim(
        id="conditioned_count",
        title="Given K errors among n + n′ IID points, the number i in training is hypergeometric",
        place="§5",
        statement=Eq(
            _in_training * _in_test / _in_both,
            binomial(K, i) * binomial(n + n_test - K, n - i) / binomial(n + n_test, n),
            evaluate=False,
        ),
        assumptions=("The classifier is fixed, with true error rate 0 < p < 1.",),
        code=("microchoice.pubs.inverted:HypergeometricTail",),
    ),
    Claim(
        id="conditioning",
        title="The alternatives, given the train-test set",
        place="§5",
        statement=Eq(
            M_z(z, c),
            Union(Union(select(c, first(z, sigma, n), omega), sigma, permutations), omega, omegas),
            evaluate=False,
        ),
        assumptions=("For each c and training set, ω′ selects among finitely many.",),
        uses=("eq_1",),
        code=(
            "microchoice.framework.conditioning:Conditioned.alternatives",
            "microchoice.framework.conditioning:condition",
        ),
    ),
)
