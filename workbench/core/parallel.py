"""Work split into fixed pieces and joined in order, so the cores never change a result."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")

_MOST_TALLIES = 16
_FEW_ROWS = 10_000

_thread = threading.local()


def thread_count() -> int:
    chosen = os.environ.get("WORKBENCH_THREADS", "")
    return max(1, int(chosen) if chosen.isdecimal() else os.cpu_count() or 1)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="workbench-pieces")


@contextmanager
def on_one_thread(wanted: bool = True) -> Iterator[None]:
    """For work in pieces so short that threads would only queue for the GIL."""
    before = getattr(_thread, "alone", False)
    _thread.alone = before or wanted
    try:
        yield
    finally:
        _thread.alone = before


def threads_for(rows: int) -> AbstractContextManager[None]:
    """For work that goes column by column: one thread, if the columns are short."""
    return on_one_thread(rows < _FEW_ROWS)


def in_parallel(work: Callable[[T], R], items: Sequence[T], progress: Progress = silent) -> list[R]:
    """`work` on each item, by the calling thread and helpers. A nested call adds no threads."""
    results: dict[int, R] = {}
    waiting = iter(range(len(items)))
    failed = False
    nested = getattr(_thread, "alone", False)

    def drain() -> None:
        nonlocal failed
        try:
            while not failed and (index := next(waiting, None)) is not None:
                progress(len(results) / len(items))
                results[index] = work(items[index])
        except BaseException:
            failed = True
            raise

    def help_out() -> None:
        with on_one_thread():
            drain()

    helper_count = 0 if nested or len(items) < 2 else min(thread_count(), len(items)) - 1
    helpers = [_pool().submit(help_out) for _ in range(helper_count)]
    try:
        with on_one_thread(bool(helpers)):
            drain()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[index] for index in range(len(items))]


def chunks(rows: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def over_chunks(
    work: Callable[[slice], R], rows: int, size: int, progress: Progress = silent
) -> list[R]:
    return in_parallel(work, chunks(rows, size), progress)


def tallied(
    add: Callable[[int, int, Floats], object],
    rows: int,
    size: int,
    shape: tuple[int, ...],
    progress: Progress,
) -> Floats:
    """The sum of what `add` puts into a tally for each chunk, from its first row to its end."""
    spans = chunks(rows, size)

    def tally_of(group: slice) -> Floats:
        tally = np.zeros(shape)
        for span in spans[group]:
            progress(0)
            add(span.start, span.stop, tally)
        return tally

    first, *others = over_chunks(tally_of, len(spans), math.ceil(len(spans) / _MOST_TALLIES))
    return sum(others, first)
