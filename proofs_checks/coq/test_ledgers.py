"""The checker that is proved in Coq, on real runs, on altered ones, and on an auditor's own certificate."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import microchoice as mc
from microchoice.kinds.tree.nodes import Leaf
from proofs_checks.coq.ledgers import Declined, accepted, ledger_of
from proofs_checks.coq.witnesses.accepted import all_verdicts
from proofs_checks.support.data_sets import clouds
from proofs_checks.support.fixed import of_candidates
from proofs_checks.support.forgery import edited
from proofs_checks.support.marks import EXAMPLES, checks
from proofs_checks.support.user_pubs import user_pub

X, Y = clouds(200, apart=2.5)


def run(method, **options):
    return mc.certify_perceptron(
        X, Y, **{"method": method, "max_steps": 2, "keep": "last", "seed": 0, **options}
    )


def with_step(certificate, j, **changes):
    """The certificate with one line changed, and its headline made to fit."""
    trace = list(certificate.trace)
    trace[j] = replace(trace[j], **changes)
    kept = trace[certificate.step]
    return edited(certificate, trace=tuple(trace), risk_bound=kept.risk_bound, train_errors=kept.errors)


def nudged(certificate, j, field, by):
    return with_step(certificate, j, **{field: getattr(certificate.trace[j], field) + by})


def common_forgeries(c):
    return {
        "a lower bound": nudged(c, c.step, "risk_bound", -1e-6),
        "a lower L": nudged(c, c.step, "log_inv_delta", -1e-9),
    }


def names_accepted(coq, ledgers):
    return [name for name, verdict in zip(ledgers, accepted(coq, ledgers.values()), strict=True) if verdict]


def assert_only_the_real_one_passes(coq, real, forged):
    ledgers = {name: ledger_of(certificate) for name, certificate in {"real": real, **forged}.items()}
    assert names_accepted(coq, ledgers) == ["real"]


@checks("untouched_theorem", EXAMPLES)
def test_untouched(coq):
    c = run("untouched", restarts=2, max_steps=1)
    forged = {
        **common_forgeries(c),
        "a lower headline": replace(c, risk_bound=c.risk_bound - 1e-6),
        "one more error": nudged(c, c.step, "untouched_errors", 1),
        "one more restart": replace(c, restarts=3),
    }
    assert_only_the_real_one_passes(coq, c, forged)


@pytest.mark.parametrize(
    "method",
    [
        pytest.param("paper", marks=checks("theorem_1", EXAMPLES)),
        pytest.param("exact", marks=checks("exact_theorem", EXAMPLES)),
    ],
)
def test_the_procedure(coq, method):
    c = run(method, n_test=350, restarts=2)
    forged = {
        **common_forgeries(c),
        "one more error": nudged(c, c.step, "errors", 1),
        "a lower l̄": nudged(c, 1, "alternatives_bound", -1),
        "a rank below the one drawn": nudged(c, 1, "rank", -1),
        "a rank that is not paid for": nudged(c, 1, "rank", 1),
        "one more restart": replace(c, restarts=3),
    }
    assert c.trace[1].rank > 1
    assert_only_the_real_one_passes(coq, c, forged)


@checks("tree_binned", EXAMPLES)
def test_binned(coq):
    c = mc.certify_tree(X, Y, seed=0)
    counts = c.cut_counts
    *nodes, leaf = c.tree
    assert nodes
    assert isinstance(leaf, Leaf)
    worse = replace(nudged(c, c.step, "errors", 1), tree=(*nodes, replace(leaf, errors=leaf.errors + 1)))
    ledgers = {
        "with the pilot": ledger_of(c),
        "without it": ledger_of(replace(c, cut_counts=None)),
        **{name: ledger_of(forged) for name, forged in common_forgeries(c).items()},
        "a lower bound, without the pilot": ledger_of(
            replace(nudged(c, c.step, "risk_bound", -1e-6), cut_counts=None)
        ),
        "one more error": ledger_of(worse),
        "one more column": ledger_of(replace(c, cut_counts=replace(counts, columns=counts.columns + 1))),
    }
    assert names_accepted(coq, ledgers) == ["with the pilot", "without it"]


def predictions(**options):
    return mc.certify_predictions(Y, np.where(np.arange(len(Y)) % 9, Y, 1 - Y), **options)


@checks("fixed_classifier", EXAMPLES)
@checks("candidates", EXAMPLES)
def test_fixed_classifiers(coq):
    best = of_candidates(per_class=False)
    real = {"one": predictions(), "in groups": predictions(groups=np.arange(len(Y)) // 3), "the best": best}
    forged = {
        **common_forgeries(best),
        "a lower headline": replace(best, risk_bound=best.risk_bound - 1e-6),
        "one more error": nudged(best, best.step, "errors", 1),
        "one more candidate": replace(
            best, candidates=(*best.candidates, ""), trace=best.trace + best.trace[:1]
        ),
    }
    assert names_accepted(coq, {name: ledger_of(c) for name, c in (real | forged).items()}) == list(real)


def class_forgeries(c, counts="class_counts"):
    """The overall bound of each is right."""
    first, second, *others = getattr(c, counts)
    moved = replace(first, rows=first.rows - 1), replace(second, rows=second.rows + 1), *others
    lower = c.class_bounds[0], c.class_bounds[1] - 1e-6, *c.class_bounds[2:]
    return {
        "a lower bound for a class": edited(c, class_bounds=lower),
        "a lower L for the classes": edited(c, class_log_inv_delta=c.class_log_inv_delta - 1e-9),
        "a row moved to another class": edited(c, **{counts: moved}),
    }


@checks("classes", EXAMPLES)
def test_the_classes(coq):
    """The last of the candidates' classes has no row."""
    c, tree = of_candidates(per_class=True), mc.certify_tree(X, Y, per_class=True, seed=0)
    real = {
        "candidates": c,
        "binned": tree,
        "one class": mc.certify_predictions([0] * 9, [0] * 8 + [1], per_class=True, assume="one-class"),
    }
    forged = {
        **class_forgeries(c),
        "binned, a lower bound": class_forgeries(tree)["a lower bound for a class"],
        "a lower overall bound": nudged(c, c.step, "risk_bound", -1e-6),
        "a bound for a class with no row": edited(c, class_bounds=(*c.class_bounds[:-1], 1 - 1e-6)),
        "δ is not halved": replace(predictions(delta=0.1, per_class=True), delta=0.05),
    }
    assert names_accepted(coq, {name: ledger_of(c) for name, c in (real | forged).items()}) == list(real)


@checks("classes_untouched", EXAMPLES)
def test_the_classes_on_the_untouched_rows(coq):
    c = run("untouched", restarts=2, max_steps=1, per_class=True)
    forged = class_forgeries(c, "untouched_class_counts") | {"δ is not halved": replace(c, delta=c.delta / 2)}
    assert_only_the_real_one_passes(coq, c, forged)


SAID, PLACES = np.where(np.arange(len(Y)) % 9, Y, 1 - Y), np.arange(len(Y))
COSTS = {(0, 1): 1, (1, 0): 7}


def with_guarantee(c, place, field, by):
    guarantees = list(c.guarantees)
    guarantees[place] = replace(guarantees[place], **{field: getattr(guarantees[place], field) + by})
    return replace(c, guarantees=tuple(guarantees))


def assert_these_bounds_are_checked(coq, c, *places):
    """Each is lowered in turn, and so is the L of the last."""
    forged = {place: with_guarantee(c, place, "bound", -1e-6) for place in places}
    forged["L"] = with_guarantee(c, places[-1], "log_inv_delta", -1e-9)
    assert_only_the_real_one_passes(coq, c, forged)


@checks("slices", EXAMPLES)
def test_several_slicings(coq):
    c = mc.certify_predictions(Y, np.where(PLACES % 7, SAID, -1), abstain=-1, by={"site": PLACES % 2})
    assert_these_bounds_are_checked(coq, c, 3, 4)


@checks("loss_share", EXAMPLES)
@checks("pub_betting", EXAMPLES)
def test_losses(coq):
    assert_these_bounds_are_checked(
        coq, predictions(costs=COSTS, against=np.where(PLACES % 5, Y, 1 - Y)), 1, 2
    )


@checks("loss_share", EXAMPLES)
def test_the_means_of_groups(coq):
    c = predictions(groups=PLACES // 20, pub="betting")
    assert_only_the_real_one_passes(coq, c, common_forgeries(c))


@checks("slices_anytime", EXAMPLES)
@checks("pub_anytime_betting", EXAMPLES)
def test_any_time(coq):
    """The exact tail at one n would pass the lower bound."""
    c = mc.certify_predictions([0, 1] * 8, [0, 1] * 8, anytime=True, by={"site": [0] * 16})
    forged = {"lower": with_guarantee(c, 1, "bound", -1e-6), "a smaller δ": replace(c, delta=c.delta * 0.999)}
    assert_only_the_real_one_passes(coq, c, forged)


@checks("threshold", EXAMPLES)
def test_a_threshold(coq):
    assert_these_bounds_are_checked(coq, mc.certify_threshold(Y, Y + np.sin(PLACES), 1, 0.8), 0, 1, 2)


@checks("confirmed_theorem", EXAMPLES)
def test_any_other_pub_is_held_to_the_exact_tail(coq):
    """These outside PUBs are exact, so their bounds have nothing to spare."""
    iid, ghost = (user_pub(exact, lambda _, least: least) for exact in ("binomial", "hypergeometric"))
    paper = run("paper", pub=ghost)
    real = {
        "paper": paper,
        "exact": run("exact", pub=ghost),
        "untouched": run("untouched", pub=iid),
        "binned": mc.certify_tree(X, Y, pub=iid, seed=0),
    }
    forged = {f"{name}, lower": nudged(c, c.step, "risk_bound", -1e-6) for name, c in real.items()}
    forged["a lower l̄"] = nudged(paper, 1, "alternatives_bound", -1e-6)
    forged["a rank below the one drawn"] = nudged(paper, 1, "rank", -1)
    real["a built-in"] = run("paper", pub="serfling")
    assert names_accepted(coq, {name: ledger_of(c) for name, c in (real | forged).items()}) == list(real)


@pytest.mark.parametrize(
    ("certify", "reason"),
    [
        (lambda: mc.certify_tree(X, Y, method="continuous"), "its method is 'continuous'"),
        (lambda: run("paper", step_weights=lambda j: Fraction(1, 3)), "step weights of its own"),
        (lambda: run("paper", max_steps=0), "its bound is 1"),
        (lambda: run("exact", n_test=100_001), "counts from 0 to 100,000"),
        (lambda: nudged(run("exact"), 1, "errors", 500_000), "stops at 500,000"),
        (lambda: nudged(run("paper", pub="serfling"), 1, "errors", 500_000), "stops at 500,000"),
        (lambda: replace(c := run("paper"), trace=c.trace[-1:] * 1002, step=1001), "stops at step 1,000"),
        (lambda: replace(run("paper"), step=-1), "not in its trace"),
        (lambda: replace(run("untouched"), trace=run("paper").trace), "another method"),
        (lambda: replace(run("paper"), train_errors=0), "not those of the step kept"),
        (lambda: nudged(c := mc.certify_tree(X, Y, seed=0), c.step, "errors", -1), "not those of its leaves"),
        (lambda: nudged(c := mc.certify_tree(X, Y, seed=0), c.step, "splits", -1), "not those of its tree"),
        (lambda: replace(predictions(), candidates=("a", "b")), "a line for each candidate"),
        (lambda: replace(predictions(per_class=True), n_test=9), "no theorem gives for the method"),
        (lambda: replace(predictions(per_class=True), class_bounds=(0.5,)), "a bound for each class"),
        (lambda: replace(run("untouched"), class_bounds=(0.5, 0.5)), "a bound for each class"),
        (lambda: nudged(predictions(per_class=True), 0, "errors", 1), "do not add up"),
        (lambda: predictions(costs=COSTS, pub="kl"), "the cost rests on the PUB 'kl'"),
        (lambda: predictions(groups=PLACES // 4, pub="hoeffding"), "the error rests on the PUB 'hoeffding'"),
        (lambda: predictions(anytime=True, pub="anytime-binomial"), "rests on the PUB 'anytime-binomial'"),
        (lambda: mc.certify_predictions(Y, np.where(PLACES, SAID, 5), precision=True), "how many there are"),
        (lambda: replace(mc.certify_threshold(Y, Y, 1, 0.8), asked={"anytime": True}), "covers at any time"),
    ],
)
def test_what_the_checker_does_not_handle_is_declined(certify, reason):
    with pytest.raises(Declined, match=reason):
        ledger_of(certify())


def _written(value, kind):
    """A witness's value as Coq text. ``kind`` is nat or Q, a list of one kind, or a tuple of kinds."""
    if isinstance(kind, list):
        return f"[{'; '.join(_written(each, kind[0]) for each in value)}]"
    if isinstance(kind, str):
        exact = Fraction(value)
        return f"(Qmake {exact.numerator} {exact.denominator})" if kind == "Q" else f"{value:d}%nat"
    if isinstance(value[0], str):
        return f"({value[0]} {' '.join(map(_written, value[1:], kind))})"
    return f"({', '.join(map(_written, value, kind))})"


def test_the_verdicts_in_the_witnesses_are_the_checkers(coq):
    line, move = ("nat", "Q", "Q"), ("Q", "nat", "Q")
    kinds = dict.fromkeys(["paper", "exact", "confirmed"], ("nat", "nat", "Q", "nat", [(line, move)], line))
    kinds["fixed"] = "nat", "Q", "nat", line
    kinds["binned"] = "nat", "Q", "nat", "nat", ["nat"], line
    kinds["untouched"] = "nat", "Q", "nat", [("nat", line)]
    verdicts = {
        f"check_{checker} {' '.join(map(_written, arguments, kinds[checker]))}": verdict
        for (checker, arguments), verdict in all_verdicts().items()
    }
    opening = "From Coq Require Import QArith List. Import ListNotations. Require Import Ledger_Checker."
    printed = coq.answer(f"{opening}\nEval vm_compute in [{'; '.join(verdicts)}].", "judging the witnesses")
    found = [word == "true" for word in re.findall("true|false", printed)]
    assert dict(zip(verdicts, found, strict=True)) == verdicts


def test_the_certificate_given(coq, pytestconfig, capsys):
    """`pytest proofs_checks --certificate CERT.json`. One that is declined fails, as does one that is refused."""
    path = pytestconfig.getoption("certificate")
    if path is None:
        pytest.skip("no --certificate was given")
    try:
        certificate = mc.Certificate.from_json(path.read_bytes())
        ledger = ledger_of(certificate)
    except (mc.InputError, Declined) as reason:
        raise pytest.fail.Exception(f"{path} was not checked: {reason}", pytrace=False) from None
    if accepted(coq, [ledger]) != [True]:
        pytest.fail(f"The checker refuses {path}: a bound does not follow from its counts.", pytrace=False)
    verdict = f"The checker accepts {path}: the bound {certificate.risk_bound} follows from its counts."
    if certificate.guarantees[1:]:
        verdict += " So does each of its other guarantees."
    if certificate.method == "binned" and certificate.cut_counts is None:
        verdict += " The pilot's cuts are not stored, so only those that the tree uses were charged for."
    with capsys.disabled():
        print(f"\n{verdict} `microchoice verify` checks the counts against the data.")
