"""From a project to its file: a list of parts, each of which refers only to earlier ones."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from workbench.core.documents import Document
from workbench.core.files import PathLike, refuse_to_replace
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent, still
from workbench.data.columns import Role
from workbench.data.plans import Entry
from workbench.data.source import Source
from workbench.data.staging import Stage, Step
from workbench.data.table import Table
from workbench.evaluation.suggestion import AgainstNoise
from workbench.keeping.archive import CONTENTS, FORMAT, VERSION, parquet_of, write_archive
from workbench.project import Project, Result
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Growth, Hierarchy
from workbench.results.labeling import ClustersOf
from workbench.results.model_file import model_document, operation_document
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.sweep import Sweep
from workbench.steps.catalog import OPERATIONS
from workbench.steps.joining import Join
from workbench.steps.keeping import Keep

COLUMN_FACTS: dict[str, Any] = {
    "name": str,
    "heading": str | None,
    "role": Role,
    "role_guess": str,
    "weight": float,
    "type_is_set": bool,
    "role_is_set": bool,
    "looks_like_code": bool,
    "is_computed": bool,
}
# A table's cells never change, so they are packed once however often the project is saved.
packed_cells: WeakKeyDictionary[Source, pa.Buffer] = WeakKeyDictionary()


def is_stored_as_learned(stage: Stage) -> bool:
    """A join, picked rows or another result's clusters are looked up again instead."""
    return all(type(each) in OPERATIONS.values() for each in stage.operations)


def save_project(project: Project, path: PathLike, progress: Progress = silent) -> None:
    refuse_to_replace(path, *project.paths)
    parts = _Parts(part(progress, 0, 0.8))
    contents = {
        "data": parts.of(project.data),
        "results": [parts.of(each) for each in project.results],
        "by_last_use": [project.results.index(each) for each in project.by_last_use],
        "selection": parts.selection(project),
        "options": project.options,
        "log": asdict(project.log),
    }
    document = {"format": FORMAT, "version": VERSION, **contents, "parts": parts.listed}
    write_archive(path, {CONTENTS: document, **parts.members}, part(progress, 0.8, 1))


@dataclass
class _Parts:
    progress: Progress
    listed: list[Document] = field(default_factory=list)
    members: dict[str, Document | pa.Buffer] = field(default_factory=dict)
    _places: dict[int, tuple[object, int]] = field(default_factory=dict)

    def of(self, thing: Any, *arguments: Any) -> int | None:
        """Its place in the list. One that is shared is stored once, and is shared again."""
        if thing is None:
            return None
        if id(thing) not in self._places:
            self.progress(0)
            self.listed.append(self._document(thing, *arguments))
            self._places[id(thing)] = thing, len(self.listed) - 1
        return self._places[id(thing)][1]

    def selection(self, project: Project) -> int | None:
        rows = None if project.data is None else project.selected_in(project.data.source)
        return self.of(rows)

    def _member(self, folder: str, content: Document | pa.Buffer) -> str:
        name = f"{folder}/{len(self.members)}.{'json' if isinstance(content, dict) else 'parquet'}"
        self.members[name] = content
        return name

    def _document(self, thing: Any, *arguments: Any) -> Document:
        if isinstance(thing, np.ndarray):
            content = parquet_of(pa.table({"values": thing}), still(self.progress, 0))
            return {"kind": "array", "file": self._member("arrays", content)}
        writers: dict[type, Any] = {
            Table: self._table,
            Source: self._source,
            Stage: self._stage,
            Step: self._step,
            Growth: self._tree,
            Scorer: self._model,
            Sweep: self._sweep,
            Result: self._result,
        }
        writer = next(writers[kind] for kind in writers if isinstance(thing, kind))
        return dict(writer(thing, *arguments))

    def _source(self, source: Source, table: Table) -> Document:
        if source not in packed_cells:
            cells = {str(place): each.cells for place, each in enumerate(table.columns)}
            packed_cells[source] = parquet_of(pa.table(cells), self.progress)
        return {
            "kind": "source",
            "file": self._member("tables", packed_cells[source]),
            "name": source.name,
            "path": source.path and str(source.path),
            "address": source.address and source.address.shown,
            "pasted": source.pasted,
            "format": source.format and source.format.suffixes[0],
            "is_lines": source.is_lines,
            "reading": source.reading.values(),
            "layout": source.layout and asdict(source.layout),
            "spelling": asdict(source.spelling),
            "sheets": asdict(source.sheets),
            "notes": self._notes(source.notes),
        }

    def _table(self, table: Table) -> Document:
        if table.stage:
            marks = {name: asdict(each) for name, each in Entry.of(table).marks.items()}
            return {"kind": "prepared", "stage": self.of(table.stage), "marks": marks}
        columns = [
            {name: getattr(each, name) for name in COLUMN_FACTS}
            | {"type": each.type, "order": each.values.order, "merged": bool(each.values.merged)}
            for each in table.columns
        ]
        source, partition = self.of(table.source, table), table.partition.values()
        return {"kind": "table", "source": source, "partition": partition, "columns": columns}

    def _stage(self, stage: Stage) -> Document:
        learned = is_stored_as_learned(stage)
        return {
            "kind": "stage",
            "before": self.of(stage.before),
            "step": self.of(stage.step),
            "operations": list(map(operation_document, stage.operations)) if learned else None,
            "notes": self._notes(stage.notes),
        }

    def _step(self, step: Step) -> Document:
        attribute = {Join: "other", ClustersOf: "model", Keep: "rows"}.get(type(step))
        given = getattr(step, attribute) if attribute else None
        name = type(step).__name__
        return {"kind": "step", "step": name, "given": self.of(given), "options": step.values()}

    def _model(self, model: Scorer) -> Document:
        own: Document = {"kind": "model", "path": model.opened_from and str(model.opened_from)}
        if isinstance(model, Rules) and model.read:
            table, notes = self.of(model.read.table), self._notes(model.read.notes)
            own = {"kind": "rules", "table": table, "basket_notes": notes}
        elif isinstance(model, Clustering):
            old, table_given = model.refitted or (None, model.data)
            own = {
                "kind": "clustering",
                "table": self.of(table_given),
                "refitted": self.of(old),
                "start": self.of(getattr(model.fitter, "start", None)),
                "rows": self.of(model.prepared.rows),
                "codes": self.of(model.codes),
                "tree": self.of(model.growth) if isinstance(model, Hierarchy) else None,
            }
        file = self._member("models", model_document(model))
        return own | {"file": file, "notes": self._notes(model.notes)}

    def _tree(self, growth: Growth) -> Document:
        tree = growth.tree
        leaf_at = np.argsort(tree.starts[: tree.leaves])
        return {
            "kind": "tree",
            "clusters": growth.method.values()["clusters"],
            "pairs": self.of(leaf_at[tree.starts[tree.children.ravel()]]),
            "heights": self.of(tree.heights),
            "leaves": self.of(leaf_at[tree.places]),
            "notes": self._notes(growth.task.notes),
        }

    def _sweep(self, sweep: Sweep) -> Document:
        judgment = sweep.judgment
        noise = judgment.comparisons if isinstance(judgment, AgainstNoise) else None
        return {
            "kind": "sweep",
            "models": [[k, self.of(model)] for k, model in sweep.models.items()],
            "noise": noise and [[k, *asdict(each).values()] for k, each in noise.items()],
            "bic": list(judgment.values.items()) if noise is None else None,
            "rows": judgment.rows,
            "notes": self._notes(sweep.limit_notes),
        }

    def _result(self, result: Result) -> Document:
        return {
            "kind": "result",
            "sweep": self.of(result.sweep),
            "model": self.of(result.model),
            "file_name": result.file_name,
            "branch_names": [[*branch, name] for branch, name in result.branch_names.items()],
        }

    def _notes(self, notes: Iterable[Note]) -> list[Document]:
        documents = []
        for note in notes:
            own: Document = {"kind": note.kind, "text": note.text, "remedy": None}
            if remedy := note.remedy:
                changes = {
                    name: self.of(each) if remedy.target == "steps" else each
                    for name, each in remedy.changes.items()
                }
                own["remedy"] = {"label": remedy.label, "target": remedy.target, "changes": changes}
            documents.append(own)
        return documents
