"""Work split into fixed pieces and joined in order, so the cores never change a result."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")

_MOST_TALLIES = 16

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

    def drain_as_one_of_many() -> None:
        with on_one_thread():
            drain()

    helper_count = 0 if nested or len(items) < 2 else min(thread_count(), len(items)) - 1
    helpers = [_pool().submit(drain_as_one_of_many) for _ in range(helper_count)]
    try:
        drain_as_one_of_many() if helpers else drain()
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

    first, *others = in_parallel(tally_of, chunks(len(spans), -(-len(spans) // _MOST_TALLIES)))
    return sum(others, first)
