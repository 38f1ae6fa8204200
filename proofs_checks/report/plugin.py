"""Hooks: tie checks to claims, collect their real outcomes, and report."""

import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from microchoice.render.text import printable
from microchoice_theory.claim import Evidence
from proofs_checks.report.outcomes import Check, Finding, Run
from proofs_checks.report.table import full_table, one_screen

CHECKED = pytest.StashKey[Counter]()
"""How many collected checks name each id, or None if only some files of checks were collected."""
GIVEN_PUBS = pytest.StashKey[dict]()
"""The PUBs given with ``--pub``, by what was typed."""
PUB_CHECKS = Path(__file__).parents[1] / "test_given_pubs.py"


def pytest_addoption(parser):
    group = parser.getgroup("microchoice audit")
    group.addoption("--audit-html", metavar="FILE", type=Path, help="write the audit as one offline page")
    group.addoption(
        "--pub",
        metavar="NAME|FILE.py:OBJECT",
        action="append",
        default=[],
        help="audit this PUB too, whatever -k and -m select; may be repeated",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "claim(id, evidence): the claim that this check is evidence for")
    config.addinivalue_line("markers", "remark(id, evidence): the remark that this check bears out")
    page = config.getoption("audit_html")
    if page and (page.is_dir() or not page.parent.is_dir()):
        raise pytest.UsageError(f"--audit-html: cannot write {page}; name a file in a folder that exists")
    config.stash[GIVEN_PUBS] = {spec: _load(spec) for spec in config.getoption("pub")}
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Audit(page, config.stash[GIVEN_PUBS]))


def _load(spec):
    from microchoice import InputError, get_pub

    try:
        return get_pub(spec)
    except InputError as error:
        raise pytest.UsageError(f"--pub: {printable(error)}") from error


def _grades(item):
    """The grades for which a test is marked, by the id of the claim or remark."""
    grades = defaultdict(list)
    for mark in item.iter_markers():
        if mark.name in ("claim", "remark"):
            grades[mark.kwargs["id"]].append(mark.kwargs["evidence"].value)
    return grades


def _formulas_read():
    """Imported late, so that a run without checks does not build the registry."""
    from proofs_checks.support.statements import READ

    return READ


def pytest_ignore_collect(collection_path, config):
    return True if collection_path == PUB_CHECKS and not config.stash[GIVEN_PUBS] else None


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """``-k`` and ``-m`` deselect at the ``yield``. They never see the PUBs, which were asked for by name."""
    _count_checks(config, items)
    given = [item for item in items if item.path == PUB_CHECKS]
    items[:] = [item for item in items if item.path != PUB_CHECKS]
    result = yield
    items[:0] = given
    return result


def _count_checks(config, items):
    checked = Counter()
    for item in items:
        names = list(_grades(item))
        checked.update(names)
        item.extra_keyword_matches.update(names)
    files = set(Path(__file__).parents[1].rglob("test_*.py"))
    narrowed = config.getoption("lf", False) or any("::" in argument for argument in config.args)
    complete = not narrowed and all(
        any(file.is_relative_to(config.invocation_params.dir.joinpath(arg).resolve()) for arg in config.args)
        for file in files
    )
    config.stash[CHECKED] = checked if complete else None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if _grades(item):
        _formulas_read().clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """What a check was for and what it read travel with its report, from an xdist worker too."""
    report = yield
    checked = item.config.stash[CHECKED] or {}
    for name, grades in _grades(item).items():
        read = [field for claim, field in _formulas_read() if claim == name]
        report.user_properties.append(("claim", (name, checked.get(name), grades, read)))
    return report


class Audit:
    def __init__(self, page, pubs):
        self.page, self.pubs, self.records, self.pub_reports = page, pubs, [], {}
        self.coq_uses = {}

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            for name, expected, grades, read in (v for key, v in report.user_properties if key == "claim"):
                check = Check(
                    report.nodeid, frozenset(map(Evidence, grades)), report.outcome, frozenset(read)
                )
                self.records.append((name, expected, check))
            self.pub_reports.update(value for key, value in report.user_properties if key == "pub")
            self.coq_uses.update(value for key, value in report.user_properties if key == "coq_uses")

    def run(self, other_failures):
        from microchoice_theory.claims import CLAIMS, MAIN_RESULTS, REMARKS

        found = {
            entry.id: Finding(entry, coq_uses=self.coq_uses.get(entry.id)) for entry in (*CLAIMS, *REMARKS)
        }
        for name, expected, check in self.records:
            if name in found:  # test_registry.py fails on an id that is not.
                found[name].record(check)
                found[name].expected = expected
        return Run(list(found.values()), MAIN_RESULTS, other_failures, self.given_pubs())

    def given_pubs(self):
        if not self.pubs:
            return []
        from proofs_checks.report.given import GivenPub  # It loads the battery.

        return [GivenPub.of(*given, self.pub_reports.get(i)) for i, given in enumerate(self.pubs.items())]

    def pytest_sessionfinish(self, session):
        """A claim can fail though none of its checks did, and a PUB that was asked for must have been checked."""
        unchecked = len(self.pub_reports) < len(self.pubs) and not session.config.option.collectonly
        if not session.exitstatus and (unchecked or (self.records and self.run([]).failed)):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter, config):
        result = yield
        others = [
            report.nodeid
            for outcome in ("failed", "error")
            for report in terminalreporter.stats.get(outcome, [])
            if not {"claim", "pub"} & set(dict(getattr(report, "user_properties", [])))
        ]
        if self.records or self.pubs:
            in_full = config.option.verbose > 0 or config.option.keyword or config.option.markexpr
            width = max(80, shutil.get_terminal_size((100, 24)).columns)
            terminalreporter.section("audit of Gat (2003)")
            for line in (full_table if in_full else one_screen)(self.run(others), width):
                terminalreporter.line(line)
        if self.page:
            from proofs_checks.report.page import page

            self.page.write_text(page(self.run(others), config.rootpath), encoding="utf-8")
            terminalreporter.line(f"Wrote {self.page}")
        return result
