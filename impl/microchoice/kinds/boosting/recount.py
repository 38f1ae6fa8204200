"""Drawing the split again, and recounting boosted trees by walking down each. They are not fitted again."""

import numpy as np

from microchoice.core.guarantees import CountedRows, Slices
from microchoice.data.dataset import Dataset
from microchoice.data.encoding import places_among
from microchoice.data.matrix import Floats, Indices, dense_column
from microchoice.kinds.boosting.certificate import BoostingCertificate
from microchoice.kinds.boosting.forest import BoostedTree
from microchoice.verification.recount import Recount


class BoostingRecount(Recount[BoostingCertificate]):
    unknowable = (*Recount.unknowable, "whether the trees were fitted on the fitting rows alone")

    def check(self, data: Dataset) -> CountedRows:
        c = self.c
        _, counted = self.split(c.fit_fraction, c.fitted_rows, data.groups)
        data, kept = data.whole.take(counted, data.groups), places_among(c.columns, data.columns)
        used = {column for tree in c.trees for column in tree.columns}
        values = {column: dense_column(data.features, int(kept[column])) for column in used}
        scores = np.array([np.full(data.rows, start) for start in c.baseline])
        for tree in c.trees:
            scores[tree.outcome] += _added(tree, values, data.rows)
        if c.threshold is not None:
            self.scores = (scores[1] - scores[0]) / 2**20
            return self.at_threshold(data)
        self.check_candidates()
        said = scores.argmax(axis=0)
        return data.counted(said != data.outcomes(c.positive), lambda: Slices(c.outcomes, said))


def _added(tree: BoostedTree, values: dict[int, Floats], rows: int) -> Indices:
    """The value of the leaf at which each row ends."""
    added, waiting = np.empty(rows, dtype=np.int64), [(0, 0, len(tree.values), np.arange(rows))]
    while waiting:
        split, first, leaves, here = waiting.pop()
        if leaves == 1:
            added[here] = tree.values[first]
            continue
        cells, on_the_left = values[tree.columns[split]][here], tree.left_leaves[split]
        goes_left = np.where(np.isnan(cells), tree.missing_left[split], cells <= tree.thresholds[split])
        waiting.append((split + 1, first, on_the_left, here[goes_left]))
        waiting.append((split + on_the_left, first + on_the_left, leaves - on_the_left, here[~goes_left]))
    return added
