"""The formulas that the page shows for a PUB given with ``--pub``: its definition, and what is claimed of it."""

import inspect
import textwrap
from dataclasses import dataclass, replace

import sympy
from sympy import Eq, Implies, Le, Min, Symbol, exp

from microchoice.battery.proofs import IN_DELTA, IN_ERRORS, LEVEL
from microchoice.pubs.registry import is_built_in
from microchoice.render.text import clipped
from microchoice_theory.notation import R_P, R_S, L, R_test, c, delta_o, j, m, n, t
from microchoice_theory.paper.s7_theorem_1 import INVARIANT
from microchoice_theory.terms import P_IID, P_z, primitive
from proofs_checks.report.given import COQ_PROOF, LONGEST_LINE

G, bound, L_next = primitive("G", "G(#1, #2)"), primitive("bound", r"\mathrm{bound}_{#1}"), Symbol("L'")
TITLES = {
    LEVEL: "The gap is exceeded with probability at most δ",
    IN_DELTA: "The gap never falls as δ shrinks, for δ < 1",
    IN_ERRORS: "The risk bound never falls as the errors grow",
    "edges": "It answers at every corner of its domain",
    "formula": "Its evaluation agrees with its definition",
    "invariant": "The accounting keeps its invariant with this PUB",
    "purity": "The same arguments give the same gap",
    "slack": "It answers where its slack is measured",
    "any time": "The chance that it is ever too low, as rows are added, is at most δ",
    "loss level": "The mean of a loss is above the bound with probability at most δ",
    "loss shape": "On losses it is pure, monotone in δ, and agrees with its definition",
    "loss slack": "It answers where its bounds on a loss are measured",
    COQ_PROOF: "Its proof in Coq is a proof of its level",
}
LETTERS = {"errors": "m", "log_inv_delta": "L", "n_test": "n'", "δ": "delta"}
LETTERS |= {letter: letter for letter in ("m", "n", "L", "delta", "p", "K")}
TERMS = {
    "binomial_tail": primitive("binomial_tail", r"\mathbf{P}[\mathrm{Bin}(#2, #3) \leq #1]"),
    "hypergeometric_tail": primitive("hypergeometric_tail", r"\mathbf{P}[\mathrm{Hyp}(#2, #3, #4) \leq #1]"),
    "bernoulli_kl": primitive("bernoulli_kl", r"\mathrm{kl}(#1,\ #2)"),
}
MEANINGS = {
    "hypergeometric_tail": "Hyp(n, n′, K) counts how many of K marked rows among n + n′ fall in the n.",
    "bernoulli_kl": "kl is the Kullback–Leibler divergence between two coins.",
}


def statements(has_ghost):
    chance, risk = (P_z, R_test) if has_ghost else (P_IID, R_P)
    return {
        LEVEL: chance(risk(c) - R_S(c) > G(m, L)) <= exp(-L),
        IN_DELTA: Implies(Le(L, L_next), G(m, L) <= G(m, L_next)),
        IN_ERRORS: Min(1, m / n + G(m, L)) <= Min(1, (m + 1) / n + G(m + 1, L)),
        "invariant": INVARIANT if has_ghost else P_IID(R_P(Symbol("c_j")) > bound(j)) <= t * delta_o,
    }


@dataclass(frozen=True)
class Definition:
    words: str
    equation: sympy.Basic | None = None
    meanings: str = ""
    plain: str = ""
    """The equation as sympy prints it, if it has a name in it that we do not know."""
    code: str = ""


def definition(pub):
    """Its tail or its formula, and the code of its class if that is its author's."""
    tail, formula = getattr(pub, "tail", None), getattr(pub, "of_losses", getattr(pub, "formula", None))
    if isinstance(tail, sympy.Expr):
        unknown = "K errors in all n + n′ rows" if pub.sampling != "IID" else "the true error rate p"
        shown = _equation(
            f"It inverts this bound on the chance of at most m errors, given {unknown}:", Symbol("T"), tail
        )
    elif isinstance(formula, sympy.Expr):
        shown = _equation("Its formula:", G(m, L), formula)
    elif is_built_in(pub):
        shown = Definition("It is built in. Its definition and its proofs are among the project's claims.")
    else:
        shown = Definition("It gives no formula, so no proof was tried.")
    return (
        shown if type(pub).__module__.startswith("microchoice.") else replace(shown, code=_source(type(pub)))
    )


def _equation(words, name, term):
    """No name that the PUB's author chose is read as TeX."""
    parts = list(sympy.preorder_traversal(term))
    used = {type(part).__name__ for part in parts if not str(type(part).__module__).startswith("sympy.")}
    if not (used <= TERMS.keys() and all(part.name in LETTERS for part in parts if part.is_Symbol)):
        return Definition(words, plain=clipped(f"{name} = {term}", 10 * LONGEST_LINE))
    with sympy.evaluate(False):
        lettered = term.xreplace({symbol: Symbol(LETTERS[symbol.name]) for symbol in term.free_symbols})
        lettered = lettered.replace(
            lambda part: type(part).__name__ in TERMS, lambda part: TERMS[type(part).__name__](*part.args)
        )
    meanings = " ".join(text for function, text in MEANINGS.items() if function in used)
    return Definition(words, Eq(name, lettered, evaluate=False), meanings)


def _source(kind):
    try:
        lines = textwrap.dedent(inspect.getsource(kind)).expandtabs(4).split("\n")
    except (OSError, TypeError):
        return ""
    return "\n".join(clipped(line, LONGEST_LINE) for line in lines)
