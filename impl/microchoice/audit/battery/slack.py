"""How much a PUB gives away against the exact inversion. These are figures: no PUB fails for being loose."""

import math
from fractions import Fraction

from microchoice.audit.battery.subject import Case, Note, Subject
from microchoice.pubs.registry import BUILT_IN

_SAMPLES = ((100, 0), (1000, 10), (1000, 200), (100_000, 10_000))
_DELTAS = (0.05, 1e-9)


def slack(subject: Subject) -> str:
    """The ratio of the clipped risk bounds, with n′ = n."""
    exact = Subject(BUILT_IN["hypergeometric" if subject.has_ghost else "binomial"])

    def ratio(case: Case) -> float:
        ours, least = (min(case.rate + pub.gap(case), Fraction(1)) for pub in (subject, exact))
        return float(max(ours, Fraction(0)) / least)

    lines = [
        f"its risk bound over that of {exact.pub.name!r}{', with n_test = n' if subject.has_ghost else ''}:",
        f"{'n':>8}{'errors':>8}" + "".join(f"{f'delta = {delta}':>16}" for delta in _DELTAS),
    ]
    for n, m in _SAMPLES:
        cases = (Case(n, n if subject.has_ghost else None, -math.log(delta), m) for delta in _DELTAS)
        lines.append(f"{n:>8,}{m:>8,}" + "".join(f"{ratio(case):>16.2f}" for case in cases))
    return Note("\n".join(lines))
