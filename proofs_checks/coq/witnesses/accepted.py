"""Ledgers that the checker accepts, and that mislead.

The interpreter cannot run the checker, so a world lists its verdicts, and `test_ledgers.py` has Coq confirm each.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses import trees, untouched
from proofs_checks.coq.witnesses.sampling import (
    completed,
    count,
    distribution,
    gap,
    iid_gap,
    law,
    learner,
    risk,
    samples,
    two_samples,
)

NO_RUN = (), 0
"""The actual counts and the risk, for a ledger that is of no run."""
VERDICTS = {}
"""For a checker's name and its arguments, whether it accepts. `all_verdicts` fills it."""


@dataclass(frozen=True)
class Offer:
    """A ledger: what the checker is given, and what the claim reads in it."""

    arguments: tuple
    stored: tuple
    bound: float
    accepted: bool


def _line(errors, level, bound):
    return ("Build_Line", errors, 1e-9 - math.log(level), bound)


def _with_forgery(offer, bound):
    """``offer(bound, accepted)`` is a ledger that keeps this bound."""
    return [offer(bound, True), offer(bound * 0.7, False)]


def _world(checker, given, offers, outcomes, ranges, runs=1):
    """An outcome has a chance, and for each run a function from an offer to the actual counts and the risk."""
    verdicts = {(checker, offer.arguments): offer.accepted for offer in offers}
    VERDICTS.update(verdicts)
    ledgers, merged = [(run, offer) for run in range(runs) for offer in offers if offer.accepted], Counter()
    for chance, truths in outcomes:
        merged[tuple(truths[run](offer) for run, offer in ledgers)] += chance
    claim = {
        "accepted": tuple(range(len(ledgers))),
        "stored": [offer.stored for _, offer in ledgers],
        "kept_bound": [offer.bound for _, offer in ledgers],
        "kept": lambda ledger: ledger,
        "P": [
            (chance, {"actual": [each for each, _ in truth], "R_P": [each for _, each in truth]})
            for truth, chance in merged.items()
        ],
    }
    program = _asking(lambda arguments: verdicts.get((checker, arguments), False), len(offers[0].arguments))
    return World(given, claim, ranges, programs={f"check_{checker}": program})


def _asking(verdict, more, given=()):
    return (lambda argument: _asking(verdict, more - 1, (*given, argument))) if more else verdict(given)


def _learners(points):
    """Both the start and the mistakes depend on the pilot, so neither could be taken from other rows unnoticed."""

    def of(pilot):
        name, start, _, update = learner(points, pilot)
        return name, start, lambda c, x: x in c and x not in pilot, update

    return of


def _all_runs(one_run, runs):
    for each in product(one_run, repeat=runs):
        yield math.prod(chance for chance, _ in each), [truth for _, truth in each]


# Methods paper and exact

POINTS = {0: 0.001, 1: 0.999}
UNIFORMS = [(0.75, 0.0), (0.25, 0.75)]


def _ghost_offers(checker, n, n_test, level, runs):
    """No error is kept, at once or after an update on one of n errors."""

    def rate(m, share):
        return m / n + gap("gat-wor" if checker == "paper" else "hypergeometric", m, n, share, n_test) + 1e-6

    def offer(moves, share, bound, accepted):
        stored = (*((line[1], move[3]) for line, move in moves), 0)
        return Offer((n, n_test, level, runs, moves, _line(0, share, bound)), stored, bound, accepted)

    first = level / runs / 4
    l_bar = math.ceil(n + n_test * rate(n, first))
    rank = next(r for r in range(1, 9) if (1 - n / l_bar) ** r < 0.75)
    second = first / 3 * n / (n + n_test) * (n_test / (n + n_test)) ** (rank - 1)
    update = _line(n, first, 1), ("Build_Move", l_bar, rank, 0.75)
    return [
        each
        for moves, share in [((), first), ((update,), second)]
        if (bound := rate(0, share) + 1 / n_test) < 1
        for each in _with_forgery(partial(offer, moves, share), bound)
    ]


def _ghost_truth(train, wrong, draws, offer):
    moves = len(offer.stored) - 1
    if moves > len(draws):
        return NO_RUN
    actual = []
    for uniform, point in draws[:moves]:
        actual.append((count(wrong, train), uniform))
        wrong -= {point}
    return (*actual, count(wrong, train)), risk(wrong, POINTS)


def _ghost_draws(train, wrong, steps, uniforms):
    mistakes = Counter(x for x in train if x in wrong)
    if not steps or not mistakes:
        return [(1.0, ())]
    return [
        (chance * times / mistakes.total() * later, ((uniform, point), *rest))
        for (chance, uniform), (point, times) in product(uniforms, mistakes.items())
        for later, rest in _ghost_draws(train, wrong - {point}, steps - 1, uniforms)
    ]


def _ghost_world(checker, k, n, n_test, level, runs, steps, uniforms=UNIFORMS):
    offers, outcomes = _ghost_offers(checker, n, n_test, level, runs), []
    for chance, pilot, train in two_samples(POINTS, k, n):
        wrong = frozenset(POINTS) - set(pilot)
        one_run = [
            (p, partial(_ghost_truth, train, wrong, d))
            for p, d in _ghost_draws(train, wrong, steps, uniforms)
        ]
        outcomes += ((chance * drawn, truths) for drawn, truths in _all_runs(one_run, runs))
    given = {"D": distribution(POINTS), "L": _learners(POINTS), "U": law(uniforms)}
    given |= {"k": k, "n": n, "n'": n_test, "δ": level, "runs": runs, "max_steps": steps}
    ranges = {
        "steps": {offer.arguments[-2] for offer in offers},
        "kept": [offer.arguments[-1] for offer in offers],
    }
    return _world(checker, given, offers, completed(outcomes, [lambda _: NO_RUN] * runs), ranges, runs)


def _tied(checker, types, world, cases):
    worlds = cache(lambda: [world(*case) for case in cases])
    return tie("accepted_ledger", f"{checker}_accepted", types=types)(worlds)


_EXACT_TAIL = [(0, 3, 13, 0.97, 1, 2), (1, 2, 19, 0.9, 2, 1), (0, 3, 13, 0.97, 1, 0), (1, 3, 13, 0.97, 1, 1)]
_WORLDS = [
    _tied(checker, "Z C", partial(_ghost_world, checker), cases)
    for checker, cases in [
        ("paper", [(0, 8, 9, 0.99, 1, 1, UNIFORMS[1:]), (1, 6, 7, 0.9, 2, 0)]),
        ("exact", _EXACT_TAIL),
        ("confirmed", _EXACT_TAIL),
    ]
]


# The methods with a binomial tail

MASSES = untouched.MASSES


def _direct_offers(arguments, what, n, share):
    """With no error or one, on n rows. ``arguments(line)`` is what the checker is given."""

    def offer(m, bound, accepted):
        return Offer(arguments(_line(m, share, bound)), (what, n, m), bound, accepted)

    return [
        each
        for m in range(min(n, 2))
        for each in _with_forgery(partial(offer, m), m / n + iid_gap(n, m, share))
    ]


def _counted_truth(wrong_of, masses, counted, offer):
    what = offer.stored[0]
    return (what, len(counted), count(wrong_of(what), counted)), risk(wrong_of(what), masses)


def _candidate(fitting, i):
    return [{2}, {0, 2}, {1, 2}, {0, 1, 2}][i] - set(fitting)


def _fixed_world(k, n, level, candidates):
    offers = [
        offer
        for i in range(candidates)
        for offer in _direct_offers(lambda line: (n, level, candidates, line), i, n, level / candidates)
    ]
    outcomes = [
        (chance, [partial(_counted_truth, partial(_candidate, fitting), MASSES, counted)])
        for chance, fitting, counted in two_samples(MASSES, k, n)
    ]
    given = {"D": distribution(MASSES), "fit": lambda fitting, i, x: x in _candidate(fitting, i)}
    given |= {"k": k, "n": n, "δ": level, "candidates": candidates}
    ranges = {"i": range(4), "line": {offer.arguments[-1] for offer in offers}}
    return _world("fixed", given, offers, outcomes, ranges)


def _binned_world(classes, k, n, level):
    """The labels are numbered from the pilot's last. A ledger pays for a class too few, just enough, or one more."""
    points, some = trees.masses(classes, 0.001), trees.binned_trees(classes)

    def number(pilot, y):
        return (y + sum(label for _, label in pilot)) % classes

    def truth(pilot, counted, offer):
        tree, paid, cuts = offer.stored[0]
        if paid < classes or list(cuts) != trees.cuts_of(tree, pilot):
            return NO_RUN
        wrong = {(x, y) for x, y in points if trees.mistakes(tree, [(x, number(pilot, y))], trees.cut_left)}
        return _counted_truth(lambda _: wrong, points, counted, offer)

    offers = {}
    for tree, paid, (_, pilot) in product(some, range(classes - 1, classes + 2), samples(points, k)):
        cuts = tuple(trees.cuts_of(tree, pilot))
        offers[tree, paid, cuts] = _direct_offers(
            lambda line, paid=paid, cuts=cuts: (n, level, paid, 2, cuts, line),
            (tree, paid, cuts),
            n,
            trees.binned_share(tree, pilot, paid) * level,
        )[:2]
    offers = [offer for each in offers.values() for offer in each]
    outcomes = [
        (chance, [partial(truth, pilot, counted)]) for chance, pilot, counted in two_samples(points, k, n)
    ]
    given = {"D": distribution(points), "bins": trees.bins, "number": number, "named": lambda _: classes}
    ranges = {"T": some + trees.outside_the_bins(classes), "C": range(classes - 1, classes + 2)}
    ranges["line"] = [offer.arguments[-1] for offer in offers]
    return _world("binned", given | {"k": k, "n": n, "δ": level}, offers, outcomes, ranges)


def _untouched_truth(steps, offer):
    j = offer.stored[0]
    return _counted_truth(lambda _: steps[j][0], MASSES, steps[j][1], offer) if j < len(steps) else NO_RUN


def _untouched_world(k, n, level, runs, probes):
    """Step 0 is kept, or step 1 after a first line that claims nothing."""
    share = level / runs
    nothing = (n, _line(n, share / 2, 1))
    offers = _direct_offers(lambda line: (n, level, runs, ((n, line),)), 0, n, share / 2)
    offers += _direct_offers(lambda line: (n, level, runs, (nothing, (n - 1, line))), 1, n - 1, share / 6)
    outcomes = []
    for chance, pilot, train in two_samples(MASSES, k, n):
        one_run = [
            (p, partial(_untouched_truth, untouched.probed(train, drawn, frozenset(MASSES) - set(pilot))))
            for p, drawn in samples(dict.fromkeys(range(n), 1 / n), probes)
        ]
        outcomes += ((chance * drawn, truths) for drawn, truths in _all_runs(one_run, runs))
    given = {"D": distribution(MASSES), "L": _learners(MASSES)}
    given |= {"k": k, "n": n, "δ": level, "runs": runs, "K": probes}
    ranges = {"lines": [offer.arguments[-1] for offer in offers], "j": range(3)}
    ranges["line"] = [offer.arguments[-1][-1][1] for offer in offers]
    return _world("untouched", given, offers, outcomes, ranges, runs)


_WORLDS += [
    _tied("fixed", "Z", _fixed_world, [(1, 2, 0.9, 3), (0, 3, 0.6, 1)]),
    _tied("binned", "X", _binned_world, [(2, 1, 1, 0.9), (3, 0, 3, 0.97)]),
    _tied("untouched", "Z C", _untouched_world, [(0, 3, 0.97, 1, 2), (1, 2, 0.9, 2, 1), (0, 2, 0.9, 1, 0)]),
]


def all_verdicts():
    for worlds in _WORLDS:
        worlds()
    return VERDICTS
