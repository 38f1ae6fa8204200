"""A tree pays for a choice among the classes that its rows show. That is too little if many more can occur.

docs/proofs/trees.md has a counterexample, and shows that a class with many rows is safe to name.
"""

from collections.abc import Iterable

import numpy as np

from microchoice.core.guarantees import Slices
from microchoice.doubts import Doubt
from microchoice.errors import listing

_SAFE_ROWS = 100


def rare_class_doubts(labels: Slices, named: Iterable[int]) -> list[Doubt]:
    """It takes two signs: classes of one counted row, which tell of unseen ones, and a leaf that names a rare class."""
    sizes = np.bincount(labels.codes, minlength=len(labels.names))
    rare = [labels.names[place] for place in sorted(set(named)) if sizes[place] < _SAFE_ROWS]
    if (singles := int(np.count_nonzero(sizes == 1))) < 2 or not rare:
        return []
    return [
        Doubt(
            "classes-are-complete",
            f"{singles:,} classes have a single row, so new rows will probably have classes that these lack. The tree "
            f"names {listing(rare)}, with under {_SAFE_ROWS} rows, and would pay too little for that choice.",
            "Merge the rare classes by a rule that you fix beforehand, name one class with --positive, or use --model "
            "boosting.",
            "no class can occur but those of these rows",
        )
    ]
