"""How a certificate describes itself in Python and in a notebook."""

from dataclasses import fields, replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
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
