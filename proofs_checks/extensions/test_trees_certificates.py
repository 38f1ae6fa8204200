"""Whole tree certificates against the theory, with rows, errors and cuts recounted one cell at a time."""

import math
import struct
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.core.draws import Draws
from microchoice.kinds.tree import training as production
from microchoice.kinds.tree.nodes import LEAF, Split
from microchoice_theory.extensions.trees import binned_level, continuous_level
from microchoice_theory.paper.s5_lift import RISK_BOUND
from microchoice_theory.precision import real
from microchoice_theory.pub_definitions import PUB_DEFINITIONS
from proofs_checks.support.marks import CROSS_CHECKED, checks
from proofs_checks.support.pubs import SEARCH_TOLERANCE, assert_rounded_up

ROWS, DELTA = 1200, 0.1


def sample(seed, *, text):
    """Three classes. Gaps are common in one column, and so rare in another that a pilot may have none."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "smooth": random.normal(size=ROWS),
            "gappy": np.where(random.random(ROWS) < 0.2, np.nan, random.integers(-2, 3, ROWS)),
            "rare gaps": np.where(random.random(ROWS) < 0.005, np.nan, random.normal(size=ROWS)),
            "close": 1 + random.integers(12, size=ROWS) * 2.0**-25,
            "constant": np.full(ROWS, 7.0),
        }
    )
    y = np.where(X["gappy"].isna(), 2, (X["smooth"] > 0.3) & (X["rare gaps"] > -1))
    if text:
        levels = np.array(["a", "b", None, *"cdefg"], dtype=object)
        X["word"] = random.choice(levels, ROWS, p=[0.4, 0.3, 0.275, *[0.005] * 5])
        y = np.where(X["word"] == "b", 1, y)
    y = np.where(random.random(ROWS) < 0.03, random.integers(3, size=ROWS), y)
    return X, np.array(["p", "q", "r"])[y].tolist()


def encode(X):
    """Rows of float32 values. A text column becomes one for each level, in order, and one for its gaps."""
    columns = []
    for name in X:
        if name == "word":
            words = [word if isinstance(word, str) else "~" for word in X[name]]
            columns += [[float(word == level) for word in words] for level in sorted(set(words))]
        else:
            columns.append([struct.unpack("f", struct.pack("f", value))[0] for value in X[name]])
    return list(zip(*columns, strict=True))


def cuts_of(values):
    """The (threshold, missing values go left) pairs that a column's values in the pilot allow."""
    present = sorted(value for value in values if not math.isnan(value))
    gaps = list(pairwise(sorted(set(present))))
    if len(gaps) > 32:
        quantiles = {present[k * len(present) // 33] for k in range(1, 33)}
        gaps = [(low, high) for low, high in gaps if low in quantiles]
    thresholds = [(low + high) / 2 for low, high in gaps]
    if len(present) < len(values):
        return set(product([*thresholds, sys.float_info.max], (True, False)))
    return set(product(thresholds, [True]))


class Problem:
    """The counted rows of a certificate, and the theory's bound for any tree on them."""

    def __init__(self, certificate, X, y):
        self.certificate, self.sources, self.classes = certificate, X.shape[1], len(set(y))
        rows, pilot = encode(X), set()
        if certificate.method == "binned":
            pilot = set(Draws(certificate.seed).pilot(len(y), len(y) // 25).tolist())
            self.cuts = [cuts_of(values) for values in zip(*(rows[i] for i in pilot), strict=True)]
        self.counted = [(rows[i], y[i]) for i in range(len(y)) if i not in pilot]

    def labels_at(self, nodes):
        """For each node, how many counted rows of each class pass through it."""
        found = [Counter() for _ in nodes]
        for row, label in self.counted:
            place = 0
            while isinstance(node := nodes[place], Split):
                found[place][label] += 1
                value = row[node.column]
                left = node.missing_left if math.isnan(value) else value <= node.threshold
                place = node.left if left else node.right
            found[place][label] += 1
        return found

    def line(self, errors, splits):
        """L and the risk bound. ``splits`` pairs each split with its number of rows."""
        n, n_test, definition = (
            len(self.counted),
            self.certificate.n_test,
            PUB_DEFINITIONS[self.certificate.pub],
        )
        shared = {"classes": self.classes, "delta": DELTA}
        if self.certificate.method == "continuous":
            node_rows = [rows for _, rows in splits]
            level = continuous_level(node_rows=node_rows, columns=self.sources, n_test=n_test, **shared)
            gap = definition.gap(errors=errors, n=n, n_test=n_test, log_inv_delta=level)
            return level, RISK_BOUND(errors=errors, n=n, n_test=n_test, gap=gap)
        assert all((split.threshold, split.missing_left) in self.cuts[split.column] for split, _ in splits)
        cuts = [len(self.cuts[split.column]) for split, _ in splits]
        level = binned_level(cuts=cuts, columns=sum(map(bool, self.cuts)), **shared)
        return level, min(1, real(errors) / n + definition.gap(errors=errors, n=n, log_inv_delta=level))


def on_every_level(certificate, X):
    """The nodes, with their columns numbered as in `encode`. The certificate skips the levels that it does not use."""
    places = list(range(X.shape[1] - ("word" in X)))
    if "word" in X:
        every = sorted({word if isinstance(word, str) else "~" for word in X["word"]})
        places += [len(places) + every.index(level or "~") for level in certificate.columns.levels["word"]]
    return [replace(v, column=places[v.column]) if isinstance(v, Split) else v for v in certificate.tree]


def assert_matches_theory(certificate, X, y):
    problem, splits, errors, nodes = Problem(certificate, X, y), [], 0, on_every_level(certificate, X)
    for node, labels in zip(nodes, problem.labels_at(nodes), strict=True):
        assert node.rows == labels.total()
        if isinstance(node, Split):
            splits.append((node, labels.total()))
        else:
            errors += labels.total() - labels[certificate.outcomes[node.outcome]]
    level, bound = problem.line(errors, splits)
    assert (certificate.n, certificate.train_errors) == (len(problem.counted), errors)
    assert_rounded_up(certificate.trace[certificate.step].log_inv_delta, level)
    assert_rounded_up(certificate.risk_bound, bound, slack=2 * real(SEARCH_TOLERANCE) * bound)
    assert len(splits) >= 2
    assert bound < 1


def method_case(method, *others):
    return pytest.param(method, *others, marks=checks(f"tree_{method}", CROSS_CHECKED))


@pytest.mark.parametrize(
    ("method", "pub"),
    [
        method_case("binned", "binomial"),
        method_case("binned", "hoeffding"),
        method_case("continuous", "hypergeometric"),
        method_case("continuous", "gat-wor"),
    ],
)
@pytest.mark.parametrize("form", ["text", "sparse", "one class against the rest"])
def test_a_grown_tree(method, pub, form):
    seed = len(pub) + len(form)
    X, y = sample(seed, text=form != "sparse")
    given = scipy.sparse.csr_array(X.to_numpy()) if form == "sparse" else X
    positive = "q" if form.startswith("one") else None
    options = {"method": method, "pub": pub, "positive": positive, "max_steps": 20}
    certificate = mc.certify_tree(given, y, delta=DELTA, seed=seed, **options)
    assert certificate.n_test == (4 * ROWS if method == "continuous" else None)
    assert_matches_theory(certificate, X, [v if positive in (None, v) else "not q" for v in y])


@checks("tree_continuous", CROSS_CHECKED)
@pytest.mark.parametrize(
    ("settings", "weighted", "n_test"),
    [
        ({"max_depth": 3}, False, None),
        ({"max_leaf_nodes": 12, "class_weight": {"p": 1, "q": 60, "r": 1}}, False, 777),
        ({"max_leaf_nodes": 20, "splitter": "random", "max_features": 2}, True, None),
    ],
)
def test_a_fitted_tree(settings, weighted, n_test):
    X, y = sample(0, text=False)
    weights = np.arange(ROWS) % 3 if weighted else None
    tree = DecisionTreeClassifier(random_state=0, **settings).fit(X, y, sample_weight=weights)
    certificate = mc.certify_fitted_tree(tree, X, y, delta=DELTA, n_test=n_test)
    assert certificate.n_test == (n_test or 4 * ROWS)
    assert certificate.train_errors == np.sum(tree.predict(X) != np.array(y))
    assert_matches_theory(certificate, X, y)


def subtrees(nodes, labels, place=0):
    """The errors and the splits of every way to prune below a node."""
    here, node = labels[place], nodes[place]
    yield here.total() - max(here.values(), default=0), []
    if isinstance(node, Split):
        for left, right in product(subtrees(nodes, labels, node.left), subtrees(nodes, labels, node.right)):
            yield left[0] + right[0], [(node, here.total()), *left[1], *right[1]]


@checks("tree_pruning", CROSS_CHECKED)
@pytest.mark.parametrize(("method", "pub"), [("binned", "hoeffding"), ("continuous", "gat-wor")])
@pytest.mark.parametrize("seed", range(4))
def test_in_these_cases_no_subtree_at_all_has_a_lower_bound(method, pub, seed, monkeypatch):
    grown, prune = [], production._TreeRows.pruned

    def recording(rows, tree):
        grown.append(tree.nodes(tree.left != LEAF, np.zeros(len(tree), dtype=int)))
        return prune(rows, tree)

    monkeypatch.setattr(production._TreeRows, "pruned", recording)
    X, y = sample(seed, text=True)
    certificate = mc.certify_tree(X, y, delta=DELTA, method=method, pub=pub, max_steps=9, seed=seed)
    problem = Problem(certificate, X, y)
    bounds = [problem.line(*one)[1] for nodes in grown for one in subtrees(nodes, problem.labels_at(nodes))]
    assert len(bounds) > len(grown) * len(certificate.trace)
    assert 0 < certificate.step < len(certificate.trace) - 1
    assert_rounded_up(certificate.risk_bound, min(bounds))
