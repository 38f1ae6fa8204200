"""The ways in which these checks run the implementation."""

import itertools
from fractions import Fraction

from microchoice import certify_perceptron, get_pub
from microchoice.core.ledger import Ledger
from microchoice.core.ranks import charge_rank
from proofs_checks.support.accounting import precedence_trace

HALF = Fraction(1, 2)
CYCLE = (((1,), 1), ((1,), 1), ((1,), -1), ((1,), -1))
ONE_OF_EACH = frozenset({0, 2})
"""With these rows of the cycle in training, the weight leaves 0 and comes back every two steps."""


def by_index(path, misclassified):
    return sorted(misclassified)


def trace_of(errors, uniforms=None, *, n=1000, n_test=None, delta=0.05, **options):
    """§6.4 on these counts of errors, with G_WOR. The ranks are medians unless there are ``uniforms``."""
    uniforms = itertools.repeat(HALF) if uniforms is None else iter(uniforms)
    sizes = {"n": n, "n_test": n_test or n}
    return list(
        precedence_trace(errors, **sizes, delta=delta, pub=get_pub("gat-wor"), uniforms=uniforms, **options)
    )


def unclosed_trace_of(errors, uniforms=None, **options):
    """The same, going on even when no bound below 1 is left."""
    return trace_of(errors, uniforms, held_open=True, **options)


def cost_of(ranks, *, n, n_test, level=Fraction(1), t=Fraction(1)):
    """The ledger's ln(1/(level·t·∏q)) after choices of these ranks."""
    ledger = Ledger.open(level)
    for rank in ranks:
        ledger = charge_rank(ledger, rank, n=n, n_test=n_test)
    return ledger.log_inv_delta(t)


def weight_after(steps, X, y, seed):
    plain = {"bias": False, "scale": False, "keep": "last", "positive": 1}
    return certify_perceptron(X, y, max_steps=steps, seed=seed, **plain).weights[0]
