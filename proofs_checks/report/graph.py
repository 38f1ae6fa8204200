"""The graph of claims, as SVG: each claim stands to the right of those that it uses."""

from collections import defaultdict
from html import escape
from statistics import fmean

from proofs_checks.report.links import depths

WIDTH, HEIGHT, COLUMN, ROW = 180, 22, 206, 32


def positions(claims):
    """A column for each depth. A claim goes as near as it can to the mean height of those that it uses."""
    depth, columns, place = depths(claims), defaultdict(list), {}
    for claim in claims:
        columns[depth[claim.id]].append(claim)
    for column in sorted(columns):
        wanted = {c.id: fmean([place[used][1] for used in c.uses] or [0]) for c in columns[column]}
        y = -ROW
        for name in sorted(wanted, key=wanted.get):
            y = max(y + ROW, wanted[name] - ROW * len(wanted) / 2)
            place[name] = (column * COLUMN, round(y))
    return place


def graph(findings):
    place = positions([finding.claim for finding in findings])
    edges, nodes = [], []
    for finding in findings:
        claim = finding.claim
        x, y = place[claim.id]
        own = []
        for used in claim.uses:
            x0, y0, y1 = place[used][0] + WIDTH, place[used][1] + HEIGHT // 2, y + HEIGHT // 2
            own.append(f'<path d="M{x0},{y0} C{x0 + 30},{y0} {x - 30},{y1} {x},{y1}"/>')
        edges.extend(own)
        nodes.append(
            f'<a href="#{claim.id}" class="{finding.status} {claim.kind}"><title>{escape(claim.title)}</title>'
            f'{"".join(own)}<rect x="{x}" y="{y}" width="{WIDTH}" height="{HEIGHT}" rx="4"/>'
            f'<text x="{x + WIDTH // 2}" y="{y + 15}">{claim.id}</text></a>'
        )
    right, bottom = (max(point[axis] for point in place.values()) for axis in (0, 1))
    size = f'width="{right + WIDTH + 4}" height="{bottom + HEIGHT + 4}"'
    return f'<svg {size} role="img"><g transform="translate(2 2)">{"".join(edges + nodes)}</g></svg>'
