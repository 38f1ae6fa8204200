"""A row in the table of methods is all that a new method needs in order to run."""

import json
from dataclasses import replace

import pytest

import microchoice as mc
from microchoice import registry
from microchoice.core.methods import Method
from microchoice.core.trees import binned_choices
from microchoice.core.untouched import untouched
from tests.samples import two_clouds, write_csv

X, y = two_clouds()


def untouched_at_half_delta(path, settings):
    return untouched(path, replace(settings, delta=settings.delta / 2))


ADDED = {
    "perceptron": Method("second", "kl", untouched_at_half_delta),
    "tree": Method("second", "kl", lambda split: 2 * binned_choices(split), pilot_cuts=True),
}
CERTIFY = {"perceptron": mc.certify_perceptron, "tree": mc.certify_tree}
ESTIMATOR = {"perceptron": mc.CertifiedPerceptron, "tree": mc.CertifiedTree}


@pytest.fixture(params=list(ADDED))
def model(request, monkeypatch):
    """A model that has a second IID method, for the length of one test."""
    kind = registry.get_kind(request.param)
    monkeypatch.setitem(registry.KINDS, kind.name, replace(kind, methods=(*kind.methods, ADDED[kind.name])))
    return kind.name


def test_a_second_iid_method_runs_its_own_bound_everywhere(model, cli, tmp_path):
    options = {"max_steps": 9, "seed": 0}
    cert = CERTIFY[model](X, y, method="second", **options)
    first = CERTIFY[model](X, y, method="binned" if model == "tree" else "untouched", pub="kl", **options)
    assert (cert.method, cert.pub) == ("second", "kl")
    assert cert.risk_bound > first.risk_bound
    assert ESTIMATOR[model](method="second", max_steps=9, random_state=0).fit(X, y).certificate_ == cert
    assert mc.compare(X, y, model=model, **options)["second"].risk_bound == cert.risk_bound
    flags = [write_csv(tmp_path, X, y), "--model", model, "--method", "second", "--max-steps", 9, "--seed", 0]
    assert json.loads(cli("certify", *flags, "--json").out)["risk_bound"] == cert.risk_bound
    assert json.loads(cli("compare", *flags, "--json").out)["entries"][0]["risk_bound"] == cert.risk_bound


def test_it_is_not_verified_by_another_method_s_check(model):
    cert = CERTIFY[model](X, y, method="second", max_steps=2, seed=0)
    assert "no check of the method 'second'" in mc.verify(cert, X, y).mismatch
    assert mc.Certificate.from_json(cert.to_json()) == cert


def test_an_unknown_name_is_refused_by_name(model, cli, tmp_path):
    for run in (
        lambda: CERTIFY[model](X, y, method="third"),
        lambda: ESTIMATOR[model](method="third").fit(X, y),
        lambda: mc.compare(X, y, model=model, method="third"),
        lambda: mc.compare(X, y, model="third"),
    ):
        with pytest.raises(mc.InputError, match="'third'"):
            run()
    for command in ("certify", "compare"):
        result = cli(command, write_csv(tmp_path, X, y), "--model", model, "--method", "third")
        assert result.status == 2
        assert "'second', not 'third'" in result.err
    with pytest.raises(mc.InputError, match="'third'"):
        mc.verify(replace(CERTIFY[model](X, y, max_steps=1), method="third"), X, y)


def test_every_method_has_a_name_of_its_own():
    names = [method.name for kind in registry.kinds() for method in kind.methods]
    assert len(set(names)) == len(names)
