"""The time and memory of one hypergeometric inversion: python -m tests.benchmarks.inversion"""

import bisect
import math
import sys
import time
import tracemalloc

from scipy.stats import hypergeom

from microchoice import get_pub
from tests.benchmarks.common import print_table

L, N, REPEATS = math.log(20), 10**6, 5


def ours(n):
    """K, the largest count of errors in 2n rows that m = n/10 does not rule out."""
    m = n // 10
    return 2 * m + round(n * get_pub("hypergeometric").gap(errors=m, n=n, n_test=n, log_inv_delta=L))


def by_bisection(n):
    m = n // 10
    counts = range(m, m + n + 1)
    return counts[bisect.bisect_left(counts, True, key=lambda K: hypergeom.logcdf(m, 2 * n, K, n) <= -L) - 1]


def timed(invert, n):
    start = time.process_time()
    return invert(n), time.process_time() - start


def peak_kilobytes(n):
    tracemalloc.start()
    ours(n)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1000)


def main():
    ours(100), by_bisection(100)
    # Each repeat has an n of its own, so that none profits from a cache.
    pairs = [(timed(ours, n), timed(by_bisection, n)) for n in range(N, N + 10 * REPEATS, 10)]
    if any(fast[0] != slow[0] for fast, slow in pairs):
        sys.exit(f"the two inversions disagree: {pairs}")
    fast, slow = (sorted(seconds for _, seconds in side)[REPEATS // 2] for side in zip(*pairs, strict=True))
    print_table(
        ["Ours, ms", "Bisection, ms", "Ratio"], [[1000 * fast, round(1000 * slow), round(slow / fast)]]
    )
    powers = range(3, 12)
    print_table(["n", *(f"1e{p}" for p in powers)], [["Peak, kB", *(peak_kilobytes(10**p) for p in powers)]])


if __name__ == "__main__":
    main()
