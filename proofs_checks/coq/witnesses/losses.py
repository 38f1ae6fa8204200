"""Losses, any stopping time, slices, and a threshold."""

import math
from functools import partial
from statistics import fmean

from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses.fixed import MASSES, WRONG
from proofs_checks.coq.witnesses.sampling import G_IID, count, distribution, iid_gap, risk, samples

CHANCES = {0: 0.15, 1: 0.25, 2: 0.6}
LOSSES = [(0.0, 0.35, 1.0), (0.1, 0.0, 0.9)]
"""The loss of each point, in two ways."""


def _mean(of):
    return sum(chance * of[x] for x, chance in CHANCES.items())


def _of_losses(of, n, level, leaves=lambda z: {}):
    outcomes = [
        (chance, {"loss": (None, *(of[x] for x in z))} | leaves(z)) for chance, z in samples(CHANCES, n)
    ]
    given = {"D": distribution(CHANCES), "loss": of.__getitem__, "δ": level}
    return given, {"P": outcomes, "true_mean": _mean(of)}


def _any_bound(z):
    """It is now too low to pass a test, now passes, and now is above the mean."""
    return (0.6, 0.21, 0.93)[z[0]] + 0.013 * sum(z[1:]) if z else 0.5


@tie("loss_hoeffding", types="Z")
def _hoeffding():
    for of, n, level in [(LOSSES[0], 2, 0.6), (LOSSES[1], 3, 0.83)]:
        given, claim = _of_losses(of, n, level)
        yield World(given | {"n": n}, claim, {"x": CHANCES})


@tie("loss_kl", types="Z")
def _kl():
    for of, n, level in [(LOSSES[0], 2, 0.6), (LOSSES[1], 3, 0.83), (LOSSES[0], 4, 0.2)]:
        given, claim = _of_losses(of, n, level, lambda z: {"bound": _any_bound(z)})
        yield World(given | {"n": n, "B": _any_bound}, claim, {"x": CHANCES})


@tie("pub_maurer_pontil", types="Z")
def _maurer_pontil():
    """On so few rows it fails only where the losses are low and nearly equal."""
    for of, n, level in [((0.0, 0.05, 1.0), 5, 0.97), ((0.03, 0.0, 0.9), 6, 0.8)]:
        given, claim = _of_losses(of, n, level)
        yield World(given | {"n": n}, claim, {"x": CHANCES})


def _betting(*, anytime):
    def bounds(z):
        return {"bound": _any_bound(z), "bound_at": lambda n: _any_bound(z[:n])}

    weights, stakes = (0.5, 0.3, 0.15, 0.0, 0.0, 0.0), (0.8, 1.0, 0.25, 0.0, 0.0, 0.0)
    for of, n, bets, level in [(LOSSES[0], 2, 3, 0.6), (LOSSES[1], 3, 2, 0.83), (LOSSES[0], 4, 3, 0.3)]:
        given, claim = _of_losses(of, n, level, bounds)
        given |= {"N" if anytime else "n": n, "B": _any_bound, "K": bets}
        given |= {"weight": weights.__getitem__, "stake": stakes.__getitem__}
        claim |= {"horizon": n, "bets": bets, "bet_weight": (None, *weights), "bet_stake": (None, *stakes)}
        yield World(given, claim, {"x": CHANCES})


tie("pub_betting", types="Z")(partial(_betting, anytime=False))
tie("pub_anytime_betting", types="Z")(partial(_betting, anytime=True))


def _rate_bound(m, n, log_inv_delta):
    return min(1, m / n + iid_gap(n, m, math.exp(-log_inv_delta))) if n else 1


@tie("pub_anytime_binomial", types="Z")
def _over_the_looks():
    for wrong, horizon, level in [({1, 2}, 3, 0.9), ({2}, 4, 1.0), ({0, 2}, 1, 0.7)]:
        outcomes = [
            (chance, {"errors_by": [count(wrong, z[:n]) for n in range(horizon + 1)]})
            for chance, z in samples(CHANCES, horizon)
        ]
        given = {
            "D": distribution(CHANCES),
            "wrong": wrong.__contains__,
            "G": iid_gap,
            "N": horizon,
            "δ": level,
        }
        claim = {"P": outcomes, "horizon": horizon, "c": 0, "R_P": [risk(wrong, CHANCES)]}
        yield World(given, claim | {"rate_bound": _rate_bound})


def _loss_pub(losses, level):
    return fmean(losses) + math.sqrt(-math.log(level) / (2 * len(losses)))


@tie("loss_share", types="Z Classifier")
def _loss_share():
    for n, shares, low, high, parts, level in [
        (2, (0.7, 0.3), -1.0, 1.0, 3.0, 0.3),
        (3, (0.2, 0.75), 0.5, 1.2, 0.9, 1.0),
    ]:
        values = [[low + (high - low) * x - 0.01 for x in of] for of in (*LOSSES, LOSSES[0])]
        outcomes = [
            (chance, {"loss_bound": lambda c, L, z=z: _loss_pub([LOSSES[c][x] for x in z], math.exp(-L))})
            for chance, z in samples(CHANCES, n)
        ]
        given = {
            "D": distribution(CHANCES),
            "B": _loss_pub,
            "μ": (*shares, 0.0).__getitem__,
            "n": n,
            "δ": level,
        }
        given |= {"value": lambda c, x, values=values: values[c][x], "loss": lambda c, x: LOSSES[c % 2][x]}
        given |= {"a": low, "b": high, "parts": parts}
        claim = {"P": outcomes, "classifiers": (0, 1), "parts": parts, "mean_value": list(map(_mean, values))}
        yield World(given, claim, {"x": CHANCES, "c": range(3), "set": [(0, 1, 2)]})


# Slices

SLICES = {"C": (1, 2, 3), "y": range(3)}


def _slice(c, x):
    """Each classifier slices the points in its own way."""
    return (x % 3, x // 2, x % 2)[c]


def _within(c, y, rows):
    return [x for x in rows if _slice(c, x) == y]


def _fault_rate(c, y):
    return risk(_within(c, y, WRONG[c]), MASSES) / risk(_within(c, y, MASSES), MASSES)


def _counts(view):
    """``view`` gives the classifier and the rows that the claim's argument stands for."""

    def seen(of):
        c, rows = view(of)
        return {_slice(c, x) for x in rows}

    def within(of, y):
        c, rows = view(of)
        return _within(c, y, rows)

    return {
        "slices_seen": seen,
        "slice_count": lambda of: len(seen(of)),
        "slice_rows": lambda of, y: len(within(of, y)),
        "slice_faults": lambda of, y: count(WRONG[view(of)[0]], within(of, y)),
    }


@tie("slices", types="Z Classifier")
def _slices():
    for n, shares, level in [(3, (0.6, 0.3, 0.1), 0.93), (2, (0.2, 0.8, 0.0), 1.0)]:
        outcomes = [(chance, _counts(lambda c, z=z: (c, z))) for chance, z in samples(MASSES, n)]
        given = {
            "D": distribution(MASSES),
            "slice": _slice,
            "fault": lambda c, x: x in WRONG[c],
            "G": iid_gap,
        }
        given |= {"μ": shares.__getitem__, "n": n, "δ": level}
        claim = {"P": outcomes, "classifiers": [c for c in range(3) if shares[c]], "fault_rate": _fault_rate}
        yield World(given, G_IID | claim, SLICES | {"c": range(3), "set": [(0, 1, 2)]})


def _anytime_gap(n, m, level):
    return iid_gap(n, m, level / (n * (n + 1)))


@tie("slices_anytime", types="Z")
def _slices_at_any_time():
    for c, horizon, level in [(0, 3, 0.93), (1, 2, 1.0)]:
        outcomes = [
            (chance, _counts(lambda n, z=z, c=c: (c, z[:n]))) for chance, z in samples(MASSES, horizon)
        ]
        given = {"D": distribution(MASSES), "slice": partial(_slice, c), "fault": WRONG[c].__contains__}
        claim = {"P": outcomes, "c": c, "horizon": horizon, "fault_rate": _fault_rate}
        claim["g_iid"] = lambda m, n, L: _anytime_gap(n, m, math.exp(-L))
        yield World(given | {"G": _anytime_gap, "N": horizon, "δ": level}, claim, SLICES | {"n": range(5)})


# A threshold

SCORED = {(1, 0.2): 0.2, (1, 0.5): 0.1, (1, 0.9): 0.25, (0, 0.1): 0.1, (0, 0.5): 0.3, (2, 0.7): 0.05}
"""A point is a class and a score. A positive and a negative are tied, and the last point is neither."""


def _cut(positives):
    """It sometimes misses more positives than are allowed."""
    return positives[-1][1] if positives else 0.4


def _share_below(side, cut):
    of_side = [x for x in SCORED if x[0] == side]
    return risk([x for x in of_side if x[1] < cut], SCORED) / risk(of_side, SCORED)


@tie("threshold", types="Z")
def _threshold():
    def leaves(z):
        positives, negatives = ({i for i, x in enumerate(z) if x[0] == side} for side in (1, 0))
        sets = {"positives": positives, "negatives": negatives, "score": [x[1] for x in z]}
        return sets | {"T": _cut([x for x in z if x[0] == 1])}

    for n, share, level in [(2, 0.6, 1.0), (3, 0.55, 0.93)]:
        given = {"D": distribution(SCORED), "class": lambda x: x[0], "score": lambda x: x[1], "T": _cut}
        given |= {"allowed": lambda size: size // 3, "G": iid_gap, "n": n, "ρ": share, "δ": level}
        claim = {"P": [(chance, leaves(z)) for chance, z in samples(SCORED, n)], "recall_share": share}
        claim |= {"allowed_misses": given["allowed"], "rate_bound": _rate_bound}
        claim |= {
            "miss_rate_at": partial(_share_below, 1),
            "alarm_rate_at": lambda cut: 1 - _share_below(0, cut),
        }
        yield World(given, claim)
