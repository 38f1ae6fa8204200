"""Our bounds for a perceptron beside the rivals', all from the same paths."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from microchoice.comparison.entries import Contest, Entries, Entry, Tested, holdout_entry, our_entry
from microchoice.comparison.rivals import (
    campi_garatti_bound,
    floyd_warmuth_bound,
    margin_bound,
    uniform_trace,
    vapnik_bound,
)
from microchoice.core.draws import Draws
from microchoice.core.paths import RecordedPath, Run, Step, output, preference
from microchoice.core.step_weights import telescoping
from microchoice.data.dataset import Dataset
from microchoice.data.matrix import Indices, is_sparse
from microchoice.kinds.perceptron.counting import SignedRows
from microchoice.kinds.perceptron.mistakes import Iterate, Iterates
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.kinds.perceptron.training import RECORDED, best_run, new_path
from microchoice.pubs.base import WithoutReplacementPub
from microchoice.pubs.inverted import BinomialTail
from microchoice.pubs.paper import GatWithoutReplacement
from microchoice.pubs.registry import is_built_in, pub_of_kind
from microchoice.request import Request


def compare(data: Dataset, contest: Contest) -> Entries:
    request = contest.requests[0]
    positive, keep, restarts = data.positive_class(request["positive"]), request["keep"], request["restarts"]
    every_draws = [Draws(request.seed, restart) for restart in range(restarts)]
    runs = [count_path(partial(new_path, data, positive, request), draws) for draws in every_draws]
    shared = SharedPaths(runs, request, contest.n_test or runs[0].path.n)

    def train_and_test(training: Dataset, held: Indices) -> Tested:
        """Of the iterates that may be kept, that with the fewest training errors."""
        paths = (new_path(training, positive, request, draws) for draws in every_draws)
        steps = ([(m, j, path) for j, m in enumerate(path.errors())] for path in paths)
        may_be_kept = (one for each in steps for one in (each if keep == "best" else each[-1:]))
        errors, step, path = min(may_be_kept, key=lambda one: one[0])
        rows = SignedRows(data.features, data.is_class(positive), path.scaling.fill)
        return Tested(errors, path.n, int(rows.count_among(held, Iterates([path.iterate(step)]))[0]), step)

    for_gat = contest.pub if isinstance(contest.pub, WithoutReplacementPub) else GatWithoutReplacement()
    entries = [
        *map(shared.ours, contest.requests),
        holdout_entry(data, train_and_test, of="same learner", delta=request["delta"], seed=request.seed),
        shared.gat_2001(pub_of_kind(for_gat, WithoutReplacementPub, "Gat (2001)")),
        shared.compression(),
        shared.campi_garatti(),
        shared.vc(),
        shared.margin(),
    ]
    paths = "one perceptron path" if restarts == 1 else f"{restarts:,} perceptron paths"
    notes = [
        f"All but the holdouts share {paths} on {shared.n:,} rows; each keeps its {keep} step.",
        "The first holdout trains the same simple perceptron on 80% of the rows: it compares bounds, not models.",
    ]
    return Entries(
        entries, positive, {name: request[name] for name in RECORDED} | {"n_test": shared.n_test}, notes
    )


@dataclass(frozen=True)
class Counted:
    """One path. Each list has an item for each iterate; ``used`` counts the distinct rows updated on."""

    path: PerceptronPath
    errors: list[int]
    untouched: list[tuple[int, int]]
    used: list[int]
    other_errors: list[int]


def count_path(path_of: Callable[[Draws], PerceptronPath], draws: Draws) -> Counted:
    """A path can be read only once, so the used rows are counted on a replay, which needs no full sweep."""
    path = path_of(draws)
    counts = list(path.untouched_counts())
    errors, untouched = [m for m, _, _ in counts], [(u, e) for _, u, e in counts]
    used, used_errors = zip(*_used_counts(path_of(draws), path.updates), strict=True)
    other_errors = [m - wrong for m, wrong in zip(errors, used_errors, strict=True)]
    return Counted(path, errors, untouched, list(used), other_errors)


def _used_counts(replay: PerceptronPath, updates: list[int]) -> Iterator[tuple[int, int]]:
    """For each iterate: the distinct rows updated on so far, and its errors on those."""
    rows, first_use = np.unique(np.array(updates, dtype=np.int64), return_index=True)
    since = first_use + 1
    for first, block in replay.blocks():
        steps = first + np.arange(len(block))
        reached = since <= steps[-1]
        used = np.searchsorted(np.sort(since), steps, side="right")
        wrong = replay.rows.count_among(rows[reached], block, since[reached] - first)
        yield from zip(used.tolist(), wrong.tolist(), strict=True)


@dataclass(frozen=True)
class SharedPaths:
    """The runs, one for each restart, and the options with which every method bounds them."""

    runs: Sequence[Counted]
    request: Request
    n_test: int

    @property
    def n(self) -> int:
        return self.runs[0].path.n

    def ours(self, request: Request) -> Entry:
        """What `certify_perceptron` gives."""

        def recorded(draws: Draws) -> RecordedPath:
            return RecordedPath(self.n, self.runs[draws.restart].errors, self.runs[draws.restart].untouched)

        return our_entry(request, **self._figures(best_run(recorded, request).run))

    def gat_2001(self, pub: WithoutReplacementPub) -> Entry:
        """q = 1/l̄ covers every path at once, so restarts are free."""
        terms: dict[str, Any] = {
            "n": self.n,
            "n_test": self.n_test,
            "delta": self.request["delta"],
            "pub": pub,
        }
        runs = (output(uniform_trace(run.errors, **terms), self.request["keep"]) for run in self.runs)
        best = self._figures(min(runs, key=lambda run: preference(run.kept)))
        return Entry(
            name="gat-2001",
            title="Gat (2001)",
            kind="rival",
            pub=pub.name,
            pub_built_in=is_built_in(pub),
            **best,
        )

    def compression(self) -> Entry:
        """Every sum of rows is covered at once, so restarts are free."""

        def bound(run: Counted, j: int) -> tuple[float, str]:
            k, e, level = run.used[j], run.other_errors[j], Fraction(self.request["delta"]) * telescoping(j)
            risk = floyd_warmuth_bound(n=self.n, steps=j, used=k, other_errors=e, level=level)
            return risk, f"k = {k:,}, e = {e:,}"

        entry = Entry(name="compression", title="Floyd-Warmuth", kind="rival", pub=BinomialTail.name)
        return self._best(entry, self._steps(), bound)

    def campi_garatti(self) -> Entry:
        """Each restart is a scheme of its own. So is each step, unless the last was asked for beforehand."""

        def bound(run: Counted, j: int) -> tuple[float, str]:
            k, t = run.used[j] + run.other_errors[j], telescoping(j) if self.request["keep"] == "best" else 1
            level = Fraction(self.request["delta"]) * t / len(self.runs)
            return campi_garatti_bound(n=self.n, k=k, level=level), f"k = {k:,}"

        return self._best(
            Entry(name="campi-garatti", title="Campi-Garatti", kind="rival"), self._steps(), bound
        )

    def vc(self) -> Entry:
        dimension = len(self.runs[0].path.scaling.spread) + self.request["bias"]

        def bound(run: Counted, j: int) -> tuple[float, str]:
            risk = vapnik_bound(
                errors=run.errors[j], n=self.n, dimension=dimension, delta=self.request["delta"]
            )
            return risk, f"dimension {dimension:,}"

        return self._best(Entry(name="vc", title="Vapnik (VC)", kind="rival"), [self._fewest_errors()], bound)

    def margin(self) -> Entry:
        def bound(run: Counted, j: int) -> tuple[float, str]:
            if margin_bound(n=self.n, margin=1.0, delta=self.request["delta"]) == 1:
                return 1.0, "too few rows for any margin"
            gamma = unit_margin(run.path, run.path.iterate(j), bias=self.request["bias"])
            risk = margin_bound(n=self.n, margin=gamma, delta=self.request["delta"])
            return risk, f"margin {gamma:.3g}; constants unconfirmed"

        entry = Entry(name="margin", title="Shawe-Taylor et al.", kind="rival")
        separating = [(run, j) for run, j in self._steps() if not run.errors[j]]
        if separating:
            return self._best(entry, separating, bound)
        run, j = self._fewest_errors()
        return replace(entry, reason=f"needs 0 training errors, not {run.errors[j]:,}")

    def _steps(self) -> Iterator[tuple[Counted, int]]:
        """The iterates that may be kept."""
        for run in self.runs:
            steps = range(len(run.errors))
            yield from ((run, j) for j in (steps if self.request["keep"] == "best" else steps[-1:]))

    def _fewest_errors(self) -> tuple[Counted, int]:
        return min(self._steps(), key=lambda at: at[0].errors[at[1]])

    def _best(
        self,
        entry: Entry,
        steps: Iterable[tuple[Counted, int]],
        bound: Callable[[Counted, int], tuple[float, str]],
    ) -> Entry:
        lines = ((*bound(run, j), run.errors[j], j) for run, j in steps)
        risk, detail, errors, step = min(lines, key=lambda line: (line[0], line[2]))
        return replace(entry, risk_bound=risk, train_errors=errors, n=self.n, step=step, detail=detail)

    def _figures(self, run: Run[Step]) -> dict[str, Any]:
        return {
            "risk_bound": run.kept.risk_bound,
            "train_errors": run.kept.errors,
            "n": self.n,
            "step": run.step,
        }


_CHUNK_CELLS = 2**17
_ROUNDING_PER_COLUMN = 2.0**-49


def unit_margin(path: PerceptronPath, iterate: Iterate, *, bias: bool) -> float:
    """A lower bound on the least cosine between a counted row and the weights, signed by the row's label.

    That is the margin once every scaled row is shrunk or stretched to length 1. The map changes no prediction,
    and it puts the whole distribution, not just the sample, in the unit ball.
    """
    w, b, centre, spread = iterate.weights, iterate.intercept, path.scaling.centre, path.scaling.spread
    rounding = (len(w) + 4) * _ROUNDING_PER_COLUMN
    bias_weight = abs(b + w @ centre) + rounding * (abs(b) + np.abs(w) @ np.abs(centre))
    length = np.hypot.reduce(w * spread, initial=bias_weight)
    counted = np.delete(np.arange(path.n + len(path.pilot)), path.pilot)
    size, least = max(1, _CHUNK_CELLS // len(w)), 1.0
    for start in range(0, path.n, size):
        rows, signs = path.whole_rows.read(counted[start : start + size])
        rows = rows.toarray() if is_sparse(rows) else rows
        margins = signs * (rows @ w + b) - rounding * (np.abs(rows) @ np.abs(w) + abs(b))
        if not (margins > 0).all():
            return 0.0
        lengths = np.hypot.reduce((rows - centre) / spread, axis=1, initial=float(bias))
        least = min(least, float((margins / lengths / length).min()))
    return least * (1 - rounding)
