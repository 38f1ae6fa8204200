"""The other columns that a guarantee may read: subgroups, an old model's answers, counts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microchoice.core.guarantees import Slices
from microchoice.data.cells import REAL_KINDS, Coded, as_frame, coded, is_missing
from microchoice.data.dataset import Dataset
from microchoice.data.labels import Label, as_cells
from microchoice.data.matrix import Indices
from microchoice.data.predictions import as_predictions
from microchoice.data.spelling import missing_ids
from microchoice.doubts import Doubt
from microchoice.errors import InputError, listing
from microchoice.limits import MAX_LEVELS, MAX_SAMPLE
from microchoice.options import Option

MISSING_SUBGROUP = "(missing)"
_TOTAL = re.compile(r"(?:\b|_)(?:(?:sub)?totals?|all|overall|sum|summe|gesamt)(?:\b|_)", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """One column that an ``option`` names. Its ``values`` are None until they are read."""

    option: Option
    name: str
    values: Any = None


def columns_of(option: Option, given: Any) -> list[Column]:
    """From what a caller gave: the values, a frame or a mapping of several columns, or the name of a column of X."""
    if isinstance(given, str):
        given = {given: None}
    elif (frame := as_frame(given)) is not None:
        given = {str(column.name): column.to_native() for column in frame.iter_columns()}
    elif not isinstance(given, Mapping):
        name = getattr(given, "name", None)
        given = {name if isinstance(name, str) and name else option.holds or "": given}
    if not given or (len(given) > 1 and option.flag_type is str):
        raise InputError(f"{option.name} takes one column, but is given {len(given)}")
    return [Column(option, str(name), values) for name, values in given.items()]


def found_in(X: Any, columns: Iterable[Column]) -> list[Column]:
    """The same columns. Those that are known only by name get their values from X."""

    def found(column: Column) -> Column:
        frame = as_frame(X)
        if frame is None or column.name not in frame.columns:
            raise InputError(
                f"there is no column {column.name!r} to take; give each row's value, as {column.option.name}=values"
            )
        return replace(column, values=frame.get_column(column.name).to_native())

    return [found(column) if column.values is None else column for column in columns]


def require_same_order(y: Any, name: str, values: Any) -> None:
    """Rows are matched by position. Two pandas indexes that are the same but for their order may not mean that."""
    if (
        not (hasattr(y, "iloc") and hasattr(values, "iloc"))
        or len(y) != len(values)
        or y.index.equals(values.index)
    ):
        return
    if y.index.nlevels == values.index.nlevels and y.index.isin(values.index).all():
        raise InputError(
            f"{name} has the index of y in another order, and rows are matched by position; give "
            f"{name}.loc[y.index] to match them by index, or {name}.to_numpy() to keep their order"
        )


def with_columns(
    data: Dataset, columns: Iterable[Column], abstain: Label | None = None
) -> tuple[Dataset, list[Doubt]]:
    """The rows with these columns beside them, and any doubts about those."""
    beside, times, doubts = {}, None, []
    for column in columns:
        option = column.option.name
        if column.option.holds == "counts":
            found = Slices((), times := _counts(column))
        elif column.option.holds == "answers":
            said = as_predictions(column.values, data.classes, data.rows, abstain, option)
            found = beside[f"{option}:{column.name}"] = said.slices(data.classes)
            is_blank = abstain is not None and missing_ids([str(abstain)]) and said.abstains(data.classes)
            odd = (*said.unknown, *([abstain] if is_blank else []))
            doubts += [_unknown_answers(column.name, odd)] if odd else []
        else:
            found = beside[f"{option}:{column.name}"] = _subgroups(column)
        if len(found.codes) != data.rows:
            raise InputError(
                f"there are {data.rows:,} rows but {option} has {len(found.codes):,} entries; the lengths must match"
                + (
                    ", and several columns go in a frame or a dict"
                    if column.option.flag_type is not str
                    else ""
                )
            )
    if times is not None:
        _refuse_totals(data, times)
        for name, slices in {"label": data.labels(), **beside}.items():
            doubts += subtotal_doubts(name.split(":", 1)[-1], slices, times)
    return replace(data, beside=beside, times=times), doubts


def _subgroups(column: Column) -> Slices:
    """In rising order, with numbers before text. The rows that have no value are a subgroup too, the last."""
    cells = coded(as_cells(column.values, "subgroup", column.option.name))
    names = list(map(_subgroup_name, cells.values))
    if len(distinct := set(names)) > MAX_LEVELS:
        raise InputError(
            f"{column.name!r} has {len(distinct):,} different values, and the limit is {MAX_LEVELS:,} subgroups; "
            "put them into a few bands first"
        )
    ordered = sorted(distinct, key=lambda name: (name == MISSING_SUBGROUP, isinstance(name, str), name))
    place = {name: i for i, name in enumerate(ordered)}
    return Slices(ordered, np.array([place[name] for name in names], dtype=np.int32)[cells.codes])


def _subgroup_name(value: Any) -> Any:
    if is_missing(value):
        return MISSING_SUBGROUP
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and np.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if isinstance(value, int) else str(value).encode(errors="backslashreplace").decode()


def _counts(column: Column) -> Indices:
    cells = as_cells(column.values, "count", column.option.name)
    if isinstance(cells, Coded) or cells.dtype.kind not in REAL_KINDS:
        cells = coded(cells)
        if words := [value for value in cells.values if isinstance(value, str)]:
            raise InputError(
                f"the counts in {column.name!r} must be whole numbers, not the text {listing(words, most=3)}"
            )
        try:
            values = [np.nan if is_missing(v) else float(v) for v in cells.values]
        except (TypeError, OverflowError) as error:
            raise InputError(f"the counts in {column.name!r} must be whole numbers: {error}") from error
        cells = np.array(values)[cells.codes]
    counts = cells.astype(np.float64)
    if len(bad := np.flatnonzero(~(counts >= 0) | (counts != np.floor(counts)))):
        raise InputError(
            f"the counts in {column.name!r} must be whole numbers of at least 0, but data row {bad[0] + 1} has "
            f"{counts[bad[0]]:g}; weights are not counts, and no bound here covers them"
        )
    if not 0 < counts.sum() <= MAX_SAMPLE:
        raise InputError(
            f"the counts in {column.name!r} sum to {counts.sum():,.0f}, which is not from 1 to {MAX_SAMPLE:,}"
        )
    return counts.astype(np.int64)


def _refuse_totals(data: Dataset, times: Indices) -> None:
    """A row of totals would pass for a class of its own, on which the model is always right."""
    row = int(times.argmax())
    has_its_own_label = np.count_nonzero(data.codes == data.codes[row]) == 1
    if 2 * times[row] == times.sum() and has_its_own_label and len(data.classes) > 2:
        raise InputError(
            f"data row {row + 1}, with the label {data.classes[data.codes[row]]!r}, holds the total of the other rows' "
            "counts; remove it, or if it is a real class, write it as two rows"
        )


def subtotal_doubts(column: str, values: Slices, counts: Any) -> list[Doubt]:
    """It takes two signs: values that are blank or named like a total, with a multiple of all the other cases."""
    names = list(map(str, values.names))
    blank = set(missing_ids(names))
    places = [i for i, name in enumerate(names) if name in blank or _TOTAL.search(name)]
    total = float(counts[np.isin(values.codes, places)].sum())
    if not (total and (rest := float(counts.sum()) - total) > 0 and total % rest == 0):
        return []
    return [
        Doubt(
            "no-subtotals",
            f"The rows whose {column!r} is {listing(names[i] for i in places)} seem to be subtotals of the other "
            "rows, so each case would be counted more than once.",
            "Remove them, or group without ROLLUP and CUBE.",
            "no row of the table is a subtotal of others",
        )
    ]


def _unknown_answers(name: str, unknown: tuple[object, ...]) -> Doubt:
    """A misspelt answer is an error of the old model, and that flatters the new one."""
    return Doubt(
        "old-answers-are-errors",
        f"The old model's predictions in {name!r} take values that no row has as its label, {listing(unknown)}. Each "
        "would count as its error, and so in favour of the new model.",
        "Spell them as the labels are spelt.",
        "the old model's predictions that are no class of the labels are its errors",
    )
