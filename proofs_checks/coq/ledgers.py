"""Put a certificate's ledger, up to the step kept, through the checker that is proved sound in Coq.

theory/coq/statements/Ledgers.v and Ledger_Chance.v say what follows if it accepts. Nothing is computed here: each
stored number is written out at its exact value. The counts are taken as given, for `verify` recounts them.
The paper's G_WOR is held to its formula. Every other PUB is held to the exact tail, so its code is not needed.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from microchoice.core.draws import Draws
from microchoice.kinds.tree.certificate import CutCounts
from microchoice.kinds.tree.nodes import Leaf, Split

_FIXED = ("predictions", "candidates")
METHODS = ("paper", "exact", "untouched", "binned", *_FIXED)
LARGEST_COUNT = 100_000
"""Of rows, ghost rows, ranks and the like."""
MOST_LINES = 1_001
MOST_ERRORS = 500_000
"""Over all the lines whose tail is summed. Each error is one term."""


class Declined(Exception):
    """The checker does not handle this certificate, and says nothing for or against it."""


@dataclass(frozen=True)
class Call:
    """The name of a checker, and its arguments as Coq text. A ledger is a tuple of these, and all must accept."""

    checker: str
    arguments: tuple[str, ...]


def ledger_of(certificate):
    """A call for the error rate, and one for the other guarantees.

    An older tree does not store its `CutCounts`. They are then taken to be the `least_cut_counts`.
    """
    c = certificate
    _require_handled(c)
    overall = _overall(c)
    return (overall, Call("classes", _slices(c))) if c.guarantees[1:] else (overall,)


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
    calls = [(owner, call) for owner, ledger in enumerate(ledgers) for call in ledger]
    for i, (_, call) in enumerate(calls):
        names = [f"argument_{i}_{place}" for place in range(len(call.arguments))]
        lines += (f"Definition {name} := {text}." for name, text in zip(names, call.arguments, strict=True))
        term = f"check_{call.checker} {' '.join(names)}"
        lines.append(
            f"Definition sound_{i} : {term} = true -> _ := {call.checker}_checker_holds{' _' * len(names)}."
        )
        lines.append(f"Eval vm_compute in {term}.")
    verdicts = re.findall(r"= (true|false)\s+: bool", coq.run("\n".join(lines)))
    refused = {owner for (owner, _), verdict in zip(calls, verdicts, strict=True) if verdict != "true"}
    return [owner not in refused for owner in range(len(ledgers))]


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
    if len({(each.quantity, each.by) for each in c.guarantees[1:]}) > 1:
        raise Declined("it bounds more than one rate beside the error rate, which the checker does not cover")
    others = [each for each in c.guarantees if each.quantity == "miss"]
    if [each.bound for each in others] != list(c.class_bounds or ()):
        raise Declined("it does not have a guarantee and a bound for each class, or they differ")
    if min(c.risk_bound, *(each.bound for each in c.guarantees)) >= 1:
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
    """The candidate kept owes the others' lines nothing but their number."""
    if len(c.candidates) != len(c.trace):
        raise Declined("its trace does not have a line for each candidate")
    return _count(c.n), _overall_delta(c), _count(len(c.trace)), _line(c, c.step, c.train_errors)


def _slices(c):
    """The slices must share out the rows and the errors on which the overall bound rests."""
    kept, slices = c.trace[c.step], c.guarantees[1:]
    if c.n_test is not None:
        raise Declined(f"it has bounds for slices, which no theorem gives for the method {c.method!r}")
    totals = (
        (kept.untouched_rows, kept.untouched_errors) if c.method == "untouched" else (c.n, c.train_errors)
    )
    if (sum(each.rows for each in slices), sum(each.errors for each in slices)) != totals:
        raise Declined("the counts of its slices do not add up to those of the step kept")
    lines = [
        f"({_count(each.rows)}, {_written_line(each.errors, each.log_inv_delta, each.bound)})"
        for each in slices
    ]
    return _count(c.n), _rational(kept.log_inv_delta or 0), _list("nat * Line", lines)


def _overall_delta(c):
    return f"(overall_share {_rational(c.delta)})" if c.guarantees[1:] else _rational(c.delta)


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
