"""The fixture ``coq``, and the options of the checks that use it."""

import threading
from functools import partial
from pathlib import Path

import pytest

from proofs_checks.coq.build import ABSENT, Development, is_installed
from proofs_checks.coq.gallina import Library, printed_text

_TERMINAL = threading.Lock()


def pytest_addoption(parser):
    group = parser.getgroup("microchoice audit")
    group.addoption("--require-coq", action="store_true", help="fail, and do not skip, if Coq is absent")
    group.addoption(
        "--certificate",
        metavar="CERT.json",
        type=Path,
        help="re-check this certificate's ledger with the checker that is proved in Coq",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "coq: needs Coq; every test that uses the fixture has this mark")
    certificate = config.getoption("certificate")
    if certificate and not certificate.is_file():
        raise pytest.UsageError(f"--certificate: {certificate} is not a file")
    if certificate and not is_installed():
        raise pytest.UsageError(f"--certificate: {ABSENT}")


def pytest_itemcollected(item):
    if "coq" in getattr(item, "fixturenames", ()):
        item.add_marker("coq")


@pytest.fixture(scope="session")
def coq(pytestconfig, tmp_path_factory):
    """The `Development` of this run."""
    if not is_installed():
        if pytestconfig.getoption("require_coq"):
            pytest.fail(ABSENT, pytrace=False)
        pytest.skip(ABSENT)
    return Development(tmp_path_factory.mktemp("coq"), progress=partial(_show, pytestconfig))


def _show(config, line):
    """On the terminal at once, although pytest holds back what a check prints."""
    terminal, capture = map(config.pluginmanager.get_plugin, ("terminalreporter", "capturemanager"))
    if terminal and capture and not hasattr(config, "workerinput"):
        with _TERMINAL, capture.global_and_fixture_disabled():
            terminal.write(f"\n{line} ", flush=True)


@pytest.fixture(scope="session")
def library(coq):
    """The definitions and statements, as Coq prints them."""
    return Library(printed_text(coq))


@pytest.fixture(scope="session")
def reader(library):
    from proofs_checks.coq.tie import Reader  # Late, so that a run without checks does not build the claims.

    return Reader(library)
