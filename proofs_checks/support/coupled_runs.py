"""Production runs in sampled worlds, with each R coupled to the true rank, as meanings for the leaves of §7.1."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import count, pairwise
from random import Random

import pytest

from microchoice import WithoutReplacementPub
from microchoice_theory.notation import R_S, R_test, delta_o, mu, mu_prime, n, n_test
from microchoice_theory.paper import s7_theorem_1 as proof
from microchoice_theory.paper.s4_measure import step_weight
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.precision import MP, real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from microchoice_theory.worlds.coupling import covered_visits, draw_uniforms, heaviest_paths, path_weight
from microchoice_theory.worlds.perceptron import World, random_world
from proofs_checks.support.accounting import precedence_trace
from proofs_checks.support.marks import checks


def by_method(evidence, paper, exact):
    """Run a check for each method, with ``name`` the id of that method's claim."""
    names = {"paper": paper, "exact": exact}
    cases = [pytest.param(key, name, id=key, marks=checks(name, evidence)) for key, name in names.items()]
    return pytest.mark.parametrize(("method", "name"), cases)


@dataclass(frozen=True)
class Rates:
    """A classifier's error rates: on the training set, on the test set, and under the distribution."""

    train: Fraction
    test: Fraction | None = None
    true: Fraction | None = None


class NoMargin(WithoutReplacementPub):
    """A gap of 0. It has no level, but the induction needs only monotonicity, and here l̄ can equal l."""

    name = "no-margin"

    def gap(self, *, errors, n, n_test, log_inv_delta):
        return 0.0


NO_MARGIN = NoMargin()


@cache
def level_of(log_inv_delta):
    """δ, from the L that the code carries."""
    return MP.exp(-real(log_inv_delta))


@cache
def _gap(pub, size, ghosts, errors, log_inv_delta):
    return PUB_DEFINITIONS.get(pub.name, pub).gap(
        errors=errors, n=size, n_test=ghosts, log_inv_delta=log_inv_delta
    )


@cache
def _log_inverse(level):
    return max(0, -MP.log(real(level)))


def pub_meaning(pub, size, ghosts):
    """G_WOR(c, ε), from the theory's definition of a built-in PUB. A level above 1 counts as 1."""

    def gap(classifier, level):
        errors = size * classifier.train.numerator // classifier.train.denominator
        return _gap(pub, size, ghosts, errors, _log_inverse(level)) if level > 0 else MP.inf

    return gap


@dataclass(frozen=True, eq=False)
class Iterate:
    """c_j. Two of a run's iterates are distinct even if their weights are equal."""

    train: Fraction
    test: Fraction


@dataclass(frozen=True)
class Case:
    """A run in a world, and the production trace on its error counts."""

    world: World
    pub: WithoutReplacementPub
    delta: float
    visits: list
    trace: list

    @cached_property
    def covered(self):
        """The visits at which `check_pub` asks for the invariant."""
        gap = partial(_gap, self.pub, self.world.n, self.world.n_test)
        return covered_visits(self.world, self.visits, delta=self.delta, gap=gap)

    def rank_excesses(self):
        """R − π for each covered choice."""
        return [step.rank - rank for step, rank in zip(self.trace, self.covered[-1].ranks, strict=False)]

    @cached_property
    def by_paths(self):
        """The meanings when each path is a state of its own, so that μ and μ′ are both that path's weight.

        δ_i, l̄_i and R_i are the code's, and q_i is what the code's levels show that it paid.
        """
        world, trace = self.world, self.trace
        rates = [(Fraction(v.errors, world.n), world.gap(v)) for v in self.visits]
        iterates = [Iterate(train, train + gap) for train, gap in rates]
        weights = [path_weight(world, visit.ranks) for visit in self.visits]
        levels = [level_of(step.log_inv_delta) for step in trace]
        paid = [level / real(step_weight(j)) for j, level in enumerate(levels)]
        chosen = [weight / step_weight(j) for j, weight in enumerate(weights)]
        by_step = {
            proof.iterate: iterates,
            proof.level: levels,
            proof.path_share: weights,
            proof.size_bound: [step.alternatives_bound for step in trace[:-1]],
            proof.drawn_rank: [step.rank for step in trace[:-1]],
            proof.true_rank: self.visits[-1].ranks,
            proof.q_charged: [after / before for before, after in pairwise(paid)],
            proof.step_share: map(step_weight, range(len(trace) + 2)),
        }
        return {leaf: dict(enumerate(values)) for leaf, values in by_step.items()} | {
            n: world.n,
            n_test: world.n_test,
            delta_o: self.delta,
            R_S: lambda classifier: classifier.train,
            R_test: lambda classifier: classifier.test,
            proof.G_WOR: pub_meaning(self.pub, world.n, world.n_test),
            proof.q_true: dict(zip(pairwise(iterates), (b / a for a, b in pairwise(chosen)), strict=True)),
            mu: dict(zip(iterates, weights, strict=True)),
            mu_prime: dict(zip(iterates, weights, strict=True)),
        }

    def by_classifiers_with(self, q):
        """The meanings when a state is a weight vector, as in the paper. μ′ is then the heaviest path's weight.

        μ is cut off after its largest terms. That only weakens the invariant's premise.
        """
        vectors = [self.world.weights(visit.path) for visit in self.visits]
        paths = heaviest_paths(self.world, vectors, q=q)
        terms = {c: paths[vectors[j]] for j, c in self.by_paths[proof.iterate].items()}
        measures = {mu: sum, mu_prime: max}
        return self.by_paths | {leaf: {c: of(terms[c]) for c in terms} for leaf, of in measures.items()}

    @cached_property
    def by_classifiers(self):
        return self.by_classifiers_with(CHOICE_WEIGHT)

    def steps(self, meanings, *, choices_only=False):
        """The world at each i, or at each from which the run goes on."""
        return [meanings | {proof.i: step} for step in range(len(self.visits) - choices_only)]


SHORT = {"max_points": 8, "max_steps": 3}
"""The search for μ′ grows exponentially with the path, so its runs are short."""
LONG = {"max_points": 12, "max_steps": 7}


@cache
def _run(seed, max_points, max_steps):
    """With n′ = 1 no bound is below 1, so the ledger closes at once and there is nothing to check."""
    worlds = (random_world(seed + 10**6 * attempt, max_points=max_points) for attempt in count())
    world = next(world for world in worlds if world.n_test > 1)
    return world, world.run(max_steps)


@cache
def make_case(method, pub, seed, *, max_points, max_steps, coupled=True):
    (world, visits), random = _run(seed, max_points, max_steps), Random(f"draws {seed}")
    delta = random.choice([0.05, 0.5, 0.99])
    uniforms = iter(draw_uniforms(visits, random, coupled=coupled))
    options = {"n": world.n, "n_test": world.n_test, "delta": delta, "pub": pub, "exact": method == "exact"}
    trace = precedence_trace([v.errors for v in visits], **options, uniforms=uniforms, held_open=True)
    return Case(world, pub, delta, visits, list(trace))


def cases(method, pub, worlds, **options):
    return [make_case(method, pub, seed, **options) for seed in range(worlds)]
