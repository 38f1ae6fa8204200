"""§7.1: how often `certify_perceptron` is wrong, on distributions whose risks are known in closed form.

The seeds are fixed. If Theorem 1 holds, each count of failures passes its limit for all but one choice of
seeds in a million. The bounds are conservative, so this can show only gross faults.
"""

import math

import numpy as np
import pytest
from scipy.stats import binom, norm

import microchoice as mc
from proofs_checks.support.marks import SIMULATED, checks
from proofs_checks.support.pubs import two_procedure_pubs

FALSE_ALARM = 1e-6
TRIALS, DELTA, ROWS = 80, 0.05, 400
MOST_FAILURES = binom.isf(FALSE_ALARM, TRIALS, DELTA)


class Gaussians:
    """Equally likely classes, normal about ±mean with unit covariance."""

    mean = np.array([1.5, 0.5, 0.0])

    def sample(self, random, rows):
        y = random.choice([-1, 1], size=rows)
        return y[:, None] * self.mean + random.normal(size=(rows, 3)), y

    def risk(self, w, b):
        return norm.sf((w @ self.mean + np.array([b, -b])) / np.linalg.norm(w)).mean()


class NoisyDisc:
    """Points uniform on the unit circle, labelled by their first coordinate, with a tenth of labels flipped."""

    def sample(self, random, rows):
        angle = random.uniform(0, 2 * math.pi, size=rows)
        flips = np.where(random.random(rows) < 0.1, -1, 1)
        return np.column_stack([np.cos(angle), np.sin(angle)]), np.where(np.cos(angle) > 0, 1, -1) * flips

    def risk(self, w, b):
        """The classifier accepts an arc, and the clean labels a half circle."""
        centre, half = math.atan2(w[1], w[0]), math.acos(np.clip(-b / np.linalg.norm(w), -1, 1))
        shared = sum(
            max(0, min(centre + half, turn + math.pi / 2) - max(centre - half, turn - math.pi / 2))
            for turn in (-2 * math.pi, 0, 2 * math.pi)
        )
        return 0.1 + 0.8 * (2 * half + math.pi - 2 * shared) / (2 * math.pi)


class RareOutlier:
    """One update on the rare point ruins a good classifier, so a bound for the wrong iterate fails."""

    points, labels, masses = (
        np.array([1.0, -1.0, 1000.0]),
        np.array([1, -1, -1]),
        np.array([0.49, 0.49, 0.02]),
    )

    def sample(self, random, rows):
        drawn = random.choice(3, size=rows, p=self.masses)
        return self.points[drawn, None], self.labels[drawn]

    def risk(self, w, b):
        return self.masses[np.where(w[0] * self.points + b > 0, 1, -1) != self.labels].sum()


every_distribution = pytest.mark.parametrize(
    "distribution", [Gaussians(), NoisyDisc(), RareOutlier()], ids=lambda d: type(d).__name__
)


def trial(distribution, seed, pub):
    """A certificate and its classifier's true risk."""
    X, y = distribution.sample(np.random.default_rng(seed), ROWS)
    certificate = mc.certify_perceptron(X, y, delta=DELTA, pub=pub, max_steps=5, seed=seed)
    return certificate, distribution.risk(np.array(certificate.weights), certificate.intercept)


@checks("theorem_1", SIMULATED)
@checks("pilot", SIMULATED)
@two_procedure_pubs
@every_distribution
def test_the_bound_covers_the_true_risk_and_the_training_error_does_not(distribution, pub):
    trials = [trial(distribution, seed, pub) for seed in range(TRIALS)]
    assert sum(risk > certificate.risk_bound for certificate, risk in trials) <= MOST_FAILURES
    assert (
        sum(risk > certificate.train_errors / certificate.n for certificate, risk in trials) > MOST_FAILURES
    )
    assert np.median([certificate.risk_bound for certificate, _ in trials]) < 0.5


@every_distribution
def test_the_closed_form_is_the_error_rate_of_predict(distribution):
    """A check of the risks used above, within Hoeffding's two-sided margin."""
    X, y = distribution.sample(np.random.default_rng(TRIALS), 200_000)
    for seed in range(3):
        certificate, risk = trial(distribution, seed, "gat-wor")
        margin = math.sqrt(math.log(2 / FALSE_ALARM) / (2 * len(y)))
        assert np.mean(certificate.predict(X) != y) == pytest.approx(risk, abs=margin)
