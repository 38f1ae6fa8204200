"""A decision tree's certificate, and the tree as nested rules in the user's column names."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description
from microchoice.core.step_weights import telescoping
from microchoice.core.trees import TreeStep
from microchoice.data.matrix import Matrix
from microchoice.kinds.tree.nodes import EVERY_VALUE, Branches, Leaf, Node, Split, as_float32
from microchoice.limits import MAX_SAMPLE
from microchoice.render.text import count_of, printable


@dataclass(frozen=True)
class CutCounts:
    """What the pilot offered: the number of ``columns`` that have cuts, and the ``cuts`` in that of each split."""

    columns: int
    cuts: tuple[int, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class TreeCertificate(Certificate):
    """``trace`` has the subtrees that pruning weighed, smallest first; ``tree`` is the one at ``step``."""

    model: Literal["tree"]
    max_steps: int | None
    cut_counts: CutCounts | None
    tree: tuple[Node, ...]
    trace: tuple[TreeStep, ...]

    def structural_fault(self) -> str | None:
        splits = [(place, node) for place, node in enumerate(self.tree) if isinstance(node, Split)]
        children = sorted(child for _, split in splits for child in (split.left, split.right))
        in_order = all(min(split.left, split.right) > place for place, split in splits)
        if not (self.tree and in_order and children == list(range(1, len(self.tree)))):
            return "the nodes do not form a tree in which children follow their parent"
        width, outcomes = self.columns.width, len(self.outcomes)
        for place, node in enumerate(self.tree):
            if not (0 <= node.column < width if isinstance(node, Split) else 0 <= node.outcome < outcomes):
                return f"tree[{place}] names a column or an outcome that does not exist"
        return super().structural_fault()

    def range_fault(self) -> str | None:
        if not all(0 <= step.splits <= MAX_SAMPLE for step in self.trace):
            return "a count of splits is out of range"
        return super().range_fault()

    def decide(self, features: Matrix) -> NDArray[np.intp]:
        return predicted_outcomes(self.tree)[Branches.of(self.tree).leaves(features)]


class TreeDescription(Description[TreeCertificate]):
    about_the_model = (
        "The model is a decision tree. "
        "Follow the conditions that hold, from the left inwards, to the class that it names."
    )
    weighed = "trees of different sizes"

    def model_facts(self) -> list[tuple[str, str]]:
        kept, grown = self.c.trace[self.c.step].splits, self.c.trace[-1].splits
        return [("Tree kept", f"{count_of(kept, 'split')}, pruned from {grown:,}")]

    def model_lines(self) -> list[str]:
        heading = "The tree (* marks the branch that a missing number takes):"
        return [heading, *(f"  {rule}" for rule in rules(self.c))]

    def sizes(self) -> tuple[str, list[int]]:
        return "split", [step.splits for step in self.c.trace]

    def steps(self) -> list[dict[str, Any]]:
        return [
            {"j": j, "splits": step.splits, "t": telescoping(step.splits), **self.variables(step)}
            for j, step in enumerate(self.c.trace)
        ]


def predicted_outcomes(tree: tuple[Node, ...]) -> NDArray[np.intp]:
    """What each leaf says, by its place among the nodes."""
    return np.array([node.outcome if isinstance(node, Leaf) else 0 for node in tree], dtype=np.intp)


def rules(certificate: TreeCertificate) -> list[str]:
    """One line for each branch. An asterisk marks the branch that a missing number takes."""
    encoded, lines = certificate.columns.encoded(), []
    waiting = [(0, -1, "always")]
    while waiting:
        place, depth, condition = waiting.pop()
        node = certificate.tree[place]
        line = f"{'|  ' * depth}{condition}:"
        if isinstance(node, Leaf):
            counts = f"{count_of(node.rows, 'row')}, {count_of(node.errors, 'error')}"
            lines.append(f"{line} {certificate.outcomes[node.outcome]!r} ({counts})")
            continue
        if place:
            lines.append(line)
        name, level = encoded[node.column]
        if level is None:
            left, right = _on_number(name, node)
        else:
            left, right = _on_level(name, certificate.columns.levels[name][level])
        waiting += [(node.right, depth + 1, f"if {right}"), (node.left, depth + 1, f"if {left}")]
    return [printable(line) for line in lines]


def _on_level(name: str, level: str | None) -> tuple[str, str]:
    shown = "missing" if level is None else repr(level)
    return f"{name} is not {shown}", f"{name} is {shown}"


def _on_number(name: str, split: Split) -> tuple[str, str]:
    if split.threshold == EVERY_VALUE:
        return _on_level(name, None)
    # Values are compared as float32, so the last float32 on the left draws the very same line, in fewer digits.
    shown = as_float32(np.array([split.threshold]))[0]
    if float(shown) > split.threshold:
        with np.errstate(over="ignore"):  # Below the least float32 comes −inf.
            shown = np.nextafter(shown, np.float32(-np.inf))
    left, right = (" *", "") if split.missing_left else ("", " *")
    return f"{name} <= {shown!s}{left}", f"{name} > {shown!s}{right}"
