"""certify_tree and certify_fitted_tree as a caller sees them."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.core.rows import draw_pilot
from microchoice.kinds.tree.certificate import rules
from microchoice.kinds.tree.fitted import branches_of
from microchoice.kinds.tree.growing import weakest_links
from microchoice.kinds.tree.nodes import Split
from tests.samples import two_clouds, write_csv

X, y = two_clouds(rows=600)
HOLED = np.where(np.random.default_rng(1).random(X.shape) < 0.1 + 0.2 * y[:, None], np.nan, X)
# Rounded straight to float32 these differ, but not by way of float64.
HUGE = 2**60 + (2**36 + 1) * y[:, None]
every_method = pytest.mark.parametrize("method", ["binned", "continuous"])


class Contrary(DecisionTreeClassifier):
    def predict(self, X):
        return 1 - super().predict(X)


def beside_thresholds(tree):
    """Rows that reach each split, with its column at, and one float32 and one float64 either side of, its threshold."""
    inner, paths, rows = tree.tree_, tree.decision_path(X).tocsc(), []
    for node in np.flatnonzero((inner.feature >= 0) & np.isfinite(inner.threshold)):
        for row in X[paths[:, [node]].indices[:1]]:
            threshold = inner.threshold[node]
            near = [
                np.nextafter(kind(threshold), kind(side))
                for kind in (np.float32, float)
                for side in (-99, 99)
            ]
            for value in (threshold, np.float32(threshold), *near, np.nan):
                rows.append(np.where(np.arange(3) == inner.feature[node], float(value), row))
    return np.array(rows)


@pytest.mark.parametrize("features", [X, HOLED], ids=["complete", "missing"])
@pytest.mark.parametrize(
    "tree",
    [
        DecisionTreeClassifier(random_state=0),
        DecisionTreeClassifier(max_depth=3, class_weight={"no": 20, "yes": 1}, random_state=0),
        ExtraTreeClassifier(max_leaf_nodes=30, random_state=0),
    ],
    ids=["full", "weighted", "extra"],
)
def test_a_fitted_tree_predicts_as_scikit_learn_does_and_is_counted_unweighted(tree, features):
    labels = np.where(y, "yes", "no")
    tree.fit(features, labels, sample_weight=np.arange(600) % 4)
    cert = mc.Certificate.from_json(mc.certify_fitted_tree(tree, features, labels).to_json())
    for rows in (features, HOLED, beside_thresholds(tree)):
        assert np.array_equal(cert.predict(rows), tree.predict(rows))
    assert cert.train_errors == (tree.predict(features) != labels).sum() > 0
    assert (cert.n, cert.n_test, cert.method) == (600, 2400, "continuous")


@pytest.mark.parametrize("labels", [y, np.zeros(600)], ids=["two classes", "one class"])
def test_a_tree_of_one_leaf(labels):
    cert = mc.certify_fitted_tree(
        DecisionTreeClassifier(min_samples_split=999).fit(X, labels), X, labels, assume="one-class"
    )
    assert cert.trace[0].log_inv_delta == pytest.approx(np.log(2 * 2 * 2 / 0.05))
    assert len(cert.tree) == len(set(cert.predict(X))) == len(rules(cert)) == 1


def test_a_very_deep_tree():
    line, labels = np.arange(1500.0)[:, None], np.arange(1500) % 2
    tree = DecisionTreeClassifier().fit(line, labels)
    cert = mc.Certificate.from_json(
        mc.certify_fitted_tree(tree, line, labels, assume="x0-is-a-feature").to_json()
    )
    assert tree.get_depth() > 1400
    assert (cert.train_errors, cert.risk_bound, len(rules(cert))) == (0, 1, 2998)
    assert np.array_equal(cert.predict(line), labels)


def test_a_fitted_tree_finds_its_columns_by_name_and_may_meet_other_classes():
    frame = (
        pd.DataFrame(X, columns=["a", "b", "c"])
        .assign(c=pd.Categorical(X[:, 2] > 1).codes)
        .astype({"c": "category"})
    )
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(frame, y + 1)
    labels = np.where(np.arange(600) < 10, 0, y + 1)
    cert = mc.certify_fitted_tree(tree, frame[["c", "a", "b"]], labels)
    assert (cert.classes, cert.train_errors) == ((0, 1, 2), (tree.predict(frame) != labels).sum())
    assert np.array_equal(cert.predict(frame[["b", "c", "a"]]), tree.predict(frame))


@pytest.mark.parametrize(
    ("tree", "features", "labels", "cause"),
    [
        (DecisionTreeRegressor().fit(X, y), X, y, "DecisionTreeRegressor: it is a regressor"),
        (RandomForestClassifier(2).fit(X, y), X, y, "RandomForestClassifier: it is a forest"),
        (GradientBoostingClassifier(), X, y, "forest or ensemble"),
        (GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1]}).fit(X, y), X, y, "best_estimator_"),
        (DecisionTreeClassifier().fit(X, np.c_[y, y]), X, np.c_[y, y], "several outputs"),
        (DecisionTreeClassifier(), X, y, "not fitted"),
        (Contrary().fit(X, y), X, y, "predicts 600 rows otherwise"),
        (DecisionTreeClassifier().fit(HUGE, y), HUGE, y, "integers above 2"),
        (DecisionTreeClassifier().fit(X, y), X[:, :2], y, "2 columns, but the tree was fitted on 3"),
        (DecisionTreeClassifier().fit(X, y), X, y.astype(str), "not the classifier's"),
    ],
)
def test_what_the_bound_does_not_cover_is_refused_by_name(tree, features, labels, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.certify_fitted_tree(tree, features, labels)


@every_method
@pytest.mark.parametrize("features", [X, HOLED, scipy.sparse.csr_array(np.where(HOLED < 0, 0, HOLED))])
def test_a_grown_tree_is_the_one_that_was_counted(method, features):
    cert = mc.certify_tree(features, y, method=method, seed=4)
    pilot = draw_pilot(600, Draws(4), wanted=method == "binned")
    assert cert.n == 600 - len(pilot)
    assert cert.train_errors == np.delete(cert.predict(features) != y, pilot).sum()
    assert cert.risk_bound == min(line.risk_bound for line in cert.trace) < 0.4
    assert (
        cert.trace[cert.step].splits
        == sum(isinstance(node, Split) for node in cert.tree)
        < cert.trace[-1].splits
    )


@every_method
def test_text_columns_and_missing_values_appear_in_the_rules(method):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"colour": rng.choice(["red", "green", None], 3000), "size": rng.choice([1, 2, np.nan], 3000)}
    )
    labels = np.where(frame["colour"] == "red", "a", np.where(frame["size"].isna(), "b", "c"))
    cert = mc.certify_tree(frame, labels, method=method, seed=0)
    text = "\n".join(rules(cert))
    assert (cert.train_errors, len(cert.tree)) == (0, 5)
    assert all(part in text for part in ("if colour is 'red': 'a'", "if size is missing: 'b'"))
    assert cert.predict(pd.DataFrame({"size": [2.0], "colour": ["violet"]})).tolist() == ["c"]


@every_method
def test_huge_integers_take_one_branch_in_any_container(method):
    cert = mc.certify_tree(HUGE, y, method=method, seed=0)
    assert np.array_equal(cert.predict(HUGE), cert.predict(pd.DataFrame(HUGE)))


def test_a_printed_threshold_draws_the_same_line():
    tree = DecisionTreeClassifier(max_depth=1).fit(X[:, :1] / 3, y)
    cert = mc.certify_fitted_tree(tree, X[:, :1] / 3, y)
    shown = np.float32(rules(cert)[0].split()[3].rstrip(":"))
    assert cert.predict([[shown], [np.nextafter(shown, np.float32(9))]]).tolist() == [0, 1]


@every_method
def test_degenerate_data_gives_a_leaf(method):
    for features, options in [(np.zeros((600, 2)), {}), (X, {"max_steps": 0}), (X[:5], {})]:
        assert len(mc.certify_tree(features, y[: len(features)], method=method, seed=0, **options).tree) == 1


def test_a_tree_can_tell_one_class_from_the_rest():
    labels = np.where(y, "cat", np.where(X[:, 0] > 0, "dog", "eel"))
    assert mc.certify_tree(X, labels, positive="cat", seed=0).trace == mc.certify_tree(X, y, seed=0).trace


@pytest.mark.parametrize(
    ("method", "fits", "misfit"), [("binned", "kl", "gat-wor"), ("continuous", "gat-wor", "kl")]
)
def test_a_method_takes_any_pub_of_its_kind(method, fits, misfit):
    other, default = (mc.certify_tree(X, y, method=method, pub=pub, seed=0) for pub in (fits, None))
    assert other.risk_bound > default.risk_bound
    with pytest.raises(mc.InputError, match=f"{misfit!r} is for"):
        mc.certify_tree(X, y, method=method, pub=misfit)


@pytest.mark.parametrize("seed", range(5))
def test_the_weakest_links_hold_the_best_subtree_at_every_price(seed):
    rng = np.random.default_rng(seed)
    fitted = DecisionTreeClassifier(max_leaf_nodes=12, random_state=0).fit(*two_clouds(distance=1, seed=seed))
    tree, prices = branches_of(fitted), rng.uniform(1, 5, fitted.tree_.node_count)
    errors = np.rint(fitted.tree_.n_node_samples * fitted.tree_.value[:, 0].min(axis=1)).astype(int)

    def subtrees(node):
        if tree.left[node] < 0:
            return [(errors[node], 0.0)]
        pairs = itertools.product(subtrees(tree.left[node]), subtrees(tree.right[node]))
        return [(errors[node], 0.0), *((m + k, prices[node] + p + q) for (m, p), (k, q) in pairs)]

    sequence = [(m, prices[kept].sum()) for kept, m in weakest_links(tree, errors, prices)]
    for rate in np.geomspace(0.01, 100, 60):
        best, found = (min(m + rate * price for m, price in options) for options in (subtrees(0), sequence))
        assert found == pytest.approx(best)


def test_the_command_prints_rules_and_refuses_perceptron_options(cli, tmp_path):
    path = write_csv(tmp_path, X, y)
    assert "  if f" in cli("certify", path, "--model", "tree", "--seed", 0).out
    cert = json.loads(cli("certify", path, "--model", "tree", "--method", "continuous", "--json").out)
    assert (cert["model"], cert["pub"]) == ("tree", "hypergeometric")
    for flags in (["--restarts", 2], ["--no-bias"], ["--method", "paper"], ["--n-test", 9]):
        assert cli("certify", path, "--model", "tree", *flags).status == 2


def test_compare_sets_both_methods_beside_a_holdout(cli, tmp_path):
    result = json.loads(
        cli("compare", write_csv(tmp_path, X, y), "--model", "tree", "--seed", 1, "--json").out
    )
    rows = {entry["name"]: entry for entry in result["entries"]}
    for method in ("binned", "continuous"):
        assert rows[method]["risk_bound"] == mc.certify_tree(X, y, method=method, seed=1).risk_bound

    held = Draws(1).pilot(600, 120)
    rest = np.delete(np.arange(600), held)
    tree = DecisionTreeClassifier(max_leaf_nodes=rows["holdout"]["step"] + 1, random_state=1).fit(
        X[rest], y[rest]
    )
    errors = (tree.predict(X[held]) != y[held]).sum()
    assert rows["holdout"]["risk_bound"] == pytest.approx(
        scipy.stats.beta.isf(0.05, errors + 1, 120 - errors)
    )
    sized = mc.certify_tree(X[rest], y[rest], seed=1)
    assert rows["holdout"]["step"] == sized.trace[sized.step].splits
    assert any("capped at the size that binned keeps" in note for note in result["notes"])
    assert result["majority_errors"] == min(y.sum(), 600 - y.sum())


def test_the_plot_shows_error_and_bound_by_size():
    cert = mc.certify_tree(X, y, seed=0)
    bound, error, *_ = cert.plot().axes[0].lines
    assert bound.get_xydata().tolist() == [[line.splits, line.risk_bound] for line in cert.trace]
    assert error.get_xydata().tolist() == [[line.splits, line.errors / cert.n] for line in cert.trace]
