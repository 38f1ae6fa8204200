"""What a tree costs in δ, and its certificate. Grown and fitted trees share this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microchoice.certificate.issuing import (
    TRAINED_HERE,
    class_fields,
    common_fields,
    label_warnings,
    with_checksum,
)
from microchoice.core.classes import ClassCount, overall_delta
from microchoice.core.lift import GhostSampling, Sampling, direct_sampling, ghost_sampling
from microchoice.core.trees import Site, TreeStep, tree_step
from microchoice.data.dataset import Dataset
from microchoice.data.encoding import only_used_levels, places_among
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices
from microchoice.doubts import Assumed
from microchoice.kinds.tree.bins import Cuts
from microchoice.kinds.tree.certificate import TreeCertificate
from microchoice.kinds.tree.nodes import LEAF, Branches, Node, Split
from microchoice.methods import Method, SplitBound
from microchoice.pubs.base import Pub


@dataclass(frozen=True)
class PricedTree:
    """A tree, the lines of the subtrees weighed, and the place of its own line."""

    nodes: tuple[Node, ...]
    trace: tuple[TreeStep, ...]
    step: int


@dataclass(frozen=True)
class Pricing:
    """What the trees of one run cost. ``cuts`` is None unless the method takes them from a pilot."""

    method: Method[SplitBound]
    data: Dataset
    positive: Label | None
    sampling: Sampling
    delta: float
    cuts: dict[int, Cuts] | None
    per_class: bool = False

    @property
    def classes(self) -> int:
        return self.data.outcome_count(self.positive)

    @property
    def n_test(self) -> int | None:
        return self.sampling.n_test if isinstance(self.sampling, GhostSampling) else None

    def choices(self, tree: Branches, rows: Indices) -> Any:
        """For each node, as Python integers: 1/q of its split, or 1 at a leaf."""
        result = np.ones(len(tree), dtype=object)
        columns = len(self.data.columns.names if self.cuts is None else self.cuts)
        for node in np.flatnonzero(tree.left != LEAF).tolist():
            cuts = 0 if self.cuts is None else len(self.cuts[int(tree.column[node])])
            site = Site(columns=columns, rows_at_node=int(rows[node]), n_test=self.n_test or 0, cuts=cuts)
            result[node] = self.method.bound(site)
        return result

    def line(self, errors: int, choices: list[int]) -> TreeStep:
        delta = overall_delta(self.delta, self.per_class)
        return tree_step(errors, choices, classes=self.classes, sampling=self.sampling, delta=delta)


def tree_sampling(method: Method[SplitBound], pub: Pub, n: int, n_test: int | None) -> Sampling:
    return (
        ghost_sampling(pub, n, method.ghost_size(n, n_test)) if method.has_ghost else direct_sampling(pub, n)
    )


def tree_certificate(
    result: PricedTree,
    pricing: Pricing,
    counts: Sequence[ClassCount],
    *,
    seed: int | None,
    max_steps: int | None,
    assumed: tuple[Assumed, ...],
) -> TreeCertificate:
    line, sampling = result.trace[result.step], pricing.sampling
    used = np.array([node.column for node in result.nodes if isinstance(node, Split)], dtype=np.int64)
    columns = only_used_levels(pricing.data.columns, used)
    kept = places_among(columns, pricing.data.columns)
    nodes = (
        replace(node, column=int(kept.searchsorted(node.column))) if isinstance(node, Split) else node
        for node in result.nodes
    )
    certificate = TreeCertificate(
        **common_fields(
            pricing.data,
            columns=columns,
            positive=pricing.positive,
            pub=sampling.pub,
            risk_bound=line.risk_bound,
            assumptions=TRAINED_HERE,
            assumed=assumed,
            warnings=label_warnings(pricing.data),
        ),
        **class_fields(counts, sampling.pub, line, per_class=pricing.per_class),
        model="tree",
        method=pricing.method.name,
        delta=pricing.delta,
        train_errors=line.errors,
        n=sampling.n,
        n_test=pricing.n_test,
        seed=seed,
        max_steps=max_steps,
        step=result.step,
        tree=tuple(nodes),
        trace=result.trace,
    )
    return with_checksum(certificate)
