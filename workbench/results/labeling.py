"""A result's clusters as a column of the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.options import filled_in, option
from workbench.core.progress import Progress
from workbench.core.words import percent
from workbench.data.columns import Column, Role
from workbench.data.staging import Effect, Operation, Step
from workbench.data.table import Table
from workbench.results.centers import NearestCenter
from workbench.results.clustering import Clustering
from workbench.results.model import Model
from workbench.results.scores import Scoring
from workbench.steps.columnwise import labels, new_names
from workbench.steps.formulas import Filter
from workbench.steps.joining import Added
from workbench.steps.keeping import Keep
from workbench.steps.language import as_typed


@dataclass(frozen=True)
class Labeled(Operation):
    model: Model
    name: str

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def caveat(self) -> str:
        agreement = self.model.rule.agreement
        if agreement is None or agreement == 1:
            return ""
        return (
            f"From the file, {self.name} comes from the nearest center, which agrees with the "
            f"tree on {percent(agreement)} of its rows."
        )

    def example_row(self) -> dict[str, str]:
        return self.model.example_row()

    def run(self, table: Table, progress: Progress) -> Effect:
        fitted = self.model.fitted_table
        rows = fitted if fitted is not None and fitted.source is table.source else table.unchanged
        scores = self.model.scores(rows, Scoring(include="idents"), progress)
        if scores.table.source is not table.source:
            raise WorkbenchError("That result is of grouped rows. Group these first.")
        numbers = np.nan_to_num(scores.first_score.values.array, nan=-1).astype(np.int32)
        used = np.bincount(numbers + 1, minlength=2)[1:] > 0
        codes = np.append(used.cumsum() - 1, -1).astype(np.int32)[numbers]
        values = labels(codes, list(map(str, np.flatnonzero(used))))
        notes = [note for note in scores.notes if note.kind == "nearest-center"]
        return Effect([Column.of(self.name, values, role=Role.IGNORE)], notes=notes)


@dataclass(frozen=True)
class ClustersOf(Step):
    """The column is no input, so the result stays current."""

    title: ClassVar[str] = "Clusters as a column"
    purpose: ClassVar[str] = "Adds a result's clusters, to filter by, group by or mine."

    model: Any = None
    name: str = option("cluster", "Name", "What to call the new column.", parse=filled_in)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.model, Model):
            raise SettingError("There are no clusters to add. Make some on the Cluster tab first.")

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        labeled = Labeled(self.model, new_names([self.name], table)[0])
        if isinstance(self.model.rule, NearestCenter):
            return [labeled]
        return [Added(labeled, tuple(labeled.run(table, progress).columns))]

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"{operations[0].writes[0]}: {self.model.title}"


def steps_to_keep(table: Table, rows: Mask, result: Clustering | None) -> list[Step]:
    """Whole clusters are kept by a filter, which a model can repeat on another file."""
    if result is None or result.data.source is not table.source:
        return [Keep(rows)]
    numbers = result.label_column.values.array
    chosen = np.unique(numbers[rows])
    if not np.array_equal(np.isin(numbers, chosen), rows):
        return [Keep(rows)]
    known = [
        stage.made[0]
        for stage in table.stages
        if isinstance(stage.step, ClustersOf)
        and getattr(stage.step.model, "memory", None) is result.memory
        and stage.made[0] in table.by_name
    ]
    name = (known or new_names([ClustersOf.name], table))[0]
    column, listed = as_typed(name), ", ".join(f"{each:.0f}" for each in chosen)
    kept = Filter(f"{column} = {listed}" if len(chosen) == 1 else f"{column} in ({listed})")
    return [kept] if known else [ClustersOf(result, name), kept]
