"""Our bounds for a decision tree beside a holdout."""

import numpy as np

from microchoice.comparison.entries import Contest, Entries, Tested, holdout_entry, our_entry
from microchoice.data.dataset import Dataset
from microchoice.data.matrix import Indices
from microchoice.doubts import SETTLED
from microchoice.kinds.tree.growing import grow
from microchoice.kinds.tree.training import certify_rows, certify_tree


def compare(data: Dataset, contest: Contest) -> Entries:
    """The holdout grows its own tree on 80% of the rows, capped at the size that our first method keeps on them."""
    certificates = [certify_rows(data, request) for request in contest.requests]
    first, seed = certificates[0], contest.requests[0].seed
    options = {"method": first.method, "delta": first.delta, "max_steps": first.max_steps, "seed": seed}

    def train_and_test(training: Dataset, held: Indices) -> Tested:
        outcomes, splits = training.outcomes(first.positive), 0
        if len(np.unique(outcomes)) > 1:
            sized = certify_tree(training.features, outcomes, assume=SETTLED, **options)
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
        our_entry(
            request, risk_bound=c.risk_bound, train_errors=c.train_errors, n=c.n, step=c.trace[c.step].splits
        )
        for request, c in zip(contest.requests, certificates, strict=True)
    )
    holdout = holdout_entry(data, train_and_test, of="capped tree", delta=first.delta, seed=seed)
    notes = [
        "Each row but the ordinary model's has its own tree, and a step is a split.",
        f"The first holdout grows its tree on 80% of the rows, capped at the size that {first.method} keeps "
        "on them. A larger tree may do better.",
    ]
    settings = {"max_steps": first.max_steps, "n_test": certificates[-1].n_test}
    return Entries([*ours, holdout], first.positive, settings, notes)
