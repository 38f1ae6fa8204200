"""A scikit-learn estimator that certifies any other, or the best of a few."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.utils import column_or_1d, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from microchoice.data.labels import label_array
from microchoice.data.matrix import Floats
from microchoice.errors import InputError
from microchoice.estimators import CertifyingEstimator
from microchoice.kinds.candidates import KIND
from microchoice.kinds.candidates.scores import scores_of
from microchoice.kinds.candidates.training import certify_candidates
from microchoice.options import DELTA, FIT_FRACTION
from microchoice.pubs.base import PubLike
from microchoice.request import Request

_INPUT_TAGS = (
    "one_d_array",
    "two_d_array",
    "three_d_array",
    "sparse",
    "categorical",
    "string",
    "dict",
    "allow_nan",
)


def _kept_has(method: str) -> Callable[["CertifiedClassifier"], bool]:
    """Before the fit, any candidate may be the one kept."""

    def check(model: "CertifiedClassifier") -> bool:
        possible = [model.estimator_] if hasattr(model, "estimator_") else model._candidates()
        return all(hasattr(estimator, method) for estimator in possible)

    return check


class CertifiedClassifier(MetaEstimatorMixin, CertifyingEstimator, kind=KIND):  # type: ignore[misc]
    """Any classifier or pipeline, or the best of a list of them, with a bound on its true error rate.

    A seed splits the rows, without looking at them. Copies of the candidates are fitted on one part, and their
    errors are counted on the other. The one with the fewest is kept as it is, and the bound pays for that choice.
    So scaling, feature selection and searches are all covered, if they are inside a candidate. After a step of an
    outer pipeline that learns from the rows it still predicts, but reading ``certificate_`` raises a `DoubtError`.

    Parameters
    ----------
    estimator : classifier, or list of classifiers
        The candidates, which are left untouched. Each of k gets ``delta / k``. None may take a precomputed kernel.
        The seed goes to each estimator among them whose own ``random_state`` is None.
    (options)

    Attributes
    ----------
    estimator_ : classifier
        The fitted candidate whose errors were counted. Fitting it again voids the bound.
    certificate_ : Certificate
        Its bound, ``certificate_.risk_bound``. The certificate describes the model, and does not hold it.
    threshold_ : float or None
        With ``min_recall``, the threshold on the decision function of ``estimator_``, or else on its probability.
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    n_features_in_ : int
        The columns of X, if ``estimator_`` has this attribute.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if ``estimator_`` has this attribute.

    See Also
    --------
    certify_predictions : The same bound for a model that is fitted already.
    verify : Checks the certificate, given the data and ``model=estimator_``.

    References
    ----------
    Gat (2003), §3 and Lemma 2. docs/proofs/fixed-proofs.md has the proofs, and
    docs/guide/any-classifier.md the conditions.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> certificate = CertifiedClassifier(GaussianNB(), random_state=0).fit(*load_iris(return_X_y=True)).certificate_
    >>> certificate.n, certificate.risk_bound < 0.2
    (75, True)
    """

    def __init__(
        self,
        estimator: Any,
        delta: float = DELTA.default,
        pub: PubLike | None = None,
        fit_fraction: float = FIT_FRACTION.default,
        per_class: bool = False,
        random_state: Any = None,
        **options: Any,
    ) -> None:
        self.estimator = estimator
        self._set_options(
            delta=delta,
            pub=pub,
            fit_fraction=fit_fraction,
            per_class=per_class,
            random_state=random_state,
            **options,
        )

    def fit(self, X: Any, y: Any, groups: Any = None, **unsupported: Any) -> Self:
        """Fit the candidates on a part of the rows, count their errors on the rest, and keep the best.

        Parameters
        ----------
        X : array, sparse matrix, frame or list, with one entry a row
            Whatever the candidates take, raw text included. They get copies of its rows, in the same container.
        y : array of shape (rows,)
            The classes: whole numbers, or text.
        groups : array of shape (rows,), default=None
            Each row's group, if only the groups are independent. The groups are then split. Every row of the
            fitting groups is fitted on, and one row of each other group is counted. A search inside a
            candidate gets the groups of the fitting rows.
        **unsupported
            Refused, ``sample_weight`` among them.

        Returns
        -------
        self : CertifiedClassifier
            With ``estimator_`` and ``certificate_`` set.

        Raises
        ------
        InputError
            If the data or an option cannot be used, if any candidate fails to fit or to predict, or if the bound
            would probably be void. The estimator is then unfitted.
        """
        self._begin_fit(unsupported)
        if y is None:
            raise InputError("CertifiedClassifier requires y to be passed, but the target y is None")
        if isinstance(y, np.ndarray) and not np.ma.is_masked(y):
            y = column_or_1d(y, warn=True)
        request = Request(KIND.name, estimators=self._candidates(), **self._keywords(groups))
        certificate, self.estimator_ = certify_candidates(X, y, request)
        self._issue(certificate)
        self.threshold_, self._positive_ = certificate.threshold, certificate.positive
        classes = label_array(certificate.classes)
        learnt = np.asarray(getattr(self.estimator_, "classes_", classes))
        self.classes_ = (
            learnt if set(learnt.tolist()) >= set(classes.tolist()) else np.union1d(learnt, classes)
        )
        return self

    def predict(self, X: Any) -> Any:
        """The certified classifier's labels.

        Parameters
        ----------
        X : array, sparse matrix, frame or list
            Rows of the kind that was fitted on.

        Returns
        -------
        labels : ndarray of shape (rows,)
            What ``estimator_`` predicts. With ``min_recall``, the positive class where its score is at least
            ``threshold_``.
        """
        kept = self._kept()
        if self.threshold_ is None or self._positive_ is None:
            return kept.predict(X)
        is_positive = scores_of(kept, X, self._positive_) >= self.threshold_
        return self.classes_[(is_positive == (self.classes_[1] == self._positive_)).astype(np.intp)]

    @available_if(_kept_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """The probabilities of ``estimator_``. They are not certified, and nor is any other threshold on them.

        Parameters
        ----------
        X : array, sparse matrix, frame or list
            Rows of the kind that was fitted on.

        Returns
        -------
        probabilities : ndarray of shape (rows, classes)
            In the order of ``classes_``. A class that no fitted row had gets 0.
        """
        return self._for_all_classes(self._kept().predict_proba(X), 0.0)

    @available_if(_kept_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """The scores of ``estimator_``. They are not certified, and nor is any other threshold on them.

        Parameters
        ----------
        X : array, sparse matrix, frame or list
            Rows of the kind that was fitted on.

        Returns
        -------
        scores : ndarray of shape (rows, classes), or (rows,) for two classes
            In the order of ``classes_``. A class that no fitted row had gets the least float.
        """
        return self._for_all_classes(self._kept().decision_function(X), float(np.finfo(np.float64).min))

    @property
    def n_features_in_(self) -> int:
        return int(self._kept().n_features_in_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return np.asarray(self._kept().feature_names_in_)

    def __sklearn_tags__(self) -> Any:
        """It takes what every candidate takes."""
        tags = super().__sklearn_tags__()
        tagged = (each for each in self._candidates() if isinstance(each, BaseEstimator))
        if inner := [get_tags(each) for each in tagged]:
            for name in _INPUT_TAGS:
                setattr(tags.input_tags, name, all(getattr(each.input_tags, name) for each in inner))
            tags.input_tags.positive_only = any(each.input_tags.positive_only for each in inner)
            tags.non_deterministic = any(each.non_deterministic for each in inner)
            tags.no_validation = all(each.no_validation for each in inner)
        if kinds := [each.classifier_tags for each in inner if each.classifier_tags]:
            tags.classifier_tags.multi_class = all(kind.multi_class for kind in kinds)
            tags.classifier_tags.poor_score = all(kind.poor_score for kind in kinds)
        return tags

    def _candidates(self) -> list[Any]:
        return list(self.estimator) if isinstance(self.estimator, list | tuple) else [self.estimator]

    def _kept(self) -> Any:
        check_is_fitted(self, "estimator_")
        return self.estimator_

    def _for_all_classes(self, scores: Floats, lacking: float) -> Floats:
        """Add a column for each class that was absent from the fitted rows."""
        learnt = np.asarray(getattr(self.estimator_, "classes_", self.classes_))
        if len(learnt) == len(self.classes_) or scores.shape[1:] not in ((), learnt.shape):
            return scores  # Nothing lacks, or the columns are not classes, as with one against one.
        widened = np.full((len(scores), len(self.classes_)), lacking)
        widened[:, np.searchsorted(self.classes_, learnt)] = (
            np.c_[-scores, scores] if scores.ndim == 1 else scores
        )
        return widened
