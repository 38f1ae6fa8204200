"""Coq proves each of its formulas equal to the term that is printed, now, from a claim's sympy statement."""

import re

import pytest
import sympy

from microchoice_theory.notation import delta, delta_o, ell_bar, j, m, n, n_test, r
from microchoice_theory.paper import s6_procedure as step
from microchoice_theory.paper.s7_theorem_2 import cap, step_weight
from microchoice_theory.terms import P
from proofs_checks.coq.build import CoqError
from proofs_checks.coq.printer import real
from proofs_checks.coq.statements import module, texts
from proofs_checks.support.marks import SAME_IN_COQ, checks
from proofs_checks.support.statements import as_written, definition, equation, implication, inequality, only

LEAVES = {
    **{n: "INR n", n_test: "INR n'", j: "INR j", delta_o: "δ_o"},
    **dict.fromkeys([m, step.m_at(j)], "INR m"),
    **dict.fromkeys([r, step.R_at(j)], "INR r"),
    **dict.fromkeys([delta, step.delta_at(j), step.delta_out], "δ"),
    step.ell_bar_at(j): "l",
    **{step.t_at(0): "t_0", step.t_at(j): "t_j", step.t_at(j + 1): "t_next", step.q_at(j): "q_j"},
    **{ell_bar: "l", cap: "INR j", step_weight(cap): "t_j"},
}
EQUALITY = """
From Coq Require Import Lra Lia.
Require Import {module}.

(* Equal as fractions, once the roots, logarithms and powers on the two sides have been paired off. *)
Ltac pair_off a b same := assert_fails (constr_eq a b); replace b with a by same tt.
Ltac same _ :=
  repeat match goal with
  | |- context [ln ?a] => match goal with |- context [ln ?b] => pair_off a b same end
  | |- context [sqrt ?a] => match goal with |- context [sqrt ?b] => pair_off a b same end
  | |- context [powerRZ ?b ?z] =>
      match goal with |- context [?a ^ ?k] =>
        replace (powerRZ b z) with (a ^ k) by (rewrite pow_powerRZ; f_equal; (lia || same tt))
      end
  end;
  solve [field; repeat split; lra].

Goal forall (n n' m j r : nat) (δ δ_o l t_0 t_j t_next q_j : R),
  0 < INR n -> 0 < INR n' -> (1 <= r)%nat -> 0 < δ -> 0 < δ_o -> 0 < l -> 0 < t_j ->
  {formula} = {term}.
Proof. intros. pose proof (pos_INR j). cbv beta zeta delta [{names}]. same tt. Qed.
"""


def gap(statement):
    """G, from P(G < …) ≤ δ."""
    failure, _ = inequality(statement)
    assert isinstance(failure, P)
    return inequality(only(failure.args), strict=True)[0]


def summand(statement):
    series, _ = equation(statement)
    assert isinstance(series, sympy.Sum)
    return series.function


def defined(leaf):
    return lambda statement: definition(statement, leaf)


def upper_bound(statement):
    return inequality(statement)[1]


FORMULAS = [
    ("G_IID n m δ", "g_iid", gap),
    ("G_WOR n n' m δ", "g_wor", gap),
    ("t j", "step_weights", summand),
    ("first_level t_0 δ_o", "step_initialization", defined(step.delta_at(0))),
    ("l_bar n n' m (G_WOR n n' m δ)", "step_alternatives", defined(step.ell_bar_at(j))),
    ("rank_mass m l r", "step_precedence", defined(P(sympy.Eq(step.R_at(j), r)))),
    ("q n n' r", "step_precedence", defined(step.q_at(j))),
    ("next_level t_j t_next q_j δ", "step_precedence", defined(step.delta_at(j + 1))),
    ("output n' (G_WOR n n' m δ)", "step_output", defined(step.gap_bound)),
]
"""A formula of Coq, the claim that has it too, and where it stands in that claim's statement."""
IN_OTHER_FILES = [
    ("geometric_survival m l r", "geometric_bound", lambda statement: upper_bound(implication(statement)[1])),
    ("mean_log_bound j t_j δ_o", "theorem_2_mean_level", upper_bound),
    ("G_Serfling n n' m δ", "pub_serfling", gap),
]


def defined_in_coq():
    return re.findall(r"\b(?:Definition|Fixpoint) (\S+)", texts("statements")["statements/Formulas.v"])


def prove_equal(coq, formula, term):
    name = formula.split()[0]
    file = only(file for file, text in texts("statements").items() if f"Definition {name} " in text)
    names = " ".join([name, *defined_in_coq()])
    text = EQUALITY.format(module=module(file), formula=formula, term=real(term, LEAVES), names=names)
    coq.answer(text, f"proving {name} equal to the claim's term")


@pytest.mark.parametrize(
    ("formula", "claim", "part"),
    [
        pytest.param(*row, id=row[0].split()[0], marks=checks(row[1], SAME_IN_COQ))
        for row in FORMULAS + IN_OTHER_FILES
    ],
)
def test_the_formula_in_coq_equals_that_of_the_statement(coq, formula, claim, part):
    prove_equal(coq, formula, part(as_written(claim)))


def test_no_formula_is_left_out():
    assert sorted(formula.split()[0] for formula, _, _ in FORMULAS) == sorted(defined_in_coq())


def test_a_term_that_differs_is_refused(coq):
    with pytest.raises(CoqError, match="No applicable tactic"):
        prove_equal(coq, "G_WOR n n' m δ", gap(as_written("g_wor")).xreplace({m: m + 1}))
