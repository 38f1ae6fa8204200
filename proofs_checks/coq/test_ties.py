"""The statements bear load: the ties as a whole reach every condition, and each kind of fault fails one."""

import re
from dataclasses import replace

import pytest

from microchoice_theory.claims import CLAIMS
from proofs_checks.coq import shape
from proofs_checks.coq.gallina import BUILT_IN, Library, printed_text
from proofs_checks.coq.interpreter import STANDARD
from proofs_checks.coq.tie import Reader, confirm, in_coq
from proofs_checks.coq.witnesses import TIES
from proofs_checks.coq.witnesses.procedure import THREE, Procedure
from proofs_checks.coq.witnesses.sampling import learner


def test_the_ties_are_those_of_the_theorems_that_the_claims_name():
    assert {(tie.claim, tie.theorem) for tie in TIES} == {(c.id, name) for c in CLAIMS for name in c.coq}


def test_no_definition_hides_one_of_the_standard_library(library):
    assert library.sorts.keys() & {*STANDARD, *BUILT_IN} == set()


def test_no_theorem_holds_a_cap_or_a_threshold(library):
    assert list(shape.thresholds(library, library.under(*(("ref", name) for name in shape.graded())))) == []


def test_what_no_witness_pins_down_is_as_it_was_read(library):
    now, then = shape.beyond_witnesses(library), shape.on_record()["definitions"]
    lines = [f"{name} = '''{now[name]}'''" for name in now if now[name] != then.get(name)]
    lines += [f"# {name} is gone" for name in then.keys() - now.keys()]
    assert not lines, "\n".join(["Read these, and if they are right, put them in read.toml:", *lines])


def test_every_conclusion_is_held_to_a_claim_or_is_as_it_was_read(reader):
    for tie in TIES:
        reader.confirm(tie)
    assert shape.not_compared(reader.library, reader.used) == shape.on_record()["conclusions"]


def test_every_condition_of_a_conclusion_goes_both_ways_in_the_witnesses(reader):
    """One that does not might be a threshold that is written without a number."""
    for tie in TIES:
        reader.confirm(tie)
    assert shape.one_sided(reader) == shape.on_record()["one_sided"].keys()


@pytest.mark.parametrize(("n_test", "train"), [(2, (0, 1, 1, 2)), (5, (2, 0, 2))])
def test_the_procedure_has_the_law_of_the_six_steps_however_late_a_bound_could_fail(library, n_test, train):
    """With G_WOR no bound after the second can fail in a small world, so this compares whole runs."""
    procedure, chances = Procedure(len(train), n_test, 0.3, 3), {}
    for chance, run in procedure.runs(train, frozenset(THREE)):
        key = tuple((c, f"{level:.8e}") for c, level in run)
        chances[key] = chances.get(key, 0) + chance
    law = Reader(library).exact["procedure"]
    for argument in (None, None, in_coq(learner(THREE)), len(train), n_test, 2, train, 3, 0.3):
        law = law(argument)
    assert max(map(len, chances)) >= 3
    assert law(lambda _: 1.0) == pytest.approx(sum(chances.values()), rel=1e-9)
    for key, chance in chances.items():
        found = law(lambda run, key=key: float(key == tuple((c, f"{level:.8e}") for _, c, level in run)))
        assert found == pytest.approx(chance, rel=1e-9)


def test_the_interpreter_agrees_with_what_coq_proves_of_numbers(reader):
    assert reader.exact["rank_law_instance"] > 0


ONE = "(IZR (Zpos xH))"
FAULTS = {
    "an event that cannot happen": (
        "output",
        r"(?<==> )Rplus gap",
        f"Rplus (Rplus gap {ONE})",
        "the sides are",
    ),
    "an event that is a little rarer": (
        "output",
        r"\(INR n'\)",
        "(Rminus (INR n') (Rinv (INR 999)))",
        "amounts are",
    ),
    "a premise more": (
        "theorem_1",
        r"\(_ : lt O n\)",
        "(_ : lt O n) (_ : lt n 9)",
        "premises that theorem_1 lacks",
    ),
    "a premise that cannot be met": ("theorem_1", "lt O n'", "lt n' O", "does not meet the premise"),
    "a variable that is only said to exist": (
        "theorem_1",
        r"= forall",
        "= @ex nat (fun x : nat => forall",
        "∃x",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_changed_statement_fails_its_tie(coq, fault):
    name, old, new, message = FAULTS[fault]
    line = re.search(rf"^{name} = .*?(?=\n +: )", printed := printed_text(coq), re.MULTILINE | re.DOTALL)[0]
    changed = re.sub(old, new, line, count=1)
    changed += ")" * (changed.count("(") - changed.count(")"))
    (tie,) = (tie for tie in TIES if tie.theorem == "theorem_1")
    with pytest.raises(AssertionError, match=message):
        confirm(tie, Reader(Library(printed.replace(line, changed))))


def test_a_theorem_about_something_else_fails_the_tie(reader):
    (tie,) = (tie for tie in TIES if tie.theorem == "g_wor")
    with pytest.raises(AssertionError, match="in Coq, and"):
        confirm(replace(tie, theorem="pub_serfling"), Reader(reader.library))
