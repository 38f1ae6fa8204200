"""The doubts about a caller's rows, for candidates that may leave some of their columns out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from microchoice.core.draws import Draws
from microchoice.data.dataset import Dataset
from microchoice.data.groups import Groups
from microchoice.data.identifiers import id_columns, index_ids
from microchoice.data.matrix import Indices
from microchoice.data.repeats import repeat_doubts
from microchoice.data.suspicions import feature_doubts, label_doubts
from microchoice.doubts import Doubt
from microchoice.kinds.candidates.contents import Contents
from microchoice.kinds.candidates.probes import reaches_a_learner


class RowDoubts:
    """``certain`` hold whatever is fitted. ``suspects``, by column, hold only if a learner gets the column."""

    def __init__(
        self, X: Any, y: Any, contents: Contents, whole: Dataset, groups: Groups | None, draws: Draws
    ) -> None:
        self._X, self._names = X, contents.table.names
        ids = index_ids(y) | index_ids(X) | id_columns(contents.table)
        with np.errstate(all="ignore"):  # Whether X may hold infinities is for the estimators to say.
            encoded = replace(contents.encoded(whole) if self._names else whole, ids=ids)
            self._data = encoded.one_row_a_group(groups, draws)
            self.certain = label_doubts(self._data)
            self.suspects: dict[str, Doubt] = {}
            if contents.is_table and self._names:
                self.suspects = feature_doubts(encoded) | (feature_doubts(self._data) if groups else {})

    def unused(self, models: Sequence[Any], fitting: Indices) -> list[str]:
        """The suspects that none of these fitted models passes on to a learner. No counted row is looked at."""
        return [
            name
            for name in self.suspects
            if not any(
                reaches_a_learner(model, self._X, fitting, self._names.index(name)) for model in models
            )
        ]

    def of_features(self, unused: Collection[str] = ()) -> list[Doubt]:
        """The other suspects, and rows that repeat. An unused ID is left out of those, since it would mask copies."""
        features = self._data.features
        if unused:
            columns = self._data.columns
            widths = [len(columns.levels[name]) if name in columns.levels else 1 for name in columns.names]
            features = features[
                :, np.flatnonzero(np.repeat([name not in unused for name in columns.names], widths))
            ]
        with np.errstate(all="ignore"):
            repeats = repeat_doubts(features, self._data.codes) if self._names and features.shape[1] else []
        return [*(doubt for name, doubt in self.suspects.items() if name not in unused), *repeats]
