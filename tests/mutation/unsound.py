"""Unsound changes to the code, false statements and broken proofs. Each must fail an assertion in proofs_checks."""

import multiprocessing
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.mutation.trial import COQ, CRASHED, PACKAGE, THEORY, snapshot, trial


class Change(NamedTuple):
    name: str
    module: str
    old: str
    new: str
    checks: str
    """A ``-k`` expression for the checks that must notice, or the id of the claim that is falsified."""
    package: Path = PACKAGE


SAMPLING, PRECEDENCE = "core/lift.py", "core/procedure.py"
PATH = "kinds/perceptron/path.py"
BUDGET, THRESHOLD = "core/budget.py", "core/threshold.py"
COUNTED = "counted_classifier"

CHANGES = [
    Change("the factor 2 dropped", SAMPLING, "Fraction(delta) / 2", "Fraction(delta)", "invariant"),
    Change("1/n′ dropped", SAMPLING, "rate_bound + Fraction(1, self.n_test)", "rate_bound", "lemma_3"),
    Change("t_j dropped", "core/ledger.py", "self.spent - ball(t).log()", "self.spent", "invariant"),
    Change(
        "1/C at any time", BUDGET, "slices.size * (slices.size + 1) if", "slices.size if", "slices_anytime"
    ),
    Change(
        "a loss at all of δ",
        BUDGET,
        "Fraction(loss.parts))",
        "Fraction(loss.parts + 1))",
        "test_a_mean_fails",
    ),
    Change(
        "a loss's range cut short", BUDGET, "(loss.high - loss.low) *", "loss.high *", "test_a_mean_fails"
    ),
    Change(
        "a threshold one score too high", THRESHOLD, "(scores, k)[k]", "(scores, k + 1)[k + 1]", "each_side"
    ),
    Change("the false alarms at all of δ", THRESHOLD, "1 - RECALL_SHARE", "Fraction(1)", "each_side"),
    Change("a tie called negative", THRESHOLD, "said = scores >=", "said = scores >", "each_side"),
    Change(
        "a stake too many",
        "pubs/betting.py",
        "Fraction(1, last + 1)",
        "Fraction(1, last)",
        "least_that_passes",
    ),
    Change("a look at 1/n of δ", "pubs/inverted.py", "arb(n * (n + 1))", "arb(n)", "each_look_has"),
    Change(
        "Maurer and Pontil without ln 2",
        "pubs/concentration.py",
        "level = L + arb.const_log2()",
        "level = arb(L)",
        "fails_just_where",
    ),
    Change("R ≡ 1", "core/ranks.py", "if miss <= 0 or uniform == 1:", "if True:", "invariant"),
    Change("q's exponent R − 2", "core/ranks.py", "times=rank - 1", "times=rank - 2", "invariant"),
    Change(
        "l̄ without G",
        PRECEDENCE,
        "alternatives_bound(m, ghost_rate,",
        "alternatives_bound(m, m / n,",
        "invariant",
    ),
    Change("n and n′ swapped", PRECEDENCE, "R, n=n, n_test=n_test)", "R, n=n_test, n_test=n)", "invariant"),
    Change(
        "ties counted as correct",
        "kinds/perceptron/mistakes.py",
        "wrong = margins <= tau / 2\n    return wrong, (margins <= 2 * tau) & ~wrong",
        "wrong = (margins < 0) | (sizes == 0)\n    return wrong, wrong & ~wrong",
        "whole_runs",
    ),
    Change("a_{j+1} returned", PATH, "self.updates[:step]", "self.updates[: step + 1]", "whole_runs"),
    Change(
        "balls rounded to nearest",
        "numerics/rounding.py",
        "return nearest if arb(nearest) >= top else math.nextafter(nearest, math.inf)",
        "return nearest",
        "g_wor",
    ),
    Change(
        "fractions rounded down",
        "numerics/rounding.py",
        "nearest if nearest >= value else math.nextafter(nearest, math.inf)",
        "nearest if nearest <= value else math.nextafter(nearest, -math.inf)",
        "accounting",
    ),
    Change(
        "float32 trusted",
        "kinds/perceptron/screening.py",
        "2.0**-24 * sizes",
        "2.0**-60 * sizes",
        "s6_1_ties",
    ),
    Change(
        "the pilot left in n",
        PATH,
        "centred=bias)\n",
        "centred=bias); self.pilot, self.n = self.pilot[:0], data.rows\n",
        "whole_runs",
    ),
    Change(
        "only accepted probes marked",
        PATH,
        "self._touch(first + 1)\n                return int(probed[first])\n            self._touch(len(probed))",
        "self._waiting = self._waiting[first:]; self._touch(1); return int(probed[first])\n"
        "            self._waiting = self._waiting[len(probed) :]",
        "test_untouched",
    ),
    Change(
        "restarts unpaid",
        "core/methods.py",
        "budget.overall / restarts",
        "budget.overall",
        "test_restarts",
    ),
    Change(
        "the splits left unpaid",
        "core/trees.py",
        "math.prod(choices[start : start + _FACTORS_IN_A_PRODUCT])",
        "1",
        "trees_coverage",
    ),
    Change(
        "a tree counts only its first 32,768 rows",
        "kinds/tree/nodes.py",
        "len(reached) if is_split[0] else 0",
        "min(len(reached), _CHUNK_ROWS) if is_split[0] else 0",
        COUNTED,
    ),
    Change(
        "the perceptron counts only its first 64 chunks",
        "kinds/perceptron/counting.py",
        "row_chunks(self.features, _SWEEP_ROWS)",
        "list(row_chunks(self.features, _SWEEP_ROWS))[:64]",
        COUNTED,
    ),
    Change("an unseen level taken for the first", "data/table.py", "get(word, -1)", "get(word, 0)", COUNTED),
    Change(
        "an unseen level taken for a missing cell",
        "data/table.py",
        "get(word, -1)",
        "get(word, place.get(None, -1))",
        COUNTED,
    ),
    Change(
        "the stored decimal mark dropped",
        "io/features.py",
        "return self._stored.decimal",
        "return None",
        "fixed_function",
    ),
    Change("a dictionary's nulls lost", "data/cells.py", "fill_null(-1)", "fill_null(0)", "fixed_function"),
    Change(
        "verify accepts any bound at a closed step",
        "kinds/perceptron/recount.py",
        "require_equal(at, step, PrecedenceStep(errors, None, 1.0, None, None))",
        "pass",
        "verified_bounds",
    ),
    Change(
        "verify accepts any bound where no row is untouched",
        "verification/bound_checks.py",
        "(level is not None and self.admits(",
        "(level is None or self.admits(",
        "verified_bounds",
    ),
    Change(
        "select's own object kept",
        "framework/walks.py",
        "append(options[place])",
        "append(selected)",
        COUNTED,
    ),
    Change(
        "missing values filled from all rows",
        "data/scaling.py",
        "scaling.centre[place] = mean, centre",
        "scaling.centre[place] = np.nanmean(pilot_columns(features, np.arange(features.shape[0]))[place]), centre",
        COUNTED,
    ),
    Change(
        "predict fills with 0",
        "kinds/perceptron/certificate.py",
        "filled(features[span], fill)",
        "filled(features[span], 0 * fill)",
        COUNTED,
    ),
    Change(
        "a sparse matrix filled with 0", "data/matrix.py", "= fill[matrix.indices[missing]]", "= 0", COUNTED
    ),
    Change(
        "the sparse count fills with 0",
        "kinds/perceptron/counting.py",
        "filled(self.features[which], self.fill)",
        "filled(self.features[which], self.fill * (not is_sparse(self.features)))",
        COUNTED,
    ),
    Change(
        "a fitted tree's classes not remapped",
        "kinds/tree/training.py",
        "places[own_places][own_predicted]",
        "own_predicted",
        COUNTED,
    ),
    Change(
        "the ranks share the probes' stream",
        "core/draws.py",
        "_stream(_RANKS,",
        "_stream(_PROBES,",
        "streams",
    ),
    Change(
        "the probes share the pilot's stream",
        "core/draws.py",
        "_stream(_PROBES,",
        "_stream(_PILOT,",
        "streams",
    ),
]


CONFIRMED, AT_USE = "pubs/confirmed.py", "test_confirmed"
CHANGES += [
    Change(
        "an outside PUB not confirmed",
        "pubs/registry.py",
        "found if is_built_in(found) else confirmed(found, kind)",
        "found",
        AT_USE,
    ),
    Change(
        "K one too far out",
        CONFIRMED,
        "math.floor(n_test * bound) + 1",
        "min(math.floor(n_test * bound) + 2, n_test)",
        AT_USE,
    ),
    Change("a tail of 2δ confirmed", CONFIRMED, "if tail <= -L:", "if tail <= -L + 0.69:", AT_USE),
    Change("a bound of 0 not confirmed", CONFIRMED, "if bound < 1:", "if 0 < bound < 1:", AT_USE),
    Change(
        "an inverted tail's rate rounded down",
        "pubs/tail.py",
        "grid_rate(index) -",
        "grid_rate(index - 1) -",
        AT_USE,
    ),
    Change("an inverted tail's count one short", "pubs/tail.py", "K = -1 +", "K = -2 +", AT_USE),
    Change(
        "verify trusts an outside PUB",
        "verification/bound_checks.py",
        'PUB_DEFINITIONS["hypergeometric" if ghost else "binomial"],',
        "",
        AT_USE,
    ),
]

CANDIDATES, CLASSES = "kinds/candidates/training.py", "core/budget.py"
FIT = "        run.fit(candidate, fitting, labels, groups, absent)\n"
CHANGES += [
    Change("the choice unpaid", "core/fixed.py", "Fraction(1, len(errors))", "Fraction(1)", "luckiest"),
    Change(
        "a refit on all rows",
        CANDIDATES,
        "return certificate, kept.estimator",
        "return certificate, kept.estimator.fit(X, labels)",
        "is_the_one_counted",
    ),
    Change(
        "a transformer fitted before the split",
        CANDIDATES,
        FIT,
        "        before, last = candidate.estimator[:-1].fit(X, labels), candidate.estimator[-1]\n"
        "        last.fit(before.transform(X[fitting]), labels[fitting])\n",
        "labels_by_heart",
    ),
    Change(
        "the classes unpaid",
        CLASSES,
        "if self.anytime else slices.size)",
        "if self.anytime else 1)",
        "many_classes",
    ),
    Change(
        "δ not halved for the classes",
        CLASSES,
        "Fraction(self.delta) / (1 + sum(rate.parts for rate in self.rates))",
        "Fraction(self.delta)",
        "test_classes",
    ),
    Change(
        "groups split by row",
        CANDIDATES,
        "groups.codes if groups else None",
        "None",
        "patient_by_heart",
    ),
    Change(
        "every row of a group counted",
        "core/rows.py",
        "order[np.unique(groups[order], return_index=True)[1]]",
        "order",
        "all_wrong_for_a_patient",
    ),
]


def falsify(claim, how, module, old, new):
    return Change(f"{claim} {how}", module, old, new, claim, THEORY)


LEMMAS, MEASURE, LIFT = "paper/s4_lemmas.py", "paper/s4_measure.py", "paper/s5_lift.py"
THEOREM_1, THEOREM_2 = "paper/s7_theorem_1.py", "paper/s7_theorem_2.py"
EXPONENT = (
    "_choice_weight(precedence(c, c_next){}),\n        statement=_choice_weight(precedence(c, c_next){})"
)

# A slip in the source changes every line that shares the term, which a mutant of one statement does not.
CHANGES += [
    falsify(
        "eq_1",
        "as 42",
        "paper/s2_algorithms.py",
        "Union(Union(s(c, z, omega), omega, omegas), z, training_sets)",
        "42",
    ),
    falsify("lemma_1", "without μ", LEMMAS, "G_c(c_L, mu(c_L) * delta)", "G_c(c_L, delta)"),
    falsify("lemma_2", "without μ", LEMMAS, "G_c(c, mu(c) * delta)", "G_c(c, delta)"),
    falsify("eq_2", "with 7 for t_k", MEASURE, "Sum(t_k(k) * SumOver", "Sum(7 * SumOver"),
    falsify(
        "finite_bound", "upside down", MEASURE, "t_k(k) * _CHOICES * delta", "delta / (t_k(k) * _CHOICES)"
    ),
    falsify("lemma_3", "with δ for 2δ", LIFT, "_failure <= 2 * delta", "_failure <= delta"),
    falsify("lemma_3", "with −1/n′", LIFT, "sets_holding(S))))\n", "sets_holding(S))) - 2 / n_test)\n"),
    falsify("corollary_1", "with δ for 2δ", LIFT, "< _true_gap) <= 2 * delta", "< _true_gap) <= delta"),
    falsify(
        "rank_law",
        "as l = l + r + 1",
        "paper/s6_precedence.py",
        "Eq(P_z(winning_rank > r), RANK_TAIL.expression)",
        "Eq(ell, ell + r + 1, evaluate=False)",
    ),
    falsify("step_update", "subtracting", "paper/s6_procedure.py", "a_at(j) + Y(", "a_at(j) - Y("),
    falsify(
        "invariant",
        "200 times too loose",
        THEOREM_1,
        "mu_prime(c_i) * delta_o / 2",
        "mu_prime(c_i) * delta_o * 100",
    ),
    falsify("theorem_1", "with no gap", THEOREM_1, "> G_WOR(c_L, delta_out) + 1 / n_test", "> 0"),
    falsify("theorem_1_given_z", "turned", THEOREM_1, "ghost_gap(c_L) > G_WOR", "ghost_gap(c_L) < G_WOR"),
    falsify("eq_3", "turned", THEOREM_2, "P_z(delta_out < epsilon), ", "P_z(delta_out > epsilon), "),
    falsify("theorem_2", "with n² for √n", THEOREM_2, "return sqrt(n) * named", "return n**2 * named"),
    falsify(
        "erratum_exponent",
        "swapped",
        "errata/errors.py",
        EXPONENT.format("", " - 1"),
        EXPONENT.format(" - 1", ""),
    ),
]

# These are wrong only beyond the small worlds. Not every module imports Min, Max and Piecewise.
SYMPY, PROCEDURE = "__import__('sympy')", "paper/s6_procedure.py"
CHANGES += [
    falsify("corollary_1", "paying for two steps", LIFT, "(j, 0, k - 1)", "(j, 0, Min(k, 2) - 1)"),
    falsify(
        "invariant", "assuming ten steps", THEOREM_1, "Span(0, i - 1)", f"Span(0, {SYMPY}.Min(i - 1, 9))"
    ),
    falsify(
        "finite_bound",
        "with a floor on the weight",
        MEASURE,
        "t_k(k) * _CHOICES * delta",
        f"{SYMPY}.Max(t_k(k) * _CHOICES, {SYMPY}.Rational(1, 10**6)) * delta",
    ),
    falsify("step_alternatives", "counting 256 rows", PROCEDURE, "Span(1, n)", "Span(1, Min(n, 256))"),
    falsify(
        "step_output",
        "without 1/n′ for large n",
        PROCEDURE,
        "+ 1 / n_test),",
        f"+ {SYMPY}.Piecewise((1 / n_test, n <= 1000), (0, True))),",
    ),
    falsify(
        "g_iid",
        "with a floor on δ",
        "paper/s4_pubs.py",
        "p - B_bar) <= delta",
        "p - B_bar) <= sympy.Max(delta, sympy.Rational(1, 1000))",
    ),
    falsify("eq_2", "ending at 8 steps", MEASURE, "(k, 0, oo)", "(k, 0, 8)"),
]


def in_place_of_proof(how, new):
    """The proof that follows is given to a lemma of another name, so that the file still compiles."""
    old, rest = "Theorem pub_monotone_holds : pub_monotone.", "Lemma set_aside : pub_monotone."
    return Change(f"pub_monotone {how}", "proofs/PaperPubs.v", old, f"{new}\n{rest}", "pub_monotone", COQ)


COQ_CHANGES = [
    in_place_of_proof("with no theorem in Coq", ""),
    in_place_of_proof("admitted", "Theorem pub_monotone_holds : pub_monotone. Admitted."),
    in_place_of_proof(
        "from an axiom",
        "Axiom given : pub_monotone.\nTheorem pub_monotone_holds : pub_monotone. exact given. Qed.",
    ),
    Change(
        "Coq's output without 1/n′", "statements/Formulas.v", "gap + 1 / INR n'", "gap", "step_output", COQ
    ),
]


def control(changes, module, text):
    """No change, against all the checks that must notice these."""
    checks = " or ".join({change.checks for change in changes})
    return Change("no change", module, text, text, checks, changes[0].package)


def catcher(copy, change):
    source = (copy / change.package / change.module).read_text(encoding="utf-8")
    if source.count(change.old) != 1:
        raise LookupError(f"{change.name}: {change.module} no longer has {change.old!r} exactly once")
    changed = source.replace(change.old, change.new)
    selection = {
        PACKAGE: ["-m", "not coq", "-k", change.checks],
        THEORY: ["-m", f"claim(id='{change.checks}') and not coq"],
        COQ: ["-m", "coq", "-k", change.checks],
    }[change.package]
    return trial(
        copy, change.module, changed, ["proofs_checks", *selection], seconds=300, package=change.package
    )


def main():
    controls, changes = [control(CHANGES, PATH, "class PerceptronPath")], CHANGES
    if shutil.which("coqc"):
        controls.append(control(COQ_CHANGES, "statements/Formulas.v", "Definition output"))
        changes = CHANGES + COQ_CHANGES
    else:
        print(f"Coq is not installed, so the {len(COQ_CHANGES)} changes to its files are not tried.")
    with snapshot() as copy, ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        verdicts = list(pool.map(partial(catcher, copy), controls + changes))
    failures, catchers = verdicts[: len(controls)], verdicts[len(controls) :]
    for failure in filter(None, failures):
        sys.exit(f"The checks fail with no change: {failure}")
    for change, check in zip(changes, catchers, strict=True):
        print(f"{change.name}: {f'caught by {check}' if check else 'NOT CAUGHT'}")
    missed = sum(check in (None, "import", "timeout") or check.startswith(CRASHED) for check in catchers)
    print(f"{len(changes) - missed} of {len(changes)} unsound changes caught")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
