"""No run takes a value that is too low from an outside PUB, and `verify` needs none of that PUB's code."""

import math
from dataclasses import dataclass
from fractions import Fraction

import pytest

import microchoice as mc
from microchoice import framework
from microchoice.pubs import registry
from microchoice.registry import kinds
from tests.framework.test_contracts import Threshold
from tests.samples import csv_text, two_clouds

X, y = two_clouds()
TRAINED = {method: kind.name for kind in kinds() if kind.takes == "features" for method in kind.methods}
every_method = pytest.mark.parametrize("method", TRAINED, ids=lambda method: method.name)


@dataclass
class Scaled:
    """The exact PUB, asked at ``share`` of the L that it is given."""

    share: float
    name = "scaled"

    def gap(self, *, log_inv_delta, **counts):
        exact = mc.get_pub("hypergeometric" if "n_test" in counts else "binomial")
        return exact.gap(log_inv_delta=self.share * log_inv_delta, **counts)


def scaled(sampling, share):
    return type("Outside", (Scaled, sampling), {})(share)


def constant(sampling, bound):
    def gap(self, *, errors, n, **_):
        return bound - Fraction(errors, n)

    return type("Constant", (sampling,), {"name": "constant", "gap": gap})()


def confirmed(pub):
    return registry.pub_of_kind(pub, type(pub).__base__, "a test")


def certify(method, pub):
    length = {"rounds" if TRAINED[method] == "boosting" else "max_steps": 8}
    return mc.certify(X, y, model=TRAINED[method], method=method.name, pub=pub, seed=0, **length)


@every_method
def test_a_copy_of_the_exact_pub_passes_and_changes_nothing(method):
    theirs = certify(method, scaled(method.pub_type, 1))
    assert theirs.trace == certify(method, "hypergeometric" if method.has_ghost else "binomial").trace
    assert theirs.risk_bound < 1
    assert mc.verify(theirs, X, y).passed


@every_method
def test_a_value_that_is_too_low_stops_every_kind_of_run(method):
    low = scaled(method.pub_type, 0.8)
    runs = [lambda: certify(method, low)]
    if estimator := {"perceptron": mc.CertifiedPerceptron, "tree": mc.CertifiedTree}.get(TRAINED[method]):
        runs += [
            lambda: estimator(method=method.name, pub=low).fit(X, y),
            lambda: mc.compare(X, y, model=TRAINED[method], pub=low, max_steps=8),
        ]
    for run in runs:
        with pytest.raises(mc.InputError, match=r"^the PUB 'scaled' is too low.*second try"):
            run()


def test_the_framework_confirms_too():
    rows = X[:, :1].round() % 4
    with pytest.raises(mc.InputError, match="too low"):
        framework.certify_finite(Threshold(), rows, rows[:, 0] >= 2, pub=scaled(mc.IidPub, 0.8))


def test_every_value_that_compare_takes_is_confirmed():
    asked = []

    class LowOnce(mc.WithoutReplacementPub):
        name, low_at = "low-once", None

        def gap(self, **arguments):
            asked.append(arguments)
            return -1.0 if arguments == self.low_at else mc.get_pub("hypergeometric").gap(**arguments)

    pub = LowOnce()
    entries = mc.compare(X, y, pub=pub, max_steps=2, seed=0).entries
    assert "gat-2001" in {entry.name for entry in entries if entry.pub == "low-once"}
    for arguments in list(asked):
        pub.low_at = arguments
        with pytest.raises(mc.InputError, match="too low"):
            mc.compare(X, y, pub=pub, max_steps=2, seed=0)


def test_a_class_of_both_kinds_is_held_to_the_tail_of_the_run():
    class Both(mc.IidPub, mc.WithoutReplacementPub):
        name = "both"

        def gap(self, *, n_test=None, **arguments):
            return mc.get_pub("binomial").gap(**arguments)

    counts = {"errors": 3, "n": 100, "weight": Fraction(1, 10)}
    assert framework.weighted_bound(**counts, pub=Both) == framework.weighted_bound(**counts, pub="binomial")
    with pytest.raises(mc.InputError, match=r"too low.* in the two samples together"):
        framework.weighted_bound(**counts, n_test=10, pub=Both)


def test_a_built_in_whose_gap_is_replaced_is_built_in_no_longer():
    counts = {"errors": 3, "n": 100, "weight": Fraction(1, 10)}
    before = framework.weighted_bound(**counts, pub="binomial")
    changed = mc.get_pub("binomial")
    changed.gap = lambda **_: 0.0
    with pytest.raises(mc.InputError, match="cannot take the built-in name"):
        framework.weighted_bound(**counts, pub=changed)
    changed.name = "mine"
    with pytest.raises(mc.InputError, match="'mine' is too low"):
        framework.weighted_bound(**counts, pub=changed)
    assert framework.weighted_bound(**counts, pub="binomial") == before


@every_method
def test_verify_refuses_a_low_bound_even_if_its_own_pub_vouches_for_it(method, monkeypatch):
    low = scaled(method.pub_type, 0.8)
    monkeypatch.setattr(registry, "confirmed", lambda pub, kind: pub)
    unconfirmed = certify(method, low)
    for given in None, low:
        assert "is below what the PUB gives" in mc.verify(unconfirmed, X, y, pub=given).mismatch


@every_method
def test_a_supplied_pub_can_refuse_a_bound_that_is_not_its_own(method):
    issued = certify(method, scaled(method.pub_type, 1.5))
    assert mc.verify(issued, X, y, pub=scaled(method.pub_type, 1.5)).passed
    assert not mc.verify(issued, X, y, pub=scaled(method.pub_type, 2)).passed


def test_the_message_has_the_counterexample():
    with pytest.raises(mc.InputError) as refusal:
        confirmed(constant(mc.IidPub, Fraction(1, 4))).gap(errors=0, n=2, log_inv_delta=math.log(4))
    for words in "errors=0, n=2", "by 0.25", "bound is 0.5", "above 0.25", "probability 0.5625", "= 0.2500":
        assert words in str(refusal.value)
    with pytest.raises(
        mc.InputError, match=r"With 2 errors in the two .* probability 0.1667, but delta = 0.1353"
    ):
        confirmed(constant(mc.WithoutReplacementPub, 0.5)).gap(errors=0, n=2, n_test=2, log_inv_delta=2.0)


@pytest.mark.parametrize(
    ("bound", "is_rounding"), [(Fraction(1 - 0.9) + Fraction(9, 10), True), (0.99, False)]
)
def test_the_message_says_when_only_rounding_is_to_blame(bound, is_rounding):
    with pytest.raises(mc.InputError, match="too low") as refusal:
        confirmed(constant(mc.WithoutReplacementPub, bound)).gap(errors=9, n=10, n_test=1, log_inv_delta=3.0)
    assert ("so round the gap up" in str(refusal.value)) == is_rounding


@pytest.mark.parametrize("sizes", [{"n": 5}, {"n": 5, "n_test": 3}])
@pytest.mark.parametrize(
    ("errors", "bound", "L", "passes"),
    [
        (0, -1, 3.0, False),
        (2, 0, 3.0, False),
        (5, 0.999, 1e-9, False),
        (5, 0, 0.0, True),
        (2, 1e-320, 0.0, True),
        (4, 0.999, 1e100, False),
        (5, 1, 1e100, True),
        (0, math.inf, 3.0, True),
    ],
)
def test_the_edges(sizes, errors, bound, L, passes):
    pub = confirmed(constant(mc.WithoutReplacementPub if "n_test" in sizes else mc.IidPub, bound))
    if passes:
        assert pub.gap(errors=errors, log_inv_delta=L, **sizes) == pytest.approx(bound - errors / 5)
    else:
        with pytest.raises(mc.InputError, match="too low"):
            pub.gap(errors=errors, log_inv_delta=L, **sizes)


def test_the_command_writes_no_certificate(cli, tmp_path):
    (tmp_path / "low.py").write_text(
        "import sympy\nlow = sympy.sqrt(sympy.Symbol('L') / sympy.Symbol('n')) / 9"
    )
    (tmp_path / "data.csv").write_text(csv_text(X, y))
    options = ("--method", "untouched", "--pub", f"{tmp_path}/low.py:low", "--out", tmp_path / "cert.json")
    result = cli("certify", tmp_path / "data.csv", *options)
    assert (result.status, result.out, (tmp_path / "cert.json").exists()) == (2, "", False)
    assert "'low' is too low" in result.err
