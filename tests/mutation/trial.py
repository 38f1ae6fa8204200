"""Run checks against a changed copy of the implementation, the theory or the Coq files, never the checkout.

Each trial is a fork of a process that has loaded the libraries and the theory, but not the implementation.
"""

import compileall
import gc
import importlib.util
import os
import resource
import shutil
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGE, THEORY = Path("impl/microchoice"), Path("theory/microchoice_theory")
COQ = Path("theory/coq")
CRASHED = "a crash of "
PRELOADED = [
    "flint",
    "rich.table",
    "numpy.random",
    "hypothesis.strategies",
    "pytest",
    "scipy.stats",
    "sympy",
    "z3",
    "microchoice_theory.claims",
]


@contextmanager
def snapshot():
    """A copy of the checkout, so that it may be edited during a long run."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for folder in ("impl", "theory", "proofs_checks"):
            shutil.copytree(ROOT / folder, copy / folder)
        if (ROOT / "build/coq").is_dir():
            shutil.copytree(ROOT / "build/coq", copy / "build/coq")
        for file in ("conftest.py", "pyproject.toml"):
            shutil.copy(ROOT / file, copy)
        compileall.compile_dir(copy, quiet=1)
        os.environ.update(CI="true", OPENBLAS_NUM_THREADS="1", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        sys.path[:0] = [str(copy / "theory"), str(copy)]
        for module in PRELOADED:
            importlib.import_module(module)
        gc.freeze()  # Or each fork would copy these pages to scan them.
        yield copy


def trial(copy, module, source, arguments, *, seconds=120, package=PACKAGE):
    """Run pytest with ``source`` in place of ``module``.

    Returns None if the checks pass, and else the first failing check, "import" or "timeout". A check that
    failed by anything but an assertion has `CRASHED` before its name.
    """
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(copy / package, Path(scratch, package.name))
        Path(scratch, package.name, module).write_text(source, encoding="utf-8")
        if package != COQ:
            os.remove(importlib.util.cache_from_source(Path(scratch, package.name, module)))
        verdict = Path(scratch, "verdict")
        if not (child := os.fork()):
            try:
                if package == COQ:
                    os.environ["MICROCHOICE_COQ_SOURCES"] = str(Path(scratch, package.name))
                for name in [name for name in sys.modules if name.split(".")[0] == package.name]:
                    del sys.modules[name]
                _run_checks(copy, scratch, arguments, verdict, seconds)
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        if verdict.exists():
            return verdict.read_text() or None
        if os.WIFSIGNALED(status):
            return "timeout"
        raise RuntimeError(f"pytest {arguments} ran no check")


def _run_checks(copy, scratch, arguments, verdict, seconds):
    import pytest
    from hypothesis import Phase, settings

    def end(text):
        verdict.write_text(text)
        os._exit(0)

    class Watcher:
        def pytest_configure(self):
            settings.register_profile(
                "trial", settings.default, phases=[Phase.explicit, Phase.generate], report_multiple_bugs=False
            )
            settings.load_profile("trial")

        def pytest_collectreport(self, report):
            if report.failed:
                end("import")

        def pytest_runtest_makereport(self, item, call):
            if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
                asserted = call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
                end(item.nodeid if asserted else CRASHED + item.nodeid)

    assert "microchoice" not in sys.modules
    os.chdir(copy)
    sys.path.insert(0, scratch)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    if pytest.main([*arguments, "--tb=no", "--assert=plain", "-p", "no:cacheprovider"], [Watcher()]) == 0:
        end("")
