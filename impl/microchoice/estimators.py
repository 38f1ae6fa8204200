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

from microchoice.certificate.issuing import with_checksum
from microchoice.core.ledger import StepWeights
from microchoice.data.cells import as_frame, as_series
from microchoice.data.dataset import as_features
from microchoice.data.identifiers import index_ids
from microchoice.data.labels import encode_labels
from microchoice.data.matrix import Floats
from microchoice.doubts import Assumptions, DoubtError
from microchoice.errors import InputError, listing
from microchoice.kinds import Certificate, PerceptronCertificate, TreeCertificate
from microchoice.kinds.by_name import certify_model
from microchoice.kinds.fixed.outer_steps import outer_step_doubts
from microchoice.kinds.fixed.routing import NO_WEIGHTS, check_outer_calls
from microchoice.kinds.perceptron.certificate import scores
from microchoice.methods import Default
from microchoice.pubs.base import PubLike

_Kind = TypeVar("_Kind", bound=Certificate)


class WithheldError(DoubtError, AttributeError):
    """The estimator predicts, but has no certificate. As an AttributeError, it lets ``hasattr`` answer."""


class CertifyingEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What our estimators share: they insist on the groups, take no weights, and keep nothing of an earlier fit."""

    # Weights are asked for so that `_begin_fit` can say why they are refused.
    __metadata_request__fit: ClassVar = {"groups": True, "sample_weight": True}
    __metadata_request__score: ClassVar = {"sample_weight": True}

    assume: str | Sequence[str]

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
    _model: str
    certificate_: _Kind
    classes_: NDArray[Any]
    random_state: Any

    def fit(self, X: Any, y: Any, groups: Any = None, **unsupported: Any) -> Self:
        """Train on X of shape (rows, columns) and y of shape (rows,), and set ``certificate_``.

        If the rows come in ``groups``, of shape (rows,), one row of each group is used.
        """
        self._begin_fit(unsupported)
        validate_data(self, X := self._checked(X, least_rows=2), y, skip_check_array=True)
        labels, classes, kind = _checked_labels(y)
        y = y if index_ids(y) else labels  # An array would lose the IDs in its index.
        if self._model == "perceptron" and kind != "binary":
            raise InputError(f"Only binary classification is supported. The type of the target is {kind}.")
        options = self.get_params(deep=False) | {"groups": groups}
        certificate = certify_model(self._model, X, y, seed=seed_of(options.pop("random_state")), **options)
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
        tags.classifier_tags.multi_class = self._model == "tree"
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


class CertifiedPerceptron(_Certified[PerceptronCertificate]):
    """A perceptron for two classes, with a bound on its true error rate.

    After a pipeline step that learns from the rows it still predicts, but reading ``certificate_`` raises a
    `DoubtError`. A search over its options must be paid for in ``delta``. See docs/guide/guarantee.md.

    Parameters
    ----------
    delta : float, default=0.05
        The probability with which the bound may fail.
    method : {"paper", "exact", "untouched"}, default="paper"
        The procedure of §6.4, or one of its two tighter extensions.
    pub : str, PUB or sympy formula, default=None
        The fixed-classifier bound. By default, the method's own.
    max_steps : int, default=1000
        The most updates.
    keep : {"best", "last"}, default="best"
        Keep the iterate with the least bound, or the last.
    n_test : int, default=None
        n′, the size of the ghost sample, by default n. "untouched" has none.
    bias : bool, default=True
        Whether to fit an intercept.
    scale : bool, default=True
        Whether to standardise the columns on a small pilot of rows, which is left out of n.
    restarts : int, default=1
        Keep the best of this many runs, each of which gets ``delta / restarts``.
    step_weights : callable, default=None
        A function from j to t_j, by default 1/((j + 1)(j + 2)).
    per_class : bool, default=False
        Whether to bound each class's miss rate too, which only "untouched" can.
    random_state : int, RandomState or None, default=None
        The seed, or where to draw it. By default a fresh one, which the certificate records.
    assume : str or list of str, default=()
        The words, printed by a refusal, with which to go on all the same. The certificate carries them.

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

    _model = "perceptron"

    def __init__(
        self,
        *,
        delta: float = Default.delta,
        method: str = Default.perceptron_method,
        pub: PubLike | None = None,
        max_steps: int = Default.max_steps,
        keep: str = Default.keep,
        n_test: int | None = None,
        bias: bool = Default.bias,
        scale: bool = Default.scale,
        restarts: int = Default.restarts,
        step_weights: StepWeights | None = None,
        per_class: bool = Default.per_class,
        random_state: Any = None,
        assume: str | Sequence[str] = (),
    ) -> None:
        self.delta, self.method, self.pub, self.max_steps, self.keep = delta, method, pub, max_steps, keep
        self.n_test, self.bias, self.scale, self.restarts = n_test, bias, scale, restarts
        self.step_weights, self.per_class, self.random_state = step_weights, per_class, random_state
        self.assume = assume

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
        return scores(self._predictor_, as_features(rows, self._predictor_.columns))


class CertifiedTree(_Certified[TreeCertificate]):
    """A decision tree, pruned by a bound on its true error rate.

    After a pipeline step that learns from the rows it still predicts, but reading ``certificate_`` raises a
    `DoubtError`. A search over its options must be paid for in ``delta``. See docs/guide/guarantee.md.

    Parameters
    ----------
    delta : float, default=0.05
        The probability with which the bound may fail.
    method : {"binned", "continuous"}, default="binned"
        Split at thresholds fixed on a small pilot of rows, or at any.
    pub : str, PUB or sympy formula, default=None
        The fixed-classifier bound. By default, the method's own.
    max_steps : int, default=1000
        The most splits to grow before pruning.
    n_test : int, default=None
        n′, the size of the ghost sample of "continuous", by default 4n.
    per_class : bool, default=False
        Whether to bound each class's miss rate too, which only "binned" can.
    random_state : int, RandomState or None, default=None
        The seed, or where to draw it. By default a fresh one, which the certificate records.
    assume : str or list of str, default=()
        The words, printed by a refusal, with which to go on all the same. The certificate carries them.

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

    _model = "tree"

    def __init__(
        self,
        *,
        delta: float = Default.delta,
        method: str = Default.tree_method,
        pub: PubLike | None = None,
        max_steps: int = Default.max_steps,
        n_test: int | None = None,
        per_class: bool = Default.per_class,
        random_state: Any = None,
        assume: str | Sequence[str] = (),
    ) -> None:
        self.delta, self.method, self.pub, self.max_steps = delta, method, pub, max_steps
        self.n_test, self.per_class, self.random_state = n_test, per_class, random_state
        self.assume = assume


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


def seed_of(random_state: Any) -> int | None:
    """The seed that a scikit-learn ``random_state`` stands for."""
    if random_state is None:
        return None
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
