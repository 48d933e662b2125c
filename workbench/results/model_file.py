"""Model files: versioned JSON that holds what scoring needs, and never a row."""

from dataclasses import asdict
from typing import cast

from workbench.core.documents import (
    Document,
    decoded,
    read_document,
    require_format,
    write_document,
)
from workbench.core.files import PathLike
from workbench.data.habits import Habits
from workbench.data.pipeline import Learned, Pipeline, Raw
from workbench.data.staging import Operation
from workbench.results.centers_file import centers_document, centers_from
from workbench.results.labeling import Labeled
from workbench.results.model import Model
from workbench.results.rules import Rules
from workbench.results.rules_file import rules_document, rules_from
from workbench.results.scorer import Scorer
from workbench.steps.catalog import OPERATIONS

FORMAT = "mining-workbench-model"
VERSION = 3


def save_model(model: Scorer, path: PathLike) -> None:
    write_document(model_document(model), path)


def load_model(path: PathLike) -> Model | Rules:
    with read_document(path, "model") as document:
        return model_from(document)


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
    return read(document, _pipeline_from(document) if document["version"] > 2 else Pipeline())


def _pipeline_document(pipeline: Pipeline) -> Document:
    steps = [
        {
            "title": step.title,
            "summary": step.summary,
            "reads": [asdict(raw) for raw in step.raws],
            "operations": [
                _operation_document(each) for each in step.operations if each.is_portable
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
            tuple(map(_operation_from, step["operations"])),
        )
        for step in document["steps"]
    )
    earlier = document["earlier"] and _pipeline_from(document["earlier"])
    return Pipeline(tuple(steps), decoded(Habits, document["steps_style"]), earlier or None)


def _operation_document(operation: Operation) -> Document:
    kind = {"kind": type(operation).__name__.lower()}
    if isinstance(operation, Labeled):
        return kind | {"name": operation.name, "model": model_document(operation.model)}
    return kind | asdict(operation)


def _operation_from(document: Document) -> Operation:
    constants = dict(document)
    if (kind := constants.pop("kind")) != "labeled":
        if kind not in OPERATIONS:
            raise ValueError(kind)
        return cast(Operation, decoded(OPERATIONS[kind], constants))
    if not isinstance(model := model_from(constants["model"]), Model):
        raise ValueError(kind)
    return Labeled(model, decoded(str, constants["name"]))
