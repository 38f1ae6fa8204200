"""scikit-learn estimators whose fit also yields a certificate."""

import functools
import numbers
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from microchoice.certificate.base import Certificate
from microchoice.certificate.checksum import with_checksum
from microchoice.data.cells import as_frame, as_series
from microchoice.data.dataset import as_features
from microchoice.data.identifiers import index_ids
from microchoice.data.labels import encode_labels
from microchoice.data.matrix import Floats
from microchoice.doubts import Assumptions, DoubtError
from microchoice.errors import InputError, listing
from microchoice.kinds import perceptron, tree
from microchoice.kinds.candidates.outer_steps import outer_step_doubts
from microchoice.kinds.candidates.routing import NO_WEIGHTS, check_outer_calls
from microchoice.kinds.perceptron.certificate import PerceptronCertificate
from microchoice.kinds.tree.certificate import TreeCertificate
from microchoice.options import Option, show_in_signature, with_entries
from microchoice.registry import Kind, gate_kinds
from microchoice.request import certify

_RANDOM_STATE = Option(
    "random_state", None, "The seed, or a RandomState to draw it. By default a fresh seed, which is recorded."
)
_NO_PARAMETERS = ("groups", "seed", "estimators")
_Kind = TypeVar("_Kind", bound=Certificate)


class WithheldError(DoubtError, AttributeError):
    """The estimator predicts, but has no certificate. As an AttributeError, it lets ``hasattr`` answer."""


class CertifyingEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What our estimators share: they insist on the groups, take no weights, and keep nothing of an earlier fit."""

    # Weights are asked for so that `_begin_fit` can say why they are refused.
    __metadata_request__fit: ClassVar = {"groups": True, "sample_weight": True}
    __metadata_request__score: ClassVar = {"sample_weight": True}

    assume: str | Sequence[str]
    random_state: Any
    _kind: ClassVar[Kind]
    _options: ClassVar[list[Option]]

    def __init_subclass__(cls, kind: Kind | None = None, **more: Any) -> None:
        """The parameters are the options of the ``kind``. scikit-learn reads them off the signature."""
        if kind:
            others = (*_NO_PARAMETERS, *gate_kinds(), *([] if kind.gives_scores else ["positive"]))
            own = (option for option in kind.every_option if option.name not in others)
            cls._kind, cls._options = kind, [*own, _RANDOM_STATE]
            show_in_signature(cls.__init__, cls._options)
            cls.__doc__ = with_entries(cls.__doc__, cls._options)
        super().__init_subclass__(**more)

    def _set_options(self, **given: Any) -> None:
        for option in self._options:
            setattr(self, option.name, given.pop(option.name, option.default))
        if given:
            raise TypeError(f"{type(self).__name__} has no parameter {listing(given)}")

    def _keywords(self, groups: Any) -> dict[str, Any]:
        """Those of a run."""
        options = {option.name: getattr(self, option.name) for option in self._options}
        return {"seed": _seed_of(options.pop("random_state")), "groups": groups, **options}

    @functools.cached_property
    def certificate_(self) -> Any:
        """Reached only if `_issue` has not set the attribute."""
        check_is_fitted(self, "classes_")
        error = WithheldError(*self._refusal_.args)
        error.assume = self._refusal_.assume
        raise error

    def _issue(self, certificate: Certificate) -> None:
        """Set ``certificate_``, unless an outer pipeline voids it. The fit stands, so that it can predict."""
        assumptions = Assumptions(self.assume)
        try:
            assumptions.settle(outer_step_doubts(), seed=certificate.seed)
        except DoubtError as refusal:
            self._refusal_ = refusal.with_traceback(None)
            return
        if assumptions.made:
            assumed = (*(certificate.assumed or ()), *assumptions.made)
            sentences = (*certificate.assumptions, *(each.sentence for each in assumptions.made))
            certificate = with_checksum(replace(certificate, assumed=assumed, assumptions=sentences))
        self.certificate_ = certificate

    def __sklearn_clone__(self) -> Self:
        check_outer_calls(self)
        return cast(Self, super().__sklearn_clone__())

    def _begin_fit(self, unsupported: dict[str, Any]) -> None:
        """Forget first: if this fit fails, the steps before it in a pipeline have changed all the same.

        ``sample_weight`` is not named in a signature, since scikit-learn would take that for support.
        """
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if unsupported.pop("sample_weight", None) is not None:
            raise InputError(NO_WEIGHTS)
        if unsupported:
            raise TypeError(
                f"{type(self).__name__}.fit takes X, y and groups, but not {listing(unsupported)}"
            )


class _Certified(CertifyingEstimator, Generic[_Kind]):
    certificate_: _Kind
    classes_: NDArray[Any]
    _is_multi_class: ClassVar[bool]

    def fit(self, X: Any, y: Any, groups: Any = None, **unsupported: Any) -> Self:
        """Train on X of shape (rows, columns) and y of shape (rows,), and set ``certificate_``.

        If the rows come in ``groups``, of shape (rows,), one row of each group is used.
        """
        self._begin_fit(unsupported)
        validate_data(self, X := self._checked(X, least_rows=2), y, skip_check_array=True)
        labels, classes, kind = _checked_labels(y)
        y = y if index_ids(y) else labels  # An array would lose the IDs in its index.
        if kind != "binary" and not self._is_multi_class:
            raise InputError(f"Only binary classification is supported. The type of the target is {kind}.")
        certificate = certify(X, y, model=self._kind.name, **self._keywords(groups))
        self._issue(certificate)
        self._predictor_ = cast(_Kind, vars(self).get("certificate_", certificate))
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified classifier's labels, of shape (rows,)."""
        rows = self._new_rows(X)
        return np.asarray(self._predictor_.predict(rows), dtype=self.classes_.dtype)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.multi_class = self._is_multi_class
        return tags

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self, "classes_")
        if isinstance(X, list | tuple) and self._predictor_.columns.levels:
            X = np.asarray(X, dtype=object)  # A common type could change a level.
        return validate_data(self, self._checked(X, least_rows=1), reset=False, skip_check_array=True)

    def _checked(self, X: Any, *, least_rows: int) -> Any:
        """A DataFrame keeps its column types, a masked array its mask, and a list its mixture of numbers and text."""
        if (hasattr(X, "columns") or np.ma.is_masked(X)) and len(X.shape) == 2:
            return X
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
            X = np.asarray(X, dtype=object)
        return check_array(
            X, accept_sparse=True, dtype=None, ensure_all_finite=False, ensure_min_samples=least_rows
        )


class CertifiedPerceptron(_Certified[PerceptronCertificate], kind=perceptron.KIND):
    """A perceptron for two classes, with a bound on its true error rate.

    After a pipeline step that learns from the rows it still predicts, but reading ``certificate_`` raises a
    `DoubtError`. A search over its options must be paid for in ``delta``. See docs/guide/guarantee.md.

    Parameters
    ----------
    (options)

    Attributes
    ----------
    coef_ : ndarray of shape (1, encoded columns)
        The weights, for unscaled columns. A text column has one for each of its levels.
    intercept_ : ndarray of shape (1,)
        The intercept.
    certificate_ : Certificate
        The classifier and its bound, ``certificate_.risk_bound``.
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    n_features_in_ : int
        The columns of X.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    """

    _is_multi_class = False

    def __init__(self, **options: Any) -> None:
        self._set_options(**options)

    @property
    def coef_(self) -> Floats:
        return self._certified("weights")

    @property
    def intercept_(self) -> Floats:
        return self._certified("intercept")

    def _certified(self, field: str) -> Floats:
        """Read-only, since the classifier that predicts must stay the one that was counted."""
        check_is_fitted(self, "classes_")
        values = np.array([getattr(self._predictor_, field)])
        values.flags.writeable = False
        return values

    def decision_function(self, X: Any) -> Floats:
        """weights·x + intercept, of shape (rows,). It is positive where ``classes_[1]`` is predicted."""
        rows = self._new_rows(X)
        return self._predictor_.scores(as_features(rows, self._predictor_.columns))


class CertifiedTree(_Certified[TreeCertificate], kind=tree.KIND):
    """A decision tree, pruned by a bound on its true error rate.

    After a pipeline step that learns from the rows it still predicts, but reading ``certificate_`` raises a
    `DoubtError`. A search over its options must be paid for in ``delta``. See docs/guide/guarantee.md.

    Parameters
    ----------
    (options)

    Attributes
    ----------
    certificate_ : Certificate
        The classifier and its bound, ``certificate_.risk_bound``.
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    n_features_in_ : int
        The columns of X.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X had any.
    """

    _is_multi_class = True

    def __init__(self, **options: Any) -> None:
        self._set_options(**options)


def _checked_labels(y: Any) -> tuple[NDArray[Any], NDArray[Any], str]:
    """The labels as scikit-learn takes them, the classes, and its name for their kind."""
    is_column = as_series(y) is not None or as_frame(y) is not None
    if is_column or isinstance(y, list | tuple) or np.ma.is_masked(y):
        encode_labels(y)  # Refuses missing labels, which the conversion below would hide.
    y = column_or_1d(y, warn=True)
    if y.dtype.kind in "OU" and len(y) and isinstance(y[0], str):  # scikit-learn would sort every row.
        classes = np.array(encode_labels(y)[0], dtype=y.dtype)
        return y, classes, "binary" if len(classes) <= 2 else "multiclass"
    if y.dtype.kind == "f":
        y = check_array(y, ensure_2d=False, input_name="y")
    check_classification_targets(y)
    return y, np.unique(y), type_of_target(y)


def _seed_of(random_state: Any) -> int | None:
    """The seed that a scikit-learn ``random_state`` stands for."""
    if random_state is None:
        return None
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
