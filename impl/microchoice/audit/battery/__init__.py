"""The battery that every PUB must pass. It tries finitely many cases, so passing is evidence and no proof."""

from collections.abc import Callable

from microchoice.audit.battery.formula import agreement
from microchoice.audit.battery.invariant import invariant
from microchoice.audit.battery.level import level
from microchoice.audit.battery.result import Check, PubReport
from microchoice.audit.battery.shape import edge_cases, monotonicity, purity
from microchoice.audit.battery.slack import slack
from microchoice.audit.battery.subject import Note, Refusal, Subject
from microchoice.pubs.base import PubLike
from microchoice.pubs.registry import get_pub

_CHECKS: dict[str, Callable[[Subject], str]] = {
    "level": level,
    "monotonicity": monotonicity,
    "edges": edge_cases,
    "formula": agreement,
    "invariant": invariant,
    "purity": purity,  # Late, since it repeats the questions of the others.
    "slack": slack,
}


def check_pub(pub: PubLike) -> PubReport:
    """Run the battery on anything that `get_pub` takes.

    A PUB that misbehaves gets a failed check. Only one that cannot be loaded raises `InputError`.

    >>> report = check_pub("hoeffding")
    >>> report.passed, report.checks["level"].passed
    (True, True)
    """
    subject = Subject(get_pub(pub))
    return PubReport(subject.pub.name, {name: _run(check, subject) for name, check in _CHECKS.items()})


def _run(check: Callable[[Subject], str], subject: Subject) -> Check:
    try:
        detail = check(subject)
    except Refusal as refusal:
        return Check(passed=False, detail=str(refusal))
    return Check(passed=True, detail=str(detail), compared=not isinstance(detail, Note))
