"""Our estimators as the last step of a pipeline."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer, PolynomialFeatures, StandardScaler
from sklearn.utils.validation import check_is_fitted

import microchoice as mc

random = np.random.default_rng(0)
X, y = random.normal(size=(120, 4)), random.integers(2, size=120)
OURS = [
    mc.CertifiedPerceptron(max_steps=5, random_state=0),
    mc.CertifiedTree(max_steps=5, random_state=0),
    mc.CertifiedClassifier(GaussianNB(), random_state=0),
]


def after(step, ours=OURS[2], **options):
    return make_pipeline(step, clone(ours).set_params(**options)).fit(X, y)[-1]


def test_features_selected_on_coin_flips_give_no_false_bound():
    noise = random.normal(size=(120, 5000))
    outer = make_pipeline(SelectKBest(k=60), clone(OURS[2])).fit(noise, y)
    with pytest.raises(mc.DoubtError, match=r"SelectKBest.*inside CertifiedClassifier"):
        _ = outer[-1].certificate_
    outer.set_params(certifiedclassifier__assume="steps-learn-nothing").fit(noise, y)
    assert outer[-1].certificate_.risk_bound < 0.3
    cured = mc.CertifiedClassifier(make_pipeline(SelectKBest(k=60), GaussianNB()), random_state=0)
    assert cured.fit(noise, y).certificate_.risk_bound > 0.5


@pytest.mark.parametrize("ours", OURS)
def test_without_its_certificate_an_estimator_still_works(ours):
    model, scaled = (
        pickle.loads(pickle.dumps(after(StandardScaler(), ours))),
        StandardScaler().fit_transform(X),
    )
    alone = clone(ours).fit(scaled, y)
    check_is_fitted(model)
    assert not hasattr(model, "certificate_")
    assert "risk_bound" not in repr(model) + model._repr_html_()
    assert np.array_equal(model.predict(scaled), alone.predict(scaled))
    assert np.array_equal(getattr(model, "coef_", 0), getattr(alone, "coef_", 0))
    assert model.fit(scaled, y).certificate_.risk_bound == alone.certificate_.risk_bound
    assert not hasattr(make_pipeline(PCA(), model).fit(X, y)[-1], "certificate_")


@pytest.mark.parametrize("ours", OURS)
@pytest.mark.parametrize(
    ("step", "word"),
    [
        (SimpleImputer(), "steps-learn-nothing"),
        (make_union(Normalizer(), make_pipeline(PCA())), "steps-learn-nothing"),
        (make_column_transformer((Normalizer(), [0, 1]), remainder=PCA()), "steps-learn-nothing"),
        (make_column_transformer(("passthrough", lambda X: [X.var(0).argmax()])), "steps-learn-nothing"),
        (FrozenEstimator(PCA().fit(X)), "fitted-on-other-rows"),
        (FunctionTransformer(PCA().fit(X).transform), "fitted-on-other-rows"),
    ],
)
def test_the_refusal_names_the_word_that_the_certificate_then_carries(ours, step, word):
    with pytest.raises(mc.DoubtError) as refusal:
        _ = after(step, ours).certificate_
    assert refusal.value.assume == (word,)
    assert [each.what for each in after(step, ours, assume=word).certificate_.assumed] == [word]


@pytest.mark.parametrize(
    "step",
    [
        "passthrough",
        FunctionTransformer(np.tanh),
        PolynomialFeatures(include_bias=False),
        make_column_transformer((Normalizer(), [0, 1]), ("drop", [2]), remainder="passthrough"),
    ],
)
def test_steps_that_learn_nothing_certify(step):
    assert after(step).certificate_.assumed == ()


def test_a_step_is_seen_through_a_search_and_an_inner_pipeline():
    search = GridSearchCV(make_pipeline(Normalizer(), OURS[2]), {}, cv=2)
    assert not hasattr(make_pipeline(PCA(), search).fit(X, y)[-1].best_estimator_[-1], "certificate_")


def test_an_assumed_step_is_in_the_stored_certificate_and_in_the_verdict():
    made = after(PCA(), OURS[1], assume="steps-learn-nothing").certificate_
    stored, clause = mc.Certificate.from_json(made.to_json()), "earlier steps of the pipeline learn nothing"
    verdict = mc.verify(stored, PCA().fit_transform(X), y)
    assert verdict
    assert clause in stored.assumptions[-1]
    assert all(clause in " ".join(text.split()) for text in (stored.summary(), str(verdict)))
