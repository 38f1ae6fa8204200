"""Bound against n at a fixed step cap, from counts alone: python -m tests.benchmarks.crossover"""

import statistics
from fractions import Fraction
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter

from microchoice import get_pub
from microchoice.comparison.rivals import (
    campi_garatti_bound,
    floyd_warmuth_bound,
    uniform_trace,
    vapnik_bound,
)
from microchoice.core.draws import Draws
from microchoice.core.paths import RecordedPath, RunSettings
from microchoice.core.step_weights import telescoping
from microchoice.registry import get_kind
from tests.benchmarks.common import print_table

PICTURE = Path(__file__).parents[2] / "docs/reference/crossover.png"
STEPS, DIMENSION, DELTA, ONE_IN, SEEDS = 20, 5, 0.05, 10, range(9)
SIZES = [ONE_IN * round(10 ** (power / 8)) for power in range(8, 65)]
STYLES = {
    "paper": {"color": "#0b62a4", "linewidth": 2.6, "zorder": 3},
    "Gat (2001)": {"color": "#8e5aa8", "linestyle": "--"},
    "Floyd-Warmuth": {"color": "#d9730d"},
    "Vapnik (VC)": {"color": "#777777", "linestyle": "-."},
    "Campi-Garatti": {"color": "#2a8f5a", "linestyle": ":", "linewidth": 2},
}


def paper_bound(errors, seed, *, n, n_test, delta, pub):
    terms = RunSettings(
        delta=Fraction(delta),
        pub=pub,
        n_test=n_test,
        step_weights=telescoping,
        keep="last",
        uniforms=Draws(seed).uniforms(),
    )
    return get_kind("perceptron").method("paper").bound(RecordedPath(n, errors), terms).kept.risk_bound


def bounds(n):
    """For the last iterate, if every iterate gets a tenth of the rows wrong, and the last none that was used."""
    m = n // ONE_IN
    errors, terms = [m] * (STEPS + 1), {"n": n, "n_test": n, "delta": DELTA, "pub": get_pub("gat-wor")}
    level = Fraction(DELTA) * telescoping(STEPS)
    return {
        "paper": statistics.median(paper_bound(errors, seed, **terms) for seed in SEEDS),
        "Gat (2001)": list(uniform_trace(errors, **terms))[-1].risk_bound,
        "Floyd-Warmuth": floyd_warmuth_bound(n=n, steps=STEPS, used=STEPS, other_errors=m, level=level),
        "Vapnik (VC)": vapnik_bound(errors=m, n=n, dimension=DIMENSION, delta=DELTA),
        "Campi-Garatti": campi_garatti_bound(n=n, k=m + STEPS, level=Fraction(DELTA)),
    }


def overtaking(curves, rival):
    """The place in SIZES from which the paper's bound stays below the rival's, or None."""
    place = 1 + max(np.flatnonzero(curves["paper"] >= curves[rival]), default=-1)
    return place if place < len(SIZES) else None


def draw(curves):
    figure = Figure(figsize=(9, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    for name, curve in curves.items():
        shown = np.where(curve < 1, curve, np.nan)
        scaled = np.sqrt(SIZES) * (shown - 1 / ONE_IN)
        left.loglog(SIZES, shown, label=name, **STYLES[name])
        right.semilogx(SIZES, scaled, **STYLES[name])
        if name == "Floyd-Warmuth" and (place := overtaking(curves, name)) is not None:
            for axes, height in ((left, shown[place]), (right, scaled[place])):
                axes.plot(SIZES[place], height, "o", color="black", markersize=5, zorder=4)
            words = f"paper overtakes {name}\nat n ≈ {SIZES[place]:,}"
            point = (SIZES[place], shown[place])
            left.annotate(words, point, (4e4, 0.42), arrowprops={"arrowstyle": "-", "linewidth": 0.7})
    left.set(title="Bound on the true error rate", ylim=(0.095, 1), yticks=[0.1, 0.15, 0.2, 0.3, 0.5, 1])
    left.yaxis.set(major_formatter=PercentFormatter(1, decimals=0), minor_formatter=NullFormatter())
    right.set(title="√n × (bound − training error): flat means O(1/√n)", ylim=(0, None))
    for axes in (left, right):
        axes.set(xlabel="n", xlim=(SIZES[0], SIZES[-1]))
        axes.title.set_fontsize(11)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(curves), frameon=False)
    figure.savefig(PICTURE, dpi=100, pil_kwargs={"optimize": True})


def main():
    rows = [bounds(n) for n in SIZES]
    curves = {name: np.array([row[name] for row in rows]) for name in STYLES}
    places = {rival: overtaking(curves, rival) for rival in list(STYLES)[1:]}
    print_table(
        ["Rival", "`paper` is lower from n ="],
        [
            [rival, f"not up to {SIZES[-1]:,}" if place is None else f"{SIZES[place]:,}"]
            for rival, place in places.items()
        ],
    )
    draw(curves)


if __name__ == "__main__":
    main()
