"""The table that ends a run."""

import io
import shutil
from collections import Counter

from rich.console import Console
from rich.table import Table

HEADINGS = {
    "paper": "The paper",
    "erratum": "Errata (passed: the printed form fails on a witness, and the repair holds)",
    "extension": "Extensions, beyond the paper",
}
CAVEAT = 'Only "proved symbolically" covers all cases. docs/evidence.md says what is not proved.'


def tally(findings, other_failures):
    counts = Counter(finding.status for finding in findings)
    text = f"{len(findings)} claims: {', '.join(f'{count} {status}' for status, count in counts.items())}."
    return text + (f" Other checks FAILED: {', '.join(other_failures)}." if other_failures else "")


def table_lines(findings, other_failures):
    width = max(100, shutil.get_terminal_size((150, 24)).columns)
    console = Console(file=io.StringIO(), width=width, markup=False, color_system=None)
    for kind, heading in HEADINGS.items():
        table = Table("claim", "place", "evidence", "result", box=None, pad_edge=False)
        table.columns[0].no_wrap = table.columns[3].no_wrap = True
        for finding in findings:
            if finding.claim.kind == kind and finding.checks:
                table.add_row(
                    finding.claim.id, finding.claim.place, ", ".join(finding.evidence), finding.result
                )
        if table.row_count:
            console.print(heading, table, "", sep="\n")
    lines = [line.rstrip() for line in console.file.getvalue().splitlines()]
    return [*lines, tally(findings, other_failures), CAVEAT]
