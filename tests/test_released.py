"""A program that uses every name, keyword and flag of release 1.0.0. released.json has what that release gave it.

Neither is ever rewritten. Only the public interface may be imported here, so that this file runs on 1.0.0 too.
"""

import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice import framework

RECORDED = json.loads(Path(__file__).with_name("released.json").read_bytes())
ROWS = np.arange(300)[:, None]
X = (ROWS * [37, 59, 83] % [101, 103, 107] - 50) / 8
y = (X[:, 0] + X[:, 1] / 4 > 0).astype(int) ^ (ROWS[:, 0] % 41 == 0)
COMMON = "model method pub pub_built_in delta seed max_steps risk_bound rows n n_test train_errors step"
COMMON += " majority_errors classes positive fingerprint outcomes"
OWN = {"perceptron": "weights intercept fill keep bias scale restarts restart step_weights", "tree": ""}
TREE = {"delta": 0.1, "method": "continuous", "pub": "serfling", "max_steps": 4, "n_test": 500}
PERCEPTRON = TREE | {"method": "exact", "keep": "last", "bias": False, "scale": False, "restarts": 2}


def halves(j):
    return Fraction(1, 2 ** (j + 1))


def require_released(name, found):
    """Floats may differ in their last digits from one machine to another."""
    found = json.loads(json.dumps(found), parse_float=lambda text: pytest.approx(float(text), rel=1e-9))
    assert found == RECORDED[name]


def facts(cert):
    again = mc.Certificate.from_json(cert.to_json())
    result = mc.verify(again, X, y, pub=None)
    assert again == cert
    assert (bool(result), result.passed, result.mismatch, result.warnings) == (
        True,
        True,
        None,
        cert.warnings,
    )
    assert all([result.cannot_know, cert.assumptions, cert.checksum, cert.issued_by, cert.procedure_version])
    assert cert.format_version >= 1
    kept = cert.trace[cert.step]
    return [
        *(getattr(cert, name) for name in f"{COMMON} {OWN[cert.model]}".split()),
        *(cert.columns.names, len(cert.trace), kept.errors, kept.log_inv_delta, kept.risk_bound),
        cert.predict(X[:8]).tolist(),
    ]


CERTIFIED = {
    "paper": lambda: mc.certify_perceptron(X, y, seed=1),
    "exact": lambda: mc.certify_perceptron(X=X, y=y, **PERCEPTRON, positive=0, seed=2, step_weights=halves),
    "untouched": lambda: mc.certify_perceptron(X, y, method="untouched", seed=3),
    "binned": lambda: mc.certify_tree(X, y, max_steps=2, seed=4),
    "continuous": lambda: mc.certify_tree(X=X, y=y, **TREE, positive=0, seed=5),
    "fitted": lambda: mc.certify_fitted_tree(
        tree=DecisionTreeClassifier(max_depth=1).fit(X, y), X=X, y=y, delta=0.1, pub="gat-wor", n_test=400
    ),
}


@pytest.mark.parametrize("name", CERTIFIED)
def test_the_functions(name):
    require_released(name, facts(CERTIFIED[name]()))


def test_the_estimators():
    perceptron = mc.CertifiedPerceptron(**PERCEPTRON, step_weights=halves, random_state=6).fit(X, y)
    tree = mc.CertifiedTree(**TREE, random_state=7).fit(X, y)
    for model in (perceptron, tree):
        found = [model.classes_.tolist(), model.n_features_in_, model.predict(X[:8]).tolist()]
        require_released(type(model).__name__, [*found, model.score(X, y), *facts(model.certificate_)])
    require_released("decision_function", perceptron.decision_function(X[:3]).tolist())


class Loose(mc.IidPub):
    name = "loose"

    def gap(self, *, errors, n, log_inv_delta):
        return math.sqrt(log_inv_delta / n)


class Zero(mc.WithoutReplacementPub):
    name = "zero"

    def gap(self, *, errors, n, n_test, log_inv_delta):
        return 0.0


def test_the_pubs():
    n, L = sympy.symbols("n L")
    iid = ["hoeffding", "kl", "binomial", Loose, mc.pub_from_formula(sympy.sqrt(L / n), name="root")]
    ghost = ["gat-wor", "serfling", "bardenet-maillard", "hypergeometric", Zero()]
    at = {"errors": 5, "n": 100, "log_inv_delta": 3.0}
    gaps = [mc.get_pub(pub=pub).gap(**at) for pub in iid]
    require_released("gaps", gaps + [mc.get_pub(pub).gap(**at, n_test=50) for pub in ghost])
    cert = mc.certify_perceptron(X, y, method="untouched", pub=Loose, max_steps=5, seed=0)
    require_released("outside", [cert.risk_bound, mc.verify(certificate=cert, X=X, y=y, pub=Loose()).passed])
    report = mc.check_pub(Zero)
    assert "refused" in str(report)
    assert report.checks["level"].detail
    require_released("check_pub", [report.passed, list(report.checks)])
    with pytest.raises(mc.InputError) as refusal:
        mc.get_pub("absent")
    assert isinstance(refusal.value, ValueError)


class Threshold:
    initial = 3

    def predict(self, state, X):
        return (X[:, 0] > state).astype(int)

    def alternatives(self, state):
        return [state - 1, state + 1]

    def most_alternatives(self, state, X, y, n_test):
        return 2

    def select(self, state, X, y, rng):
        return min(self.alternatives(state), key=lambda one: (self.predict(one, X) != y).sum())

    def update(self, state, x, label):
        return state - 1 if label else state + 1


def test_the_framework():
    f = framework
    forms = (f.FiniteAlgorithm, f.ContinuousAlgorithm, f.MistakeDrivenAlgorithm)
    finite, continuous, driven = (type("Learner", (Threshold, form), {})() for form in forms)
    shared = {"delta": 0.1, "step_weights": halves, "max_steps": 4, "keep": "last", "seed": 0}
    runs = [
        f.certify_finite(finite, X, y, pub="kl", q=f.uniform, **shared),
        f.certify_continuous(continuous, X, y, pub="serfling", n_test=400, **shared),
        f.certify_mistake_driven(driven, X, y, pub="serfling", n_test=400, **shared),
    ]
    assert all(isinstance(run, f.CertifiedRun) for run in runs)
    require_released(
        "runs", [[r.state, r.risk_bound, r.train_errors, r.step, r.seed, len(r.trace)] for r in runs]
    )
    measures = [
        f.measure(finite, max_steps=2, q=f.geometric_precedence(n=1, n_test=2), step_weights=halves),
        f.best_path_measure(finite, max_steps=2, q=f.langford_blum(is_likely=lambda old, new: new < old)),
        f.measure(f.condition(continuous, X[:5], y[:5], n=2, seeds=[0]), max_steps=1),
    ]
    require_released("measures", [{state: str(weight) for state, weight in one.items()} for one in measures])
    require_released("alternatives", f.alternatives(finite, 3, samples=[(X, y)], seeds=[0]))
    bound = f.weighted_bound(errors=3, n=100, weight=0.25, pub="gat-wor", delta=0.1, n_test=200)
    require_released("weighted_bound", bound)


READING = "data.csv --label y --positive 0 --drop c --text kind --header --decimal ,"
FLAGS = {
    "perceptron": "--method exact --keep last --no-bias --no-scale --restarts 2",
    "tree": "--method continuous",
}


@pytest.mark.parametrize("model", FLAGS)
def test_the_commands(model, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [["y", "a", "b", "c", "kind"], *([y[i], *X[i], i % 3] for i in range(300))]
    Path("data.csv").write_text("".join(";".join(map(str, row)).replace(".", ",") + "\n" for row in rows))
    flags = f"{READING} --model {model} {FLAGS[model]} --pub serfling --delta 0.1 --max-steps 4 --n-test 500"
    flags = [*flags.split(), "--seed", 8, "--json"]

    certified = cli("certify", *flags, "--plot", "a.svg", "--out", "cert.json", "--max-risk", 0.01)
    compared = cli("compare", *flags, "--plot", "b.pdf")
    reading = ["cert.json", "data.csv", "--header", "--decimal", ","]
    results = [certified, compared, cli("verify", *reading), cli("predict", *reading, "--out", "out.csv")]
    assert all(Path(name).stat().st_size for name in ("a.svg", "b.pdf"))
    fields = json.loads(certified.out)
    found = [
        [result.status for result in results],
        [fields[name] for name in f"{COMMON.removesuffix('outcomes')} {OWN[model]}".split()],
        [[entry["name"], entry["risk_bound"]] for entry in json.loads(compared.out)["entries"]],
        Path("out.csv").read_text().split()[:9],
    ]
    require_released(f"commands for a {model}", found)


def test_the_commands_about_pubs(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sympy\nroot = sympy.sqrt(sympy.Symbol('L') / sympy.Symbol('n'))"
    )
    pub, cert = f"{tmp_path / 'mine.py'}:root", tmp_path / "cert.json"
    results = [
        cli("certify", "--method", "untouched", "--pub", pub, "--max-steps", 3, "--seed", 0, "--out", cert),
        cli("verify", cert, "--pub", pub),
        cli("check-pub", "hoeffding"),
        cli("check-pub", "absent"),
        cli("--version"),
        cli("pubs"),
    ]
    assert "bardenet-maillard" in results[-1].out
    require_released("statuses", [result.status for result in results])
