"""Gates: limits on the bounds. A certificate records each verdict, and ``certify`` exits with 1 if one fails."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from microchoice.core.guarantees import Guarantee
from microchoice.errors import InputError
from microchoice.planning import POWER, plan, rows_with_no_errors
from microchoice.registry import gate_kinds
from microchoice.render.text import percent

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate

_MOST_LINES = 20


@dataclass(frozen=True)
class Gate:
    """The option that set a limit, such as ``max_risk``; the limit; and whether every bound under it is within it."""

    name: str
    limit: float
    passed: bool

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.limit}"

    @property
    def verdict(self) -> str:
        return "passed" if self.passed else "FAILED"


def gated(c: "Certificate", name: str) -> list[Guarantee]:
    """The guarantees that the gate of this name is a limit on."""
    gate = gate_kinds().get(name)
    return [each for each in c.guarantees if gate and gate.covers(each, c)]


def verdicts(c: "Certificate", limits: Mapping[str, float]) -> tuple[Gate, ...]:
    """A gate with no bound under it has not been passed."""
    return tuple(
        Gate(name, limit, max((each.bound for each in gated(c, name)), default=math.inf) <= limit)
        for name, limit in limits.items()
    )


def failures(c: "Certificate") -> list[str]:
    """A line for each bound that is above its limit, with what it would take to pass."""
    failed = [(gate, each) for gate in c.gates for each in gated(c, gate.name) if each.bound > gate.limit]
    lines = [
        f"The bound{f' of {each.by} {each.given!r}' if each.by else ''}, {gate_kinds()[gate.name].show(each.bound)}, "
        f"is above {gate.flag}.{_advice(each, gate.limit)}"
        for gate, each in failed[:_MOST_LINES]
    ]
    more = [f"So are {len(failed) - len(lines):,} more."] if len(failed) > len(lines) else []
    again = "Adding rows to these and looking again is a second try, unless every look has --anytime."
    return [*lines, *more, *([again] if failed and not c.asked.get("anytime") else [])]


def _advice(each: Guarantee, limit: float) -> str:
    """The plan of the exact bound at the same L. No other bound on a count needs fewer rows."""
    if each.losses is not None or each.log_inv_delta is None or not 0 < limit < 1:
        return ""
    if each.errors >= limit * each.rows > 0:
        return f" So is the counted rate, {percent(each.errors / each.rows)}: more rows are unlikely to help."
    least = rows_with_no_errors(limit, each.log_inv_delta)
    advice = f" It takes at least {least:,} rows, even with no error."
    with contextlib.suppress(InputError):  # The plan may be past the limits.
        if each.errors:
            rate = each.errors / each.rows
            rows = plan(limit, expected=rate, delta=math.exp(-each.log_inv_delta)).rows
            advice += f" At the counted rate, {percent(rate)}, it takes {rows:,} for an {POWER:.0%} chance of passing."
    return (
        advice
        if each.pub == "binomial"
        else f"{advice} That is with the exact bound, and this run's takes more."
    )
