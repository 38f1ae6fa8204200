"""§7.1: each line of Theorem 1's induction, proved by z3, which also refutes it without any one premise."""

import pytest
import sympy
from sympy import And, Dummy, Implies

from microchoice_theory.notation import r
from microchoice_theory.paper import s7_theorem_1 as lines
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.paper.s6_statements import drawn_rank, true_rank
from proofs_checks.support.marks import PROVED, checks
from proofs_checks.support.prover import proved, refuted

LINES = {
    "induction_base": lines.BASE,
    "induction_alternatives": lines.ALTERNATIVES,
    "induction_level": lines.LEVEL,
    "induction_step": lines.STEP,
    "induction_measures": lines.MEASURES,
    "induction_conclusion": lines.CONCLUSION,
}


@pytest.mark.parametrize("line", [pytest.param(v, id=k, marks=checks(k, PROVED)) for k, v in LINES.items()])
def test_the_line_follows_from_its_premises_and_needs_them_all(line):
    premises, conclusion = line.args[0].args, line.args[1]
    assert proved(conclusion, *premises)
    for dropped in premises:
        assert refuted(conclusion, *(premise for premise in premises if premise != dropped)), dropped


@checks("induction_weights", PROVED)
def test_a_later_rank_weighs_no_more():
    """By induction on R from π: each further rank multiplies a positive q by a factor below 1."""
    premise, conclusion = lines.WEIGHTS.args
    assert premise == (drawn_rank >= true_rank)
    assert conclusion.subs(drawn_rank, true_rank) == sympy.true
    factor = sympy.simplify(conclusion.lhs.subs(drawn_rank, drawn_rank + 1) / conclusion.lhs)
    assert CHOICE_WEIGHT.expression.subs(r, drawn_rank).is_positive is True
    charged, true = Dummy(positive=True), Dummy(positive=True)
    assert proved(Implies(charged <= true, And(charged * factor > 0, charged * factor <= true)))
