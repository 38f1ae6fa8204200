"""The levels of the PUBs, and the test of one from outside."""

import math
from functools import partial
from itertools import product

import sympy

from microchoice_theory.terms import P
from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses.sampling import count, distribution, gap, risk, samples, splits

LEVELS = (0.13, 0.47, 0.93)
MONOTONE = "G m δ₂ <= G m δ₁"


def _two_levels(n):
    return {"m": n % 2, "δ₁": 0.13, "δ₂": 0.47}


def _trials(n, p):
    return [(math.comb(n, m) * p**m * (1 - p) ** (n - m), m) for m in range(n + 1)]


def _iid(more=lambda n: {}, bound=lambda n, m, level: 0):
    for (n, p), level in product([(1, 0.9), (3, 0.83), (4, 0.55)], LEVELS):
        outcomes = [(chance, {"errors": m, "p_bar": bound(n, m, level)}) for chance, m in _trials(n, p)]
        yield World(
            {"n": n, "p": p, "δ": level} | more(n), {"P": outcomes}, _gaps_near(more(n), range(n + 1))
        )


def _split(n, n_test, k, name="errors"):
    """k of n + n′ points are wrong."""
    z = tuple(range(n + n_test))
    outcomes = [(chance, {name: count(z[:k], train)}) for chance, train, _ in splits(z, n)]
    return {"z": z, "wrong": lambda x: x < k}, {"k": k, "n_test": n_test, "P": outcomes}


def _without_replacement(
    more=lambda n, n_test: {}, sizes=((1, 1, 1), (3, 4, 3), (4, 3, 3), (2, 3, 2)), levels=LEVELS
):
    for (n, n_test, k), level in product(sizes, levels):
        (coq, claim), given = _split(n, n_test, k), more(n, n_test)
        yield World(coq | {"n": n, "n'": n_test, "δ": level} | given, claim, _gaps_near(given, range(n + 1)))


def _gaps_near(given, errors, levels=LEVELS):
    """To show that G is the least gap that passes a test, try those just under and just over each of its values."""
    if not (pub := given.get("∃G") or given.get("G")):
        return {}
    values = {pub(m, level) for m in errors for level in levels}
    gaps = [value + step for value in values for step in (-1e-7, 1e-7)]
    return {"m": errors, "δ": levels, "gap": gaps, "x": [value + 1e-6 for value in values], "k": range(6)}


def _pub(name, n, n_test=None):
    return lambda m, level: gap(name, m, n, level, n_test)


tie("g_iid")(_iid)
tie("g_wor", types="Z")(_without_replacement)
tie("pub_serfling", types="Z", also=("G_Serfling n n' m δ₂ <= G_Serfling n n' m δ₁",))(
    partial(_without_replacement, lambda n, n_test: _two_levels(n))
)


@tie("serfling", types="Z", by_how_much=False)
def _serfling():
    for n, n_test, k, s in [(4, 4, 4, 0.25), (2, 5, 4, 0.05), (3, 2, 2, 0.39), (2, 1, 1, 0)]:
        coq, claim = _split(n, n_test, k)
        yield World(coq | {"n": n, "s": s}, claim)


def _monotone(name):
    for n, n_test, m, (low, high) in product((2, 5), (3, 4), (0, 2), [(0.1, 0.7), (0.2, 1), (0.6, 0.5)]):
        given = {"n": n, "n'": n_test, "m": m, "δ₁": low, "δ₂": high}
        yield World(given, {"c": m, "G_c": _pub(name, n, n_test)})


def _rising(name):
    for n, n_test, level, (few, many) in product((3, 5), (2, 4), LEVELS, [(0, 2), (3, 3), (2, 1)]):
        yield World(
            {"n": n, "n'": n_test, "m₁": few, "m₂": many, "δ": level}, {"G_at": _pub(name, n, n_test)}
        )


for _name in ("hoeffding", "gat-wor"):
    tie("pub_monotone")(partial(_monotone, _name))
    tie("risk_bound_monotone")(partial(_rising, _name))


def _level_alone(statement):
    """Coq does not prove that the least gap that passes the test solves the equation."""
    return sympy.And(*(part for part in statement.args if part.has(P)))


def _inverted(name):
    return _iid(
        lambda n: {"∃G": _pub(name, n)} | _two_levels(n), lambda n, m, level: m / n + gap(name, m, n, level)
    )


def _rounded_up(name):
    def both(n):
        return {"n'": n + 1, "G": _pub(name, n), "G'": lambda m, level: gap(name, m, n, level) + m / 100}

    return _iid(both, lambda n, m, level: m / n + both(n)["G'"](m, level))


for _name in ("binomial", "kl"):
    tie(f"pub_{_name}", form=_level_alone, also=(f"is_infimum ({_name}_test n) G", MONOTONE))(
        partial(_inverted, _name)
    )
    tie(f"pub_{_name}", "rounding_keeps_level", form=_level_alone)(partial(_rounded_up, _name))

tie(
    "pub_hypergeometric",
    types="Z",
    by_how_much=False,
    also=("is_infimum (hypergeometric_test n n') G", MONOTONE),
)(partial(_without_replacement, lambda n, n_test: {"∃G": _pub("hypergeometric", n, n_test)} | _two_levels(n)))

_WOR_LEVEL = (
    "Pr (random_split z n) (fun pat => match pat with pair train test => "
    "G (errors wrong train) δ < (error_rate wrong test - error_rate wrong train) end) <= δ"
)


@tie(
    "pub_bardenet_maillard",
    types="Z",
    also=("is_infimum (bardenet_maillard_test n n') G", _WOR_LEVEL, MONOTONE),
)
def _bardenet_maillard():
    def least(n, n_test):
        return {"∃G": _pub("bardenet-maillard", n, n_test)} | _two_levels(n)

    for world in _without_replacement(least, sizes=[(6, 4, 4), (5, 6, 6)], levels=[0.95]):
        n, n_test, pub = (world.coq[name] for name in ("n", "n'", "∃G"))
        largest = {m / n + n_test / (n + n_test) * pub(m, level) for m in range(n + 1) for level in LEVELS}
        world.ranges["μ"] = [rate - 1e-9 for rate in largest]
        yield world


@tie("bardenet_maillard_root")
def _root():
    for a, x, mu in product((0.3, 2.0), (0.0, 0.2, 1.0, 1.1), (0.0, 0.35, 0.9, 1.2)):
        yield World({"a": a, "x": x, "μ": mu})


# A PUB from outside

_OFFERED = list(product((0, 1), LEVELS, (-0.2, 0.45, 0.7, 1.0)))


@tie("confirmed_binomial")
def _confirmed_binomial():
    for n, (m, level, b) in product((2, 3), _OFFERED):
        given = {"n": n, "G": _pub("binomial", n), "m": m, "δ": level, "b": b}
        ranges = _gaps_near(given, [m], [level])
        yield World(given, {"p_bar": m / n + given["G"](m, level)}, ranges)


@tie("confirmed_hypergeometric")
def _confirmed_hypergeometric():
    for (n, n_test), (m, level, b) in product([(2, 4), (4, 3)], _OFFERED):
        given = {"n": n, "n'": n_test, "G": _pub("hypergeometric", n, n_test), "m": m, "δ": level, "b": b}
        largest = round(m + n_test * (m / n + given["G"](m, level)))
        yield World(given, {"K_bar": largest}, _gaps_near(given, [m], [level]))


@tie("confirmed_lemma_2", types="Z C")
def _confirmed_lemma_2():
    masses, wrong = {0: 0.05, 1: 0.15, 2: 0.8}, [{1, 2}, {0, 2}, {2}]
    offered = [step / 16 for step in range(-1, 17)]
    for n, mu, level in [(2, (0.5, 0.3, 0.2), 0.9), (3, (0.1, 0.2, 0.7), 0.6)]:
        outcomes = []
        for chance, train in samples(masses, n):
            errors = [count(c, train) for c in wrong]
            exact = [
                m / n + gap("binomial", m, n, share * level) for m, share in zip(errors, mu, strict=True)
            ]
            outcomes.append((chance, {"m": errors, "b": [min(b for b in offered if b >= p) for p in exact]}))
        yield World(
            {
                "D": distribution(masses),
                "wrong": lambda c, x: x in wrong[c],
                "n": n,
                "μ": mu.__getitem__,
                "δ": level,
            },
            {"P_IID": outcomes, "classifiers": range(3), "mu": mu, "R_P": lambda c: risk(wrong[c], masses)},
            {"c": range(3), "set": [(0, 1, 2)], "b": offered},
        )


def _too_low(n):
    """Gaps, of which the last does not rise with the errors, and the first is high enough for some tails."""
    shapes = [lambda m, _: 0.37, lambda m, _: 0.07 + m / 50, lambda m, _: 0.61 - 0.57 * m]
    for pub, m, level in product(shapes, (0, 1), (0.13, 0.47)):
        yield {"n": n, "G": pub, "m": m, "δ": level}, [i / n + pub(i, level) for i in range(n + 1)]


@tie("refuted_binomial")
def _refuted_binomial():
    for n in (3, 4):
        for given, bounds in _too_low(n):
            p = bounds[given["m"]] + 0.001
            outcomes = [(chance, {"M": m}) for chance, m in _trials(n, p)]
            yield World(given | {"∃p": p}, {"U": bounds, "p": p, "P": outcomes})


@tie("refuted_hypergeometric", types="Z")
def _refuted_hypergeometric():
    for n, n_test in [(3, 4), (4, 3)]:
        for given, bounds in _too_low(n):
            coq, claim = _split(n, n_test, given["m"] + math.floor(n_test * bounds[given["m"]]) + 1, "M")
            yield World(given | coq | {"n'": n_test}, claim | {"U": bounds})
