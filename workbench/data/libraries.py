"""Calling the library for a format. They hold the GIL, and a damaged file can crash one."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.isolation import Ended, isolated
from workbench.core.memory import memory_capped
from workbench.core.progress import Progress
from workbench.core.words import shorten
from workbench.data.formats import format_named
from workbench.data.stored import Stored

T = TypeVar("T")

_BYTES_A_SECOND = 5e6


def read_apart(read: Callable[..., T], stored: Stored, *arguments: Any, progress: Progress) -> T:
    """`read(stored, *arguments)`, in another process."""
    try:
        seconds = stored.size / _BYTES_A_SECOND
        guarded = partial(_guarded, read)
        return isolated(guarded, stored, *arguments, progress=progress, seconds=seconds)
    except (Ended, MemoryError):
        raise WorkbenchError(
            f"{stored.name} is damaged, or too large for the free memory. "
            "Save just its table as CSV, and open that."
        ) from None


def unreadable(stored: Stored, error: BaseException) -> WorkbenchError:
    kind = format_named(stored.suffix)
    way_out = "choose another Encoding, or " if "encoding" in kind.options else ""
    return WorkbenchError(
        f"{stored.name} can't be read as {kind.title} "
        f"({shorten(str(error) or type(error).__name__, 120).rstrip('.')}). "
        f"If its own program opens it, {way_out}save it from there as CSV."
    )


def _guarded(read: Callable[..., T], stored: Stored, *arguments: Any) -> T:
    try:
        with memory_capped(), warnings.catch_warnings(action="ignore"):
            return read(stored, *arguments)
    except (WorkbenchError, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise unreadable(stored, error) from None
