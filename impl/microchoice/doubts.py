"""Reasons to think that a bound would be void. Each stops the run, unless the user assumes it away.

Stopping is free: it only takes outcomes away, so a false bound is still issued with probability at most δ.
Repairing the data by what was seen would not be.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from microchoice.errors import InputError, listing

PUB_HAS_ITS_LEVEL = "pub-has-its-level"
WORDS = (
    "low-confidence",
    "repeats-are-chance",
    "groups-differ",
    "one-class",
    "classes-are-complete",
    "marks-are-classes",
    "fitted-on-other-rows",
    "steps-learn-nothing",
    "predicts-row-by-row",
    "old-answers-are-errors",
    "other-answers-are-errors",
    "no-subtotals",
    PUB_HAS_ITS_LEVEL,
    "COLUMN-is-no-count",
    "COLUMN-is-a-feature",
    "COLUMN-is-no-group",
)
"""What may be assumed. `column_word` puts a column's name in the place of COLUMN."""
_WORD = re.compile("|".join(word.replace("COLUMN", r"\w+") for word in WORDS))
SETTLED: Any = object()
"""As ``assume``, for a run on rows that its caller has examined already. Its certificate is not handed out."""


@dataclass(frozen=True)
class Assumed:
    """The word that the user gave, and the clause that the guarantee gains by it, which quotes no cell."""

    what: str
    clause: str

    @property
    def sentence(self) -> str:
        return f"{self.clause[0].upper()}{self.clause[1:]}."


@dataclass(frozen=True)
class Doubt:
    """``cause`` and ``cure`` are sentences for the refusal. They may quote cells, so they are never stored."""

    what: str
    cause: str
    cure: str
    clause: str


class DoubtError(InputError):
    """The bound would probably be void. ``assume`` has the words with which the run goes on all the same."""

    assume: tuple[str, ...] = ()


class Assumptions:
    """What the user of one run is ready to assume, and which of that was needed."""

    def __init__(self, assume: object = ()) -> None:
        self._is_settled = assume is SETTLED
        words = [assume] if isinstance(assume, str) else () if assume is None or self._is_settled else assume
        for word in (words := list(words) if isinstance(words, Iterable) else [words]):
            if not (isinstance(word, str) and _WORD.fullmatch(word)):
                raise InputError(
                    f"cannot assume {word!r}; give the word that a refusal printed, one of {listing(WORDS, most=20)}"
                )
        self._words = set(words)
        self.made: tuple[Assumed, ...] = ()

    def settle(self, doubts: Iterable[Doubt], *, seed: int | None = None) -> None:
        """Refuse the run for all the doubts that were not assumed away. Give the ``seed`` if it has drawn rows."""
        doubts = [] if self._is_settled else list(doubts)
        if left := [doubt for doubt in doubts if doubt.what not in self._words]:
            raise _refusal(left, seed)
        self.made = tuple(dict.fromkeys([*self.made, *(Assumed(each.what, each.clause) for each in doubts)]))


def column_word(column: str, claim: str) -> str:
    """A word such as ``visit_no-is-a-feature``, which no shell needs quoted."""
    return re.sub(r"\W+", "_", column or "_") + f"-{claim}"


def delta_doubts(delta: float) -> list[Doubt]:
    """A δ of a half or more is most likely a confidence, and gives a bound below the counted rate."""
    if delta < 0.5:
        return []
    meant, percent = 1 - Decimal(repr(delta)), f"{Decimal(repr(delta)).scaleb(2).normalize():f}%"
    return [
        Doubt(
            "low-confidence",
            f"A delta of {delta} lets the bound fail {percent} of the time, so it looks like a confidence.",
            f"For {percent} confidence, give {meant}." if delta > 0.5 else "For 95% confidence, give 0.05.",
            "so low a confidence is meant",
        )
    ]


def _refusal(doubts: list[Doubt], seed: int | None) -> DoubtError:
    words = tuple(dict.fromkeys(doubt.what for doubt in doubts))
    flags = " ".join(f"--assume {word}" for word in words)
    keyword = repr(words[0] if len(words) == 1 else list(words))
    sentences = [
        *(f"{doubt.cause} {doubt.cure}" for doubt in doubts),
        f"If you know better, go on with {flags} (assume={keyword} in Python), and the certificate will say so.",
    ]
    if seed is not None:
        sentences.append(
            f"Go on with --seed {seed} (seed or random_state in Python): rows were drawn with it, and another "
            "seed would be a second try, which is not paid for."
        )
    error = DoubtError("no bound is issued. " + " ".join(sentences))
    error.assume = words
    return error
