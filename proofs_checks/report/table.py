"""What ends a run: one screen on the main results, or the full table."""

import io
import textwrap
from collections import Counter, defaultdict

from rich.console import Console
from rich.table import Table

from microchoice.render.text import clipped

HEADINGS = {
    "paper": "The paper",
    "erratum": "Errata (passed: the printed form fails on a witness, and the repair holds)",
    "hazard": "Hazards: gaps in the paper, and traps for an implementer",
    "extension": "Extensions, beyond the paper",
}
CAVEAT = "Only proofs cover all cases (in Coq, finite support): docs/proofs/evidence.md"
MORE = "-v lists every claim, -k ID runs one, and --audit-html FILE shows the formulas."
NOT_RUN = "proofs_checks/test_given_pubs.py did not run on it, or not to the end."
FAILURES_ON_A_SCREEN = 6


def tally(run):
    """Remarks are not counted, unless they fail."""
    counts = Counter(finding.status for finding in run.claims)
    text = f"{len(run.claims)} claims: {', '.join(f'{count} {status}' for status, count in counts.items())}."
    beside = {"Remarks": sum(not f.is_claim for f in run.failed), "Other checks": len(run.other_failures)}
    text += "".join(f" {name} FAILED: {count}." for name, count in beside.items() if count)
    pubs = ", ".join(
        f"{count} {result}" for result, count in Counter(given.result for given in run.pubs).items()
    )
    return text + f" PUBs given: {pubs}." * bool(pubs)


def one_screen(run, width):
    rows = [
        (f.entry.id, f.entry.place, f.strongest, f.result) for f in run.main_results if f.status != "not run"
    ]
    failures = [line if len(line) <= width else f"{line[: width - 1]}…" for line in _failures(run)]
    if len(failures) > FAILURES_ON_A_SCREEN:
        shown = FAILURES_ON_A_SCREEN - 1
        failures[shown:] = [f"… and {len(failures) - shown} more failures."]
    table = _table(("main result", "place", "strongest evidence", "result"), rows, width, wrap=False)
    return [*table, *_given_pubs(run, width, in_full=False), *failures, *_verdict(run), MORE]


def full_table(run, width):
    lines = []
    for kind, heading in HEADINGS.items():
        rows = [
            (f.entry.id, f.entry.place, ", ".join(f.evidence) if f.is_claim else "(a remark)", f.result)
            for f in run.findings
            if f.entry.kind == kind and f.status != "not run"
        ]
        if rows:
            lines += [heading, *_table(("claim", "place", "evidence", "result"), rows, width, wrap=True)]
    lines += _given_pubs(run, width, in_full=True)
    for failure in _failures(run):
        lines += textwrap.wrap(failure, width, subsequent_indent="    ", break_long_words=False)
    return [*lines, *_verdict(run)]


def _given_pubs(run, width, *, in_full):
    """For each, its claims and its counterexamples. What is quoted from a PUB is indented, so it fakes no line."""
    lines = []
    for given in run.pubs:
        lines += [clipped(f"{given.result}: the PUB {given.name}, from --pub {given.spec}", width)]
        source = f"Source: {given.source}"
        lines += _quoted(source if in_full else clipped(source, width - 2), width)
        rows = [(c.name, ", ".join(c.evidence[: None if in_full else 1]), c.result) for c in given.claims]
        columns = ("its claim", "evidence" if in_full else "strongest evidence", "result")
        lines += _table(columns, rows, width, wrap=True) or [f"  {NOT_RUN}", ""]
        refuted = defaultdict(list)
        for claim in given.claims:
            for text in claim.counterexamples:
                refuted[text].append(claim.name)
        for text, names in refuted.items():
            lines += [f"FAILED {', '.join(names)}:", *_quoted(text, width), ""]
    return lines


def _quoted(text, width):
    return [f"  {piece}" for line in text.split("\n") for piece in textwrap.wrap(line, width - 2)]


def _verdict(run):
    return filter(None, [tally(run), run.without_coq, CAVEAT])


def _failures(run):
    return [
        *(f"FAILED {'' if f.is_claim else 'remark '}{f.entry.id}: {f.fault}" for f in run.failed),
        *(f"FAILED {node}" for node in run.other_failures),
    ]


def _table(columns, rows, width, *, wrap):
    """Where a row must keep to one line, its place is cut short."""
    if not rows:
        return []
    table = Table(*columns, box=None, pad_edge=False)
    for column in table.columns:
        column.no_wrap = not wrap or column.header in (columns[0], columns[-1])
    if not wrap:
        widths = [max(map(len, cells)) + 2 for cells in zip(columns, *rows, strict=True)]
        table.columns[1].max_width = width - sum(widths) + widths[1]
    for row in rows:
        table.add_row(*row)
    console = Console(file=io.StringIO(), width=width, markup=False, color_system=None)
    console.print(table, "", sep="\n")
    return [line.rstrip() for line in console.file.getvalue().splitlines()]
