"""The claims of a PUB given with ``--pub``, and their grades, from the battery's report on it."""

from dataclasses import dataclass

from microchoice.battery.checks import Check, PubReport
from microchoice.battery.proofs import IN_DELTA, IN_ERRORS, Proof
from microchoice.pubs.base import Pub, WithoutReplacementPub
from microchoice.render.text import clipped
from microchoice_theory.claim import Evidence

LONGEST_LINE = 1000
FALLS = {IN_DELTA: "falls as log_inv_delta grows", IN_ERRORS: "falls as errors grows"}
"""One check covers both kinds of monotonicity. These words tell which kind its counterexample is to."""
COQ_PROOF = "Coq proof"
"""The check of a PUB's own proof. If it passes, it gives its grade to the `LEVELS`."""
LEVELS = ("level", "loss level", "any time")
GRADES = {
    "level": (Evidence.ENUMERATED, Evidence.PROPERTY_TESTED),
    "monotonicity": (Evidence.PROPERTY_TESTED,),
    "formula": (Evidence.CROSS_CHECKED,),
    "edges": (Evidence.EXAMPLES,),
    "purity": (Evidence.EXAMPLES,),
    "slack": (),
    "any time": (Evidence.ENUMERATED,),
    "loss level": (Evidence.ENUMERATED,),
    "loss shape": (Evidence.EXAMPLES,),
    "loss slack": (),
    COQ_PROOF: (),
}
"""What a check is worth if it passes. The invariant's grade depends on the sampling."""


def as_plain_data(report):
    """What an xdist worker can send. A PUB's messages are made safe to print here, once."""

    def text(detail):
        return "\n".join(clipped(line, LONGEST_LINE) for line in detail.split("\n"))

    return (
        [(name, check.passed, text(check.detail), check.compared) for name, check in report.checks.items()],
        [(name, proof.outcome, text(proof.detail)) for name, proof in report.proofs.items()],
    )


@dataclass(frozen=True)
class PubClaim:
    """One thing that a PUB must do, with the check and the attempt at a proof that bear on it."""

    name: str
    check: Check
    grades: tuple[Evidence, ...]
    proof: Proof | None = None

    @property
    def counterexamples(self):
        refuted = self.proof is not None and self.proof.outcome == "refuted"
        return ([] if self.check.passed else [self.check.detail]) + ([self.proof.detail] if refuted else [])

    @property
    def evidence(self):
        """Strongest first. A claim that failed has none, and a check that compared nothing gives none."""
        if self.counterexamples:
            return []
        proved = self.proof is not None and self.proof.outcome == "proved"
        earned = (Evidence.PROVED,) * proved + self.grades * self.check.compared
        return [grade.value for grade in sorted(earned, key=list(Evidence).index)]

    @property
    def status(self):
        return "failed" if self.counterexamples else "passed" if self.evidence else "unchecked"

    @property
    def result(self):
        undecided = self.proof is not None and self.proof.outcome == "undecided"
        if self.status == "failed":
            return "FAILED"
        return ("passed" if self.evidence else "not checked") + "; proof undecided" * undecided


@dataclass(frozen=True)
class GivenPub:
    """What was typed, the PUB that it stands for, and the battery's report if the battery ran to its end."""

    spec: str
    pub: Pub
    report: PubReport | None = None

    @classmethod
    def of(cls, spec, pub, plain_data):
        if plain_data is None:
            return cls(spec, pub)
        checks, proofs = plain_data
        checks = {name: Check(*fields) for name, *fields in checks}
        return cls(spec, pub, PubReport(pub.name, checks, {name: Proof(*fields) for name, *fields in proofs}))

    @property
    def has_ghost(self):
        return isinstance(self.pub, WithoutReplacementPub)

    @property
    def name(self):
        return clipped(self.pub.name, 60)

    @property
    def typed(self):
        return clipped(self.spec, LONGEST_LINE)

    @property
    def source(self):
        return clipped(getattr(self.pub, "source", None) or "none given", LONGEST_LINE)

    @property
    def status(self):
        return "unchecked" if self.report is None else "passed" if self.report.passed else "failed"

    @property
    def result(self):
        return {"unchecked": "not checked", "passed": "passed", "failed": "REFUSED"}[self.status]

    @property
    def claims(self):
        """One for each check that gives a grade or has failed, and two for the check of monotonicity."""
        if self.report is None:
            return []
        grades = GRADES | {
            "invariant": (Evidence.PROPERTY_TESTED if self.has_ghost else Evidence.ENUMERATED,)
        }
        if COQ_PROOF in self.report.checks and self.report.checks[COQ_PROOF].passed:
            grades |= {name: (Evidence.PROVED_IN_COQ, *grades[name]) for name in LEVELS}
        return [
            PubClaim(name, _bearing_on(name, check), grades[key], self.report.proofs.get(name))
            for key, check in self.report.checks.items()
            if grades[key] or not check.passed
            for name in (FALLS if key == "monotonicity" else [key])
        ]


def _bearing_on(name, check):
    """A counterexample to one kind of monotonicity ends the check of the other, and is no verdict on it."""
    fallen = [kind for kind, words in FALLS.items() if words in check.detail.split("\n")[0]]
    if name in FALLS and not check.passed and fallen and name not in fallen:
        return Check(passed=True, detail=f"it stopped at a counterexample to “{fallen[0]}”", compared=False)
    return check
