"""Every mutant of every statement, against its claim's own checks. Name claims, or files of checks, to run fewer.

Only a failed assertion kills a mutant: a crash or a time-out does not. The run fails unless 95% are killed, each
survivor is explained in survivors.toml, and every survivor among the main results means the same as its original.
"""

import argparse
import gc
import multiprocessing
import os
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, settings

from microchoice_theory.claims import CLAIMS, MAIN_RESULTS
from proofs_checks.support.statements import READ, NoValue
from tests.mutation.mutants import mutants

CPU_SECONDS = 30
KILLED = ("refuted", "no value")
CHECKS = defaultdict(list)
"""The pytest items of each claim. Workers are forked, and so inherit them."""


class OutOfTime(BaseException):
    pass


def out_of_time(*_):
    raise OutOfTime


def verdict(check):
    """What one run of one check comes to: None if it passes."""
    signal.signal(signal.SIGPROF, out_of_time)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    reports = runtestprotocol(check, log=False)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return next((report.longrepr for report in reports if report.failed), None)


def fates(name):
    """The fate of each mutant of one claim, by its label."""
    (claim,) = (claim for claim in CLAIMS if claim.id == name)
    readers, found, began = defaultdict(dict), {}, time.process_time()
    for check in CHECKS[name]:
        READ.clear()
        start = time.process_time()
        if failure := verdict(check):
            raise RuntimeError(f"{check.nodeid} fails with no mutation: {failure}")
        for key in READ:
            readers[key][check] = time.process_time() - start
    for field, prefix in (("statement", ""), ("printed", "as printed, ")):
        if (original := getattr(claim, field)) is None:
            continue
        order = sorted(readers[name, field], key=readers[name, field].get)
        for label, mutant in mutants(original, clipped=name in MAIN_RESULTS).items():
            object.__setattr__(claim, field, mutant)
            found[prefix + label] = _fate(order)
        object.__setattr__(claim, field, original)
    return found, time.process_time() - began


def _fate(checks):
    """A mutant is put down to having no value only if no check refutes it."""
    results = []
    for check in checks:
        results.append(verdict(check))
        if results[-1] == "refuted":
            return "refuted"
    return "no value" if "no value" in results else next(filter(None, results), "survived")


class Runner:
    """A pytest plug-in that runs the mutants in place of the usual loop."""

    def __init__(self, names, jobs):
        self.names, self.jobs, self.fates = names, jobs, {}

    def pytest_configure(self, config):
        config.addinivalue_line("markers", "filterwarnings: has no effect, since the warnings plug-in is off")
        quick = {"phases": [Phase.explicit, Phase.generate], "report_multiple_bugs": False}
        settings.register_profile("mutants", settings.get_profile("ci"), **quick)
        settings.load_profile("mutants")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        """No traceback is formatted, since that would take longer than the check."""
        error = call.excinfo and call.excinfo.value
        if isinstance(error, AssertionError | pytest.fail.Exception):
            result = "no value" if isinstance(error, NoValue) else "refuted"
        elif error is None or isinstance(error, pytest.skip.Exception):
            result = None
        else:
            result = f"{item.name} crashed with {error!r}"[:200]
        return pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if result else "passed", result, call.when
        )

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return True
        for item in session.items:
            for name in dict.fromkeys(mark.kwargs["id"] for mark in item.iter_markers("claim")):
                CHECKS[name].append(item)
        names = self.names or [claim.id for claim in CLAIMS]
        gc.freeze()
        with ProcessPoolExecutor(self.jobs, multiprocessing.get_context("fork")) as pool:
            self.fates = dict(zip(names, pool.map(fates, names), strict=True))
        return True


def explanations():
    """For each claim, the survivors that are explained, and whether each means the same as the original."""
    found, path = defaultdict(dict), Path(__file__).with_name("survivors.toml")
    for entry in tomllib.loads(path.read_text(encoding="utf-8"))["survivor"]:
        assert entry["why"].strip(), f"a survivor of {entry['claim']} has no reason"
        found[entry["claim"]] |= dict.fromkeys(entry["mutants"], entry["same"])
    return found


def faults(name, found, explained):
    alive = {label: fate for label, fate in found.items() if fate not in KILLED}
    for label, fate in alive.items():
        if label not in explained:
            yield f"UNEXPLAINED in {name}: {label!r} ({fate})"
        elif name in MAIN_RESULTS and not explained[label]:
            yield f"{name} is a main result, but lets a different statement pass: {label!r}"
    for label in explained.keys() - alive.keys():
        yield f"{name} no longer has the survivor {label!r}"


def tally(title, counts):
    total, killed = counts.total(), sum(counts[fate] for fate in KILLED)
    return (
        f"{title}: {killed} of {total} killed ({killed / max(total, 1):.1%}), {counts['no value']} of them for having "
        f"no value. Of the survivors, {counts['same']} mean the same and {total - killed - counts['same']} do not."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="CLAIM|PATH")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    paths = [target for target in options.targets if target.startswith("proofs_checks")]
    runner = Runner([target for target in options.targets if target not in paths], options.jobs)
    if unknown := set(runner.names) - {claim.id for claim in CLAIMS}:
        parser.error(f"no claim has the id {sorted(unknown)}")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    flags = ["-qq", "--assert=plain", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:warnings"]
    flags.append(
        "--ignore=proofs_checks/code"
    )  # Those hold the code to a statement, and not a statement to the truth.
    if pytest.main([*(paths or ["proofs_checks"]), "-m", "not coq", *flags], [runner]):
        sys.exit(1)

    explained, everything, main_results, problems = explanations(), Counter(), Counter(), []
    for name, (found, seconds) in runner.fates.items():
        counts = Counter("same" if explained[name].get(label) else fate for label, fate in found.items())
        everything += counts
        main_results += counts if name in MAIN_RESULTS else Counter()
        problems += faults(name, found, explained[name])
        print(f"{name}: {sum(counts[fate] for fate in KILLED)} of {len(found)} killed, in {seconds:.0f} s")
    problems += (
        f"survivors.toml names {name}, which is no claim"
        for name in explained.keys() - {c.id for c in CLAIMS}
    )
    print(*problems, tally("Main results", main_results), tally("All claims", everything), sep="\n")
    sys.exit(1 if problems or sum(everything[fate] for fate in KILLED) < 0.95 * everything.total() else 0)


if __name__ == "__main__":
    main()
