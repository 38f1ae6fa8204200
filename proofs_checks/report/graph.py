"""The graph of claims, as SVG of a fixed width: each claim stands above those that it uses."""

from collections import defaultdict
from functools import cache
from html import escape
from itertools import pairwise
from statistics import fmean

WIDTH, HEIGHT, LETTER, GAP, ROW = 1100, 22, 7.3, 20, 52


def arrows(entries, shown):
    """For each id shown, the nearest ones shown on which it rests, directly or through others."""
    uses = {entry.id: entry.uses for entry in entries}

    @cache
    def under(name):
        return {found for used in uses.get(name, ()) for found in (used, *under(used))}

    bases = {name: [other for other in shown if other in under(name)] for name in shown}
    return {
        name: [a for a in found if not any(a in under(b) for b in found)] for name, found in bases.items()
    }


def box_width(name):
    return round(LETTER * len(name)) + 12


def positions(below):
    """The centre of each box. A layer that is too long for the page takes several rows."""

    @cache
    def depth(name):
        return max((depth(used) + 1 for used in below[name]), default=0)

    layers, place, y = defaultdict(list), {}, 0
    for name in below:
        layers[depth(name)].append(name)
    for _, layer in sorted(layers.items()):
        rows = [[]]
        for name in sorted(layer, key=lambda name: fmean([place[used][0] for used in below[name]] or [0])):
            if sum(box_width(other) + GAP for other in (*rows[-1], name)) > WIDTH:
                rows.append([])
            rows[-1].append(name)
        for row in rows:
            space, x = (WIDTH - sum(map(box_width, row))) / (len(row) + 1), 0
            for name in row:
                place[name] = (round(x + space + box_width(name) / 2), y)
                x += space + box_width(name)
            y -= ROW
    return place


def graph(findings, shown):
    """The graph of the findings in ``shown``. The other ``findings`` only pass on what they use."""
    below = arrows([finding.entry for finding in findings], [finding.entry.id for finding in shown])
    place, edges, nodes = positions(below), [], []
    for finding in shown:
        entry = finding.entry
        (x, y), width = place[entry.id], box_width(entry.id)
        own = [_edge(entry.id, used, place) for used in below[entry.id]]
        edges.extend(own)
        nodes.append(
            f'<a href="#{entry.id}" class="{finding.status} {entry.kind}"><title>{escape(entry.title)}</title>'
            f'{"".join(own)}<rect x="{x - width // 2}" y="{y}" width="{width}" height="{HEIGHT}" rx="4"/>'
            f'<text x="{x}" y="{y + 15}">{entry.id}</text></a>'
        )
    top = min((y for _, y in place.values()), default=0)
    view = f"0 {top - 2} {WIDTH} {HEIGHT + 4 - top}"
    return f'<svg class="graph" viewBox="{view}" role="img">{"".join(edges + nodes)}</svg>'


def _edge(upper, lower, place):
    """It steps aside for each box in its way, so that it touches only its own two."""
    (x0, y0), (x1, y1) = place[upper], place[lower]
    points = [(x0, y0)]
    for y in range(y0 + ROW, y1, ROW):
        x = x0 + (x1 - x0) * (y - y0) // (y1 - y0)
        for name, (centre, height) in place.items():
            reach = (box_width(name) + GAP) // 2
            if height == y and abs(x - centre) < reach:
                x = centre + (reach if x > centre else -reach)
        points.append((x, y))
    curves = (
        f"V{ya + HEIGHT} C{xa},{(ya + HEIGHT + yb) // 2} {xb},{(ya + HEIGHT + yb) // 2} {xb},{yb}"
        for (xa, ya), (xb, yb) in pairwise([*points, (x1, y1)])
    )
    return f'<path d="M{x0},{y0 + HEIGHT} {" ".join(curves)}"/>'
