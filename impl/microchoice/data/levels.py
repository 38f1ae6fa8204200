"""The one map from a Python cell to a level, for counted rows and new ones alike.

It never looks at the levels that training found: those depend on the rows, and the map must not.
"""

import unicodedata
from collections.abc import Container

import numpy as np

from microchoice.data.cells import Coded, is_missing
from microchoice.data.table import Columns, Table, Words
from microchoice.errors import listing
from microchoice.render.text import count_of


def as_words(cells: Coded, name: str, expected: Columns | None) -> Words:
    """The cells of the column that ``expected`` calls ``name``, read as that column was in training."""
    words = list(map(_spelling, cells.values))
    reading = expected and (expected.reading or expected.origin) and expected.as_read
    if reading and name not in reading.declared:
        words = [None if word is None else as_in_a_file(word, reading.missing) for word in words]
    merged = Words.of(words)
    return Words(merged.distinct, merged.codes[cells.codes])


def unseen_levels(table: Table, columns: Columns) -> list[str]:
    """A note for each text column with values that training never saw. The table must fit the columns.

    Where a certificate leaves out unused levels, that shows only if there are more other values than it left out,
    or if one is a level in another case or with padding.
    """
    notes = []
    own_names = columns.names if table.named and columns.named else table.names
    for own, name in zip(own_names, columns.names, strict=True) if columns.levels else ():
        if name not in columns.levels:
            continue
        words, known = table.words[own], set(columns.levels[name])
        unseen = [place for place, word in enumerate(words.distinct) if word not in known]
        if len(unseen) <= columns.unused_levels.get(name, 0):
            alike = {word.strip().casefold() for word in known if word}
            unseen = [place for place in unseen if (words.distinct[place] or "").strip().casefold() in alike]
        if unseen:
            rows = count_of(int(np.isin(words.codes, unseen).sum()), "row")
            shown = sorted("(missing)" if (word := words.distinct[i]) is None else word for i in unseen)
            notes.append(f"Column {name!r} matches no known level in {rows}: {listing(shown)}.")
    return notes


def _spelling(value: object) -> str | None:
    """Equal numbers are spelled alike, so 7 and 7.0 are the level "7". True and False keep their names."""
    if is_missing(value):
        return None
    if isinstance(value, np.floating):
        value = float(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_in_a_file(word: str, missing: Container[str]) -> str | None:
    """Without padding, in one Unicode form, and None if it is one of the ``missing`` words."""
    word = word.strip()
    return None if word.lower() in missing else unicodedata.normalize("NFC", word)
