"""What a run found out about each claim and remark."""

from dataclasses import dataclass, field

from microchoice_theory.claim import Claim, Entry, Evidence

BY_COQ = {Evidence.PROVED_IN_COQ, Evidence.PARTLY_IN_COQ}
NEED_COQ = {*BY_COQ, Evidence.SAME_IN_COQ}


@dataclass(frozen=True)
class Check:
    """One run of one test, as it bears on one claim or remark."""

    node: str
    """pytest's id for it."""
    grades: frozenset[Evidence]
    outcome: str
    read: frozenset[str]
    """Which of the claim's formulas it read: "statement", "printed", both or neither."""

    @property
    def function(self):
        """The id that the cases of a parametrised test share."""
        return self.node.partition("[")[0]

    @property
    def evidence(self):
        """The grades that count. A proof of something other than the claim's own statement does not."""
        if self.outcome != "passed":
            return frozenset()
        return (
            self.grades
            if "statement" in self.read
            else self.grades - {Evidence.PROVED, Evidence.PROVED_OF_THE_CODE}
        )


@dataclass
class Finding:
    """The checks of one claim or remark that ran."""

    entry: Entry
    checks: dict[str, Check] = field(default_factory=dict)
    expected: int | None = None
    """How many checks it has, if all files of checks were collected."""
    coq_uses: list[str] | None = None
    """The claims on which its proof in Coq rests, if Coq was asked."""

    @property
    def rests_on(self):
        return self.entry.uses if self.coq_uses is None else self.coq_uses

    def record(self, check):
        """A failure in any phase of a test stands."""
        if check.node not in self.checks or self.checks[check.node].outcome != "failed":
            self.checks[check.node] = check

    def having(self, outcome):
        return [check for check in self.checks.values() if check.outcome == outcome]

    @property
    def is_claim(self):
        return isinstance(self.entry, Claim)

    @property
    def _own(self):
        """To take a statement as a premise is not to check that it is true."""
        return [check for check in self.checks.values() if check.grades != {Evidence.PREMISE}]

    @property
    def fault(self):
        """Why the entry fails, or "" if it does not."""
        if failed := self.having("failed"):
            return ", ".join(dict.fromkeys(check.function.rpartition("::")[2] for check in failed))
        if not self.is_claim or not self.checks:
            return ""
        can_always_run = any(not check.grades <= NEED_COQ for check in self._own)
        if can_always_run and all(check.outcome == "skipped" for check in self._own):
            return "every check of its own was skipped"
        return self._unchecked() if len(self.checks) == self.expected else ""

    def _unchecked(self):
        read = {name for check in self._own if check.outcome == "passed" for name in check.read}
        if not self._own:
            return "it is only ever taken as a premise"
        if "statement" not in read:
            return "no check of its own read its statement"
        if self.entry.printed is not None and "printed" not in read:
            return "no check of its own read its printed form"
        return ""

    @property
    def status(self):
        if self.fault:
            return "failed"
        if self.checks and not self._own and self.is_claim:
            return "not run"
        return next((outcome for outcome in ("passed", "skipped") if self.having(outcome)), "not run")

    @property
    def result(self):
        if self.status in ("failed", "passed") and (count := len(self.having(self.status))):
            return f"{'FAILED' if self.fault else 'passed'} {count} of {len(self.checks)}"
        return "FAILED" if self.fault else self.status

    @property
    def evidence(self):
        """The grades that count, strongest first. A citation or a use as a premise is nothing by itself."""
        grades = {grade for check in self.checks.values() for grade in check.evidence}
        if not self.is_claim or grades <= {Evidence.PREMISE}:
            return []
        if self.entry.source and Evidence.PROVED_IN_COQ not in grades:
            grades.add(Evidence.LITERATURE)
        return [grade.value for grade in Evidence if grade in grades]

    @property
    def coq_outcome(self):
        """What came of the check of its Coq theorems."""
        checks = (check for check in self.checks.values() if BY_COQ & check.grades)
        return next((check.outcome for check in checks), "not run")

    @property
    def strongest(self):
        """A claim that failed has none."""
        return "" if self.fault else next(iter(self.evidence), "")


@dataclass
class Run:
    """All that the terminal and the page report."""

    findings: list[Finding]
    main_ids: tuple[str, ...]
    other_failures: list[str]
    """The failed tests that are marked for no claim or remark."""
    pubs: list = field(default_factory=list)
    """The PUBs given with ``--pub``. Their claims are kept apart from the project's."""

    @property
    def claims(self):
        return [finding for finding in self.findings if finding.is_claim]

    @property
    def main_results(self):
        return [finding for name in self.main_ids for finding in self.claims if finding.entry.id == name]

    @property
    def without_coq(self):
        """A warning if claims that name a Coq theorem were checked, but none of those theorems."""
        outcomes = {finding.coq_outcome for finding in self.claims if finding.entry.coq and finding.checks}
        if not outcomes or outcomes & {"passed", "failed"}:
            return ""
        reason = ": Coq is not installed" * ("skipped" in outcomes)
        return f"The Coq proofs were not checked in this run{reason}."

    @property
    def failed(self):
        """The main results come first."""
        failed = [finding for finding in self.findings if finding.fault]
        return sorted(failed, key=lambda finding: finding.entry.id not in self.main_ids)
