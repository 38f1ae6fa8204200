"""Faults of the system end in a message and exit status 2, and no output takes the place of an input or a log."""

import contextlib
import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import microchoice as mc
from microchoice import cli
from microchoice.cli.options import Source
from microchoice.errors import InputError
from tests.samples import two_clouds, write_csv

X, y = two_clouds()
LONG = "n" * 300
WRITERS = [
    ["certify", "--out"],
    ["certify", "--plot"],
    ["compare", "--plot"],
    ["predict", "cert.json", "--out"],
]
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path, X, y)
    Path("cert.json").write_text(mc.certify_perceptron(X, y, max_steps=3, seed=0).to_json())


def shell(line):
    return subprocess.run(["sh", "-c", f'"$0" -m microchoice {line}', sys.executable], capture_output=True)


def reading_raises(monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(Source, "read", fail)


def raised_by(call):
    with pytest.raises(MemoryError) as caught:
        call()
    return caught.value


@pytest.mark.parametrize("blamed", [False, True])
@pytest.mark.parametrize(
    "fault",
    [
        lambda: raised_by(lambda: np.empty(2**60, dtype=np.uint8)),
        lambda: pa.ArrowMemoryError("malloc of size 64 failed"),
        lambda: OSError(errno.ENOMEM, "Cannot allocate memory"),
        lambda: ImportError("libarrow.so: failed to map segment from shared object"),
        lambda: RuntimeError("can't start new thread"),
    ],
)
def test_no_memory_is_not_blamed_on_the_file(cli, monkeypatch, fault, blamed):
    blame = InputError("this is damaged")
    blame.__cause__ = fault()
    reading_raises(monkeypatch, blame if blamed else fault())
    result = cli("certify", "data.csv")
    assert (result.status, result.err) == (2, "error: there is not enough memory for this run\n")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_folder_that_may_not_be_written_is_refused_first(cli, monkeypatch, writer):
    def read_only(path, flags, *rest, real=os.open, **more):
        if flags & os.O_CREAT and Path(path).parent.name == "locked":
            raise OSError(errno.EACCES, "Permission denied")
        return real(path, flags, *rest, **more)

    os.mkdir("locked")
    monkeypatch.setattr(os, "open", read_only)
    result = cli(*writer, "locked/a.svg", "absent.csv")
    assert (result.status, result.err) == (2, "error: cannot write locked/a.svg: Permission denied\n")


@pytest.mark.parametrize(
    "arguments",
    [
        *([*writer, f"{LONG}.svg"] for writer in WRITERS),
        ["certify", "--out", f"{LONG}/a.json"],
        ["certify", LONG, "--out", "a.json"],
        ["show", LONG],
        ["check-pub", f"{LONG}.py:f"],
    ],
)
def test_a_name_too_long(cli, arguments):
    result = cli(*arguments)
    assert (result.status, result.out, "name too long" in result.err) == (2, "", True)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("data", ["data.csv", "-"])
def test_an_input_is_not_replaced_under_another_name(cli, monkeypatch, writer, link, data):
    link("data.csv", "other.svg")
    with open("data.csv") as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        result = cli(*writer, "other.svg", data)
    assert (result.status, "would be lost" in result.err) == (2, True)


@pytest.mark.parametrize("writer", [WRITERS[0], WRITERS[1], WRITERS[3]])
def test_an_open_stream_is_added_to(cli, writer):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "stream.svg")
        assert cli(*writer, "stream.svg", "data.csv").status == 0
    first, *rest = Path("log").read_text().splitlines()
    assert (first, len(rest) > 10) == ("earlier", True)


def test_standard_output_as_the_destination_keeps_its_log():
    Path("log").write_text("earlier\n")
    assert shell("certify data.csv --max-steps 3 --out /dev/stdout >> log").returncode == 0
    text = Path("log").read_text()
    assert (text.startswith("earlier\n{"), "With 95%" in text) == (True, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["--version"],
        ["pubs"],
        ["certify", "data.csv"],
        ["compare", "data.csv", "--max-steps", 3],
        ["show", "cert.json", "--steps"],
        ["verify", "cert.json", "data.csv"],
        ["predict", "cert.json", "data.csv"],
    ],
)
def test_a_closed_standard_output(cli, monkeypatch, arguments):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        result = cli(*arguments)
    assert result.status == 2
    assert result.err.endswith("error: cannot write to standard output: it is closed\n")


def test_a_closed_standard_error_neither_loses_nor_spoils_the_result(cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        result = cli("certify", "data.csv", "--json")
    assert (result.status, mc.Certificate.from_json(result.out).rows) == (2, len(y))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        pytest.param("--help > /dev/full", b"standard output: No space", marks=needs_dev_full),
        pytest.param("--wrong 2> /dev/full", b"", marks=needs_dev_full),
        ("--version >&-", b"standard output: it is closed"),
        ("certify - --out a.json <&-", b"it is closed"),
    ],
)
def test_real_streams_that_are_full_or_closed(line, message):
    run = shell(line)
    assert (run.returncode, message in run.stderr, b"Traceback" in run.stderr) == (2, True, False)


@pytest.mark.parametrize(("flag", "stream"), [("--help", "stdout"), ("--wrong", "stderr")])
def test_a_reader_that_has_gone_from_either_stream(flag, stream):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([sys.executable, "-m", "microchoice", flag], **{stream: writer})
    os.close(writer)
    assert run.returncode == 141


def test_streams_that_take_only_text_are_written_to(monkeypatch):
    out, err = io.StringIO(), io.StringIO()
    monkeypatch.setattr(sys, "argv", ["microchoice", "compare", "--max-steps", "2", "--json"])
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit, match="0"),
    ):
        cli.main()
    assert (out.getvalue()[0], err.getvalue()[:13]) == ("{", "Read 569 rows")
