"""§6.3 of the real draws: the rank that is drawn has a tail of at most the uniform, so it is never too small."""

from unittest.mock import patch

import sympy
from sympy import log

from microchoice.core import ranks
from microchoice_theory import notation as nt
from proofs_checks.code.stand_ins import at, both_ways
from proofs_checks.code.symbols import on_every_branch, perm, term_of
from proofs_checks.support.marks import PROVED_OF_THE_CODE, checks
from proofs_checks.support.statements import implication, inequality, only, stated


@checks("geometric_law", PROVED_OF_THE_CODE)
@both_ways
def test_the_geometric_rank_s_tail_is_at_most_the_uniform(rounds):
    def check(branch):
        m, U = branch.number("m", int, positive=True), branch.number("U", positive=True)
        l_bar = branch.number("l", float, positive=True)
        tail = only({power for power in stated("geometric_law").atoms(sympy.Pow) if power.exp == nt.r})
        miss = at(tail.base, {nt.m: m, nt.ell_bar: l_bar})
        branch.assume(U.term <= 1, m.term <= l_bar.term)
        R = term_of(ranks.geometric_rank(errors=m, alternatives=l_bar, uniform=U))
        if branch.decide(miss <= 0) or branch.decide(sympy.Eq(U.term, 1)):
            return branch.prove(R >= 1, "every rank has a tail of at most U, and ranks start at 1")
        # What z3 must be told of the logarithm: it rises, and it takes equal values to equal ones.
        ties = [part for part in branch.premises if isinstance(part, sympy.Eq) and part.has(U.term)]
        if ties and not rounds:  # Only a rank that was rounded up can overshoot a tie.
            return None
        in_logarithms = (sympy.Eq(tie.lhs.exp * log(tie.lhs.base), log(tie.rhs)) for tie in ties)
        branch.assume(log(miss) < 0, log(U.term) < 0, *in_logarithms)
        branch.prove(R * log(miss) <= log(U.term), "P(rank > R) ≤ U")
        if not rounds:
            branch.prove((R - 1) * log(miss) > log(U.term), "R is the least such rank")
        return None

    on_every_branch(check, rounds=rounds)


@checks("exact_rank", PROVED_OF_THE_CODE)
def test_the_exact_rank_is_searched_for_by_the_claim_s_own_tail():
    """`least_true` gives the least value from ``low`` at which its test holds, or else ``high``."""

    def check(branch):
        m, size, r = (branch.number(name, int, positive=True) for name in ("m", "l", "r"))
        U, found = branch.number("U", positive=True), object()

        def least_true(reached, *, low, high, guess):
            branch.prove_equal(low, 1, "ranks start at 1")
            branch.prove_equal(high, size.term - m.term + 1, "the last rank has the tail 0")
            holds, test = reached(r), branch.premises[-1]
            lesser, greater = inequality(test if holds else test.negated)
            as_factorials = (U.term * lesser / greater).replace(
                perm, lambda a, k: sympy.gamma(a + 1) / sympy.gamma(a - k + 1)
            )
            tail = at(inequality(implication(stated("exact_rank"))[1])[0], {nt.m: m, nt.ell: size, nt.r: r})
            assert sympy.gammasimp(as_factorials / tail.rewrite(sympy.gamma)) == 1, (
                f"{test} is not P(R > r) ≤ U"
            )
            return found

        with patch.object(ranks, "least_true", least_true):
            assert ranks.exact_rank(errors=m, alternatives=size, uniform=U) is found

    on_every_branch(check, rounds=True)
