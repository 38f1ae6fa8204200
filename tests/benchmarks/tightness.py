"""How tight the perceptron's bounds are: python -m tests.benchmarks.tightness --data DIR"""

import statistics

from microchoice import compare
from microchoice.io.read import read_training
from tests.benchmarks.common import BINARY_SETS, data_folder, mean_ratio, print_table

SEEDS, MAX_STEPS = range(9), 300
RATIOS = [
    ("exact", "paper"),
    ("paper", "compression"),
    ("untouched", "campi-garatti"),
    ("untouched", "holdout"),
]


def medians(file):
    """Each method's median bound, or None where most seeds give none; and the majority class's error."""
    loaded = read_training(str(file))
    runs = [compare(loaded.table, loaded.labels, max_steps=MAX_STEPS, seed=seed) for seed in SEEDS]
    result = {}
    for entry in runs[0].entries:
        bounds = [run[entry.name].risk_bound for run in runs]
        middle = statistics.median(2 if bound is None else bound for bound in bounds)
        result[entry.name] = middle if middle <= 1 else None
    return {**result, "majority": runs[0].majority_rate}


def main():
    folder = data_folder(__doc__)
    table = {name: medians(folder / f"{name}.csv.gz") for name in BINARY_SETS}
    print_table(
        ["Data", *table[BINARY_SETS[0]]],
        [[name, *("-" if cell is None else cell for cell in row.values())] for name, row in table.items()],
    )
    ratios = []
    for ours, other in RATIOS:
        ratio = mean_ratio(*([row[method] for row in table.values()] for method in (ours, other)))
        lost = [
            f"{name} ({row[ours] / row[other]:.3f})" for name, row in table.items() if row[ours] > row[other]
        ]
        ratios.append([f"{ours} / {other}", f"{ratio:.3f}", ", ".join(lost) or "none"])
    print_table(["Ratio", "Geometric mean", "Above 1 on"], ratios)


if __name__ == "__main__":
    main()
