"""Spreading chunks of rows over as many threads as BLAS is allowed."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_CORES_FREE = threading.Event()  # It decides when work is done, never what comes of it.


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], *, large: bool
) -> Iterator[_Result]:
    """``map``, in threads if the job is ``large``. BLAS is held to one thread meanwhile, and sets the count."""
    if (threads := _threads(large)) == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    with _blas().limit(limits=1):
        try:
            _CORES_FREE.clear()
            yield from pool.map(function, items)
        finally:
            _CORES_FREE.set()
            pool.shutdown(cancel_futures=True)


@contextmanager
def spare_time_map(
    function: Callable[[_Item], _Result], items: Sequence[_Item], *, large: bool
) -> Iterator[Callable[[], list[_Result]]]:
    """Begin an `ordered_map` on a core that the ``with`` block leaves idle.

    After the block, the function that this gives does the rest, and returns all the results.
    """
    done: list[_Result] = []
    ended = threading.Event()

    def work() -> None:
        while len(done) < len(items) and not ended.is_set():
            if _CORES_FREE.wait(timeout=0.02):
                done.append(function(items[len(done)]))

    with ThreadPoolExecutor(1) as spare:
        if _threads(large) > 1:
            _CORES_FREE.set()
            spare.submit(work)  # An item that fails is left for the rest, where it fails in the open.
        try:
            yield lambda: [*done, *ordered_map(function, items[len(done) :], large=large)]
        finally:
            ended.set()


def _threads(large: bool) -> int:
    return max((library["num_threads"] for library in _blas().info()), default=1) if large else 1


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
