"""Plug-ins, and hypothesis profiles for every test folder. Choose one with ``--hypothesis-profile NAME``."""

import gc
import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["pytester", "proofs_checks.report.plugin", "proofs_checks.coq.plugin"]

settings.register_profile(
    "dev", max_examples=100, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("ci", settings.get_profile("dev"), derandomize=True, database=None)
settings.register_profile("long", settings.get_profile("dev"), max_examples=3000)
settings.load_profile("ci" if os.environ.get("CI") else "dev")


def pytest_collection_finish():
    """Spare the garbage collector from scanning sympy, scipy and the claims over and over."""
    gc.freeze()
    gc.set_threshold(50_000)
