"""Model files: versioned JSON that holds what scoring needs, and never a row."""

from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

import pyarrow as pa

from workbench.core.documents import (
    Document,
    decoded,
    read_document,
    require_format,
    write_document,
)
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike
from workbench.core.progress import silent
from workbench.data.columns import Column, Type
from workbench.data.habits import Habits
from workbench.data.pipeline import Learned, Pipeline, Raw
from workbench.data.reading import Spelling
from workbench.data.source import Source
from workbench.data.staging import Operation
from workbench.data.table import Table
from workbench.data.values import read_values
from workbench.results.centers_file import centers_document, centers_from
from workbench.results.file_values import require
from workbench.results.labeling import Labeled
from workbench.results.model import Model
from workbench.results.rules import Rules
from workbench.results.rules_file import rules_document, rules_from
from workbench.results.scorer import Scorer
from workbench.steps.catalog import OPERATIONS

FORMAT = "mining-workbench-model"
VERSION = 4


def save_model(model: Scorer, path: PathLike) -> None:
    write_document(model_document(model), path)


def load_model(path: PathLike) -> Model | Rules:
    with read_document(path, "model") as document:
        return replace(model_from(document), opened_from=Path(path).expanduser().absolute())


def model_document(model: Scorer) -> Document:
    assert isinstance(model, Model | Rules)
    return {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "settings": dict(model.settings),
        **_pipeline_document(model.steps),
        **(rules_document(model) if isinstance(model, Rules) else centers_document(model)),
    }


def model_from(document: Document) -> Model | Rules:
    require_format(document, FORMAT, VERSION)
    read = rules_from if document["method"] == Rules.method else centers_from
    model = read(document, _pipeline_from(document) if document["version"] > 2 else Pipeline())
    rehearsed = _rehearsed(model.steps)
    if isinstance(model, Model) and rehearsed is not None:
        with suppress(WorkbenchError):
            model.preparation.columns_of(rehearsed)
    return model


def _rehearsed(steps: Pipeline) -> Table | None:
    """A blank row after the steps. Damaged steps that don't fit together raise here."""
    if steps.earlier:
        _rehearsed(steps.earlier)
    names = [raw.column for step in steps.steps for raw in step.raws]
    if not names:
        return None
    blank = pa.chunked_array([[""]])
    values = read_values(blank, Type.TEXT, Spelling())
    table = Table(Source(""), tuple(Column(name, blank, values) for name in dict.fromkeys(names)))
    with suppress(WorkbenchError):
        return steps.repeated(
            table, (name for each in steps.operations for name in each.writes), silent
        )[0]
    return None


def _pipeline_document(pipeline: Pipeline) -> Document:
    steps = [
        {
            "title": step.title,
            "summary": step.summary,
            "reads": [asdict(raw) for raw in step.raws],
            "operations": [
                operation_document(each) for each in step.operations if each.is_portable
            ],
        }
        for step in pipeline.steps
    ]
    earlier = pipeline.earlier and _pipeline_document(pipeline.earlier)
    return {"steps": steps, "steps_style": asdict(pipeline.habits), "earlier": earlier}


def _pipeline_from(document: Document) -> Pipeline:
    steps = (
        Learned(
            decoded(str, step["title"]),
            decoded(str, step["summary"]),
            decoded(tuple[Raw, ...], step["reads"]),
            tuple(map(operation_from, step["operations"])),
        )
        for step in document["steps"]
    )
    earlier = document["earlier"] and _pipeline_from(document["earlier"])
    pipeline = Pipeline(tuple(steps), decoded(Habits, document["steps_style"]), earlier or None)
    known: set[str] = set()
    for step in pipeline.steps:
        known.update(raw.column for raw in step.raws)
        require(all(known.issuperset(each.reads) for each in step.operations))
        known.update(name for each in step.operations for name in each.writes)
    return pipeline


def operation_document(operation: Operation) -> Document:
    kind = {"kind": type(operation).__name__.lower()}
    if isinstance(operation, Labeled):
        return kind | {"name": operation.name, "model": model_document(operation.model)}
    return kind | asdict(operation)


def operation_from(document: Document) -> Operation:
    constants = dict(document)
    kind = constants.pop("kind")
    if kind != "labeled":
        require(kind in OPERATIONS)
        return cast(Operation, decoded(OPERATIONS[kind], constants))
    model = model_from(constants["model"])
    if not isinstance(model, Model):
        raise ValueError(kind)
    return Labeled(model, decoded(str, constants["name"]))
