"""A list of steps as a file. It holds what was asked for, and none of what was learned."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.documents import (
    Document,
    checked_values,
    decoded,
    read_document,
    require_format,
    write_document,
)
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike
from workbench.core.words import listed, quoted
from workbench.data.limits import MOST_ROWS
from workbench.data.loading import load
from workbench.data.plans import Marks, marked, marks_of
from workbench.data.staging import Step
from workbench.results.file_values import require
from workbench.results.labeling import ClustersOf
from workbench.results.model_file import model_document, model_from
from workbench.steps.catalog import STEPS
from workbench.steps.joining import Join
from workbench.steps.keeping import Keep

FORMAT = "mining-workbench-steps"
VERSION = 1
ALL_STEPS: tuple[type[Step], ...] = (*STEPS, Join, ClustersOf, Keep)


def save_steps(steps: Step | Iterable[Step], path: PathLike) -> None:
    folder = Path(path).absolute().parent
    documents = [
        step_document(step, folder) for step in ([steps] if isinstance(steps, Step) else steps)
    ]
    write_document({"format": FORMAT, "version": VERSION, "steps": documents}, path)


def holds_steps(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        opening = file.read(200)
        return FORMAT.encode() in opening or opening.lstrip().startswith(b"[")
    return False


def load_steps(path: PathLike) -> list[Step]:
    file = Path(path).expanduser()
    with read_document(file, "steps") as document:
        return _steps(document, file.name, file.parent)


def steps_in(text: str) -> list[Step]:
    """From a list in JSON, as on a command line."""
    with checked_values("The list", "steps"):
        return _steps(json.loads(text), "the list", Path())


def _steps(document: Any, name: str, folder: Path) -> list[Step]:
    if not isinstance(document, list):
        require_format(document, FORMAT, VERSION)
        document = document["steps"]
    steps = []
    for number, each in enumerate(document, 1):
        try:
            steps.append(_step(dict(each), folder))
        except WorkbenchError as error:
            raise WorkbenchError(f"In {name}, step {number}: {error}") from None
    return steps


def step_document(step: Step, folder: Path | None, brief: bool = False) -> Document:
    """Other files are named from `folder`, or in full. If `brief`, it leaves defaults out."""
    values = step.changed() if brief else step.values()
    document = {"step": type(step).__name__, **values}
    if isinstance(step, ClustersOf):
        return document | {"model": model_document(step.model)}
    if isinstance(step, Keep):
        if step.labels is not None:
            raise WorkbenchError(
                "Rows that were kept by a DataFrame's index can't be saved. Give Keep an array."
            )
        return document | {"among": step.among, "rows": (np.flatnonzero(step.rows) + 1).tolist()}
    if not isinstance(step, Join):
        return document
    source = step.other.source
    if source.path is None:
        raise WorkbenchError(
            "Steps can be saved only when the columns that they add come from a file."
        )
    path = str(source.path)
    with suppress(ValueError):  # it is on another drive
        path = os.path.relpath(path, folder) if folder else path
    before = [step_document(each, folder, brief) for each in step.other.steps]
    return document | {
        "file": Path(path).as_posix(),
        "reading": source.reading.values(),
        "steps": before,
        "marks": {name: asdict(each) for name, each in marks_of(step.other.columns).items()},
    }


def _step(options: Document, folder: Path) -> Step:
    kinds, name = {kind.__name__.lower(): kind for kind in ALL_STEPS}, options.pop("step")
    kind = kinds.get(name.lower())
    if kind is None:
        known = listed((kind.__name__ for kind in ALL_STEPS), len(ALL_STEPS))
        raise WorkbenchError(f"There is no step {quoted(name)}. There are {known}.")
    if kind is Keep:
        rows = np.array(options["rows"], np.int64) - 1
        require(0 < options["among"] <= MOST_ROWS, rows >= 0)
        mask = np.zeros(options["among"], bool)
        mask[rows] = True
        return Keep(mask)
    given: list[object] = []
    if kind is ClustersOf:
        given = [model_from(options.pop("model"))]
    elif kind is Join:
        before = [_step(dict(each), folder) for each in options.pop("steps", [])]
        marks = {name: decoded(Marks, each) for name, each in options.pop("marks", {}).items()}
        other = marked(load(folder / options.pop("file"), **options.pop("reading", {})), marks)
        given = [marked(other.transform(*before), marks)]
    if foreign := options.keys() - kind.options().keys():
        raise WorkbenchError(
            f"{kind.__name__} has no option {listed(map(quoted, sorted(foreign)))}. It has "
            f"{listed(kind.options(), 12)}."
        )
    return kind(*given, **options)
