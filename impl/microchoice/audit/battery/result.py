"""What `check_pub` returns."""

from collections.abc import Mapping
from dataclasses import dataclass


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
    """The PUB's name, and the checks by theirs. It is true if all passed, and prints as a table."""

    pub: str
    checks: Mapping[str, Check]

    @property
    def passed(self) -> bool:
        return all(self.checks.values())

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = []
        for name, check in self.checks.items():
            first, *rest = check.detail.split("\n")
            verdict = "FAILED" if not check else "ok" if check.compared else "-"
            lines.append(f"{verdict:<8}{name:<14}{first}")
            lines.extend(" " * 22 + line for line in rest)
        failed = ", ".join(name for name, check in self.checks.items() if not check)
        verdict = f"is refused: {failed}" if failed else "passed. That is evidence, not a proof"
        return "\n".join([*lines, "", f"The PUB {self.pub!r} {verdict}."])
