"""Every kind, method and option, read off the registry, and a way to run each through the public functions."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import scipy.sparse
from sklearn.base import BaseEstimator, ClassifierMixin

import microchoice as mc
from microchoice.registry import gate_kinds, guarantee_kinds, kinds

SEED = 7
COLUMNS = ("groups", "by", "against", "counts")


@dataclass(frozen=True)
class Rows:
    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    is_sparse: bool = False
    unknown: int = 2
    """How many predictions are of values that no row has as its label."""
    score_unit: float = 1.0

    @property
    def classes(self):
        return int(self.y.max()) + 1

    def column(self, option):
        """The values of an option that has one for each row."""
        return {
            "groups": self.groups,
            "by": np.digitize(self.X[:, 1], [-1, 0.5, 2]),
            "against": guess(self.X, 0.25, self.classes),
            "counts": np.arange(len(self.y)) % 4,
        }[option]

    def predictions(self, abstain=None):
        said = guess(self.X, classes=self.classes)
        said[40 : 40 + self.unknown] = -5 - np.arange(self.unknown)
        return said if abstain is None else np.where(self.X[:, 2] > 15, abstain, said)

    def scores(self):
        return Witness().decision_function(self.X) * self.score_unit

    def costs(self):
        answers = (*range(self.classes), -1, -5, -6)
        return {
            (y, said): 0.1 * (y == 0) + 3 * abs(y - said) for y in range(self.classes) for said in answers
        }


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

    def decision_function(self, X):
        return np.round(X[:, 0] + self.shift * X[:, 1], 1)


SHIFTS = (0.3, -0.05, -0.35)


@dataclass(frozen=True)
class Run:
    """``via`` is "function" or "estimator", or "fitted" for a tree that scikit-learn grew."""

    kind: object
    method: object
    options: dict = field(default_factory=dict)
    via: str = "function"
    name: str = ""

    def issue(self, rows, shifts=SHIFTS):
        """The certificate, what predicts for it, and the arguments of `verify`."""
        X, y, takes = scipy.sparse.csr_array(rows.X) if rows.is_sparse else rows.X, rows.y, self.kind.takes
        columns = {name: rows.column(name) for name in COLUMNS if self.options.get(name)}
        options = (
            {"seed": SEED}
            | self.options
            | columns
            | ({"costs": rows.costs()} if self.options.get("costs") else {})
        )
        evidence, classes = {"X": X, "y": y, "groups": None} | columns, rows.classes
        if takes == "predictions":
            said = rows.predictions(options.get("abstain"))
            options = {"assume": "other-answers-are-errors"} | options
            return mc.certify_predictions(y, said, **options), None, evidence | {"X": said}
        if takes == "scores":
            scores, options = rows.scores(), {"positive": 1, "min_recall": 0.8} | options
            return mc.certify_threshold(y, scores, **options), None, evidence | {"X": scores}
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
        options = {name: value for name, value in options.items() if name not in gate_kinds()}
        if takes == "features":
            model = getattr(mc, f"Certified{self.kind.name.capitalize()}")(**options).fit(X, y, groups=groups)
            return model.certificate_, model, evidence
        model = mc.CertifiedClassifier([Witness(shift, classes) for shift in shifts], **options).fit(
            X, y, groups=groups
        )
        return model.certificate_, model, evidence | {"model": model}


def _small(kind):
    return {option.name: 4 for option in kind.options if option.name in ("max_steps", "rounds")}


_OTHER_VALUES = {
    **dict.fromkeys([*COLUMNS, "costs"], True),
    "abstain": -1,
    "min_recall": 0.7,
    "about": {"model": "a rule"},
    "model_file": __file__,
    "positive": 0,
    "step_weights": lambda j: Fraction(2, 3 ** (j + 1)),
    "n_test": 777,
    "max_steps": 9,
    "rounds": 2,
}
_NO_PART_IN_A_BOUND = ("assume", "method", "estimators")


def other_value(option, method):
    """A value that is not the default. An option whose type suggests none must be given one above."""
    if option.name in _OTHER_VALUES:
        return _OTHER_VALUES[option.name]
    if option.name in gate_kinds():
        return 0.3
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


def _suits(kind, method, options):
    """Whether the product takes these options together."""
    if kind.takes == "estimators" and "positive" in options and "min_recall" not in options:
        return False
    given = options | ({"costs": {(0, 1): 1, (1, 0): 1}} if "costs" in options else {})
    try:
        mc.extending.Request(
            kind.name, **{"seed": SEED} | given | ({"method": method.name} if kind.methods[1:] else {})
        )
    except mc.InputError as refusal:
        return not any(words in str(refusal) for words in _CONFLICTS)
    return True


_CONFLICTS = (
    "cannot bound",
    "no ghost sample",
    "cannot go with",
    "cannot cover",
    "cannot have groups",
    "holds for",
)


def _runs_of(kind, method):
    """The defaults; each option by itself; the kind's own together, by each way in; and the guarantees together."""
    values = {o.name: other_value(o, method) for o in kind.every_option if o.name not in _NO_PART_IN_A_BOUND}
    asks = {each.option.name for each in guarantee_kinds()} & values.keys()
    gates = {
        name: gate.kind and gate.kind.option.name for name, gate in gate_kinds().items() if name in values
    }

    def together(*names):
        """As many of these as go together, each with its gates."""
        options = {}
        for name in filter(values.__contains__, names):
            more = options | {each: values[each] for each in (name, *(g for g in gates if gates[g] == name))}
            options = more if _suits(kind, method, more) else options
        return options

    own = [name for name in values if name not in asks and gates.get(name) is None]
    alone = [
        options for name in values if name not in gates or gates[name] is None if (options := together(name))
    ]
    runs = [Run(kind, method, options) for options in [{}, *alone]]
    runs.append(Run(kind, method, together(*own, "per_class"), name="all"))
    if hasattr(mc, f"Certified{kind.name.capitalize()}"):
        options = together(*(name for name in own if name != "positive"), *sorted(asks))
        runs.append(Run(kind, method, options, "estimator", "all"))
    if method.name == "continuous":
        kept = together("delta", "pub", "n_test", "groups", "seed")
        runs += [Run(kind, method, {}, "fitted"), Run(kind, method, kept, "fitted", "all")]
    for first in (
        [],
        ["groups"],
        ["groups", "pub"],
        ["groups", "anytime"],
        ["min_recall", "positive", "groups"],
    ):
        options = together(*first, *sorted(asks - {"min_recall"}))
        if (
            options.keys() >= {*first}
            and options.keys() & asks
            and options not in [run.options for run in runs]
        ):
            runs.append(Run(kind, method, options, name="-".join(["guarantees", *first])))
    return runs


RUNS = [run for kind in kinds() for method in kind.methods for run in _runs_of(kind, method)]
WITH_ALL_OPTIONS = [run for run in RUNS if run.name == "all" and run.via != "estimator"]
WITH_ALL_GUARANTEES = [run for run in RUNS if run.name.startswith("guarantees")]
WITH_DEFAULTS = [run for run in RUNS if not run.options]


def over(runs):
    names = [f"{run.method.name}-{run.via}-{run.name or next(iter(run.options), '')}" for run in runs]
    return pytest.mark.parametrize("run", runs, ids=names)
