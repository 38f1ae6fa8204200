"""Hooks: tie checks to claims, collect their real outcomes, and report."""

from pathlib import Path

import pytest

from proofs_checks.report.outcomes import Finding
from proofs_checks.report.table import table_lines

CHECKED = pytest.StashKey[set]()
"""The claim ids that collected checks name, or None if only some files of checks were collected."""
OUTSIDE_PUBS = pytest.StashKey[dict]()
"""The PUBs given with ``--pub``, by what was typed."""


def pytest_addoption(parser):
    group = parser.getgroup("microchoice audit")
    group.addoption("--audit-html", metavar="FILE", type=Path, help="write the audit as one offline page")
    group.addoption(
        "--pub",
        metavar="NAME|FILE.py:OBJECT",
        action="append",
        default=[],
        help="run the battery on this PUB too; may be repeated",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "claim(id, evidence): the claim that this check is evidence for")
    config.addinivalue_line("markers", "remark(id, evidence): the remark that this check bears out")
    page = config.getoption("audit_html")
    if page and (page.is_dir() or not page.parent.is_dir()):
        raise pytest.UsageError(f"--audit-html: cannot write {page}; name a file in a folder that exists")
    config.stash[OUTSIDE_PUBS] = {spec: _load(spec) for spec in config.getoption("pub")}
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Audit(page))


def _load(spec):
    from microchoice import InputError, get_pub

    try:
        return get_pub(spec)
    except InputError as error:
        raise pytest.UsageError(f"--pub: {error}") from error


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Runs before ``-k`` and ``-m`` deselect anything."""
    checked = set()
    for item in items:
        for mark in item.iter_markers("claim"):
            checked.add(mark.kwargs["id"])
            item.extra_keyword_matches.add(mark.kwargs["id"])
            item.user_properties.append(("claim", (mark.kwargs["id"], mark.kwargs["evidence"].value)))
    files = set(Path(__file__).parents[1].rglob("test_*.py"))
    complete = not any("::" in argument for argument in config.args) and all(
        any(file.is_relative_to(config.invocation_params.dir.joinpath(arg).resolve()) for arg in config.args)
        for file in files
    )
    config.stash[CHECKED] = checked if complete else None


class Audit:
    def __init__(self, page):
        self.page, self.records, self.pub_reports = page, [], {}

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            claims = (value for name, value in report.user_properties if name == "claim")
            self.records.extend((claim, report.nodeid, grade, report.outcome) for claim, grade in claims)
            self.pub_reports.update(value for name, value in report.user_properties if name == "pub")

    def findings(self):
        from microchoice_theory.claims import CLAIMS

        found = {claim.id: Finding(claim) for claim in CLAIMS}
        for claim, *check in self.records:
            if claim in found:  # test_registry.py fails on an id that is not.
                found[claim].record(*check)
        return list(found.values())

    def pytest_sessionfinish(self, session):
        """A claim all of whose checks were skipped has no check."""
        if self.records and not session.exitstatus and any(f.status == "skipped" for f in self.findings()):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter):
        result = yield
        others = [
            report.nodeid
            for outcome in ("failed", "error")
            for report in terminalreporter.stats.get(outcome, [])
            if "claim" not in dict(getattr(report, "user_properties", []))
        ]
        if self.records:
            terminalreporter.section("audit of Gat (2003)")
            for line in table_lines(self.findings(), others):
                terminalreporter.line(line)
        for spec in terminalreporter.config.stash[OUTSIDE_PUBS]:
            terminalreporter.section(f"--pub {spec}")
            terminalreporter.line(
                self.pub_reports.get(spec, "Not checked: test_battery.py did not run on it.")
            )
        if self.page:
            from proofs_checks.report.page import page

            self.page.write_text(page(self.findings(), others), encoding="utf-8")
            terminalreporter.line(f"Wrote {self.page}")
        return result
