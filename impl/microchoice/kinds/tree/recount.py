"""Recounting a tree, and checking its weight. How it was grown does not matter, so it is not grown again."""

from dataclasses import replace

import numpy as np

from microchoice.core.guarantees import CountedRows, Slices
from microchoice.core.rows import draw_pilot
from microchoice.data.dataset import Dataset
from microchoice.data.encoding import places_among
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.certificate import CutCounts, TreeCertificate
from microchoice.kinds.tree.nodes import Branches, Leaf, Split
from microchoice.kinds.tree.rare_classes import rare_class_doubts
from microchoice.verification.bound_checks import require_level
from microchoice.verification.findings import require, require_equal
from microchoice.verification.recount import Recount
from microchoice_theory.extensions.trees import binned_level, continuous_level

HAS_PILOT = {"binned": True, "continuous": False}
"""It stands apart from the table of methods, to share no code with it."""


class TreeRecount(Recount[TreeCertificate]):
    def check(self, data: Dataset) -> CountedRows:
        c = self.c
        require(c.method in HAS_PILOT, "method", f"there is no check of the method {c.method!r}")
        binned = HAS_PILOT[c.method]
        pilot = draw_pilot(data.rows, self.draws(), wanted=True) if binned else np.empty(0, dtype=np.int64)
        require_equal("n", c.n, data.rows - len(pilot))

        kept = places_among(c.columns, data.columns).tolist()
        tree = tuple(
            replace(node, column=kept[node.column]) if isinstance(node, Split) else node for node in c.tree
        )
        splits = {place: node for place, node in enumerate(tree) if isinstance(node, Split)}
        cuts = pilot_cuts(data.features, pilot)
        for place, split in splits.items() if binned else ():
            allowed = split.column in cuts and cuts[split.column].allows(split)
            require(
                allowed, f"tree[{place}]", "the pilot does not allow this column, threshold and missing_left"
            )

        branches = Branches.of(tree)
        leaves, outcomes = (
            np.delete(branches.leaves(data.features), pilot),
            np.delete(data.outcomes(c.positive), pilot),
        )
        predicted = np.array([node.outcome if isinstance(node, Leaf) else -1 for node in c.tree])
        rows = branches.totals(np.bincount(leaves, minlength=len(c.tree))).tolist()
        wrong = predicted[leaves] != outcomes
        errors = np.bincount(leaves[wrong], minlength=len(c.tree)).tolist()
        for place, node in enumerate(c.tree):
            require_equal(f"tree[{place}].rows, or a threshold above it", node.rows, rows[place])
            if isinstance(node, Leaf):
                require_equal(f"tree[{place}].errors, or its outcome", node.errors, errors[place])
        require_equal("train_errors", c.train_errors, sum(errors))

        line, at, classes = c.trace[c.step], f"trace[{c.step}]", data.outcome_count(c.positive)
        require_equal(f"{at}.splits", line.splits, len(splits))
        offered = None
        if binned:
            counts = [len(cuts[split.column]) for split in splits.values()]
            offered = CutCounts(len(cuts), tuple(counts))
            truth = binned_level(cuts=counts, columns=len(cuts), classes=classes, delta=self.delta)
        else:
            assert c.n_test is not None
            reached, width = [split.rows for split in splits.values()], len(c.columns.names)
            truth = continuous_level(
                node_rows=reached, columns=width, classes=classes, n_test=c.n_test, delta=self.delta
            )
        if c.cut_counts is not None or c.migrated_from is None:
            require_equal("cut_counts", c.cut_counts, offered)
        level = require_level(f"{at}.log_inv_delta", line.log_inv_delta, truth)
        self.bounds.require_risk("risk_bound", c.risk_bound, errors=c.train_errors, n=c.n, level=level)
        counted = np.delete(np.arange(data.rows), pilot)
        if c.positive is None and c.risk_bound < 1:
            self.doubts = [
                *self.doubts,
                *rare_class_doubts(data.labels(counted), predicted[predicted >= 0].tolist()),
            ]
        return data.counted(wrong, lambda: Slices(c.outcomes, predicted[leaves]), counted)
