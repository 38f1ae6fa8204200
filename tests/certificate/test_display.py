"""How a certificate describes itself in Python and in a notebook."""

from dataclasses import fields, replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import fontManager
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

import microchoice as mc
from microchoice.core.guarantees import Count
from tests.samples import two_clouds

X, y = two_clouds()
MARKUP = "<script>&"


@pytest.mark.parametrize("make", [mc.certify_perceptron, mc.certify_tree, mc.compare])
def test_a_notebook_shows_a_user_s_markup_as_text(make):
    result = make(pd.DataFrame({MARKUP: X.sum(axis=1)}), np.where(y, MARKUP, "b"), max_steps=5, seed=0)
    result = replace(result, warnings=(f"Mind {MARKUP}",))
    if make is not mc.compare:
        result = replace(result, pub=MARKUP)
    page = ElementTree.fromstring(result._repr_html_())
    assert page.find(".//script") is None
    assert "".join(page.itertext()).count(MARKUP) == result.summary().count(MARKUP) >= 2
    assert "95% confidence" in "".join(page.itertext())


def test_a_plot_shows_in_a_notebook_and_refuses_an_unknown_format(tmp_path):
    cert = mc.certify_tree(X, y, max_steps=3, seed=0)
    assert cert.plot()._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(mc.InputError, match="must end in"):
        cert.plot(tmp_path / "a.gif")


def test_a_malformed_certificate_says_so():
    cert = replace(mc.certify_perceptron(X, y, max_steps=3, seed=0), step=9)
    assert "is malformed" in cert._repr_html_()
    for describe in (cert.summary, cert.plot):
        with pytest.raises(mc.InputError, match="malformed: its step"):
            describe()


def test_every_certificate_declares_its_trace_and_step():
    assert {"trace", "step"} <= {field.name for field in fields(mc.Certificate)}


def predictions(labels, wrong, **options):
    """Each label has 50 rows, and this many errors."""
    said = [labels[place - (row < m)] for place, m in enumerate(wrong) for row in range(50)]
    return mc.certify_predictions(np.repeat(labels, 50), said, **options)


def widths(axes):
    return [patch.get_width() for patch in axes.patches]


def test_a_fixed_classifier_s_picture_has_its_rates_and_bounds_and_no_seed():
    cert = predictions(["a", "b"], [1, 9], per_class=True)
    (axes,) = (figure := cert.plot()).axes
    a, b = cert.class_bounds
    assert widths(axes) == [cert.risk_bound, 0.1, 0.5, a, 0.02, b, 0.18]
    assert figure.get_suptitle() == "Method predictions, PUB binomial, n = 100"

    (axes,) = (plain := predictions(["a", "b"], [1, 9])).plot().axes
    assert widths(axes) == [plain.risk_bound, 0.1, 0.5, 0.02, 0.18]
    assert axes.texts[-1].get_text() == "counted 18.0%; no bound"


def test_each_candidate_is_shown_with_its_own_bound():
    models = [DummyClassifier(), DecisionTreeClassifier(max_depth=1)]
    cert = mc.CertifiedClassifier(models, random_state=0).fit(X, y).certificate_
    pairs = [value for step in cert.trace for value in (step.risk_bound, step.errors / cert.n)]
    assert widths(cert.plot().axes[0])[-4:] == pairs
    first, kept = cert.summary().split("The candidates:\n")[1].splitlines()[1:3]
    assert first.split()[:3] == ["0:", "DummyClassifier()", str(cert.trace[0].errors)]
    assert kept.startswith("  1 (kept): DecisionTree")


def test_a_run_s_picture_gains_the_classes_if_they_are_bounded():
    cert = mc.certify_tree(X, y, max_steps=3, per_class=True, seed=0)
    trace, chart = cert.plot().axes
    assert trace.lines[0].get_ydata().tolist() == [step.risk_bound for step in cert.trace]
    assert tuple(widths(chart)[3::2]) == cert.class_bounds


@pytest.mark.parametrize("per_class", [True, False])
def test_of_hundreds_of_classes_the_worst_are_shown(per_class):
    cert = predictions([f"c{i:03}" for i in range(300)], [1] * 298 + [7, 20], per_class=per_class)
    lines = cert.summary().splitlines()
    assert len(lines) < 40
    assert [line.split()[0] for line in lines if line.startswith("  'c")][:2] == ["'c299'", "'c298'"]
    assert "of 300 classes" in lines[-1]
    assert cert._repr_html_().count("<tr>") < 30


def test_long_labels_are_cut_and_still_told_apart():
    cert = predictions(["x" * 500 + middle + "x" * 500 for middle in "ab"], [3, 3])
    first, second = cert.summary().splitlines()[-2:]
    assert first != second
    assert max(map(len, cert.summary().splitlines())) < 200


def test_a_picture_spells_out_only_what_no_font_has(monkeypatch):
    own = [font for font in fontManager.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", own)
    figure = predictions(["$\\no$", "Жук", "界", "𝒜"], [1] * 4).plot()
    names, drawn = figure.axes[0].texts[-8::2], set()
    figure.canvas.mpl_connect("draw_event", lambda _: drawn.add(tuple(name.get_text() for name in names)))
    figure._repr_png_()
    assert drawn == {(r"'$\\no$'", "'Жук'", r"'\u754c'", "'𝒜'")}
    assert len(names[3].get_fontfamily()) == 2
    assert names[2].get_text() == "'界'"


def test_the_class_table_says_what_an_error_is_and_what_a_bound_rests_on():
    labels = np.where(y, "yes", np.where(X[:, 0] > X[:, 1], "a", "b"))
    cert = mc.certify_perceptron(
        X, labels, method="untouched", positive="yes", per_class=True, max_steps=9, keep="last", seed=0
    )
    text, (a, *_) = cert.summary(), cert.untouched_class_counts
    assert "miss rate" not in text.lower()
    assert "an error only if it is called positive" in text
    assert "rests on the column Untouched" in text
    assert f"  {a.errors} of {a.rows}  " in next(
        line for line in text.splitlines() if line.startswith("  'a'")
    )
    assert "called positive" not in mc.certify_tree(X, labels, max_steps=2, seed=0).summary()


@pytest.mark.parametrize(
    "edit", [{"class_log_inv_delta": -1e300}, {"class_counts": (Count(rows=1, errors=2),) * 2}]
)
def test_classes_that_make_no_sense_are_not_described(edit):
    with pytest.raises(mc.InputError, match="malformed"):
        replace(predictions(["a", "b"], [1, 1], per_class=True), **edit).summary()
