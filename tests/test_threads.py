"""Threads change neither a result nor its order, and leave nothing behind."""

import threading
import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from microchoice.numerics.threads import in_order, ordered_map, spare_time_map


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def three_threads():
    import numpy  # noqa: F401

    with threadpool_limits(3):
        if blas_threads() != {3}:
            pytest.skip("this BLAS has no threads to set")
        before = threading.active_count()
        yield
        assert (blas_threads(), threading.active_count()) == ({3}, before)


def slow_square(item):
    time.sleep(0.002 * (item % 3 == 0))
    return item * item


def test_results_come_in_order_and_few_wait():
    begun, taken, ahead = [], [], []

    def take(result):
        ahead.append(len(begun) - len(taken))
        taken.append(result)

    in_order(
        lambda item: begun.append(threading.get_ident()) or slow_square(item), range(60), take, large=True
    )
    assert taken == [item * item for item in range(60)]
    assert max(ahead) <= 7
    assert threading.get_ident() not in begun


@pytest.mark.parametrize(("function", "take"), [(lambda x: 1 / x, id), (abs, lambda x: 1 / x)])
def test_blas_gets_its_threads_back_while_an_error_is_still_held(function, take):
    with pytest.raises(ZeroDivisionError) as held:
        in_order(function, range(-5, 50), take, large=True)
    assert held.traceback
    assert blas_threads() == {3}
    assert threading.get_ident() not in ordered_map(lambda _: threading.get_ident(), [0], large=True)


def test_work_begun_in_spare_time_is_finished_once():
    begun = threading.Event()
    with spare_time_map(lambda item: begun.set() or slow_square(item), range(200), large=True) as finish:
        assert begun.wait(30)
        assert finish() == [item * item for item in range(200)]


def test_an_error_in_spare_time_is_not_lost():
    begun = threading.Event()
    with spare_time_map(lambda item: begun.set() or 1 / item, range(9), large=True) as finish:
        assert begun.wait(30)
    with pytest.raises(ZeroDivisionError):
        finish()
