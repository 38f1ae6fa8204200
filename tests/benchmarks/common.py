"""What the benchmarks share."""

import argparse
import statistics
import timeit
from pathlib import Path

BINARY_SETS = ["banknote", "spambase", "mushroom", "htru2", "adult", "skin"]


def data_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds NAME.csv.gz")
    return parser.parse_args().data


def mean_ratio(above, below):
    return statistics.geometric_mean(a / b for a, b in zip(above, below, strict=True))


def times(*calls, repeats=5):
    """Each call's time in each round. They take turns, so that a busy moment hits them alike."""
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(repeats)]
    return list(zip(*rounds, strict=True))


def time_ratio(above, below):
    """The median, over the rounds, of one time divided by the other; then the least and the greatest."""
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print(
            "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )
    print()
