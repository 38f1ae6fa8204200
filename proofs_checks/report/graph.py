"""The graph of what rests on what. A claim stands to the right of those that it uses."""

from dataclasses import dataclass, field
from functools import cache

from fast_sugiyama import from_edges

ROW, LETTER, PADDING, GUTTER = 30, 7.3, 12, 40
"""In pixels: from one box to the next below it, a letter of an id, the rest of its box, and between two columns."""


@dataclass
class Drawing:
    boxes: dict = field(default_factory=dict)
    """By the claim's id: its left edge, the height of its middle, and its width."""
    lines: list = field(default_factory=list)
    """Each runs from one such box to another. Where a line crosses a column, it has a box that is not drawn."""
    width: float = 0
    height: float = 0


def arrows(uses, shown):
    """For each id shown, the nearest ones shown on which it rests, directly or through others."""

    @cache
    def under(name):
        return {found for used in uses.get(name, ()) for found in (used, *under(used))}

    bases = {name: [other for other in shown if other in under(name)] for name in shown}
    return {
        name: [a for a in found if not any(a in under(b) for b in found)] for name, found in bases.items()
    }


def drawing(below):
    """Lay out what `arrows` gives. Parts that are not connected stand under one another."""
    # The library numbers the nodes by their hashes. Those of text vary from run to run, and it takes no bare numbers.
    keys = {name: (place,) for place, name in enumerate(below)}
    names = {key: name for name, key in keys.items()}
    edges = [(keys[name], keys[used]) for name in below for used in below[name]]
    layouts = from_edges(edges, vertex_spacing=ROW, dummy_vertices=True, dummy_size=0.3) if edges else []
    parts = [(dict(places), links) for places, _, _, links in layouts]
    alone = [key for key in names if not any(key in places for places, _ in parts)]
    drawn = Drawing()
    for places, links in [
        *sorted(parts, key=lambda part: -len(part[0])),
        *(({key: (0, 0)}, []) for key in alone),
    ]:
        boxes = _in_columns(places, names, top=drawn.height)
        drawn.boxes |= {names[key]: box for key, box in boxes.items() if key in names}
        drawn.lines += [sorted((boxes[a], boxes[b])) for a, b in links]
        drawn.width = max(drawn.width, *(left + width for left, _, width in boxes.values()))
        drawn.height = max(middle for _, middle, _ in boxes.values()) + ROW / 2
    return drawn


def _in_columns(places, names, top):
    """Each of the library's layers becomes a column, as wide as its longest id."""
    boxes, left, highest = {}, 0, min(across for across, _ in places.values())
    for layer in sorted({layer for _, layer in places.values()}):
        column = {key: across for key, (across, its) in places.items() if its == layer}
        width = round(LETTER * max(len(names.get(key, "")) for key in column)) + PADDING
        boxes |= {
            key: (left, round(top + ROW / 2 + across - highest), width) for key, across in column.items()
        }
        left += width + GUTTER
    return boxes
