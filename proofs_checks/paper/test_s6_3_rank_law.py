"""§6.3: the law of R as drawn, and of the draws behind it.

The sampled checks have fixed seeds. Under the right law each comparison would fail for at most one seed
in a million, by the Dvoretzky-Kiefer-Wolfowitz inequality with Massart's constant.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations, islice

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from microchoice import certify_perceptron, get_pub
from microchoice.core.draws import Draws
from microchoice.core.ranks import geometric_rank
from microchoice_theory.paper.s6_precedence import GEOMETRIC_MASS, GEOMETRIC_TAIL, geometric_quantile
from microchoice_theory.precision import at_least
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.marks import EXAMPLES, PROPERTY_TESTED, SIMULATED, checks
from proofs_checks.support.pubs import counts, log_uniform, uniforms

FALSE_ALARM = 1e-6


def follows(sample, masses):
    """Whether a sample's distribution function stays in the band around that of ``{value: mass}``."""
    seen = Counter(sample)
    differences = accumulate(seen[value] / len(sample) - float(mass) for value, mass in masses.items())
    return max(map(abs, differences)) <= math.sqrt(math.log(2 / FALSE_ALARM) / (2 * len(sample)))


def is_uniform(sample, values):
    return set(sample) <= set(values) and follows(sample, dict.fromkeys(values, 1 / len(values)))


def geometric_law(errors, alternatives):
    return {k: GEOMETRIC_MASS(errors=errors, alternatives=alternatives, rank=k) for k in range(1, 200)}


def first_probes(draws, n, size):
    blocks, positions = draws.probes(n), []
    while len(positions) < size:
        positions += np.asarray(next(blocks)).tolist()
    return positions[:size]


@checks("geometric_law", PROPERTY_TESTED)
@given(errors=counts(1, 1000), excess=log_uniform(1e-3, 1e6), rank=st.integers(1, 40))
@example(errors=1, excess=1.0, rank=3)
def test_the_rank_changes_exactly_at_the_geometric_tail(errors, excess, rank):
    """R ≤ r just when U ≥ P(R > r), so a uniform U gives R its law."""
    alternatives = errors + excess
    edge = GEOMETRIC_TAIL.exactly(errors=errors, alternatives=Fraction(alternatives), rank=rank)
    hair = edge / 2**80
    drawn = [
        geometric_rank(errors=errors, alternatives=alternatives, uniform=uniform)
        for uniform in (edge + hair, edge, edge - hair)
    ]
    assert drawn == [rank, rank, rank + 1]


@checks("geometric_law", PROPERTY_TESTED)
@given(errors=counts(1, 10**9), ratio=log_uniform(1, 1e20), numerator=uniforms)
@example(errors=1, ratio=1e20, numerator=1)
@example(errors=5, ratio=1.0, numerator=1)
@example(errors=5, ratio=3.0, numerator=2**64)
def test_the_rank_is_the_least_whose_tail_is_at_most_the_uniform(errors, ratio, numerator):
    case, uniform = {"errors": errors, "alternatives": errors * ratio}, Fraction(numerator, 2**64)
    rank = geometric_rank(**case, uniform=uniform)
    if rank > 64:  # No tail this far out equals a 64-bit fraction, so 50 digits decide.
        assert rank == geometric_quantile(**case, uniform=uniform)
    else:
        case["alternatives"] = Fraction(case["alternatives"])
        assert GEOMETRIC_TAIL.exactly(**case, rank=rank) <= uniform
        assert rank == 1 or GEOMETRIC_TAIL.exactly(**case, rank=rank - 1) > uniform


@checks("geometric_law", EXAMPLES)
def test_the_rank_is_one_where_the_law_leaves_no_choice():
    for alternatives, uniform in [(9.0, Fraction(1)), (3.0, Fraction(1, 9)), (2.5, Fraction(1, 9))]:
        assert geometric_rank(errors=3, alternatives=alternatives, uniform=uniform) == 1


@checks("geometric_law", EXAMPLES)
def test_the_rank_does_not_saturate_at_64_bits():
    case = {"errors": 1, "alternatives": 1e20}
    rank = geometric_rank(**case, uniform=Fraction(1, 2))
    assert rank > 2**63
    assert at_least(Fraction(1, 2), GEOMETRIC_TAIL(**case, rank=rank))


@checks("geometric_law", SIMULATED)
@pytest.mark.parametrize(("errors", "alternatives"), [(1, 1.25), (100, 247.77), (3, 60.5)])
def test_ranks_from_one_stream_are_geometric_by_sampling(errors, alternatives):
    stream = islice(Draws(errors).uniforms(), 4000)
    ranks = [geometric_rank(errors=errors, alternatives=alternatives, uniform=u) for u in stream]
    assert follows(ranks, geometric_law(errors, alternatives))
    assert not follows(ranks, geometric_law(errors, 1.5 * alternatives))


@checks("step_precedence", SIMULATED)
def test_the_procedures_first_rank_is_geometric_over_seeds_by_sampling():
    options = {"n": 200, "n_test": 300, "delta": 0.05, "pub": get_pub("gat-wor")}
    steps = [precedence_trace([5, 5], uniforms=Draws(s).uniforms(), **options)[0] for s in range(1500)]
    ranks = [step.rank for step in steps]
    assert follows(ranks, geometric_law(5, steps[0].alternatives_bound))
    assert not follows(ranks, geometric_law(5, 5 * 500 / 200)), "that is l̄ without its PUB"


@checks("geometric_law", SIMULATED)
def test_successive_uniforms_are_jointly_uniform_by_sampling():
    cells = [math.floor(8 * u) for u in islice(Draws(0).uniforms(), 20_000)]
    assert is_uniform([8 * a + b for a, b in zip(cells[::2], cells[1::2], strict=True)], range(64))


@checks("perceptron_mca", SIMULATED)
@pytest.mark.parametrize("n", [1, 3, 10, 1000])
def test_probes_are_uniform_by_sampling(n):
    assert is_uniform(first_probes(Draws(n), n, 50_000), range(n))


@checks("perceptron_mca", SIMULATED)
@checks("step_update", SIMULATED)
def test_the_update_is_on_a_uniform_mistake_by_sampling():
    """On the axes every row not yet used is a tie, so two updates pick a uniform pair of rows."""
    options = {"max_steps": 2, "keep": "last", "bias": False, "scale": False}
    runs = (certify_perceptron(np.eye(3), [1, 1, -1], seed=seed, **options) for seed in range(300))
    assert is_uniform([run.weights for run in runs], [(1, 1, 0), (1, 0, -1), (0, 1, -1)])


@checks("pilot", SIMULATED)
def test_pilots_are_uniform_subsets_by_sampling():
    pilots = [tuple(Draws(seed).pilot(5, 2).tolist()) for seed in range(2000)]
    assert is_uniform(pilots, list(combinations(range(5), 2)))
