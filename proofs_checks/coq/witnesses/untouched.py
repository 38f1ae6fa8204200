"""Method untouched."""

from itertools import product

import sympy

from microchoice_theory.terms import P
from microchoice_theory.worlds.evaluator import Truncated
from proofs_checks.coq.tie import TERMS_OF_A_SERIES, World, tie
from proofs_checks.coq.witnesses.sampling import (
    G_IID,
    count,
    distribution,
    iid_gap,
    learner,
    risk,
    samples,
    two_samples,
    weights,
)

MASSES = {0: 0.06, 1: 0.09, 2: 0.85}


def probed(train, probes, wrong):
    """The mistakes of each iterate, and its untouched rows."""
    steps = [(wrong, train)]
    for made, i in enumerate(probes, 1):
        if train[i] in wrong:
            wrong -= {train[i]}
            steps.append((wrong, tuple(x for place, x in enumerate(train) if place not in probes[:made])))
    return steps


def outcome(steps):
    found = {"iterate": [c for c, _ in steps], "untouched": [len(rows) for _, rows in steps]}
    return found | {"untouched_wrong": [count(c, rows) for c, rows in steps], "last_step": len(steps) - 1}


def _probes(n, made):
    return samples(dict.fromkeys(range(n), 1 / n), made)


_SEARCH = (
    "random_probes (length train) K (fun probes => match probe L train probes 1 c V with "
    "Some p => match p with pair next _ => f next end | None => 0 end) = "
    "(sum_below K (fun k => ((1 - (INR (errors (wrong L c) train) / INR (length train))) ^ k) / INR (length train)) * "
    "sum (filter (wrong L c) train) (fun x => f (update L c x)))"
)


@tie("untouched_path", types="Z C", also=(_SEARCH,))
def _path():
    for train, wrong in [((0, 1, 1, 2), frozenset({0, 1})), ((2, 0, 0), frozenset({2}))]:
        given = {
            "L": learner(MASSES),
            "train": train,
            "c": wrong,
            "V": (1,),
            "K": len(wrong) + 1,
            "f": lambda c: 1.0 + sum(c),
        }
        yield World(
            given, {"n": len(train), "errors": count(wrong, train), "oo": Truncated(TERMS_OF_A_SERIES - 1)}
        )


def _jointly(statement):
    """With each side times the chance of the condition."""
    event, condition = statement.lhs.args
    return sympy.Eq(P(event & condition), statement.rhs * P(condition), evaluate=False)


@tie("untouched_rows", types="Z C", form=_jointly)
def _rows():
    for n, made, j, wrong, u, e in [
        (3, 2, 1, frozenset({2}), 2, 1),
        (3, 3, 2, frozenset(), 1, 0),
        (2, 1, 0, frozenset({1, 2}), 2, 2),
    ]:
        outcomes = []
        for (chance, train), (drawn, probes) in product(samples(MASSES, n), _probes(n, made)):
            c, rows = (probed(train, probes, frozenset({1, 2})) + [({0}, ())] * j)[j]
            outcomes.append((chance * drawn, {"c_j": c, "u_j": len(rows), "e_j": count(c, rows)}))
        given = {"D": distribution(MASSES), "L": learner(MASSES, [0]), "n": n, "K": made, "j": j, "c": wrong}
        yield World(given | {"u": u, "e": e}, {"P": outcomes, "c": wrong, "R_P": lambda c: risk(c, MASSES)})


def _worlds(cases):
    def world(pilot, n, made, t, level):
        outcomes = [
            (chance * drawn, outcome(probed(train, probes, frozenset(MASSES) - set(seen))))
            for (chance, seen, train), (drawn, probes) in product(
                two_samples(MASSES, pilot, n), _probes(n, made)
            )
        ]
        given = {"D": distribution(MASSES), "G": iid_gap, "weights": t, "levels": lambda j: t(j) * level}
        given |= {"δ": level, "n": n, "K": made}
        given |= {"k": pilot, "L": lambda seen: learner(MASSES, seen)} if pilot else {"L": learner(MASSES)}
        return World(given, G_IID | {"P": outcomes, "step_weight": t, "R_P": lambda c: risk(c, MASSES)})

    return lambda: [world(*case) for case in cases]


tie("untouched_theorem", types="Z C")(
    _worlds([(0, 3, 2, weights(0.1, 0.4, 0.45), 0.9), (0, 2, 3, weights(0.0, 0.9), 1.0)])
)
tie("untouched_theorem", "untouched_with_pilot", types="Z C")(
    _worlds([(1, 3, 1, weights(0.4, 0.5), 0.9), (2, 1, 3, weights(0.7, 0.0), 1.0)])
)
