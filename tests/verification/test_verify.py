"""verify accepts what was issued, and names what was changed."""

import functools
import json
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.certificate.checksum import with_checksum
from microchoice.core import lift, ranks
from microchoice.data import dataset
from microchoice.pubs import inverted
from microchoice.pubs.registry import BUILT_IN
from tests.samples import csv_text, leaves, two_clouds, write_csv

X, y = two_clouds()
KINDS = ["paper", "exact", "untouched", "binned", "continuous", "fitted"]
PERCEPTRONS, TREES = KINDS[:3], KINDS[3:]


def certify(kind, features=X, labels=y, **options):
    if kind == "fitted":
        tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(features, labels)
        return mc.certify_fitted_tree(tree, features, labels, **options)
    run = mc.certify_perceptron if kind in PERCEPTRONS else mc.certify_tree
    return run(features, labels, **{"method": kind, "max_steps": 12, "seed": 5, **options})


issued = functools.cache(certify)


def edited(kind, path, change):
    """The certificate with one JSON value changed. "kept" in a path stands for the step kept."""
    fields = holder = json.loads(issued(kind).to_json())
    *parents, last = (fields["step"] if key == "kept" else key for key in path)
    for key in parents:
        holder = holder[key]
    holder[last] = change(holder[last])
    return mc.Certificate.from_json(json.dumps(fields))


def below(value):
    return math.nextafter(value, -math.inf)


@pytest.mark.parametrize("kind", KINDS)
def test_an_issued_certificate_verifies_in_any_container(kind):
    cert = mc.Certificate.from_json(issued(kind).to_json())
    for features in (X, scipy.sparse.csr_matrix(X), pd.DataFrame(X, columns=list("abc"))):
        result = mc.verify(cert, features, y.astype(float))
        assert (bool(result), result.passed, result.mismatch) == (True, True, None)


@pytest.mark.parametrize("kind", PERCEPTRONS)
@pytest.mark.parametrize(
    "options",
    [
        {"restarts": 4},
        {"keep": "last", "max_steps": 400, "bias": False, "scale": False},
        {"max_steps": 0},
        {"delta": 0.999, "assume": "low-confidence"},
        {"delta": 1e-300},
        {"step_weights": lambda j: Fraction(j in (0, 1, 2, 4), 4), "keep": "last"},
        {"step_weights": lambda j: 0.0},
    ],
    ids=lambda options: "-".join(options),
)
def test_every_option_verifies(kind, options):
    assert mc.verify(certify(kind, **options), X, y).mismatch is None


@pytest.mark.parametrize("pub", BUILT_IN.values(), ids=list(BUILT_IN))
def test_every_pub_verifies(pub):
    iid, separable = isinstance(pub, mc.IidPub), two_clouds(rows=60, distance=8)
    for kind in ["untouched", "binned"] if iid else ["paper", "exact", "continuous"]:
        for data, n_test in [((X, y), 3), ((X, y), 10**9), (separable, None)]:
            cert = certify(kind, *data, pub=pub, n_test=None if iid else n_test)
            assert mc.verify(cert, *data).mismatch is None


FORGERIES = [
    (KINDS, ["risk_bound"], below, "risk_bound"),
    (KINDS, ["risk_bound"], lambda bound: bound + 0.01, "risk_bound"),
    (KINDS, ["delta"], lambda delta: delta * 0.999, "log_inv_delta"),
    (KINDS, ["delta"], lambda delta: delta * 1.001, "log_inv_delta"),
    (KINDS, ["delta"], lambda _: 0, "delta"),
    (KINDS, ["train_errors"], lambda m: m - 1, "train_errors"),
    (KINDS, ["n"], lambda n: n + 1, "n:"),
    (KINDS, ["rows"], lambda rows: rows + 1, "rows"),
    (KINDS, ["majority_errors"], lambda m: m + 1, "majority_errors"),
    (KINDS, ["step"], lambda _: -1, "step"),
    (KINDS, ["pub"], lambda _: "os.py:system", "pub"),
    (KINDS, ["pub_built_in"], lambda _: False, "pub_built_in"),
    (KINDS, ["trace", "kept", "log_inv_delta"], below, "log_inv_delta"),
    (KINDS[:4], ["seed"], lambda seed: seed + 1, ""),
    (PERCEPTRONS, ["weights", 1], below, "weights[1]"),
    (PERCEPTRONS, ["intercept"], below, "intercept"),
    (PERCEPTRONS, ["fill", 0], below, "fill[0]"),
    (PERCEPTRONS, ["restarts"], lambda _: 2, "log_inv_delta"),
    (PERCEPTRONS, ["positive"], lambda _: 0, "weights"),
    (PERCEPTRONS, ["trace", 2, "errors"], lambda m: m - 1, "trace[2].errors"),
    (PERCEPTRONS, ["trace", 2, "risk_bound"], lambda bound: bound * (1 - 1e-9), "trace[2].risk_bound"),
    (PERCEPTRONS, ["step_weights"], lambda _: ["1/2"] * 13, "step_weights"),
    (PERCEPTRONS[:2], ["trace", 1, "rank"], lambda rank: rank + 1, "trace[1].rank"),
    (PERCEPTRONS[:2], ["trace", 1, "rank"], lambda rank: rank - 1, "trace[1].rank"),
    (
        PERCEPTRONS[:2],
        ["trace", 1, "alternatives_bound"],
        lambda bound: bound - 1,
        "trace[1].alternatives_bound",
    ),
    (["paper"], ["trace", 1, "alternatives_bound"], lambda bound: bound * (1 - 1e-14), "alternatives_bound"),
    (["paper", "exact", "continuous"], ["n_test"], lambda n: 2 * n, "trace["),
    (["paper"], ["pub"], lambda _: "hoeffding", "wrong kind"),
    (["untouched"], ["trace", 3, "untouched_rows"], lambda rows: rows + 1, "untouched_rows"),
    (["untouched"], ["trace", 3, "untouched_errors"], lambda m: m - 1, "untouched_errors"),
    (TREES, ["tree", 0, "threshold"], lambda threshold: threshold + 0.5, "threshold"),
    (["binned"], ["tree", 0, "threshold"], below, "threshold"),
    (["binned"], ["tree", 0, "missing_left"], lambda left: not left, "missing_left"),
    (TREES, ["tree", 0, "rows"], lambda rows: rows - 1, "tree[0].rows"),
    (TREES, ["tree", -1, "outcome"], lambda outcome: 1 - outcome, "outcome"),
]


@pytest.mark.parametrize(
    ("kind", "path", "change", "named"), [(kind, *rest) for kinds, *rest in FORGERIES for kind in kinds]
)
def test_a_forgery_is_named_even_with_a_fresh_checksum(kind, path, change, named):
    result = mc.verify(with_checksum(edited(kind, path, change)), X, y)
    assert not result
    assert named in result.mismatch
    assert not result.mismatch.startswith("checksum")


@pytest.mark.parametrize("kind", KINDS)
def test_a_bound_lowered_in_both_of_its_places_is_caught_by_the_theory(kind):
    cert = edited(kind, ["trace", "kept", "risk_bound"], lambda bound: bound * (1 - 1e-9))
    forged = with_checksum(replace(cert, risk_bound=cert.trace[cert.step].risk_bound))
    assert "below what the PUB gives" in mc.verify(forged, X, y).mismatch


@pytest.mark.parametrize("kind", ["exact", "untouched", "continuous"])
def test_no_change_to_any_value_verifies_or_crashes(kind):
    tried = 0
    for path, value in leaves(json.loads(issued(kind).to_json())):
        if path[0] != "trace" or path[1] < 2:
            for new in {None, -1, 10**400, "x", below(value) if type(value) is float else 0} - {value}:
                try:
                    passed = mc.verify(edited(kind, path, lambda _, new=new: new), X, y).passed
                except mc.InputError:
                    continue
                tried += 1
                assert not passed, (path, new)
    assert tried > 50


@pytest.mark.parametrize(
    ("kind", "module", "name", "fault"),
    [
        ("paper", lift.GhostSampling, "level", lambda self, delta: Fraction(delta)),
        ("continuous", lift.GhostSampling, "lift", lambda self, rate: float(min(rate, 1))),
        ("binned", inverted.BinomialTail, "gap", lambda self, **_: 0.01),
    ],
)
def test_a_faulty_producer_does_not_fool_its_own_verifier(kind, module, name, fault, monkeypatch):
    monkeypatch.setattr(module, name, fault)
    assert not mc.verify(certify(kind), X, y)


@pytest.mark.parametrize(("kind", "law"), [("paper", ranks.GEOMETRIC), ("exact", ranks.EXACT)])
def test_nor_does_one_that_draws_every_rank_as_one(kind, law, monkeypatch):
    monkeypatch.setitem(vars(law), "draw", lambda **_: 1)  # The law is frozen, and bound into the table.
    assert "is not what the seed draws" in mc.verify(certify(kind), X, y).mismatch


@pytest.mark.parametrize("kind", ["paper", "fitted"])
def test_changed_data_is_a_mismatch(kind):
    nudged, flipped = X.copy(), y.copy()
    nudged[9, 2], flipped[9] = below(X[9, 2]), 1 - y[9]
    for features, labels, named in [
        (nudged, y, "fingerprint"),
        (X, flipped, "fingerprint"),
        (X[::-1], y[::-1], "fingerprint"),
        (X[1:], y[1:], "rows"),
        (X[:, :2], y, "data"),
        (X, y + 1, "classes"),
        (X, y.astype(str), "data"),
    ]:
        assert mc.verify(issued(kind), features, labels).mismatch.startswith(named)


def test_a_deleted_assumption_is_a_mismatch():
    numbered = np.c_[np.arange(400), X]
    cert = certify("paper", numbered, assume="x0-is-a-feature")
    assert "looks like an ID" in mc.verify(with_checksum(replace(cert, assumed=())), numbered, y).mismatch


def test_the_command_verifies_the_same_table_in_another_form(cli, tmp_path):
    cert, other = tmp_path / "cert.json", tmp_path / "other.txt"
    assert cli("certify", write_csv(tmp_path, X, y), "--drop", "f1", "--out", cert).status == 0
    other.write_text(csv_text(X, y, ";").replace(".", ","))
    assert "--decimal" in cli("verify", cert, other).err  # Some cell has a value under the stored mark too.
    result = cli("verify", cert, other, "--decimal", ",")
    assert (result.status, "The certificate has decimal '.'" in result.err) == (0, True)
    assert all(words in result.out for words in ("Verified", "independent draws", "other seeds"))
    for text, named in [
        (csv_text(X + 1, y), "fingerprint"),
        (csv_text(X, y).replace("f0", "g0"), "'f0'"),
        (csv_text(np.c_[X, y], y), "'f3'"),
    ]:
        other.write_text(text)
        result = cli("verify", cert, other)
        assert (result.status, "NOT VERIFIED" in result.out, named in result.out) == (1, True, True)


def test_an_outside_pub_runs_only_when_the_caller_supplies_it(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "import pathlib, microchoice as mc\n"
        "pathlib.Path('ran').touch()\n"
        "class Mine(mc.IidPub):\n"
        "    name = 'mine.py:Mine'\n"
        "    def gap(self, *, errors, n, log_inv_delta): return (log_inv_delta / n) ** 0.5\n"
    )
    cli("certify", "--method", "untouched", "--pub", "mine.py:Mine", "--max-steps", 9, "--out", "cert.json")
    (tmp_path / "ran").unlink()
    assert (cli("verify", "cert.json").status, (tmp_path / "ran").exists()) == (0, False)
    assert (cli("verify", "cert.json", "--pub", "mine.py:Mine").status, (tmp_path / "ran").exists()) == (
        0,
        True,
    )
    assert cli("verify", "cert.json", "--pub", "kl").status == 1


def test_levels_picked_by_their_labels_do_not_verify(monkeypatch):
    frame, honest = pd.DataFrame({"a": [f"v{i % 150}" for i in range(400)]}), dataset.describe

    def picked(table):
        columns = honest(table)
        return replace(columns, levels={"a": columns.levels["a"][:20]})

    with monkeypatch.context() as patch:
        patch.setattr(dataset, "describe", picked)
        forged = certify("untouched", frame)
    assert "not the certificate's levels" in mc.verify(forged, frame, y).mismatch


def test_columns_that_were_not_offered_are_pointed_out():
    frame = pd.DataFrame(X, columns=list("abc"))
    assert "'b', 'c'" in mc.verify(certify("continuous", frame[["a"]]), frame, y).warnings[-1]


def test_very_long_step_weights_are_stored_and_declared():
    decay = Fraction(0.99)
    noisy = two_clouds(rows=3000, distance=1)
    cert = certify("untouched", *noisy, max_steps=300, step_weights=lambda j: (1 - decay) * decay**j)
    result = mc.verify(mc.Certificate.from_json(cert.to_json()), *noisy)
    assert (result.passed, len(cert.trace)) == (True, 301)
    assert "step weights" in cert.assumptions[-1]
    assert "step weights" in result.cannot_know[-1]


def test_an_unnamed_formula_verifies_under_any_name():
    formula = sympy.sympify("sqrt(L / n)")
    assert mc.verify(certify("untouched", pub=formula), X, y, pub=mc.pub_from_formula(formula, name="mine"))
