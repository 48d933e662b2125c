"""How a job reports its progress, and where it can be stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1. It raises to stop the job."""


def silent(done: float) -> None:
    """The progress callback of a job that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that makes up `start` to `end` of a job."""
    return lambda done: progress(start + (end - start) * done)


def with_parts(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with the callback for its equal share of a job."""
    for place, item in enumerate(items):
        yield item, part(progress, place / len(items), (place + 1) / len(items))


def still(progress: Progress, done: float) -> Progress:
    """The callback for a step of unknown length: it can be stopped, but moves no bar."""
    return part(progress, done, done)
