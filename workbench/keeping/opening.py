"""From a file to a project. Nothing is fitted again, and nothing but that file is read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
import pyarrow as pa

from workbench.algorithms.methods import METHODS
from workbench.algorithms.refitting import task_to_refit
from workbench.core.arrays import Array
from workbench.core.documents import Document, decoded, require_format
from workbench.core.files import PathLike
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, silent, still
from workbench.data.addresses import Address
from workbench.data.basketing import Basketing
from workbench.data.choosing import Sheets
from workbench.data.columns import Column, Type
from workbench.data.formats import format_named
from workbench.data.partition import Partition
from workbench.data.plans import Marks, marked
from workbench.data.preparation import Prepared
from workbench.data.reading import Layout, Reading, Spelling
from workbench.data.source import Source
from workbench.data.staging import Step
from workbench.data.table import Table
from workbench.data.values import merged, read_values
from workbench.evaluation.reference import Comparison
from workbench.evaluation.suggestion import AgainstNoise, ByBic
from workbench.export.script import Log
from workbench.keeping.archive import CONTENTS, FORMAT, VERSION, Archive, opened_archive
from workbench.keeping.saving import COLUMN_FACTS, is_stored_as_learned, packed_cells
from workbench.project import Draft, Project, Result, Selection
from workbench.results.clustering import Clustering
from workbench.results.describing import Task, clustering
from workbench.results.file_values import require, with_tuples
from workbench.results.hierarchy import Growth
from workbench.results.measures import MEASURES
from workbench.results.model import Model
from workbench.results.model_file import model_from, operation_from
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.steps_file import ALL_STEPS
from workbench.results.sweep import Sweep
from workbench.results.tree import Tree

T = TypeVar("T")
_TARGETS = get_args(get_type_hints(Remedy)["target"])


def open_project(path: PathLike, progress: Progress = silent, summarized: bool = False) -> Project:
    """If `summarized`, its caches are filled now and not on the thread that shows it."""
    with opened_archive(path) as archive:
        document = archive.document(CONTENTS, still(progress, 0))
        require_format(document, FORMAT, VERSION)
        parts, total = _Parts(archive, summarized), len(document["parts"])
        for place, each in enumerate(document["parts"]):
            parts.add(each, part(progress, place / total, (place + 1) / total))
        results = [parts.at(each, Result) for each in document["results"]]
        require(sorted(document["by_last_use"]) == list(range(len(results))))
        project = Project(None, results, [results[each] for each in document["by_last_use"]])
        project.options, project.log = dict(document["options"]), decoded(Log, document["log"])
        if document["data"] is not None:
            table = parts.at(document["data"], Table)
            project.draft = Draft(table.summarized() if summarized else table)
            if document["selection"] is not None:
                rows = parts.at(document["selection"], np.ndarray).astype(bool)
                require(len(rows) == len(table))
                project.selection = Selection(table.source, rows)
        return project


@dataclass(frozen=True)
class _Cells:
    source: Source
    columns: list[pa.ChunkedArray]


@dataclass
class _Grown:
    tree: Tree
    clusters: int
    notes: tuple[Note, ...]
    growth: Growth | None = None


@dataclass
class _Parts:
    """Each index is checked here, since kernels don't check theirs."""

    archive: Archive
    summarized: bool
    made: list[object] = field(default_factory=list)
    _fits: dict[tuple[int, int], Clustering] = field(default_factory=dict)
    _prepared: Prepared | None = None  # of the last fit, which the next may well share
    progress: Progress = silent

    def add(self, document: Document, progress: Progress) -> None:
        """Each kind of part is read by the method of its name."""
        readers: list[Callable[[Document], object]] = [
            self.array,
            self.source,
            self.table,
            self.step,
            self.stage,
            self.prepared,
            self.model,
            self.rules,
            self.tree,
            self.clustering,
            self.sweep,
            self.result,
        ]
        progress(0)
        self.progress = still(progress, 0)
        self.made.append({each.__name__: each for each in readers}[document["kind"]](document))

    def at(self, place: int, kind: type[T]) -> T:
        found = self.made[place]
        if place < 0 or not isinstance(found, kind):
            raise ValueError(place)
        return found

    def array(self, document: Document) -> Array:
        return np.array(self.archive.table(self.archive.buffer(document["file"]))["values"])

    def source(self, document: Document) -> _Cells:
        path, address, suffix = (
            decoded(str | None, document[each]) for each in ("path", "address", "format")
        )
        source = Source(
            decoded(str, document["name"]),
            Path(path) if path else None,
            Reading(**document["reading"]),
            decoded(Layout | None, document["layout"]),
            decoded(Spelling, document["spelling"]),
            self._notes(document["notes"]),
            is_lines=decoded(bool, document["is_lines"]),
            format=format_named(suffix) if suffix else None,
            sheets=decoded(Sheets, document["sheets"]),
            pasted=decoded(str | None, document["pasted"]),
            address=Address.of(address) if address else None,
        )
        packed_cells[source] = self.archive.buffer(document["file"])
        cells = self.archive.table(packed_cells[source]).unify_dictionaries()
        require(len(cells) > 0)
        return _Cells(source, cells.columns)

    def table(self, document: Document) -> Table:
        held = self.at(document["source"], _Cells)

        def column(pair: tuple[Document, pa.ChunkedArray]) -> Column:
            facts, cells = pair
            values = read_values(cells, Type(facts["type"]), held.source.spelling)
            values = merged(values) if facts["merged"] else values
            values = replace(values, order=decoded(tuple[str, ...], facts["order"]))
            own = {name: decoded(kind, facts[name]) for name, kind in COLUMN_FACTS.items()}
            return Column(cells=cells, values=values, **own)

        pairs = list(zip(document["columns"], held.columns, strict=True))
        columns = tuple(in_parallel(column, pairs, self.progress))
        return Table(held.source, columns, Partition(**document["partition"]))

    def step(self, document: Document) -> Step:
        kind = {each.__name__: each for each in ALL_STEPS}[document["step"]]
        given = [] if document["given"] is None else [self.at(document["given"], object)]
        require(all(isinstance(each, Table | Model | np.ndarray) for each in given))
        require(document["options"].keys() <= kind.options().keys())
        return kind(*given, **document["options"])

    def stage(self, document: Document) -> Table:
        before, step = self.at(document["before"], Table), self.at(document["step"], Step)
        learned = document["operations"]
        operations = (
            step.learn(before, self.progress) if learned is None else map(operation_from, learned)
        )
        after = step.taken(before, tuple(operations), self.progress)
        assert after.stage
        return replace(after, stage=replace(after.stage, notes=self._notes(document["notes"])))

    def prepared(self, document: Document) -> Table:
        marks = {name: decoded(Marks, each) for name, each in document["marks"].items()}
        return marked(self.at(document["stage"], Table), marks)

    def model(self, document: Document) -> Model | Rules:
        path, notes = document.get("path"), self._notes(document["notes"])
        saved = model_from(self.archive.document(document["file"], self.progress))
        return replace(saved, notes=notes, opened_from=Path(path) if path else None)

    def rules(self, document: Document) -> Rules:
        rules, table = self.model(document), self.at(document["table"], Table)
        if not isinstance(rules, Rules):
            raise ValueError(rules)
        read = replace(
            rules.recipe.read(table, self.progress),
            notes=self._notes(document["basket_notes"]),
            asked=Basketing.differing(rules.settings),
        )
        require(read.baskets.codes.keys() >= set(rules.sets.names.to_pylist()))
        rules = replace(rules, read=read, pipeline=table.pipeline.for_a_model(rules.recipe.names))
        if self.summarized:
            rules.by_chance(self.progress)
        return rules

    def tree(self, document: Document) -> _Grown:
        heights = self.at(document["heights"], np.ndarray).astype(float)
        pairs, leaves = (
            self._indexes(document[each], len(heights) + 1) for each in ("pairs", "leaves")
        )
        tree = Tree.of(pairs.reshape(len(heights), 2), heights, leaves)
        require(np.array_equal(np.sort(tree.children.ravel()), np.arange(2 * len(heights))))
        require(len(np.unique(leaves)) == tree.leaves, np.isfinite(heights).all())
        return _Grown(tree, decoded(int, document["clusters"]), self._notes(document["notes"]))

    def clustering(self, document: Document) -> Clustering:
        """Copies that differ only in their names or in describing columns share one fit."""
        saved, table = self.model(document), self.at(document["table"], Table)
        if not isinstance(saved, Model):
            raise ValueError(saved)
        key = document["codes"], document["rows"]
        if key not in self._fits:
            self._fits[key] = self._fit(document, saved, table)
        fit = self._fits[key]
        require(saved.figures.keys() <= MEASURES.keys())
        is_alike = [each.name for each in saved.described] == [each.name for each in fit.described]
        result = replace(
            fit,
            data=fit.data if fit.refitted else table,
            naming=saved.naming,
            notes=saved.notes,
            figures=saved.figures,
            score_column=saved.score_column,
            saved_baseline=saved.saved_baseline if is_alike else None,
        )
        return result.summarized(self.progress) if self.summarized else result

    def _fit(self, document: Document, saved: Model, table: Table) -> Clustering:
        kind: Any = METHODS[saved.method.lower()]
        start = {} if document["start"] is None else {"start": self.at(document["start"], Model)}
        require(saved.settings.keys() <= kind.options().keys())
        method, preparation, refitted = kind(**saved.settings, **start), saved.preparation, None
        if document["refitted"] is not None:
            refitted = self.at(document["refitted"], Model), table
            renewed = task_to_refit(*refitted, self.progress)
            table, preparation = renewed.table, renewed.prepared.preparation
        elif not all(map(is_stored_as_learned, table.stages)):
            preparation = replace(
                preparation, steps=table.pipeline.for_a_model(preparation.sources)
            )
        rows = self._indexes(document["rows"], len(table))
        codes = self._indexes(document["codes"], saved.k, least=-1)
        columns = preparation.columns_of(table)
        prepared = self._prepared = preparation.apply(columns, rows, self.progress, self._prepared)
        require(len(prepared.rows) == len(codes), np.isfinite(prepared.points).all())
        require(np.array_equal(np.bincount(codes + 1)[1:], saved.clusters.sizes))
        require(prepared.points.shape[1] == saved.rule.centers.shape[1])
        task = Task(table, prepared, (), saved.rule.metric)
        if document["tree"] is None:
            made = clustering(method, task, saved.rule, codes.astype(np.int32), self.progress)
            return replace(made, refitted=refitted)
        grown = self.at(document["tree"], _Grown)
        require(len(grown.tree.places) == len(codes))
        grown.growth = grown.growth or Growth(
            replace(method, clusters=grown.clusters),
            replace(task, notes=grown.notes),
            task.metric.placed(task.points),
            grown.tree,
        )
        return grown.growth.cut(saved.k, self.progress)

    def sweep(self, document: Document) -> Sweep:
        models = {int(k): self.at(place, Clustering) for k, place in document["models"]}
        require(list(models) == list(range(2, len(models) + 2)), len(models) > 0)
        rows, notes = decoded(int, document["rows"]), self._notes(document["notes"])
        if document["bic"] is not None:
            return Sweep(
                models, ByBic({int(k): float(bic) for k, bic in document["bic"]}, rows), notes
            )
        found = {
            int(k): Comparison(float(lead), bool(clear), float(best))
            for k, lead, clear, best in document["noise"]
        }
        return Sweep(models, AgainstNoise(found, rows), notes)

    def result(self, document: Document) -> Result:
        sweep = None if document["sweep"] is None else self.at(document["sweep"], Sweep)
        names = {
            (int(first), int(size)): str(name) for first, size, name in document["branch_names"]
        }
        return Result(
            self.at(document["model"], Scorer), sweep, decoded(str, document["file_name"]), names
        )

    def _indexes(self, place: int, end: int, least: int = 0) -> Array:
        found = self.at(place, np.ndarray).astype(np.int64, casting="same_kind")
        require((found >= least).all(), (found < end).all())
        return found

    def _notes(self, documents: list[Document]) -> tuple[Note, ...]:
        return tuple(
            Note(
                decoded(str, each["kind"]), decoded(str, each["text"]), self._remedy(each["remedy"])
            )
            for each in documents
        )

    def _remedy(self, document: Document | None) -> Remedy | None:
        if document is None:
            return None
        require(document["target"] in _TARGETS)
        changes = with_tuples(document["changes"])
        if document["target"] == "steps":
            changes = {
                name: None if at is None else self.at(at, Step) for name, at in changes.items()
            }
        return Remedy(decoded(str, document["label"]), document["target"], changes)
