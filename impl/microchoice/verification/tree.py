"""Recounting a tree, and checking its weight. How it was grown does not matter, so it is not grown again."""

from dataclasses import replace

import numpy as np

from microchoice.core.classes import count_classes
from microchoice.data.dataset import Dataset
from microchoice.data.encoding import places_among
from microchoice.data.pilot import draw_pilot
from microchoice.kinds.tree.bins import pilot_cuts
from microchoice.kinds.tree.certificate import TreeCertificate
from microchoice.kinds.tree.nodes import Branches, Leaf, Split
from microchoice.limits import MAX_SEED
from microchoice.numerics.draws import Draws
from microchoice.verification.classes import check_classes, overall_delta
from microchoice.verification.findings import require, require_equal, require_within
from microchoice.verification.witnesses import Bounds, require_level
from microchoice_theory.extensions.trees import binned_level, continuous_level


def check_tree(certificate: TreeCertificate, data: Dataset, bounds: Bounds, *, binned: bool) -> None:
    c = certificate
    seed = require_within("seed", c.seed, 0, MAX_SEED) if binned else 0
    pilot = draw_pilot(data.rows, Draws(seed), wanted=binned)
    require_equal("n", c.n, data.rows - len(pilot))

    kept = places_among(c.columns, data.columns).tolist()
    tree = tuple(
        replace(node, column=kept[node.column]) if isinstance(node, Split) else node for node in c.tree
    )
    splits = {place: node for place, node in enumerate(tree) if isinstance(node, Split)}
    cuts = pilot_cuts(data.features, pilot)
    for place, split in splits.items() if binned else ():
        allowed = split.column in cuts and cuts[split.column].allows(split)
        require(allowed, f"tree[{place}]", "the pilot does not allow this column, threshold and missing_left")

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
    if c.n_test is None:
        counts = [len(cuts[split.column]) for split in splits.values()]
        truth = binned_level(cuts=counts, columns=len(cuts), classes=classes, delta=overall_delta(c))
    else:
        reached, offered = [split.rows for split in splits.values()], len(c.columns.names)
        truth = continuous_level(
            node_rows=reached, columns=offered, classes=classes, n_test=c.n_test, delta=overall_delta(c)
        )
    level = require_level(f"{at}.log_inv_delta", line.log_inv_delta, truth)
    bounds.require_risk("risk_bound", c.risk_bound, errors=c.train_errors, n=c.n, level=level)
    check_classes(c, bounds, count_classes(np.delete(data.codes, pilot), wrong, len(data.classes)))
