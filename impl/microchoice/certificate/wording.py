"""A certificate in words and tables, for the terminal, the notebook and the page alike."""

from collections.abc import Sequence

from microchoice.certificate.fields import Fields
from microchoice.core.classes import ClassCount
from microchoice.core.ledger import ChoiceStep
from microchoice.doubts import Assumed
from microchoice.methods import get_method
from microchoice.render.steps import classes_table, steps_table
from microchoice.render.text import (
    TextTable,
    clipped_apart,
    confidence,
    count_of,
    percent,
    percent_up,
    printable,
    the_classes,
)

MOST_ROWS = 20
"""Of classes, or of candidates, in a summary or a picture."""
_LONGEST_CLASS, _LONGEST_CANDIDATE = 40, 70


def description(c: Fields) -> list[str]:
    """The summary, without the warnings."""
    known, classes, candidates = facts(c), class_table(c, MOST_ROWS), candidate_table(c, MOST_ROWS)
    width = max(len(name) for name, _ in known)
    paragraphs = [
        [guarantee(c), *filter(None, [weakness(c)])],
        [f"  {name:<{width}}  {value}" for name, value in known],
        classes.lines(_LONGEST_CLASS) if classes else [],
        candidates.lines(_LONGEST_CANDIDATE) if candidates else [],
        c._model_lines(),
    ]
    return [labels(c), *(line for lines in paragraphs if lines for line in ["", *lines])]


def labels(c: Fields) -> str:
    return the_classes(c.columns.origin.label if c.columns.origin else None, c.classes, c.positive)


def guarantee(c: Fields) -> str:
    where, units = (" on a random row of a new group", "groups") if c.groups else ("", "rows")
    classes = "" if c.class_bounds is None else f", and each class's {class_rate(c)} is at most its own bound"
    return (
        f"With {confidence(c.delta)} confidence the true error rate{where} is at most "
        f"{percent_up(c.risk_bound)}{classes}, if the {units} are independent draws from one distribution, "
        f"{c._condition()}{assuming(c.assumed)}."
    )


def assuming(assumed: Sequence[Assumed] | None) -> str:
    """How a guarantee's sentence goes on, if its maker overrode a refusal."""
    clauses = " and that ".join(f"{each.clause} (--assume {each.what})" for each in assumed or ())
    return printable(f"; and assuming that {clauses}") if clauses else ""


def weakness(c: Fields) -> str | None:
    if c.risk_bound >= 1:
        return "That bound is vacuous: it says nothing."
    if c.delta > 0.5:
        return "At so low a confidence the bound may well be wrong. For 95% confidence, delta is 0.05."
    if c.risk_bound >= c.majority_errors / c.rows:
        return "That bound is no better than the majority class."
    return None


def facts(c: Fields) -> list[tuple[str, str]]:
    beyond = "" if get_method(c.model, c.method).in_paper else " (an extension of the paper)"
    outside = "" if c.pub_built_in else " (not built in)"
    majority = percent(c.majority_errors / c.rows)
    return [
        *c._error_facts(),
        *_group_facts(c),
        *c._model_facts(),
        ("Majority class", f"{majority} error, by always naming the commonest class"),
        ("Method", f"{c.method}{beyond}, with the PUB {printable(c.pub)}{outside}"),
        *([] if c.seed is None else [("Seed", str(c.seed))]),
        *([("Data it holds", "; ".join(held))] if (held := c._data_held()) else []),
    ]


def _group_facts(c: Fields) -> list[tuple[str, str]]:
    if c.groups is None:
        return []
    column = "" if c.groups.column is None else printable(f", by {c.groups.column!r}")
    found = f"{count_of(c.groups.count, 'group')} in {count_of(c.rows, 'row')}{column}"
    return [("Groups", f"{found}; at most one row of each is counted, drawn by the seed")]


def merged_classes(c: Fields) -> str | None:
    """What an error is, if the classifier does not tell all the classes apart."""
    if c.positive is None or len(c.classes) <= 2:
        return None
    return (
        "The model only tells the positive class from the rest, so a row of any other class is an error only if "
        "it is called positive."
    )


def class_rate(c: Fields) -> str:
    """What a class's rate is called. A class that the model never names cannot be said to be missed."""
    return "error rate" if merged_classes(c) else "miss rate"


def rate(count: ClassCount) -> float | None:
    return count.errors / count.rows if count.rows else None


def worst_classes(c: Fields, most: int | None) -> list[int]:
    """The places of the classes with the highest bounds, or counted rates. All, in their order, if they fit."""
    rates = [rate(count) or 0 for count in c.class_counts or ()]
    return _first([(-bound, -one) for bound, one in zip(c.class_bounds or rates, rates, strict=True)], most)


def best_candidates(c: Fields, most: int | None) -> list[int]:
    """Likewise, the candidate kept and those with the least bounds."""
    return _first([(j != c.step, c.trace[j].risk_bound) for j in range(len(c._candidates()))], most)


def _first(keys: Sequence[tuple[float, float]], most: int | None) -> list[int]:
    places = list(range(len(keys)))
    return places if most is None or len(keys) <= most else sorted(places, key=keys.__getitem__)[:most]


def class_table(c: Fields, most: int | None = None) -> TextTable | None:
    """Formats 1 and 2 have none."""
    if c.class_counts is None:
        return None
    places, untouched = worst_classes(c, most), c._untouched_counts()
    counts = [c.class_counts[place] for place in places]
    columns = {
        "Class": [repr(c.classes[place]) for place in places],
        "Rows": [f"{count.rows:,}" for count in counts],
        "Errors": [f"{count.errors:,}" for count in counts],
        "Counted": ["-" if one is None else percent(one) for one in map(rate, counts)],
    }
    notes = list(filter(None, [merged_classes(c)]))
    if untouched:
        columns["Untouched"] = [
            f"{untouched[place].errors:,} of {untouched[place].rows:,}" for place in places
        ]
        notes.append(
            "Each bound rests on the column Untouched alone: the errors on the rows that no step used."
        )
    if c.class_bounds:
        bounds = [percent_up(c.class_bounds[place]) for place in places]
        columns[f"{class_rate(c).capitalize()} at most"] = bounds
    if len(places) < len(c.classes):
        highest = "bounds" if c.class_bounds else "counted rates"
        notes.append(
            f"These are the {len(places)} highest {highest} of {len(c.classes):,} classes. "
            "The certificate has all, and so has the page of show --html."
        )
    caption = "Each class:" if c.class_bounds else "Errors in each class (counts, not bounds):"
    return TextTable(caption, list(columns), list(map(list, zip(*columns.values(), strict=True))), notes)


def candidate_name(c: Fields, j: int) -> str:
    return f"{j}{' (kept)' if j == c.step else ''}: {c._candidates()[j]}"


def candidate_table(c: Fields, most: int | None = None) -> TextTable | None:
    if not (places := best_candidates(c, most)):
        return None
    rows = [
        [candidate_name(c, j), f"{step.errors:,}", percent(step.errors / c.n), percent_up(step.risk_bound)]
        for j in places
        for step in [c.trace[j]]
    ]
    rest = [f"These are the best {len(places)} of {len(c.trace):,}."] if len(places) < len(c.trace) else []
    return TextTable("The candidates:", ["Candidate", "Errors", "Counted", "Error rate at most"], rows, rest)


def workings(c: Fields, encoding: str) -> list[str]:
    """What ``show --steps`` adds: the variables of each step's bound, and then of each class's."""
    lines = steps_table(c._steps(), c.step, encoding)
    if c.class_counts is None or c.class_bounds is None:
        return lines
    L, untouched = c.class_log_inv_delta, c._untouched_counts()
    names, kind = clipped_apart(list(map(repr, c.classes)), _LONGEST_CLASS), "untouched_" if untouched else ""
    classes = [
        {
            "class": name,
            "log_inv_delta": L,
            f"{kind}rows": count.rows,
            f"{kind}errors": count.errors,
            "gap": c._gap(ChoiceStep(count.errors, L, bound), errors=count.errors, n=count.rows)
            if count.rows
            else None,
            "risk_bound": bound,
        }
        for name, count, bound in zip(names, untouched or c.class_counts, c.class_bounds, strict=True)
    ]
    return [*lines, "", *classes_table(classes, encoding)]
