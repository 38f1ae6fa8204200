"""The audit as one offline page."""

import textwrap
from html import escape
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from proofs_checks.report.formulas import rendered
from proofs_checks.report.graph import graph
from proofs_checks.report.links import linked_source
from proofs_checks.report.table import CAVEAT, HEADINGS, tally

TITLE = "Audit of Gat (2003) against microchoice"
NOTATION = (
    "n training rows, n′ ghost test rows, m training errors, L = ln(1/δ), G the gap that a PUB allows, "
    "l the number of alternatives, r a rank in the order of precedence, u untouched rows, e their errors."
)


def page(findings, other_failures):
    style = Path(__file__).with_suffix(".css").read_text() + HtmlFormatter().get_style_defs(".highlight")
    groups = {heading: [f for f in findings if f.claim.kind == kind] for kind, heading in HEADINGS.items()}
    alarm = other_failures or any(finding.status == "failed" for finding in findings)
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{TITLE}</title>',
        f'<meta name="viewport" content="width=device-width"><style>{style}</style><h1>{TITLE}</h1>',
        f'<p class="{"alarm" if alarm else ""}"><b>{escape(tally(findings, other_failures))}</b> {CAVEAT}</p>',
        *(f"<h2>{heading}</h2>{overview(group)}" for heading, group in groups.items()),
        "<h2>What uses what</h2><p>A claim stands to the right of those that it uses; point at it to see them. "
        f'Errata are dashed, and extensions have a blue border.</p><div class="graph">{graph(findings)}</div>',
        f"<h2>Statements and code</h2><p>{NOTATION}</p>",
        *(article(finding) for group in groups.values() for finding in group),
    ]
    return "\n".join(parts)


def overview(findings):
    rows = "".join(
        f"<tr><td>{link(f.claim.id)}<td>{escape(f.claim.title)}<td>{escape(f.claim.place)}"
        f"<td>{', '.join(f.evidence)}<td>{result(f)}"
        for f in findings
    )
    return f"<table><tr><th>Claim<th>Says<th>Place<th>Evidence<th>Result{rows}</table>"


def article(finding):
    claim = finding.claim
    facts = {
        "Witness": escape(claim.witness),
        "Assumes": escape(" ".join(claim.assumptions)),
        "Uses": ", ".join(map(link, claim.uses)),
        "Rests on": escape(claim.source),
        "Evidence": ", ".join(finding.evidence),
    }
    printed = ""
    if claim.printed is not None:
        printed = (
            f'<b>As printed</b><div class="formula printed">{rendered(claim.printed)}</div><b>Repaired</b>'
        )
    checks = "".join(
        f'<li><code>{escape(node)}</code>: {grade}, <span class="result {outcome}">{outcome}</span>'
        for node, (grade, outcome) in finding.checks.items()
    )
    return (
        f'<article id="{claim.id}"><h3>{escape(claim.title)}</h3>'
        f'<p><code>{claim.id}</code> · {escape(claim.place)} · {result(finding)}</p><div class="sides"><div>'
        f'{printed}<div class="formula">{rendered(claim.statement)}</div>'
        + "".join(f"<p><b>{name}:</b> {text}</p>" for name, text in facts.items() if text)
        + f"<details><summary>Checks run: {len(finding.checks)}</summary><ul>{checks}</ul></details></div>"
        f"<div>{''.join(source(code, shown=i == 0) for i, code in enumerate(claim.code))}</div></div></article>"
    )


def source(code, *, shown):
    try:
        body = highlight(textwrap.dedent(linked_source(code)), PythonLexer(), HtmlFormatter())
    except (ImportError, AttributeError):
        body, shown = '<p class="alarm">This code is gone.</p>', True
    return f"<details{' open' if shown else ''}><summary><code>{code}</code></summary>{body}</details>"


def link(claim):
    return f'<a href="#{claim}">{claim}</a>'


def result(finding):
    return f'<span class="result {finding.status}">{finding.result}</span>'
