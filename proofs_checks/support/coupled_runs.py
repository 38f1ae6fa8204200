"""Production runs in sampled worlds, with each R coupled to the true rank."""

from dataclasses import dataclass
from random import Random

from microchoice import WithoutReplacementPub
from microchoice.accounting.precedence import precedence_trace
from microchoice_theory.paper.s6_precedence import CHOICE_WEIGHT
from microchoice_theory.precision import at_least
from microchoice_theory.twins import TWINS
from microchoice_theory.worlds.coupling import (
    covered_visits,
    draw_uniforms,
    mu_prime,
    path_weight,
    required_level,
)
from microchoice_theory.worlds.perceptron import World, random_world


@dataclass(frozen=True)
class Case:
    """A run in a world, the steps of the production trace, and the visits that the premise covers."""

    world: World
    delta: float
    visits: list
    covered: list
    trace: list

    def meets(self, weight_of):
        """Whether δ_i ≤ weight·δ_o/2 at every covered visit."""
        return all(
            at_least(step.log_inv_delta, required_level(weight_of(visit), delta=self.delta))
            for visit, step in zip(self.covered, self.trace, strict=False)
        )

    def meets_realised_form(self):
        return self.meets(lambda visit: path_weight(self.world, visit.ranks))

    def meets_mu_prime_form(self, q=CHOICE_WEIGHT):
        mu = mu_prime(self.world, [self.world.weights(visit.path) for visit in self.covered], q=q)
        return self.meets(lambda visit: mu[self.world.weights(visit.path)])

    def rank_excesses(self):
        """R − π for each covered choice."""
        return [step.rank - rank for step, rank in zip(self.trace, self.covered[-1].ranks, strict=False)]


class NoMargin(WithoutReplacementPub):
    """A gap of 0. It has no level, but the induction needs only monotonicity, and here l̄ can equal l."""

    name = "no-margin"

    def gap(self, *, errors, n, n_test, log_inv_delta):
        return 0.0


NO_MARGIN = NoMargin()


def make_case(pub, seed, *, max_points, max_steps, coupled=True, exact=False):
    world, random = random_world(seed, max_points=max_points), Random(f"draws {seed}")
    visits, delta = world.run(max_steps), random.choice([0.05, 0.5, 0.99])
    uniforms = draw_uniforms(visits, random, coupled=coupled)
    sizes = {"n": world.n, "n_test": world.n_test}
    errors = [visit.errors for visit in visits]
    trace = precedence_trace(
        errors, **sizes, delta=delta, pub=pub, uniforms=iter(uniforms), exact=exact, close_early=False
    )
    twin = pub if pub is NO_MARGIN else TWINS[pub.name]
    covered = covered_visits(
        world, visits, delta=delta, gap=lambda m, level: twin.gap(errors=m, **sizes, log_inv_delta=level)
    )
    return Case(world, delta, visits, covered, list(trace))
