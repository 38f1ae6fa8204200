"""The battery that every PUB must pass. It tries finitely many cases, so passing is evidence and no proof."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from microchoice.battery.agreement import agreement, slack
from microchoice.battery.anytime import any_time
from microchoice.battery.invariant import invariant
from microchoice.battery.level import level
from microchoice.battery.losses import loss_level, loss_shape, loss_slack
from microchoice.battery.proofs import Proof, proofs
from microchoice.battery.shape import edge_cases, monotonicity, purity
from microchoice.battery.subject import Note, Refusal, Subject
from microchoice.pubs.base import AnytimePub, LossPub, PubLike
from microchoice.pubs.registry import get_pub


@dataclass(frozen=True)
class Check:
    """One check's verdict, with what was tried or else the smallest counterexample found.

    A check that ``compared`` nothing cannot fail. It counts as passed, but is no evidence.
    """

    passed: bool
    detail: str
    compared: bool = True

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class PubReport:
    """The PUB's name, and the checks and the proofs by theirs. It prints as a table.

    It is true if every check passed and nothing was refuted. A PUB with neither formula nor tail has no ``proofs``.
    """

    pub: str
    checks: Mapping[str, Check]
    proofs: Mapping[str, Proof] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return all(self.checks.values()) and all(proof.outcome != "refuted" for proof in self.proofs.values())

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = []
        for name, check in self.checks.items():
            verdict = "FAILED" if not check else "ok" if check.compared else "-"
            lines += _rows(f"{verdict:<8}{name:<14}", check.detail)
        if self.proofs:
            lines.append("")
        for name, proof in self.proofs.items():
            outcome = "REFUTED" if proof.outcome == "refuted" else proof.outcome
            lines += _rows(f"{outcome:<11}{name:<20}", proof.detail)
        return "\n".join([*lines, "", f"The PUB {self.pub!r} {self._verdict()}."])

    def _verdict(self) -> str:
        failed = [name for name, check in self.checks.items() if not check]
        refuted = [name for name, proof in self.proofs.items() if proof.outcome == "refuted"]
        if failed or refuted:
            return f"is refused: {', '.join(dict.fromkeys(failed + refuted))}"
        proved = [name for name, proof in self.proofs.items() if proof.outcome == "proved"]
        beyond = f".\nBut these are proved of its formula: {', '.join(proved)}" if proved else ""
        return f"passed. That is evidence, not a proof{beyond}"


def _rows(label: str, detail: str) -> list[str]:
    first, *rest = detail.split("\n")
    return [label + first, *(" " * len(label) + line for line in rest)]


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
    checks = {name: _run(check, subject) for name, check in _checks_for(subject).items()}
    return PubReport(subject.pub.name, checks, proofs(subject, agrees=checks["formula"].passed))


def _checks_for(subject: Subject) -> dict[str, Callable[[Subject], str]]:
    """Errors are losses, and one look is a way to stop, so every PUB gets the usual checks too."""
    checks, anytime = dict(_CHECKS), isinstance(subject.pub, AnytimePub)
    if anytime:
        checks["any time"] = any_time
    if isinstance(subject.pub, LossPub):
        rivals = [Subject(get_pub(name)) for name in (["anytime-betting"] if anytime else ["kl", "betting"])]
        checks |= {
            "loss level": loss_level,
            "loss shape": loss_shape,
            "loss slack": partial(loss_slack, rivals=rivals),
        }
    return checks


def _run(check: Callable[[Subject], str], subject: Subject) -> Check:
    try:
        detail = check(subject)
    except Refusal as refusal:
        return Check(passed=False, detail=str(refusal))
    return Check(passed=True, detail=str(detail), compared=not isinstance(detail, Note))
