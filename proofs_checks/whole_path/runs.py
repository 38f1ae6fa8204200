"""Every kind, method and option, read off the registry, and a way to run each through the public functions."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import microchoice as mc
from microchoice.registry import kinds

SEED = 7


@dataclass(frozen=True)
class Rows:
    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray


@cache
def rows_of(size, classes=2, seed=0):
    """Unequal classes, a few missing cells, and groups of unequal sizes whose rows are scattered.

    Column 0 is the class plus noise. The groups depend on the size alone.
    """
    random = np.random.default_rng(seed)
    y = (random.random(size) ** 1.5 * classes).astype(int)
    y[:classes] = np.arange(classes)
    X = random.normal(size=(size, 3)) * [0.4, 1, 9] + np.c_[y, y % 2, np.full(size, 3)]
    X[random.random(size) < 0.03, 2] = np.nan
    return Rows(X, y, np.random.default_rng(size).integers(size * 2 // 3, size=size))


def guess(X, shift=0.0, classes=2):
    return np.clip(np.round(X[:, 0] + shift), 0, classes - 1).astype(int)


class Witness(ClassifierMixin, BaseEstimator):
    """A fixed rule, which keeps all that it was fitted on."""

    def __init__(self, shift=0.0, classes=2):
        self.shift, self.classes = shift, classes

    def fit(self, X, y):
        self.seen_ = [*getattr(self, "seen_", []), (np.array(X), np.array(y))]
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return guess(X, self.shift, self.classes)


SHIFTS = (0.3, -0.05, -0.35)


@dataclass(frozen=True)
class Run:
    """``via`` is "function" or "estimator", or "fitted" for a tree that scikit-learn grew."""

    kind: object
    method: object
    options: dict = field(default_factory=dict)
    via: str = "function"

    def __str__(self):
        return "-".join([self.method.name, self.via, *self.options])

    def issue(self, rows, shifts=SHIFTS):
        """The certificate, what predicts for it, and the arguments of `verify`."""
        X, y, takes = rows.X, rows.y, self.kind.takes
        options = (
            {"seed": SEED} | self.options | ({"groups": rows.groups} if self.options.get("groups") else {})
        )
        evidence, classes = {"X": X, "y": y, "groups": options.get("groups")}, y.max() + 1
        if takes == "predictions":
            said = guess(X, classes=classes)
            return mc.certify_predictions(y, said, **options), Witness(0, classes), evidence | {"X": said}
        if self.via == "fitted":
            from sklearn.tree import DecisionTreeClassifier

            tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X[:300], y[:300])
            return mc.certify_fitted_tree(tree, X, y, **options), tree, evidence
        if takes == "features":
            options = {"method": self.method.name} | _small(self.kind) | options
        if takes == "features" and self.via == "function":
            certify = getattr(mc, f"certify_{self.kind.name}", None)
            c = certify(X, y, **options) if certify else mc.certify(X, y, model=self.kind.name, **options)
            return c, c, evidence
        groups, options["random_state"] = options.pop("groups", None), options.pop("seed")
        if takes == "features":
            model = getattr(mc, f"Certified{self.kind.name.capitalize()}")(**options).fit(X, y, groups=groups)
            return model.certificate_, model, evidence
        model = mc.CertifiedClassifier([Witness(shift, classes) for shift in shifts], **options).fit(
            X, y, groups=groups
        )
        return model.certificate_, model, evidence | {"model": model}


def _small(kind):
    return {option.name: 4 for option in kind.options if option.name == "max_steps"}


_OTHER_VALUES = {
    "groups": True,
    "positive": 0,
    "step_weights": lambda j: Fraction(2, 3 ** (j + 1)),
    "n_test": 777,
    "max_steps": 9,
}
_NO_PART_IN_A_BOUND = ("assume", "method", "estimators")


def other_value(option, method):
    """A value that is not the default. An option whose type suggests none must be given one above."""
    if option.name in _OTHER_VALUES:
        return _OTHER_VALUES[option.name]
    if option.name == "pub":
        return "serfling" if method.has_ghost else "hoeffding"
    if option.flag_type is str and "|" in (option.metavar or ""):
        return option.metavar.split("|")[-1]
    others = {
        bool: lambda: not option.default,
        int: lambda: (option.default or 0) + 2,
        float: lambda: option.default * 0.62,
    }
    assert option.flag_type in others, f"no other value is known for the option {option.name!r}"
    return others[option.flag_type]()


def _suits(kind, method, name, value):
    try:
        mc.extending.Request(
            kind.name, **{name: value} | ({"method": method.name} if kind.methods[1:] else {})
        )
    except mc.InputError:
        return False
    return True


def _runs_of(kind, method):
    """The defaults, each option by itself, and all together, by each way in."""
    values = {o.name: other_value(o, method) for o in kind.every_option if o.name not in _NO_PART_IN_A_BOUND}
    values = {name: value for name, value in values.items() if _suits(kind, method, name, value)}
    yield from (Run(kind, method, options) for options in [{}, *({name: values[name]} for name in values)])
    yield Run(kind, method, values)
    if hasattr(mc, f"Certified{kind.name.capitalize()}"):
        yield Run(kind, method, {name: values[name] for name in values.keys() - {"positive"}}, "estimator")
    if method.name == "continuous":
        kept = ("delta", "pub", "n_test", "groups", "seed")
        yield from (
            Run(kind, method, options, "fitted") for options in ({}, {name: values[name] for name in kept})
        )


RUNS = [run for kind in kinds() for method in kind.methods for run in _runs_of(kind, method)]
WITH_ALL_OPTIONS = [run for run in RUNS if len(run.options) > 1 and run.via != "estimator"]
WITH_DEFAULTS = [run for run in RUNS if not run.options]


def over(runs):
    names = [
        f"{run.method.name}-{run.via}-{'all' if len(run.options) > 1 else ''.join(run.options)}"
        for run in runs
    ]
    return pytest.mark.parametrize("run", runs, ids=names)
