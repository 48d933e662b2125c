"""The workbench's own JSON files, whose every value is checked as it is read."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, reading_errors, written_whole
from workbench.core.isolation import isolated
from workbench.core.parallel import chunks
from workbench.core.progress import Progress, silent

Document = dict[str, Any]
_LARGEST_FILE = 4 * 2**30
_LONG_LIST = 100_000
_BYTES_IN_A_MOMENT = 4 * 2**20
_BYTES_A_SECOND = 4e7
_hints = cache(get_type_hints)


class _Newer(Exception):
    pass


def write_document(document: Document, path: PathLike) -> None:
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(json_pieces(document))


@contextmanager
def read_document(path: PathLike, noun: str) -> Iterator[Any]:
    file = Path(path).expanduser()
    with reading_errors(file), checked_values(file.name, noun):
        with file.open("rb") as opened:
            if file.stat().st_size > _LARGEST_FILE or not set(b"{[") & set(opened.read(256)):
                raise ValueError
        raw = file.read_bytes()
    with checked_values(file.name, noun):
        yield parsed(raw, silent)


def parsed(raw: bytes, progress: Progress) -> Any:
    """Parsing holds the GIL, so a large document goes to another process."""
    if len(raw) <= _BYTES_IN_A_MOMENT:
        return json.loads(raw)
    seconds = len(raw) / _BYTES_A_SECOND
    return isolated(_with_long_lists_as_arrays, raw, progress=progress, seconds=seconds)


def _with_long_lists_as_arrays(raw: bytes) -> Any:
    """As lists, they would hold the GIL as long again on their way back."""

    def packed(value: Any) -> Any:
        is_long = isinstance(value, list) and len(value) > _LONG_LIST and type(value[0]) is int
        return np.array(value, np.int32) if is_long else value

    return json.loads(raw, object_hook=lambda held: {key: packed(held[key]) for key in held})


@contextmanager
def checked_values(name: str, noun: str) -> Iterator[None]:
    """Whatever a block raises over a value that doesn't fit becomes one plain error."""
    damaged = f"{name} is not a {noun} file, or it has been damaged."
    try:
        yield
    except _Newer:
        raise WorkbenchError(
            f"{name} was saved by a newer Mining Workbench. Upgrade to open it."
        ) from None
    except json.JSONDecodeError as error:
        raise WorkbenchError(f"{damaged} It is no valid JSON at line {error.lineno:,}.") from None
    except KeyError as missing:
        raise WorkbenchError(f'{damaged} It has no "{missing.args[0]}".') from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError):
        raise WorkbenchError(damaged) from None


def require_format(document: Document, name: str, version: int) -> None:
    if document["format"] != name:
        raise ValueError(name)
    if document["version"] > version:
        raise _Newer


def decoded(hint: Any, value: Any) -> Any:
    """A value from JSON as the type that `hint` declares, or else a ValueError."""
    if hint is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if hint in (str, bool, int, type(None)) and type(value) is hint:
        return value
    if get_origin(hint) is UnionType:
        for choice in get_args(hint):
            with suppress(ValueError):
                return decoded(choice, value)
    elif get_origin(hint) is tuple and isinstance(value, list):
        return tuple(decoded(get_args(hint)[0], each) for each in value)
    elif isinstance(hint, type) and issubclass(hint, Enum):
        return hint(value)
    elif isinstance(hint, type) and is_dataclass(hint) and isinstance(value, dict):
        return hint(**{name: decoded(_hints(hint).get(name), each) for name, each in value.items()})
    raise ValueError(value)


def json_pieces(value: Any) -> Iterator[str]:
    """A line for each key and record. Long arrays of whole numbers go a little at a time."""
    if isinstance(value, dict) and value:
        for place, (key, inner) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{json.dumps(key, ensure_ascii=False)}: "
            yield from json_pieces(inner)
        yield "\n}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for place, inner in enumerate(value):
            yield f"{',' if place else '['}\n{json.dumps(inner, ensure_ascii=False)}"
        yield "\n]"
    elif isinstance(value, np.ndarray):
        yield "["
        for span in chunks(len(value), _LONG_LIST):
            texts = pa.array(value[span]).cast(pa.string())
            line = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), ",")
            yield ("," if span.start else "") + line[0].as_py()
        yield "]"
    else:
        yield json.dumps(value, ensure_ascii=False)
