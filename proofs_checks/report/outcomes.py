"""What a run found out about each claim."""

from dataclasses import dataclass, field

from microchoice_theory.claim import Claim, Evidence


@dataclass
class Finding:
    """The checks of one claim that ran: for each pytest node id, its grade and its outcome."""

    claim: Claim
    checks: dict = field(default_factory=dict)

    def record(self, node, grade, outcome):
        """A failure in any phase of a test stands."""
        if self.checks.get(node, (grade, ""))[1] != "failed":
            self.checks[node] = (grade, outcome)

    def count(self, outcome):
        return sum(found == outcome for _, found in self.checks.values())

    @property
    def status(self):
        return next(
            (outcome for outcome in ("failed", "passed", "skipped") if self.count(outcome)), "not run"
        )

    @property
    def result(self):
        if self.status == "failed":
            return f"FAILED {self.count('failed')} of {len(self.checks)}"
        if self.status == "passed":
            return f"passed {self.count('passed')} of {len(self.checks)}"
        return self.status

    @property
    def evidence(self):
        """The grades of the checks that passed, strongest first. A citation alone is not evidence."""
        grades = {grade for grade, outcome in self.checks.values() if outcome == "passed"}
        if grades and self.claim.source:
            grades.add(Evidence.LITERATURE.value)
        return [grade.value for grade in Evidence if grade.value in grades]
