"""Results to standard output; notes and progress to standard error."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import flag
from workbench.core.progress import Progress, silent
from workbench.core.words import shorten
from workbench.data.columns import Type
from workbench.data.sheet import Sheet

_WIDEST_CELL = 60
# Past these, a remedy is too long to show as flags.
_MOST_CHANGES, _LONGEST_VALUE, _LONGEST_STEP = 6, 200, 300


def print_sheet(sheet: Sheet, write: Callable[[float], str] | None = None) -> None:
    """`write` is for numbers of many sizes in one column."""
    columns = []
    for column in sheet.columns:
        texts = map(column.shown, range(len(sheet)))
        if write and column.type is Type.NUMERIC:
            texts = map(write, column.values.array.tolist())
        cells = [shorten(text, _WIDEST_CELL) for text in (column.name, *texts)]
        pad = str.rjust if column.type is Type.NUMERIC else str.ljust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def print_json(document: dict[str, Any], notes: Iterable[Note]) -> None:
    told = [{"kind": note.kind, "text": note.text} for note in notes]
    # JSON has no NaN or infinity: the second pass reads them as null.
    plain = json.loads(json.dumps(document | {"notes": told}), parse_constant=lambda _: None)
    print(json.dumps(plain, indent=1))


def print_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        print(f"Note: {note}{_remedy_flags(note.remedy)}", file=sys.stderr)


def print_error(error: WorkbenchError) -> None:
    print(f"{error}{_remedy_flags(error.remedy)}", file=sys.stderr)


def _remedy_flags(remedy: Remedy | None) -> str:
    if remedy is None or remedy.target == "roles" or len(remedy.changes) > _MOST_CHANGES:
        return ""
    if remedy.target == "steps":
        step = remedy.changes["step"]
        entry = json.dumps({"step": type(step).__name__, **step.values()}, ensure_ascii=False)
        return f" ({remedy.label}: {entry} in --steps)" if len(entry) < _LONGEST_STEP else ""
    words = []
    for name, value in remedy.changes.items():
        if remedy.target == "types":
            name, value = value, name
        elif remedy.target == "merges":
            if not value:
                return ""
            name, value = "merge", name
        for each in value if isinstance(value, tuple) else [value]:
            words.append(flag(name))
            if each is not True:
                words.append(shorten(str(each), _LONGEST_VALUE))
    return f" ({remedy.label}: {shlex.join(words)})"


@contextmanager
def progress_line(doing: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    shown = -1

    def show(done: float) -> None:
        nonlocal shown
        if int(100 * done) > shown:
            shown = int(100 * done)
            print(f"\r{doing} {shown}%", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(f"\r{' ' * (len(doing) + 5)}\r", end="", file=sys.stderr)
