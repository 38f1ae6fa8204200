"""A tree's L and risk bound against the theory, from both sides, on a fixed grid."""

from dataclasses import FrozenInstanceError

import pytest

from microchoice.core.lift import DirectSampling, GhostSampling
from microchoice.core.trees import SplitOptions, binned_choices, continuous_choices, tree_step
from microchoice.pubs.registry import BUILT_IN
from microchoice_theory.extensions.trees import binned_level, continuous_level
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.precision import real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import CROSS_CHECKED, checks
from proofs_checks.support.pubs import assert_rounded_up

N = 10**6
every_size = pytest.mark.parametrize("splits", [0, 1, 2, 3, 6, 255, 256, 257, 800])
every_problem = pytest.mark.parametrize(
    ("errors", "columns", "classes", "n_test", "delta"), [(0, 1, 2, 3 * N, 0.05), (1234, 7, 5, 70_001, 0.3)]
)


@checks("tree_continuous", CROSS_CHECKED)
@every_size
@every_problem
def test_a_continuous_line(splits, errors, columns, classes, n_test, delta):
    node_rows = [997 * (v % 11) + v % 2 for v in range(splits)]
    choices = [
        continuous_choices(SplitOptions(columns=columns, rows_at_node=rows, n_test=n_test))
        for rows in node_rows
    ]
    sampling = GhostSampling(BUILT_IN["gat-wor"], N, n_test)
    line = tree_step(errors, choices, classes=classes, sampling=sampling, delta=delta)

    level = continuous_level(
        node_rows=node_rows, columns=columns, classes=classes, n_test=n_test, delta=delta
    )
    gap = PUB_DEFINITIONS["gat-wor"].gap(errors=errors, n=N, n_test=n_test, log_inv_delta=level)
    assert (line.splits, line.errors) == (splits, errors)
    assert_rounded_up(line.log_inv_delta, level)
    assert_rounded_up(line.risk_bound, RISK_BOUND(errors=errors, n=N, n_test=n_test, gap=gap))
    assert line.risk_bound < 1


@checks("tree_binned", CROSS_CHECKED)
@every_size
@every_problem
def test_a_binned_line(splits, errors, columns, classes, n_test, delta):
    cuts = [3 + 5 * (v % 13) for v in range(splits)]
    choices = [binned_choices(SplitOptions(columns=columns, cuts=count)) for count in cuts]
    sampling = DirectSampling(BUILT_IN["hoeffding"], N)
    line = tree_step(errors, choices, classes=classes, sampling=sampling, delta=delta)

    level = binned_level(cuts=cuts, columns=columns, classes=classes, delta=delta)
    gap = PUB_DEFINITIONS["hoeffding"].gap(errors=errors, n=N, log_inv_delta=level)
    assert (line.splits, line.errors) == (splits, errors)
    assert_rounded_up(line.log_inv_delta, level)
    assert_rounded_up(line.risk_bound, real(errors) / N + gap)


def test_a_line_cannot_be_changed_and_its_sizes_must_be_named():
    sampling = DirectSampling(BUILT_IN["hoeffding"], N)
    with pytest.raises(FrozenInstanceError):
        tree_step(0, [], classes=2, sampling=sampling, delta=0.05).risk_bound = 0
    for function, arguments in [
        (SplitOptions, (1, 2)),
        (tree_step, (0, [], 2, sampling, 0.05)),
    ]:
        with pytest.raises(TypeError, match="positional"):
            function(*arguments)
