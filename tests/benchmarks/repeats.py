"""How often the test of repeats refuses tables of independent rows: ``python -m tests.benchmarks.repeats``."""

import numpy as np

from microchoice.data.repeats import repeat_doubts


def categories(rng, rows, y):
    sizes = rng.integers(2, 12, size=rng.integers(1, 9))
    shares = [rng.dirichlet(np.full(size, rng.choice([0.3, 1, 100]))) for size in sizes]
    return np.column_stack([rng.choice(len(p), rows, p=p) for p in shares])


def uniform(rng, rows, y):
    """Equally likely rows are the hardest case: the inequality that is tested holds with equality."""
    return rng.integers(max(2, int(rows * 10 ** rng.uniform(-2, 4))), size=(rows, 1))


def few_pairs(rng, rows, y):
    """From ten to some thousand pairs, with too few triples to count on."""
    cells = rng.integers(max(2, int(rows**2 / 10 ** rng.uniform(1.3, 4))), size=rows)
    return np.column_stack(np.divmod(cells, 1000))


def long_tail(rng, rows, y):
    return np.minimum(rng.zipf(rng.uniform(1.1, 3), size=(rows, rng.integers(1, 4))), 10**9)


def rounded(rng, rows, y):
    """The classes differ in spread, so one may repeat far more than another."""
    spread = 10 ** rng.uniform(-1, 2, size=y.max() + 1)[y, None]
    return (spread * rng.normal(size=(rows, rng.integers(1, 6)))).round(rng.integers(0, 3))


def mostly_zero(rng, rows, y):
    shape = (rows, rng.integers(2, 12))
    return rng.normal(size=shape).round(rng.integers(0, 5)) * (rng.random(shape) < rng.uniform(0.02, 0.6))


SHAPES = [categories, uniform, few_pairs, long_tail, rounded, mostly_zero]


def false_refusals(*, tables, most_rows, seed, least_rows=10):
    """The shape and size of each table that was refused, and how many tables had ten repeats or more."""
    rng, refused, with_repeats = np.random.default_rng(seed), [], 0
    for table in range(tables):
        rows = int(10 ** rng.uniform(np.log10(least_rows), np.log10(most_rows)))
        classes = rng.choice([2, 2, 3, 10])
        y = rng.choice(classes, rows, p=rng.dirichlet(np.ones(classes)))
        X = (shape := SHAPES[table % len(SHAPES)])(rng, rows, y)
        with_repeats += rows - len(np.unique(X @ rng.normal(size=X.shape[1]) + y / 7)) >= 10
        if repeat_doubts(X, y):
            refused.append((shape.__name__, rows))
    return refused, with_repeats


if __name__ == "__main__":
    for tables, least, most in [(30_000, 10, 10_000), (3_000, 10_000, 1_000_000)]:
        refused, with_repeats = false_refusals(tables=tables, least_rows=least, most_rows=most, seed=1)
        print(
            f"{least:,} to {most:,} rows: {len(refused)} of {tables:,} refused; {with_repeats:,} had 10 repeats",
            refused,
        )
