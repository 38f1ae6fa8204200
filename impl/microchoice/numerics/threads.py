"""Spreading chunks of rows over as many threads as BLAS is allowed."""

import functools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], *, large: bool
) -> Iterator[_Result]:
    """``map``, in threads if the job is ``large``. BLAS is held to one thread meanwhile, and sets the count."""
    threads = max((library["num_threads"] for library in _blas().info()), default=1) if large else 1
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    with _blas().limit(limits=1):
        try:
            yield from pool.map(function, items)
        finally:
            pool.shutdown(cancel_futures=True)


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
