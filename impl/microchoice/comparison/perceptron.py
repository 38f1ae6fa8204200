"""Our bounds for a perceptron beside the rivals'."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from microchoice.certificate.issuing import label_warnings
from microchoice.comparison.entries import Tested, holdout_entry
from microchoice.comparison.ordinary import ordinary_entry
from microchoice.comparison.paths import SharedPaths, count_path
from microchoice.comparison.result import Comparison, methods_shown
from microchoice.core.paths import Keep
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.data.labels import Label
from microchoice.data.matrix import Indices
from microchoice.data.suspicions import rows_to_certify
from microchoice.doubts import Assumptions, delta_doubts
from microchoice.kinds.perceptron.counting import SignedRows
from microchoice.kinds.perceptron.mistakes import Iterates
from microchoice.kinds.perceptron.path import PerceptronPath
from microchoice.kinds.perceptron.training import PerceptronSettings
from microchoice.numerics.draws import Draws
from microchoice.pubs.base import PubLike, WithoutReplacementPub
from microchoice.pubs.paper import GatWithoutReplacement
from microchoice.pubs.registry import get_pub, pub_of_kind


def compare_perceptron(
    X: Any,
    y: Any,
    *,
    method: str | None = None,
    pub: PubLike | None = None,
    positive: Label | None = None,
    groups: Any = None,
    assume: str | Sequence[str] = (),
    **options: Any,
) -> Comparison:
    """Bound one perceptron path in every way. The options are those of `certify_perceptron`.

    ``method`` leaves out our other methods. ``pub`` and ``n_test`` go to those of our methods that can take
    them, and to Gat (2001).
    """
    settings = PerceptronSettings(**options)
    delta, keep, seed, restarts = settings.delta, settings.keep, settings.seed, settings.restarts
    given = None if pub is None else get_pub(pub)
    ours = methods_shown("perceptron", method, given)
    for_gat = given if isinstance(given, WithoutReplacementPub) else GatWithoutReplacement()
    (assumptions := Assumptions(assume)).settle(delta_doubts(delta))
    data = rows_to_certify(as_dataset(X, y), groups, seed, assumptions)
    positive = data.positive_class(positive)

    every_draws = settings.every_draws()
    shared = SharedPaths(
        [count_path(partial(settings.path, data, positive), draws) for draws in every_draws], settings
    )

    def train_and_test(training: Dataset, held: Indices) -> Tested:
        path, errors, step = _train(partial(settings.path, training, positive), every_draws, keep)
        rows = SignedRows(data.features, data.is_class(positive), path.scaling.fill)
        return Tested(errors, path.n, int(rows.count_among(held, Iterates([path.iterate(step)]))[0]), step)

    entries = (
        *(shared.ours(*one) for one in ours),
        holdout_entry(data, train_and_test, of="same learner", delta=delta, seed=seed),
        shared.gat_2001(pub_of_kind(for_gat, WithoutReplacementPub, "Gat (2001)")),
        shared.compression(),
        shared.campi_garatti(),
        shared.vc(),
        shared.margin(),
    )
    paths = "one perceptron path" if restarts == 1 else f"{restarts:,} perceptron paths"
    return Comparison(
        model="perceptron",
        delta=delta,
        seed=seed,
        rows=data.whole.rows,
        groups=data.groups.recorded() if data.groups else None,
        label=data.columns.origin.label if data.columns.origin else None,
        classes=data.classes,
        positive=positive,
        majority_errors=data.whole.majority_errors(positive),
        settings={**settings.recorded(), "n_test": shared.n_test},
        entries=entries,
        ordinary=ordinary_entry(data, positive, delta=delta, seed=seed),
        warnings=tuple(label_warnings(data)),
        assumed=assumptions.made,
        notes=(
            f"All but the holdouts share {paths} on {shared.n:,} rows; each keeps its {keep} step.",
            "The first holdout trains the same simple perceptron on 80% of the rows: it compares bounds, not models.",
        ),
    )


def _train(
    new_path: Callable[[Draws], PerceptronPath], every_draws: Sequence[Draws], keep: Keep
) -> tuple[PerceptronPath, int, int]:
    """Of the iterates that may be kept, that with the fewest training errors: its path, errors and step."""

    def candidates() -> Iterator[tuple[PerceptronPath, int, int]]:
        for path in map(new_path, every_draws):
            steps = [(path, m, j) for j, m in enumerate(path.errors())]
            yield from steps if keep == "best" else steps[-1:]

    return min(candidates(), key=lambda one: one[1])
