"""The page shows what was checked: each formula, as it is printed and laid out, reads back as its statement."""

import re
from collections import defaultdict
from html import unescape
from xml.etree import ElementTree

import pytest
import sympy
from latex2mathml.converter import convert_to_element

from microchoice_theory.claims import CLAIMS
from microchoice_theory.terms import Named
from proofs_checks.report import formulas
from proofs_checks.report.page import TEMPLATES
from proofs_checks.report.tex import tex
from proofs_checks.support.tex_reader import letters, number, read, read_block

SHOWN = [
    pytest.param(formula, id=claim.id + suffix)
    for claim in CLAIMS
    for suffix, formula in (("", claim.statement), (" as printed", claim.printed))
    if formula is not None
]


def same(term):
    return pytest.approx(number(term), rel=1e-9)


@pytest.mark.parametrize("formula", SHOWN)
def test_the_formula_reads_back_as_its_statement(formula):
    known = letters(formula)
    assert read_block(formulas.block(formula), known) == same(formula)
    definitions = {row.pieces[0]: row.pieces[1] for _, row in formulas.where(formula).rows}
    assert definitions.keys() == {f"{name.tex} =" for name in formula.atoms(Named)}
    for name in formula.atoms(Named):
        assert read(definitions[f"{name.tex} ="], letters(name.args[0])) == same(name), name.tex


@pytest.mark.parametrize("formula", SHOWN)
def test_no_two_letters_of_a_formula_look_alike(formula):
    names = defaultdict(set)
    for written, name, _ in letters(formula):
        names[written].add(name)
    assert [each for each in names.values() if len(each) > 1] == []


@pytest.mark.parametrize("formula", SHOWN)
def test_the_page_sets_every_word_and_piece_in_order(formula):
    def in_order(block):
        for word, inner in block.rows:
            yield from (f"<i>{word}</i>", *in_order(inner))
        yield from map(formulas.mathml, (*block.pieces, *block.steps))

    page = TEMPLATES.get_template("parts.html").module.formula(formula)
    expected = [*in_order(formulas.block(formula)), *in_order(formulas.where(formula))]
    assert re.findall(r"<i>.*?</i>|<math.*?</math>", page, re.DOTALL) == expected
    shown = ElementTree.fromstring(formulas.mathml(tex(formula))).itertext()
    assert "".join(shown) == unescape("".join(convert_to_element(tex(formula)).itertext()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\sup", r"\min"),
        (r"\leq", "<"),
        (r"2\,", ""),
        (r"\forall", r"\exists"),
        (r"\mathrm{IID}}(", r"\mathbf{z}}("),
    ],
)
def test_the_reader_tells_a_misprint(old, new):
    (lemma,) = (claim.statement for claim in CLAIMS if claim.id == "lemma_3")
    whole = sympy.Tuple(lemma, *(name.args[0] for name in lemma.atoms(Named)))
    (term,) = (part for part in whole if old in tex(part))
    assert read(tex(term), letters(whole)) == same(term)
    assert read(tex(term).replace(old, new), letters(whole)) != same(term)
