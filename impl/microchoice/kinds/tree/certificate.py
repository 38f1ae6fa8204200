"""A decision tree's certificate, and the tree as nested rules in the user's column names."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.base import Certificate
from microchoice.core.ledger import telescoping
from microchoice.core.trees import TreeStep
from microchoice.data.matrix import Matrix
from microchoice.kinds.tree.nodes import EVERY_VALUE, Branches, Leaf, Node, Split, as_float32
from microchoice.limits import MAX_SAMPLE
from microchoice.render.text import count_of, printable


@dataclass(frozen=True, kw_only=True, repr=False)
class TreeCertificate(Certificate, model="tree"):
    """``trace`` has the subtrees that pruning weighed, smallest first; ``tree`` is the one at ``step``."""

    model: Literal["tree"]
    max_steps: int | None
    tree: tuple[Node, ...]
    trace: tuple[TreeStep, ...]

    def _structural_fault(self) -> str | None:
        splits = [(place, node) for place, node in enumerate(self.tree) if isinstance(node, Split)]
        children = sorted(child for _, split in splits for child in (split.left, split.right))
        in_order = all(min(split.left, split.right) > place for place, split in splits)
        if not (self.tree and in_order and children == list(range(1, len(self.tree)))):
            return "the nodes do not form a tree in which children follow their parent"
        width, outcomes = self.columns.width, len(self.outcomes)
        for place, node in enumerate(self.tree):
            if not (0 <= node.column < width if isinstance(node, Split) else 0 <= node.outcome < outcomes):
                return f"tree[{place}] names a column or an outcome that does not exist"
        return super()._structural_fault()

    def _unusable(self) -> str | None:
        if not all(0 <= step.splits <= MAX_SAMPLE for step in self.trace):
            return "a count of splits is out of range"
        return super()._unusable()

    def _decide(self, features: Matrix) -> NDArray[np.intp]:
        return decide(self.tree, features)

    def _model_facts(self) -> list[tuple[str, str]]:
        kept, grown = self.trace[self.step].splits, self.trace[-1].splits
        return [("Tree kept", f"{count_of(kept, 'split')}, pruned from {grown:,}")]

    def _model_lines(self) -> list[str]:
        return [
            "The tree (* marks the branch that a missing number takes):",
            *(f"  {rule}" for rule in rules(self)),
        ]

    def _sizes(self) -> tuple[str, list[int]]:
        return "split", [step.splits for step in self.trace]

    def _steps(self) -> list[dict[str, Any]]:
        return [
            {
                "j": j,
                "splits": step.splits,
                "t": telescoping(step.splits),
                "log_inv_delta": step.log_inv_delta,
                "errors": step.errors,
                "gap": self._gap(step, errors=step.errors, n=self.n),
                "risk_bound": step.risk_bound,
            }
            for j, step in enumerate(self.trace)
        ]


def decide(tree: tuple[Node, ...], features: Matrix) -> NDArray[np.intp]:
    """The outcome of the leaf that each encoded row reaches."""
    outcomes = np.array([node.outcome if isinstance(node, Leaf) else 0 for node in tree], dtype=np.intp)
    return outcomes[Branches.of(tree).leaves(features)]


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
