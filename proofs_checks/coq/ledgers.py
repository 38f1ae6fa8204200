"""Put a certificate's ledger, up to the step kept, through the checker that is proved sound in Coq.

theory/coq/statements/Ledgers.v and Ledger_Chance.v say what follows if it accepts. Each stored number is written out
at its exact value. The counts are taken as given, for `verify` recounts them. The paper's G_WOR is held to its
formula. Any other bound on a count at one n is held to the exact tail, so its PUB's code is not needed. One on a loss,
or at any time, is held to betting. A certificate is declined unless every one of its bounds can be checked.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from microchoice.core.draws import Draws
from microchoice.doubts import PUB_HAS_ITS_LEVEL
from microchoice.kinds.tree.certificate import CutCounts
from microchoice.kinds.tree.nodes import Leaf, Split
from microchoice_theory.extensions.slices import ANYTIME_SHARE, SLICE_SHARE
from microchoice_theory.extensions.threshold import RECALL_SHARE
from microchoice_theory.loss_definitions import ANYTIME_BETS, bets_for, wealth

_FIXED = ("predictions", "candidates", "threshold", "holdout")
METHODS = ("paper", "exact", "untouched", "binned", *_FIXED)
LARGEST_COUNT = 100_000
"""Of rows, ghost rows, ranks and the like."""
MOST_LINES = 1_001
MOST_ERRORS = 500_000
"""Over all the lines whose tail is summed. Each error is one term."""
MOST_FACTORS = 5_000
"""Of one bound's wealth: its stakes times its distinct losses."""
PARTS_OF_A_LOSS = 9
_RATES = ("error", "miss", "false_discovery", "abstention")
_HINT_UNIT = 2**64


class Declined(Exception):
    """The checker does not handle this certificate, and says nothing for or against it."""


@dataclass(frozen=True)
class Call:
    """The name of a checker, and its arguments as Coq text. A ledger is a tuple of these, and all must accept."""

    checker: str
    arguments: tuple[str, ...]


def ledger_of(certificate):
    """A call for the error rate, and one or more for each slicing and each loss.

    An older tree does not store its `CutCounts`. They are then taken to be the `least_cut_counts`.
    """
    c = certificate
    _require_handled(c)
    if c.threshold is not None:
        return _threshold(c)
    calls = [_overall(c)]
    if _needs_betting(c, first := c.guarantees[0]):
        if c.method not in _FIXED:
            raise Declined(
                f"its error rate rests on betting, which no theorem gives for the method {c.method!r}"
            )
        calls.append(_betting(c, first, 1, min(first.bound, c.risk_bound, c.trace[c.step].risk_bound)))
    for slices in _slicings(c):
        calls += _slices(c, slices)
    calls += (_betting(c, each, PARTS_OF_A_LOSS, _scaled(c, each)) for each in _losses(c))
    return tuple(calls)


def _overall(c):
    if c.method in _FIXED:
        return Call("fixed", _fixed(c))
    if c.method == "binned":
        return Call(c.method, _tree(c, c.cut_counts or least_cut_counts(c)))
    if c.step_weights is not None:
        raise Declined("it has step weights of its own")
    if c.step >= MOST_LINES:
        raise Declined(f"it keeps step {c.step:,}, and the checker stops at step {MOST_LINES - 1:,}")
    return Call(_checker(c), _untouched(c) if c.method == "untouched" else _precedence(c))


def least_cut_counts(certificate):
    """The columns and cuts that the tree itself uses. The pilot offered at least these."""
    used = defaultdict(set)
    for split in _splits(certificate):
        used[split.column].add((split.threshold, split.missing_left))
    return CutCounts(len(used), tuple(len(used[split.column]) for split in _splits(certificate)))


def accepted(coq, ledgers):
    """The checker's verdict on each ledger. Coq is first shown that a `true` gives the ledger's statement."""
    lines = ["From Coq Require Import QArith.", "Require Import CheckerLedgers."]
    calls = list(dict.fromkeys(call for ledger in ledgers for call in ledger))
    for i, call in enumerate(calls):
        names = [f"argument_{i}_{place}" for place in range(len(call.arguments))]
        lines += (f"Definition {name} := {text}." for name, text in zip(names, call.arguments, strict=True))
        term = f"check_{call.checker} {' '.join(names)}"
        lines.append(
            f"Definition sound_{i} : {term} = true -> _ := {call.checker}_checker_holds{' _' * len(names)}."
        )
        lines.append(f"Eval vm_compute in {term}.")
    verdicts = re.findall(r"= (true|false)\s+: bool", coq.answer("\n".join(lines), "checking ledgers"))
    refused = {call for call, verdict in zip(calls, verdicts, strict=True) if verdict != "true"}
    return [refused.isdisjoint(ledger) for ledger in ledgers]


def _checker(c):
    by_formula = c.pub_built_in and c.pub == "gat-wor"
    return "confirmed" if c.method == "paper" and not by_formula else c.method


def _require_handled(c):
    if c.method not in METHODS:
        raise Declined(f"its method is {c.method!r}, and the checker knows {', '.join(METHODS)}")
    if not 0 <= c.step < len(c.trace):
        raise Declined("the step kept is not in its trace")
    if any(hasattr(step, "untouched_rows") != (c.method == "untouched") for step in c.trace):
        raise Declined("its trace is that of another method")
    if c.train_errors != c.trace[c.step].errors:
        raise Declined("its train_errors are not those of the step kept")
    if c.n_test is not None and c.guarantees[1:]:
        raise Declined(f"it has other bounds, which no theorem gives for the method {c.method!r}")
    others = [each for each in c.guarantees if each.quantity == "miss"]
    if c.threshold is None and [each.bound for each in others] != list(c.class_bounds or ()):
        raise Declined("it does not have a guarantee and a bound for each class, or they differ")
    if not _losses(c) and min(c.risk_bound, *(each.bound for each in c.guarantees)) >= 1:
        raise Declined("its bound is 1, which claims nothing")


def _untouched(c):
    steps = c.trace[: c.step + 1]
    _require_few_terms(step.untouched_errors for step in steps)
    lines = [
        f"({_count(step.untouched_rows)}, {_line(c, j, step.untouched_errors)})"
        for j, step in enumerate(steps)
    ]
    return _count(c.n), _overall_delta(c), _count(c.restarts), _list("nat * Line", lines)


def _precedence(c):
    steps, uniforms = c.trace[: c.step], Draws(c.seed, c.restart).uniforms()
    if _checker(c) != "paper":
        _require_few_terms(step.errors + (step.rank or 0) for step in c.trace[: c.step + 1])
    moves = [f"({_line(c, j, step.errors)}, {_move(step, next(uniforms))})" for j, step in enumerate(steps)]
    kept = _line(c, c.step, c.train_errors)
    return (
        _count(c.n),
        _count(c.n_test),
        _overall_delta(c),
        _count(c.restarts),
        _list("Line * Move", moves),
        kept,
    )


def _tree(c, counts):
    """The other lines of a tree's trace are of trees that are not stored, and the kept one owes them nothing."""
    if c.train_errors != sum(node.errors for node in c.tree if isinstance(node, Leaf)):
        raise Declined("its train_errors are not those of its leaves")
    if c.trace[c.step].splits != len(_splits(c)):
        raise Declined("the splits of the step kept are not those of its tree")
    if len(counts.cuts) != len(_splits(c)):
        raise Declined("it does not have a count of cuts for each split")
    cuts = _list("nat", map(_count, counts.cuts))
    kept = _line(c, c.step, c.train_errors)
    return _count(c.n), _overall_delta(c), _count(len(c.outcomes)), _count(counts.columns), cuts, kept


def _fixed(c):
    """The candidate kept owes the others' lines nothing but their number. If it bets, only its L is checked here."""
    if _needs_betting(c, c.guarantees[0]):
        n, line = 0, _written_line(0, c.trace[c.step].log_inv_delta, 1)
    else:
        n, line = c.n, _line(c, c.step, c.train_errors)
    return _count(n), _overall_delta(c), _candidates(c), line


def _candidates(c):
    if len(getattr(c, "candidates", c.trace)) != len(c.trace):
        raise Declined("its trace does not have a line for each candidate")
    return _count(len(c.trace))


def _threshold(c):
    """The recall's line has the misses that were allowed. The error rate is a mixture of the two rates."""
    if c.method not in _FIXED or [each.quantity for each in c.guarantees] != ["error", "miss", "miss"]:
        raise Declined("it has a threshold, but not just the three bounds that go with one")
    if c.asked.get("anytime"):
        raise Declined("it has a threshold, which no theorem covers at any time")
    error, *sides = c.guarantees
    if sum(each.rows for each in sides) != c.n:
        raise Declined("its positives and negatives do not add up to its rows")
    headline = min(c.risk_bound, error.bound, c.trace[c.step].risk_bound)
    bounds = [min(each.bound, headline) for each in sides]
    for place, each in enumerate(sides if c.class_bounds else ()):
        bounds[place] = min(bounds[place], c.class_bounds[c.outcomes.index(each.given)])
    return tuple(
        Call(
            "fixed",
            (
                _count(each.rows),
                _rational(Fraction(c.delta) * share),
                _candidates(c),
                _written_line(each.errors, each.log_inv_delta, bound),
            ),
        )
        for each, share, bound in zip(sides, (RECALL_SHARE, 1 - RECALL_SHARE), bounds, strict=True)
    )


def _losses(c):
    return [each for each in c.guarantees[1:] if each.losses is not None]


def _slicings(c):
    found = defaultdict(list)
    for each in c.guarantees[1:]:
        if each.losses is None:
            found[each.option, each.quantity, each.by].append(each)
    return list(found.values())


def _slices(c, slices):
    """The slices must share out the rows on which the overall bound rests, or else C is not known.

    The answered rows are the exception: they are one slice, which is fixed beforehand.
    """
    kept, overall, first = c.trace[c.step], c.guarantees[0], slices[0]
    if first.quantity not in _RATES:
        raise Declined(f"it bounds the rate {first.quantity!r}, which the checker does not know")
    rows, errors = (
        (kept.untouched_rows, kept.untouched_errors) if c.method == "untouched" else (c.n, c.train_errors)
    )
    if overall.losses is not None:
        rows = sum(times for _, times in overall.losses)
    is_answered = (first.option, first.quantity, len(slices)) == ("abstain", "error", 1)
    if not is_answered and sum(each.rows for each in slices) != rows:
        raise Declined(
            f"the rows of its slices by {first.by} do not add up, so it does not show how many there are"
        )
    counts_errors = first.option != "abstain" and overall.losses is None
    if counts_errors and sum(each.errors for each in slices) != errors:
        raise Declined("the errors of its slices do not add up to those of the step kept")
    if c.asked.get("anytime"):
        return [_betting(c, each, ANYTIME_SHARE.exactly(slices=len(slices)), each.bound) for each in slices]
    _require_few_terms(each.errors for each in slices)
    lines = [
        f"({_count(each.rows)}, {_written_line(each.errors, each.log_inv_delta, each.bound)})"
        for each in slices
    ]
    share = _rational(SLICE_SHARE.exactly(slices=len(slices)))
    return [
        Call("slices", (_count(rows), _rational(kept.log_inv_delta or 0), share, _list("nat * Line", lines)))
    ]


def _needs_betting(c, guarantee):
    return guarantee.losses is not None or bool(c.asked.get("anytime"))


def _scaled(c, guarantee):
    """The bound on a cost or an excess, as one on a loss from 0 to 1."""
    if guarantee.quantity == "excess":
        return (Fraction(guarantee.bound) + 1) / 2
    if guarantee.quantity == "cost":
        return Fraction(guarantee.bound) / Fraction(max(cost for *_, cost in c.asked["costs"]))
    raise Declined(f"it bounds the mean of {guarantee.quantity!r}, whose range the checker does not know")


def _betting(c, guarantee, share, bound):
    """The stakes and their weights are the theory's."""
    anytime, g = bool(c.asked.get("anytime")), guarantee
    held_to = "anytime-betting" if anytime else "betting"
    if (
        g.pub != held_to
        if c.pub_built_in
        else any(each.what == PUB_HAS_ITS_LEVEL for each in c.assumed or ())
    ):
        raise Declined(
            f"its bound on the {g.quantity} rests on the PUB {g.pub!r}, and the checker knows {held_to!r}"
        )
    given = ((0, g.rows - g.errors), (1, g.errors)) if g.losses is None else g.losses
    losses = [(Fraction(loss), times) for loss, times in given if times]
    bets = ANYTIME_BETS if anytime else bets_for(max(sum(times for _, times in losses), 1))
    if (factors := len(bets) * len(losses)) > MOST_FACTORS:
        raise Declined(f"a wealth has {factors:,} factors, and the checker stops at {MOST_FACTORS:,}")
    counted = _list("Q * nat", [f"({_rational(loss)}, {_count(times)})" for loss, times in losses])
    hints = _hints(Fraction(bound), dict(losses), bets)
    lines = [f"({', '.join(map(_rational, (bets[stake], stake, hints[stake])))})" for stake in bets]
    levels = c.trace[c.step].log_inv_delta or 0, share, g.log_inv_delta or 0
    return Call("betting", (*map(_rational, (*levels, bound)), _list("Q * Q * Q", lines), counted))


def _hints(p, losses, bets):
    """Each stake's portion of the wealth. The checker does not trust them: wrong ones can only make it refuse."""
    if not 0 <= p < 1:
        return dict.fromkeys(bets, 0)
    each = {stake: wealth(p, losses, {stake: weight}) for stake, weight in bets.items()}
    total = sum(each.values())
    hints = {stake: Fraction(int(each[stake] / total * _HINT_UNIT), _HINT_UNIT) for stake in bets}
    hints[max(each, key=each.get)] += 1 - sum(hints.values())
    return hints


def _overall_delta(c):
    """One part. The error rate and each slicing have one."""
    return _rational(Fraction(c.delta) / (1 + len(_slicings(c)) + PARTS_OF_A_LOSS * len(_losses(c))))


def _splits(c):
    return [node for node in c.tree if isinstance(node, Split)]


def _require_few_terms(terms):
    if (total := sum(terms)) > MOST_ERRORS:
        raise Declined(f"its tails have {total:,} terms, and the checker stops at {MOST_ERRORS:,}")


def _line(c, j, errors):
    """The kept bound is stored three times, and the least is checked. The checker refuses an L of 0."""
    step = c.trace[j]
    bound = min(step.risk_bound, c.risk_bound, c.guarantees[0].bound) if j == c.step else step.risk_bound
    return _written_line(errors, step.log_inv_delta, bound)


def _written_line(errors, level, bound):
    return f"(Build_Line {_count(errors)} {_rational(level or 0)} {_rational(bound)})"


def _move(step, uniform):
    """The checker refuses a rank or an l̄ of 0."""
    return f"(Build_Move {_rational(step.alternatives_bound or 0)} {_count(step.rank or 0)} {_rational(uniform)})"


def _count(value):
    if value is None or not 0 <= value <= LARGEST_COUNT:
        raise Declined(f"it has the count {value}, and the checker takes counts from 0 to {LARGEST_COUNT:,}")
    return f"(Z.to_nat {value:d})"


def _rational(value):
    exact = Fraction(value)
    return f"(Qmake ({exact.numerator}) {exact.denominator})"


def _list(kind, items):
    return f"([{'; '.join(items)}] : list ({kind}))"
