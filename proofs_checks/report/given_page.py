"""The part of the page on the PUBs given with ``--pub``. All that a PUB's author wrote is shown as text."""

import inspect
import textwrap
from html import escape

import sympy
from sympy import Eq, Implies, Le, Min, Symbol, exp

from microchoice.battery.proofs import IN_DELTA, IN_ERRORS, LEVEL
from microchoice.pubs.registry import is_built_in
from microchoice.render.text import clipped
from microchoice_theory.notation import R_P, R_S, L, R_test, c, delta_o, j, m, n, t
from microchoice_theory.paper.s7_theorem_1 import INVARIANT
from microchoice_theory.terms import P_IID, P_z, primitive
from proofs_checks.report.given import LONGEST_LINE
from proofs_checks.report.markup import coloured, folded, link

HEADING = "PUBs given with --pub"
GUIDE = (
    "These claims are not counted among the project's. Their grades come from one run of the battery, "
    "that of <code>microchoice check-pub</code>. A proof is of the formula, with which the code is only compared. "
    "G(m,&nbsp;L) is the PUB's gap after m errors on n rows, at L&nbsp;=&nbsp;log(1/δ). "
    "In the invariant, G<sub>WOR</sub> stands for the PUB given."
)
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


def section(pubs, setter):
    articles = (article(f"pub-{place}", given, setter) for place, given in enumerate(pubs, 1))
    return f'<h2 id="part-pubs">{HEADING}</h2><p>{GUIDE}</p>{"".join(articles)}'


def article(anchor, given, setter):
    head = (
        f'<article id="{anchor}"><h3>The PUB {escape(given.name)}: {result(given)}</h3>'
        f"<p><code>--pub {escape(clipped(given.spec, LONGEST_LINE))}</code> · for {given.pub.sampling} sampling</p>"
        f"<p><b>Source:</b> {escape(given.source)}</p>{definition(given.pub, setter)}"
    )
    if given.report is None:
        return f"{head}</article>"
    claims = {f"{anchor}-{claim.name.replace(' ', '-')}": claim for claim in given.claims}
    rows = "".join(
        f"<tr><td>{link(name, claim.name)}<td>{TITLES[claim.name]}<td>{', '.join(claim.evidence)}<td>{result(claim)}"
        for name, claim in claims.items()
    )
    stated, slack = statements(given.has_ghost), given.report.checks["slack"]
    return (
        f'{head}<div class="overview"><table><tr><th>Claim<th>Says<th>Evidence<th>Result{rows}</table></div>'
        + "".join(claim_pane(name, claim, stated.get(claim.name), setter) for name, claim in claims.items())
        + folded("Its slack, which is measured and not checked", f"<pre>{escape(slack.detail)}</pre>")
        * slack.passed
        + "</article>"
    )


def statements(has_ghost):
    chance, risk = (P_z, R_test) if has_ghost else (P_IID, R_P)
    return {
        LEVEL: chance(risk(c) - R_S(c) > G(m, L)) <= exp(-L),
        IN_DELTA: Implies(Le(L, L_next), G(m, L) <= G(m, L_next)),
        IN_ERRORS: Min(1, m / n + G(m, L)) <= Min(1, (m + 1) / n + G(m + 1, L)),
        "invariant": INVARIANT if has_ghost else P_IID(R_P(Symbol("c_j")) > bound(j)) <= t * delta_o,
    }


def claim_pane(anchor, claim, statement, setter):
    found = [("Counterexample", text) for text in claim.counterexamples]
    notes = [("Checked" if claim.check.compared else "Not checked", claim.check.detail)] * claim.check.passed
    if claim.proof is not None and claim.proof.outcome != "refuted":
        notes.insert(
            0, ("Proved" if claim.proof.outcome == "proved" else "Proof undecided", claim.proof.detail)
        )
    return (
        f'<div class="sides claim"><div><h4 id="{anchor}">{TITLES[claim.name]}: {result(claim)}</h4>'
        + ("" if statement is None else f'<div class="formula">{setter.statement(statement)}</div>')
        + "</div><div>"
        + "".join(f'<b class="alarm">{name}</b><pre>{escape(text)}</pre>' for name, text in found)
        + "".join(f'<p class="lines"><b>{name}:</b> {escape(text)}</p>' for name, text in notes)
        + "</div></div>"
    )


def definition(pub, setter):
    """Its tail or its formula, and the code of its class if that is its author's."""
    tail, formula = getattr(pub, "tail", None), getattr(pub, "formula", None)
    own_class = not type(pub).__module__.startswith("microchoice.")
    if isinstance(tail, sympy.Expr):
        unknown = "K errors in all n + n′ rows" if pub.sampling != "IID" else "the true error rate p"
        words = f"<p>It inverts this bound on the chance of at most m errors, given {unknown}:</p>"
        shown = words + typeset(Symbol("T"), tail, setter)
    elif isinstance(formula, sympy.Expr):
        shown = typeset(G(m, L), formula, setter)
    elif is_built_in(pub):
        shown = "<p>It is built in. Its definition and its proofs are among the project's claims.</p>"
    else:
        shown = "<p>It gives no formula, so no proof was tried.</p>"
    return shown + (class_pane(type(pub), shown=formula is None) if own_class else "")


def typeset(name, term, setter):
    """A term with a symbol that is not ours, or that cannot be set, is shown as sympy prints it."""
    try:
        with sympy.evaluate(False):
            lettered = term.xreplace({symbol: Symbol(LETTERS[symbol.name]) for symbol in term.free_symbols})
            lettered = lettered.replace(
                lambda part: type(part).__name__ in TERMS, lambda part: TERMS[type(part).__name__](*part.args)
            )
        picture = setter.statement(Eq(name, lettered, evaluate=False))
    except (KeyError, ValueError):
        return f"<pre>{escape(clipped(f'{name} = {term}', 10 * LONGEST_LINE))}</pre>"
    used = {type(part).__name__ for part in sympy.preorder_traversal(term)}
    meanings = " ".join(text for function, text in MEANINGS.items() if function in used)
    return f'<div class="formula">{picture}</div>' + f"<p><small>{meanings}</small></p>" * bool(meanings)


def class_pane(kind, *, shown):
    try:
        lines = textwrap.dedent(inspect.getsource(kind)).expandtabs(4).split("\n")
    except (OSError, TypeError):
        return ""
    source = "\n".join(clipped(line, LONGEST_LINE) for line in lines)
    return folded("The code of its class", coloured(source), shown=shown, kind="code")


def result(judged):
    """Only the verdict has its colour, so that an undecided proof is not green."""
    verdict, *more = judged.result.partition(";")
    return f'<span class="result {judged.status}">{verdict}</span>{"".join(more)}'
