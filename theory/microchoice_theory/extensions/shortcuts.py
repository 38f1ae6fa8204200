"""Beyond the paper: tempting shortcuts, each with a problem on which it fails. See docs/proofs/extensions.md."""

from functools import partial

from microchoice_theory.claim import Entry, Remark

_shortcut = partial(Remark, kind="extension", place="docs/proofs/extensions.md, Shortcuts that fail")

ENTRIES: tuple[Entry, ...] = (
    _shortcut(
        id="shortcut_lift",
        title="The 1/n′ cannot be dropped",
        text="Without it, method exact at n = 300, n′ = 1 and δ = 0.05 gives a classifier of risk 1/3000 "
        "a bound below that, with probability above 0.9.",
        uses=("exact_theorem",),
        code=("microchoice.core.lift:GhostSampling.lift",),
    ),
    _shortcut(
        id="shortcut_floats",
        title="Floored in floats, l̄ can fall below K",
        text="It does at m = 15, n = 100 and n′ = 300. Then R can be below the true rank, which breaks the proof.",
        uses=("exact_alternatives",),
        code=("microchoice.core.ranks:real_alternatives",),
    ),
    _shortcut(
        id="shortcut_probes",
        title="Rejected probes must be marked",
        text="A rejected row was right for an earlier iterate, so it is not fresh. If such rows count as "
        "untouched, the errors are not binomial, and the bound fails on rows drawn from 200 unit vectors.",
        uses=("untouched_rows",),
        code=("microchoice.kinds.perceptron.path:PerceptronPath._touch",),
    ),
    _shortcut(
        id="shortcut_seeds",
        title="The best of many seeds must be paid for",
        text="On labels that are coin flips, the least bound of 30 runs at δ = 0.05 each is often below 1/2.",
        uses=("restarts",),
        code=("microchoice.kinds.perceptron.training:certify_perceptron",),
    ),
    _shortcut(
        id="shortcut_scaling",
        title="Scaling must not use the counted rows",
        text="If each row has a one-hot level that never recurs, centring on the counted rows sets them all "
        "apart from a new row, and the bound often fails.",
        uses=("pilot",),
        code=("microchoice.data.scaling:fit_scaling",),
    ),
    _shortcut(
        id="shortcut_split",
        title="q must not depend on the split",
        text="An order of precedence that puts the training rows first makes every rank 1. On rows that "
        "never recur every risk is 1, and the bound is then less.",
        uses=("exact_theorem",),
        code=("microchoice.core.ranks:charge_rank",),
    ),
)
