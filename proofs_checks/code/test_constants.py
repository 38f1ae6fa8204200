"""No size threshold enters the trusted code unread. This notices a change, and is no evidence for any claim."""

import tomllib
from pathlib import Path

import pytest

from proofs_checks.code.constants import found, numbers_in

RECORD = tomllib.loads(Path(__file__).with_name("constants.toml").read_text(encoding="utf-8"))


def test_every_number_in_the_trusted_code_is_on_record_with_a_reason():
    assert found() == {module: entry["numbers"] for module, entry in RECORD.items()}
    assert all(entry["why"] for entry in RECORD.values())


@pytest.mark.parametrize(
    "line",
    [
        "x = min(k, 20)",
        "x = rows[:_BLOCK]",
        "x = n > MAX_STEPS",
        "x = 0.99 * bound",
        "x.astype('int8')",
        "f(dtype=np.float32)",
    ],
)
def test_a_new_number_shows_and_so_does_a_new_use_of_an_old_one(line):
    assert numbers_in(f"_BLOCK = 64\n{line}") != numbers_in("_BLOCK = 64\nx = 2 * k + 1")
