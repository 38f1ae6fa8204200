"""What the code's accounting makes of one tree."""

import math

import microchoice as mc
from microchoice.core.lift import DirectSampling, GhostSampling
from microchoice.core.trees import SplitOptions, binned_choices, continuous_choices, tree_step


def weight_charged(choices, classes):
    """The share of δ that a tree gets, given 1/q of each of its splits."""
    sampling = DirectSampling(mc.get_pub("hoeffding"), 1)
    return 2 * math.exp(-tree_step(0, choices, classes=classes, sampling=sampling, delta=0.5).log_inv_delta)


def tree_bound(method, counts, errors, *, pub, n, n_test, columns, classes, delta):
    """B(T), given k_v or n_v at each split. Method binned has no use for ``n_test``."""
    if method == "binned":
        sampling = DirectSampling(mc.get_pub(pub), n)
        choices = [binned_choices(SplitOptions(columns=columns, cuts=count)) for count in counts]
    else:
        sampling = GhostSampling(mc.get_pub(pub), n, n_test)
        choices = [
            continuous_choices(SplitOptions(columns=columns, rows_at_node=count, n_test=n_test))
            for count in counts
        ]
    return tree_step(errors, choices, classes=classes, sampling=sampling, delta=delta).risk_bound
