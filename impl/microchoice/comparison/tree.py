"""Our bounds for a decision tree beside a holdout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from microchoice.certificate.issuing import label_warnings
from microchoice.comparison.entries import Entry, Tested, holdout_entry
from microchoice.comparison.ordinary import ordinary_entry
from microchoice.comparison.result import Comparison, methods_shown
from microchoice.data.arrays import as_table
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices
from microchoice.doubts import SETTLED
from microchoice.kinds.tree.growing import grow
from microchoice.kinds.tree.training import certify_tree
from microchoice.methods import Default
from microchoice.numerics.draws import Draws, resolve_seed
from microchoice.pubs.base import PubLike
from microchoice.pubs.registry import get_pub


def compare_tree(
    X: Any,
    y: Any,
    *,
    delta: float = Default.delta,
    method: str | None = None,
    pub: PubLike | None = None,
    max_steps: int = Default.max_steps,
    n_test: int | None = None,
    positive: Label | None = None,
    seed: int | None = None,
    groups: Any = None,
    assume: str | Sequence[str] = (),
) -> Comparison:
    """Certify a tree by each method. The options are those of `certify_tree`.

    The holdout grows its own tree on 80% of the rows, capped at the size that our first method keeps on them.
    """
    table, seed = as_table(X), resolve_seed(seed)
    methods = methods_shown("tree", method, None if pub is None else get_pub(pub))
    shared: dict[str, Any] = {"delta": delta, "max_steps": max_steps, "seed": seed}
    certificates = [
        certify_tree(
            table,
            y,
            method=one.name,
            pub=its_pub,
            n_test=n_test if one.has_ghost else None,
            positive=positive,
            groups=groups,
            assume=assume,
            **shared,
        )
        for one, its_pub in methods
    ]
    first, data = certificates[0], as_dataset(table, y).one_row_a_group(groups, Draws(seed))

    def train_and_test(training: Dataset, held: Indices) -> Tested:
        outcomes, splits = training.outcomes(first.positive), 0
        if len(np.unique(outcomes)) > 1:
            sized = certify_tree(training.features, outcomes, method=first.method, assume=SETTLED, **shared)
            splits = sized.trace[sized.step].splits
        tree = next(grow(training.features, outcomes, max_splits=splits, seed=seed))
        counts = tree.class_counts(
            tree.leaves(training.features), outcomes, data.outcome_count(first.positive)
        )
        wrong = counts.argmax(axis=1)[tree.leaves(data.features)] != data.outcomes(first.positive)
        return Tested(
            int(np.delete(wrong, held).sum()), training.rows, int(wrong[held].sum()), len(tree) // 2
        )

    ours = (
        Entry(
            name=c.method,
            title=c.method,
            kind="extension",
            risk_bound=c.risk_bound,
            train_errors=c.train_errors,
            n=c.n,
            step=c.trace[c.step].splits,
            pub=c.pub,
            pub_built_in=c.pub_built_in,
        )
        for c in certificates
    )
    return Comparison(
        model="tree",
        delta=first.delta,
        seed=seed,
        rows=first.rows,
        groups=first.groups,
        label=data.columns.origin.label if data.columns.origin else None,
        classes=data.classes,
        positive=first.positive,
        majority_errors=first.majority_errors,
        settings={"max_steps": max_steps, "n_test": certificates[-1].n_test},
        entries=(*ours, holdout_entry(data, train_and_test, of="capped tree", delta=first.delta, seed=seed)),
        ordinary=ordinary_entry(data, first.positive, delta=first.delta, seed=seed),
        warnings=tuple(label_warnings(data)),
        assumed=first.assumed or (),
        notes=(
            "Each row but the ordinary model's has its own tree, and a step is a split.",
            f"The first holdout grows its tree on 80% of the rows, capped at the size that {first.method} keeps "
            "on them. A larger tree may do better.",
        ),
    )
