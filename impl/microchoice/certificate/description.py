"""A certificate in words and tables, for the terminal, the notebook, the page and the picture alike."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from microchoice.certificate.gates import gated
from microchoice.core.guarantees import Count, Guarantee, Loss
from microchoice.doubts import Assumed
from microchoice.planning import rows_with_no_errors
from microchoice.pubs.registry import BUILT_IN
from microchoice.registry import asked_rates, guarantee_kind
from microchoice.render.steps import slices_table, steps_table
from microchoice.render.text import (
    TextTable,
    clipped,
    clipped_apart,
    confidence,
    count_of,
    percent,
    percent_up,
    printable,
    the_classes,
)

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate
    from microchoice.data.groups import Grouping

MOST_ROWS = 20
"""Of classes, or of candidates, in a summary or a picture."""
_LONGEST_NAME, _LONGEST_CANDIDATE = 40, 70
_USEFUL_BOUND = 0.1  # What a slice without a gate is told the rows for.
_SECOND_TRY = (
    "A second try on these rows must be paid for: to keep the better of two runs, give each half the delta."
)

_Certificate = TypeVar("_Certificate", bound="Certificate")


@dataclass(frozen=True)
class SlicedRate:
    """One rate in each slice of the rows, such as each class's miss rate: its counts, and any ``guarantees``."""

    by: str | None
    words: str
    names: Sequence[str]
    counts: Sequence[Count]
    guarantees: Sequence[Guarantee] = ()
    notes: Sequence[str] = ()

    @property
    def noun(self) -> str:
        return self.by or "part"

    @property
    def plural(self) -> str:
        return self.noun + ("es" if self.noun.endswith("s") else "s")

    def counted(self, place: int) -> float | None:
        count = self.counts[place]
        return count.errors / count.rows if count.rows else None

    def bound(self, place: int) -> float | None:
        return self.guarantees[place].bound if self.guarantees else None

    def worst(self, most: int | None) -> list[int]:
        """The places of the highest bounds, or counted rates. All, in their order, if they fit."""
        return _first(
            [(-(self.bound(i) or 0), -(self.counted(i) or 0)) for i in range(len(self.names))], most
        )

    def clause(self) -> str:
        if self.by is None:
            return (
                f", and the {self.words} is at most {percent_up(max(each.bound for each in self.guarantees))}"
            )
        return f", and each {clipped(self.by, _LONGEST_NAME)}'s {self.words} is at most its own bound"


class Description(Generic[_Certificate]):
    """What is said of a certificate ``c``. A kind overrides the attributes and the methods down to `steps`."""

    condition = "with the classes and columns taken as fixed"
    """How the guarantee's sentence ends."""
    is_trained_on_counted_rows = True
    how_it_was_counted = (
        "No test set was held out. The errors were counted on the training rows, and the bound is widened to pay for "
        "each choice that training made."
    )
    about_the_model = "The certificate holds the model."
    weighed = "models, one after another"
    """What the entries of the trace are."""
    fingerprint_covers = ""
    verify_cannot_know = ""
    what_to_try = (
        "Try a stronger model: --model boosting, or your own by --predictions or CertifiedClassifier."
    )
    """For a bound that is no better than the majority class."""

    def __init__(self, certificate: _Certificate) -> None:
        self.c = certificate

    def error_facts(self) -> list[tuple[str, str]]:
        c = self.c
        offered = c.groups.count if c.groups else c.rows
        pilot = f" ({offered - c.n:,} more went to preprocessing)" if c.n < offered else ""
        return [
            ("Training error", f"{percent(c.train_errors / c.n)}: {c.train_errors:,} of {c.n:,} rows{pilot}")
        ]

    def model_facts(self) -> list[tuple[str, str]]:
        """What the summary says of the classifier that was kept."""
        return []

    def data_held(self) -> list[str]:
        """What a reader could learn of single rows from the classifier."""
        values = sum(level is not None for levels in self.c.columns.levels.values() for level in levels)
        return [f"{count_of(values, 'value')} of text columns"] if values else []

    def data_facts(self, most: int) -> list[tuple[str, str]]:
        """What the page says of the data's columns, naming at most this many."""
        columns, origin = self.c.columns, self.c.columns.origin
        if columns.named:
            facts = [(count_of(len(columns.names), "column"), some_names(columns.names, most))]
        else:
            facts = [("Columns", f"{len(columns.names):,}, without names")]
        return facts + (
            [("Not used as input", some_names(origin.dropped, most))] if origin and origin.dropped else []
        )

    def model_lines(self) -> list[str]:
        """A heading, and then the classifier written out, if it can be read."""
        return []

    def model_table(self, most: int) -> TextTable | None:
        """The classifier's numbers, in at most this many rows, if they are too many for a summary."""
        return None

    def candidates(self) -> tuple[str, ...]:
        """What each entry of the trace is of, if the classifier was chosen from a list."""
        return ()

    def rests_on_untouched_rows(self) -> bool:
        """Whether the bounds rest on only some of the counted rows."""
        return False

    def sizes(self) -> tuple[str, list[int]] | None:
        """What the trace advances by, "step" or "split", and how many each entry has; if it follows a run."""
        return None

    def steps(self) -> list[dict[str, Any]]:
        """The trace with all the variables of the method's procedure, in the order in which it computes them."""
        weight = Fraction(1, len(self.c.trace))
        return [{"j": j, "t": weight, **self.variables(step)} for j, step in enumerate(self.c.trace)]

    def variables(self, step: Any, **more: Any) -> dict[str, Any]:
        """Those that every step has, with ``more`` before its bound."""
        L, errors, bound = step.log_inv_delta, step.errors, step.risk_bound
        more = more or {"gap": self.gap(L, bound, errors=errors, n=self.c.n)}
        return {"log_inv_delta": L, "errors": errors, **more, "risk_bound": bound}

    def gap(self, L: float | None, bound: float, *, errors: int, n: int) -> float | None:
        """G is not stored, so a built-in PUB is asked again, and any other's is read off the bound."""
        c = self.c
        if L is None or not n or c.guarantees[0].losses:
            return None
        pub = BUILT_IN.get(c.pub) if c.pub_built_in else None
        if isinstance(pub, c.kind.method(c.method).pub_type):
            sizes = {"n": n} if c.n_test is None else {"n": n, "n_test": c.n_test}
            return pub.gap(errors=errors, log_inv_delta=L, **sizes)
        lift = 1 / c.n_test if c.n_test else 0
        return bound - errors / n - lift if lift < bound < 1 else None

    def summary(self) -> list[str]:
        """All that the terminal shows, but the warnings."""
        facts, candidates = self.facts(), self.candidate_table(MOST_ROWS)
        width = max(len(name) for name, _ in facts)
        paragraphs = [
            [self.sentence(), *self.weakness()],
            [f"  {name:<{width}}  {value}" for name, value in facts],
            *(self.table(rate, MOST_ROWS).lines(_LONGEST_NAME) for rate in self.sliced_rates()),
            candidates.lines(_LONGEST_CANDIDATE) if candidates else [],
            self.model_lines(),
        ]
        return [self.labels(), *(line for lines in paragraphs if lines for line in ["", *lines])]

    def labels(self) -> str:
        origin = self.c.columns.origin
        return the_classes(origin.label if origin else None, self.c.classes, self.c.positive)

    def sentence(self) -> str:
        """All the guarantees, and what they rest on."""
        c = self.c
        where, units = (" on a random row of a new group", "groups") if c.groups else ("", "rows")
        asked = list(map(guarantee_kind, c.asked))
        rates = (rate for rate in self.sliced_rates() if rate.guarantees)
        others = "".join(
            [
                *(
                    rate.clause()
                    for rate in rates
                    if not guarantee_kind(rate.guarantees[0].option or "").clause
                ),
                *(f", and the {words} is at most {bound}" for words, bound, _ in self.mean_losses()),
                *(kind.clause(c) for kind in asked if kind.clause),
            ]
        )
        return printable(
            f"With {confidence(c.delta)} confidence the true error rate{where} is at most "
            f"{percent_up(c.risk_bound)}{others}, if the {units} are independent draws from one distribution, "
            f"{self.condition}{assuming(c.assumed)}."
        )

    def weakness(self) -> list[str]:
        """What is wrong with the bound, if anything, and then what to try."""
        c = self.c
        if c.risk_bound >= 1:
            return ["That bound is vacuous: it says nothing.", self.what_to_try, _SECOND_TRY]
        if c.delta > 0.5:
            return ["At so low a confidence the bound may well be wrong. For 95% confidence, delta is 0.05."]
        if c.risk_bound >= c.majority_errors / c.rows and c.threshold is None:
            return ["That bound is no better than the majority class.", self.what_to_try, _SECOND_TRY]
        return []

    def facts(self) -> list[tuple[str, str]]:
        c = self.c
        beyond = "" if c.kind.method(c.method).in_paper else " (an extension of the paper)"
        outside = "" if c.pub_built_in else " (not built in)"
        if for_losses := {each.pub for each in c.guarantees if each.pub} - {c.pub}:
            outside += printable(f", and {min(for_losses)} for losses")
        held = [*self.data_held(), *([] if c.threshold is None else ["the threshold is one row's score"])]
        if subgroups := sum(each.option == "by" for each in c.guarantees):
            held.append(f"the names of {count_of(subgroups, 'subgroup')}, with their counts")
        return [
            *self.error_facts(),
            *(
                (words.split(" over ")[0].capitalize(), f"at most {bound}; counted {mean}")
                for words, bound, mean in self.mean_losses()
            ),
            *([("Groups", the_groups(c.groups, c.rows, c.guarantees))] if c.groups else []),
            *(
                []
                if c.threshold is None
                else [("Threshold", printable(f"{c.positive!r} if the score is at least {c.threshold!r}"))]
            ),
            *self.model_facts(),
            (
                "Majority class",
                f"{percent(c.majority_errors / c.rows)} error, by always naming the commonest class",
            ),
            ("Method", f"{c.method}{beyond}, with the PUB {printable(c.pub)}{outside}"),
            *([("Shares of delta", self.shares())] if c.guarantees[1:] else []),
            *([] if c.seed is None else [("Seed", str(c.seed))]),
            *([("Data it holds", "; ".join(held))] if held else []),
            *(("Gate", f"{gate.flag}: {gate.verdict}") for gate in c.gates),
            *([("Model file", printable(c.model_fingerprint))] if c.model_fingerprint else []),
            *(("About", clipped(f"{key} = {text}", 300)) for key, text in c.about.items()),
        ]

    def shares(self) -> str:
        """How δ is divided. The slices of one rate have equal shares."""
        parts = []
        for _, run in itertools.groupby(
            self.c.guarantees, lambda each: (each.option, each.quantity, each.by, each.delta)
        ):
            first, *others = run
            words = (
                guarantee_kind(first.option).words.get(first.quantity, first.quantity)
                if first.option
                else "error rate"
            )
            whose = "" if first.by is None else f" of each {first.by}" if others else f" of {first.given!r}"
            parts.append(
                f"{first.delta:.3g} for the {words.split(' over ')[0]}{clipped(whose, _LONGEST_NAME)}"
            )
        shares = "; ".join(parts)
        return shares.replace("miss rate", "error rate") if self.merged_classes() else shares

    def mean_losses(self) -> list[tuple[str, str, str]]:
        """For each loss that is bounded: what it is called, its bound, and its counted mean."""
        losses = {
            (each.option, each.quantity): each for each in asked_rates(self.c.asked) if isinstance(each, Loss)
        }
        found = []
        for each in self.c.guarantees:
            if each.losses and (loss := losses.get((each.option, each.quantity))):
                kind, units = guarantee_kind(each.option or ""), sum(times for _, times in each.losses)
                mean = loss.low + (loss.high - loss.low) * sum(x * times for x, times in each.losses) / units
                counted = percent(mean) if kind.limits[1] == 1 else f"{mean:,.4g}"
                found.append((kind.words.get(each.quantity, each.quantity), kind.show(each.bound), counted))
        return found

    def meanings(self) -> list[str]:
        """A sentence for each kind of guarantee that was asked for."""
        texts = [kind.meaning for kind in map(guarantee_kind, self.c.asked) if kind.meaning]
        return [text.replace("miss rate", "error rate") for text in texts] if self.merged_classes() else texts

    def asked_facts(self) -> list[tuple[str, str]]:
        """What the guarantees were given, such as the costs."""
        return [fact for name, value in self.c.asked.items() for fact in guarantee_kind(name).facts(value)]

    def merged_classes(self) -> list[str]:
        """What an error is, if the classifier does not tell all the classes apart."""
        if self.c.positive is None or len(self.c.classes) <= 2:
            return []
        return [
            "The model only tells the positive class from the rest, so a row of any other class is an error only if "
            "it is called positive."
        ]

    def sliced_rates(self) -> list[SlicedRate]:
        """The errors in each class, bounded or not, and then every other rate that has guarantees."""
        c, rates = self.c, {}
        counts = (each for each in c.guarantees[1:] if each.losses is None)
        for key, run in itertools.groupby(counts, lambda each: (each.option or "", each.quantity, each.by)):
            (option, quantity, by), found = key, list(run)
            names = ["all" if each.given is None else repr(each.given) for each in found]
            words = guarantee_kind(option).words.get(quantity, quantity)
            rates[key] = SlicedRate(
                by, words, names, [Count(each.rows, each.errors) for each in found], found
            )
        if c.class_counts is None or c.threshold is not None:
            return list(rates.values())
        unbounded = SlicedRate("class", "miss rate", list(map(repr, c.classes)), ())
        classes = replace(rates.pop(("per_class", "miss", "class"), unbounded), counts=c.class_counts)
        if merged := self.merged_classes():  # A class that the model never names cannot be said to be missed.
            classes = replace(classes, words="error rate", notes=merged)
        return [classes, *rates.values()]

    def too_few_rows(self, rate: SlicedRate) -> list[str]:
        """A note on the slices that could not reach their gate, or a useful bound, even with no error."""
        if not rate.guarantees or (L := rate.guarantees[0].log_inv_delta) is None:
            return []
        limits = (gate.limit for gate in self.c.gates if rate.guarantees[0] in gated(self.c, gate.name))
        if not 0 < (target := next(limits, _USEFUL_BOUND)) < 1:
            return []
        needed = rows_with_no_errors(target, L)
        if not (
            short := [
                name for name, each in zip(rate.names, rate.guarantees, strict=False) if each.rows < needed
            ]
        ):
            return []
        which = ", ".join(clipped(name, _LONGEST_NAME) for name in short[:3])
        more = f" and {len(short) - 3:,} more" if len(short) > 3 else ""
        takes = "takes" if rate.guarantees[0].pub == "binomial" else "takes more than"
        return [
            f"Too few rows for {which}{more}: even with no error, a bound of {percent(target)} {takes} {needed:,}."
        ]

    def table(self, rate: SlicedRate, most: int | None = None) -> TextTable:
        places, notes = rate.worst(most), [*rate.notes, *self.too_few_rows(rate)]
        columns = {
            rate.noun[:1].upper() + rate.noun[1:]: [rate.names[i] for i in places],
            "Rows": [f"{rate.counts[i].rows:,}" for i in places],
            "Errors": [f"{rate.counts[i].errors:,}" for i in places],
            "Counted": ["-" if one is None else percent(one) for one in map(rate.counted, places)],
        }
        if bounded := [rate.guarantees[i] for i in places] if rate.guarantees else []:
            if self.rests_on_untouched_rows():
                columns["Untouched"] = [f"{each.errors:,} of {each.rows:,}" for each in bounded]
                notes.append(
                    "Each bound rests on the column Untouched alone: the errors on the rows that no step used."
                )
            columns[f"{rate.words.capitalize()} at most"] = [percent_up(each.bound) for each in bounded]
        if len(places) < len(rate.names):
            notes.append(
                f"These are the {len(places)} highest {'bounds' if bounded else 'counted rates'} of "
                f"{len(rate.names):,} {rate.plural}. The certificate has all, and so has the page of show --html."
            )
        caption = f"Each {rate.by}:" if rate.by else f"The {rate.words}:"
        rows = list(map(list, zip(*columns.values(), strict=True)))
        caption = caption if bounded else f"Errors in each {rate.by} (counts, not bounds):"
        return TextTable(printable(caption), list(map(printable, columns)), rows, notes)

    def best_candidates(self, most: int | None) -> list[int]:
        """The places of the candidate kept and of those with the least bounds."""
        return _first(
            [(j != self.c.step, self.c.trace[j].risk_bound) for j in range(len(self.candidates()))], most
        )

    def candidate_name(self, j: int) -> str:
        return f"{j}{' (kept)' if j == self.c.step else ''}: {self.candidates()[j]}"

    def candidate_table(self, most: int | None = None) -> TextTable | None:
        c, places = self.c, self.best_candidates(most)
        rows = [
            [
                self.candidate_name(j),
                f"{step.errors:,}",
                percent(step.errors / c.n),
                percent_up(step.risk_bound),
            ]
            for j in places
            for step in [c.trace[j]]
        ]
        rest = (
            [f"These are the best {len(places)} of {len(c.trace):,}."] if len(places) < len(c.trace) else []
        )
        header = ["Candidate", "Errors", "Counted", "Error rate at most"]
        return TextTable("The candidates:", header, rows, rest) if places else None

    def workings(self, encoding: str) -> list[str]:
        """What ``show --steps`` adds: the variables of each step's bound, and then of each other guarantee."""
        lines = steps_table(self.steps(), self.c.step, encoding)
        of = "untouched_" if self.rests_on_untouched_rows() else ""
        for rate in self.sliced_rates():
            slices = [
                {
                    "slice": name,
                    "log_inv_delta": each.log_inv_delta,
                    f"{of}rows": each.rows,
                    f"{of}errors": each.errors,
                    "gap": self.gap(each.log_inv_delta, each.bound, errors=each.errors, n=each.rows),
                    "risk_bound": each.bound,
                }
                for name, each in zip(clipped_apart(rate.names, _LONGEST_NAME), rate.guarantees, strict=False)
            ]
            lines += ["", *slices_table(slices, encoding)] if slices else []
        return lines


def assuming(assumed: Sequence[Assumed] | None) -> str:
    """How a guarantee's sentence goes on, if its maker overrode a refusal."""
    clauses = " and that ".join(f"{each.clause} (--assume {each.what})" for each in assumed or ())
    return printable(f"; and assuming that {clauses}") if clauses else ""


def the_groups(groups: "Grouping", rows: int, guarantees: Sequence[Guarantee] = ()) -> str:
    column = "" if groups.column is None else printable(f", by {groups.column!r}")
    found = f"{count_of(groups.count, 'group')} in {count_of(rows, 'row')}{column}"
    if not any(each.losses and each.rows == rows for each in guarantees):
        return f"{found}; at most one row of each is counted, drawn by the seed"
    if all(each.losses for each in guarantees):
        return f"{found}; every row counts, through its group's mean"
    return f"{found}; a loss counts each group's mean, and a rate one row of each, drawn by the seed"


def some_names(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(clipped(repr(name), 80) for name in names[:most]) + more


def _first(keys: Sequence[tuple[float, float]], most: int | None) -> list[int]:
    places = list(range(len(keys)))
    return places if most is None or len(keys) <= most else sorted(places, key=keys.__getitem__)[:most]
