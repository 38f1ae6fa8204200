"""A statement laid out over lines, and set as SVG, which needs no script, no network and no font."""

from html import escape
from itertools import permutations

import sympy
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from microchoice_theory.terms import Average, Exists, ForAll, Named, unfolded
from proofs_checks.report.tex import SIGNS, tex

FONT = FontProperties(size=text_to_path.FONT_SCALE, math_fontfamily="cm")
PIXELS = 19 / text_to_path.FONT_SCALE
"""The size on the page of one unit of a glyph's outline."""
MARGIN = 8
SHORT_CHAIN = 60
"""A chain with no more characters of TeX than this keeps to one line."""
COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


class Typesetter:
    """Sets the formulas of one page. They share the outlines of their glyphs, which `outlines` writes once."""

    def __init__(self):
        self.glyphs, self.numbers, self.pictures = {}, {}, {}

    def statement(self, statement):
        """The statement, and under it what each abbreviation stands for."""
        meanings = [
            ("and" if place else "where", self._line(f"{name.tex} =", tex(name.args[0])))
            for place, name in enumerate(abbreviations(statement))
        ]
        return self._block(statement) + (f'<div class="where">{_rows(meanings)}</div>' if meanings else "")

    def _block(self, term):
        if isinstance(term, sympy.Implies):
            return _rows([*self._parts("if", term.args[0]), *self._parts("then", term.args[1])])
        if isinstance(term, sympy.Equivalent):
            return _rows(("iff" if i else "", self._block(part)) for i, part in enumerate(term.args))
        if isinstance(term, sympy.Or):
            return _rows(("or" if i else "either", self._block(part)) for i, part in enumerate(term.args))
        if isinstance(term, sympy.And | sympy.Tuple):
            return _rows(self._parts("", term))
        if isinstance(term, ForAll | Exists):
            body, variable, domain = term.args
            member = self._line(rf"{tex(variable)} \in {tex(domain)}:")
            return _rows(
                [("for all" if isinstance(term, ForAll) else "for some", member + self._block(body))]
            )
        return self._chain([term]) if term.is_Relational else self._line(tex(term))

    def _parts(self, word, term):
        """A row for each part of a conjunction, and one for each chain among them."""
        parts = term.args if isinstance(term, sympy.And | sympy.Tuple) else [term]
        groups = chains(parts) if isinstance(term, sympy.Tuple) else in_reading_order(chains(parts))
        blocks = [self._chain(group) if len(group) > 1 else self._block(group[0]) for group in groups]
        return [("and" if place else word, block) for place, block in enumerate(blocks)]

    def _chain(self, lines):
        lines = upright(lines)
        start, steps = tex(lines[0].lhs), [f"{SIGNS[line.rel_op]} {tex(line.rhs)}" for line in lines]
        if len(steps) == 1 or len("".join(steps)) <= SHORT_CHAIN:
            return self._line(start, *steps)
        return f'<div class="line">{self.picture(start)}<div>{"".join(map(self._line, steps))}</div></div>'

    def _line(self, *pieces):
        """A line that is too long for the page breaks between its pieces."""
        return f'<div class="line">{"".join(map(self.picture, pieces))}</div>'

    def picture(self, text):
        if text not in self.pictures:
            self.pictures[text] = self._drawn(text)
        return self.pictures[text]

    def _drawn(self, text):
        width, height, depth = text_to_path.get_text_width_height_descent(f"${text}$", FONT, ismath=True)
        placed, glyphs, rules = text_to_path.get_glyphs_mathtext(FONT, f"${text}$", self.glyphs)
        self.glyphs |= glyphs
        marks = [
            f'<use href="#g{self.numbers.setdefault(glyph, len(self.numbers))}" '
            f'transform="matrix({scale:.3g} 0 0 {scale:.3g} {x:.0f} {y:.0f})"/>'
            for glyph, x, y, scale in placed
        ]
        marks += (f'<path d="{_outline(*rule)}"/>' for rule in rules)
        width, height, depth = width + 2 * MARGIN, height + 2 * MARGIN, depth + MARGIN
        return (
            f'<span><svg role="img" aria-label="{escape(text)}" width="{width * PIXELS:.1f}" '
            f'viewBox="{-MARGIN} {depth - height:.0f} {width:.0f} {height:.0f}" '
            f'style="vertical-align:{-depth * PIXELS:.1f}px"><g transform="scale(1 -1)">{"".join(marks)}</g>'
            "</svg></span>"
        )

    def outlines(self):
        paths = (
            f'<path id="g{i}" d="{_outline(*self.glyphs[glyph])}"/>' for glyph, i in self.numbers.items()
        )
        return f'<svg width="0" height="0" aria-hidden="true"><defs>{"".join(paths)}</defs></svg>'


def _outline(vertices, codes):
    segments = Path(vertices, codes).iter_segments(simplify=False) if len(vertices) else ()
    return "".join(
        COMMANDS[code] + " ".join(f"{x:.1f}" for x in points) if code in COMMANDS else "Z"
        for points, code in segments
    )


def _rows(rows):
    cells = "".join(f"<i>{word}</i><div>{block}</div>" for word, block in rows)
    return f'<div class="rows">{cells}</div>'


def abbreviations(statement):
    """The named terms in the order in which they are met, but each before those that its definition uses."""
    waiting = list(dict.fromkeys(p for p in sympy.preorder_traversal(statement) if isinstance(p, Named)))
    ordered, text = [], tex(statement)
    while waiting:
        ready = [name for name in waiting if not any(other.args[0].has(name) for other in waiting)]
        ordered.append(min(ready, key=lambda name: text.find(name.tex)))
        waiting.remove(ordered[-1])
        text += tex(ordered[-1].args[0])
    return ordered


def turned(lines):
    """The same chain, read from its other end."""
    return [line.reversed for line in reversed(lines)]


def upright(lines):
    """Python may turn P(…) ≤ δ into δ ≥ P(…). The probability is put back in front."""
    return (
        turned(lines)
        if lines[-1].rhs.has(Average) and not lines[0].lhs.has(Average) and _falls(lines)
        else lines
    )


def _falls(lines):
    return any(line.rel_op[0] == ">" for line in lines)


def chains(parts):
    """Group the parts so that in each group a relation starts where the one before it ends."""
    groups = [[part] for part in parts]
    while link := next(_links(groups), None):
        first, second, joined = link
        groups[groups.index(first)] = joined
        groups.remove(second)
    return groups


def _links(groups):
    """The pairs of groups that join. Those that join as they stand come first, then those with a ≥ to turn."""
    pairs = [(a, b) for a, b in permutations(groups, 2) if all(line.is_Relational for line in a + b)]
    yield from ((a, b, a + b) for a, b in pairs if _continues(a, b))
    for a, b in pairs:
        first, second = (turned(lines) if _falls(lines) else lines for lines in (a, b))
        if _continues(first, second):
            yield a, b, first + second


def _continues(first, second):
    """A chain runs one way. Two relations that only share a number, or a defined symbol, are not one."""
    joint, signs = first[-1].rhs, {line.rel_op[0] for line in first + second} - {"="}
    if joint.is_number or (isinstance(second[0], sympy.Eq) and joint.is_Symbol):
        return False
    return unfolded(joint) == unfolded(second[0].lhs) and signs in (set(), {"<"}, {">"})


def in_reading_order(groups):
    """sympy forgets the order of a conjunction. A part comes after those that define or conclude what it uses."""
    waiting, ordered = sorted(groups, key=_rank), []
    while waiting:
        ready = (b for b in waiting if not any(a is not b and _leads_to(a[0], b) for a in waiting))
        ordered.append(next(ready, waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


def _rank(group):
    """Where nothing else decides, a probability comes first and an implication last."""
    return group[0].has(sympy.Implies), not group[0].has(Average)


def _leads_to(part, group):
    if isinstance(part, sympy.Eq | sympy.Implies):
        outcome = part.lhs if isinstance(part, sympy.Eq) else part.args[1]
        return any(outcome in sympy.preorder_traversal(line) for line in group)
    return False
