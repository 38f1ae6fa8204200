"""Spreading chunks of rows over as many threads as BLAS is allowed."""

import functools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# BLAS's limit is the whole process's. Two jobs that each set it and put it back could leave it at 1.
_SPREADING = threading.Lock()


def in_order(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    take: Callable[[_Result], object],
    *,
    large: bool,
) -> None:
    """Hand each item's result to ``take``, in order and in this thread. Only a few results wait at a time.

    If the job is ``large``, they are computed in threads. BLAS is held to one meanwhile, and sets their count.
    """
    if (threads := _threads(large)) == 1 or not _SPREADING.acquire(blocking=False):
        for item in items:
            take(function(item))
        return
    waiting: deque[Future[_Result]] = deque()
    try:
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            for item in items:
                waiting.append(pool.submit(function, item))
                if len(waiting) > 2 * threads:
                    take(waiting.popleft().result())
            while waiting:
                take(waiting.popleft().result())
    finally:
        _SPREADING.release()


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], *, large: bool
) -> list[_Result]:
    results: list[_Result] = []
    in_order(function, items, results.append, large=large)
    return results


@contextmanager
def spare_time_map(
    function: Callable[[_Item], _Result], items: Sequence[_Item], *, large: bool
) -> Iterator[Callable[[], list[_Result]]]:
    """Begin an `ordered_map` on a core that the ``with`` block leaves idle. The function that this gives ends it."""
    done: list[_Result] = []
    ended = threading.Event()

    def work() -> None:
        while len(done) < len(items) and not ended.wait(0.01 if _SPREADING.locked() else 0):
            if not _SPREADING.locked():
                done.append(function(items[len(done)]))

    def finish() -> list[_Result]:
        ended.set()
        spare.shutdown()
        return done + ordered_map(function, items[len(done) :], large=large)

    with ThreadPoolExecutor(1) as spare:
        try:
            if _threads(large) > 1:
                spare.submit(work)  # An item that fails is left for `finish`, where it fails in the open.
            yield finish
        finally:
            ended.set()


def _threads(large: bool) -> int:
    return max((library["num_threads"] for library in _blas().info()), default=1) if large else 1


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
