"""Results go to standard output; progress, warnings and errors to standard error."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING

from microchoice.progress import watched_by
from microchoice.render.text import printable

if TYPE_CHECKING:
    from microchoice.io.predictions import Predicted
    from microchoice.io.read import Loaded

_QUIET_SECONDS = 0.5


def show(lines: Iterable[str]) -> None:
    """Print a result. A character that the terminal's encoding lacks is spelled out."""
    show_bytes("".join(f"{line}\n" for line in lines).encode(sys.stdout.encoding, "backslashreplace"))


def show_bytes(content: bytes) -> None:
    sys.stdout.buffer.write(content)


def what_was_read(loaded: "Loaded | Predicted") -> list[str]:
    return [printable(line) for line in (f"Read {loaded.extent} from {loaded.source}.", *loaded.notes)]


def warn(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


@contextmanager
def working() -> Iterator[None]:
    """Keep standard output clear of what an outside PUB prints, and show a terminal the progress of a long run."""
    with redirect_stdout(sys.stderr), _progress_bar() if sys.stderr.isatty() else nullcontext():
        yield


@contextmanager
def _progress_bar() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress, TaskID

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    tasks: dict[str, TaskID] = {}

    def update(task: str, done: int, total: int) -> None:
        if task not in tasks:
            tasks[task] = bar.add_task(task)
        bar.update(tasks[task], completed=done, total=total)

    delay = threading.Timer(_QUIET_SECONDS, bar.start)
    delay.start()
    try:
        with watched_by(update):
            yield
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
