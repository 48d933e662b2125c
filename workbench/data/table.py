"""A loaded table. It never changes: each step, and each change of role or type, makes a new one."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Mask, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, listed, quoted, shorten
from workbench.data.column_notes import column_notes
from workbench.data.columns import Column, Role, Type
from workbench.data.partition import Part, Partition
from workbench.data.pipeline import Pipeline
from workbench.data.plans import Entry, followed, plan_of, replanned
from workbench.data.source import Source
from workbench.data.staging import Stage, Step
from workbench.data.surveys import WEIGHT, checked_order
from workbench.data.values import merged, read_values

_CELLS_TOLD = 12
T = TypeVar("T")
Edit = Callable[["Table", Mapping[str, T]], "Table"]


def _where_columns_begin(edit: Edit[T]) -> Edit[T]:
    """Make an edit at each column's origin, and take the steps after that again."""

    @wraps(edit)
    def edited(table: "Table", changes: Mapping[str, T]) -> "Table":
        if not changes:
            return table
        if table.stage is None:
            return edit(table, changes)
        names = (column.name for column in table.named(changes))
        older = dict(zip(names, changes.values(), strict=True))
        own = {name: older.pop(name) for name in table.stage.made if name in older}
        if older:
            table = Entry.of(table).repeated(edited(table.stage.before, older))
        return edit(table, own)

    return edited


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Its columns hold the cells and values that came in, and what steps made of them."""

    source: Source
    columns: tuple[Column, ...]
    partition: Partition = field(default_factory=Partition)
    stage: Stage | None = None  # its last step
    filtered: Mask | None = None
    trimmed: Mask | None = None

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def __repr__(self) -> str:
        return f"<Table {self.source.name}: {len(self):,} rows, {len(self.columns):,} columns>"

    @property
    def frame(self) -> pd.DataFrame:
        """The typed values after any steps, in the rows that those keep."""
        typed = pd.DataFrame({column.name: column.seen.series() for column in self.columns})
        typed = typed.set_axis(self.index)
        return typed if self.left_out is None else typed.iloc[self.kept]

    @property
    def index(self) -> "pd.Index[int]":
        return pd.RangeIndex(len(self)) if self.source.index is None else self.source.index

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.reading_notes, *(note for stage in self.stages for note in stage.notes))

    @cached_property
    def reading_notes(self) -> tuple[Note, ...]:
        return (*self.source.notes, *column_notes(self.columns, self.source.spelling))

    @cached_property
    def parts(self) -> Array:
        return self.partition.parts(len(self))

    @cached_property
    def part_sizes(self) -> list[int]:
        return [int(np.count_nonzero(self.parts == part)) for part in Part]

    @cached_property
    def left_out(self) -> Mask | None:
        """The rows that are filtered out or trimmed."""
        if self.filtered is None or self.trimmed is None:
            return self.trimmed if self.filtered is None else self.filtered
        return self.filtered | self.trimmed

    @cached_property
    def kept(self) -> Rows:
        return np.arange(len(self)) if self.left_out is None else np.flatnonzero(~self.left_out)

    @cached_property
    def training(self) -> Rows:
        if self.partition.partition is None:
            return self.kept
        return np.compress(self.parts[self.kept] == Part.TRAIN, self.kept)

    @property
    def history(self) -> list["Table"]:
        """The table as it was read, and then after each step."""
        tables = [self]
        while stage := tables[-1].stage:
            tables.append(stage.before)
        return tables[::-1]

    @property
    def stages(self) -> list[Stage]:
        return [table.stage for table in self.history if table.stage]

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(stage.step for stage in self.stages)

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline.of(self)

    @property
    def paths(self) -> list[Path | None]:
        """The files that it was read from."""
        return [self.source.path, *(path for step in self.steps for path in step.paths)]

    @property
    def unchanged(self) -> "Table":
        """With the columns that steps added and the rows that they filtered, but nothing else."""
        columns = (replace(each, change=None, stands_aside=False) for each in self.columns)
        return replace(self, columns=tuple(columns), stage=None, trimmed=None)

    def transform(self, *steps: Step, progress: Progress = silent) -> "Table":
        """A table with more steps, each of which learns its constants from the training rows."""
        if others := [each for each in steps if not isinstance(each, Step)]:
            raise WorkbenchError(f'{shorten(repr(others[0]))} is not a step, such as Log("Fresh").')
        return replanned(self, (*plan_of(self), *map(Entry, steps)), progress)

    def write(self, path: PathLike, exact_text: bool = False) -> list[Note]:
        """Save the rows and values that the methods see. Returns the notes."""
        from workbench.data.sheet import prepared_sheet
        from workbench.data.writing import write_sheet

        refuse_to_replace(path, *self.paths)
        return write_sheet(prepared_sheet(self), path, exact_text)

    def summarized(self) -> "Table":
        """This table, with its caches filled now and not on the thread that shows it."""

        def summarize(column: Column) -> None:
            _ = column.values.summary.distinct, column.summary.distinct, column.summary.bars
            _ = column.natural.summary.few, column.seen.summary.few

        with threads_for(len(self)):
            in_parallel(summarize, self.columns)
        _ = self.notes, self.part_sizes, self.pipeline, self.training
        return self

    def name_row(self, row: int) -> str:
        """Its Ident, or else its number."""
        idents = self.having(Role.IDENT)
        return idents[0].shown(row).strip() if idents else str(self.source.first_row + row + 1)

    def describe_row(self, row: int) -> str:
        """Its first cells, a line each."""
        ranked = sorted(
            self.columns, key=lambda each: (each.role is not Role.IDENT, each.role is Role.IGNORE)
        )
        cells = [
            f"{shorten(each.name)}: {shorten(each.shown(row))}" for each in ranked[:_CELLS_TOLD]
        ]
        if others := len(ranked) - len(cells):
            cells.append(f"and {others:,} more")
        return "\n".join(cells)

    def having(self, role: Role) -> list[Column]:
        return [
            column
            for column in self.columns
            if column.role is role and not (column.stands_aside and role is Role.INPUT)
        ]

    @cached_property
    def fingerprint(self) -> Hashable:
        """Equal for two tables when a method would see the same rows and inputs in both."""
        inputs = tuple(
            (each.name, each.type, each.values.order, each.values.merged, each.weight)
            for each in self.having(Role.INPUT)
        )
        steps = self.pipeline.key(name for name, *_ in inputs)
        return self.source, inputs, steps, self.partition if self.partition.partition else None

    def has(self, names: Iterable[str], exactly: bool = False) -> bool:
        absent = [name for name in names if name not in self.by_name]
        if exactly or not absent:
            return not absent
        return set(map(_loosely, absent)) <= set(map(_loosely, self.by_name))

    def named(self, names: Iterable[str]) -> list[Column]:
        """Columns by name, in any case and spacing where that leaves one match."""
        exact, wanted = self.by_name, [str(name) for name in names]
        if self.has(wanted, exactly=True):
            return [exact[name] for name in wanted]
        loose: dict[str, Column | None] = {}
        for column in self.columns:
            key = _loosely(column.name)
            loose[key] = None if key in loose else column
        taken = {exact[name] for name in wanted if name in exact}
        loose = {key: column for key, column in loose.items() if column not in taken}
        found = [exact.get(name) or loose.pop(_loosely(name), None) for name in wanted]
        if absent := [name for name, column in zip(wanted, found, strict=True) if not column]:
            matched = set(found)
            others = [each.name for each in self.columns if each not in matched]
            which = ("other " if any(found) else "") + agree(
                len(others), "column is", "columns are"
            )
            offer = f" Its {which} {listed(others, 12)}." if others else ""
            raise WorkbenchError(
                f"{self.source.title} has no {agree(len(absent), 'column', 'columns')} "
                f"{listed(map(quoted, absent))}.{offer}"
            )
        return [column for column in found if column]

    def with_partition(self, partition: Partition, progress: Progress = silent) -> "Table":
        if partition == self.partition:
            return self
        return followed(replace(self.history[0], partition=partition), plan_of(self), progress)

    @_where_columns_begin
    def with_roles(self, roles: Mapping[str, Role | str]) -> "Table":
        return self.with_columns(
            replace(column, role=Role(role), role_is_set=True)
            for column, role in zip(self.named(roles), roles.values(), strict=True)
        )

    @_where_columns_begin
    def with_types(self, types: Mapping[str, Type | str]) -> "Table":
        def changed(column: Column, wanted: Type | str) -> Column:
            values = column.values
            if column.type != wanted:
                values = read_values(column.cells, Type(wanted), self.source.spelling)
            return replace(column, values=values, type_is_set=True)

        return self.with_columns(map(changed, self.named(types), types.values()))

    @_where_columns_begin
    def with_orders(self, orders: Mapping[str, Iterable[object]]) -> "Table":
        """Read columns as categories with these values, lowest first. No values undo an order."""
        table = self.with_types(dict.fromkeys(orders, Type.CATEGORICAL))
        return table.with_columns(
            replace(column, values=replace(column.values, order=checked_order(column, order)))
            for column, order in zip(table.named(orders), orders.values(), strict=True)
        )

    @_where_columns_begin
    def with_merges(self, merges: Mapping[str, bool]) -> "Table":
        """Join the spellings of a category that differ very little, or part them again."""

        def changed(column: Column, joins: bool) -> Column:
            if joins and column.values.merged:
                return column
            values = read_values(column.cells, Type.CATEGORICAL, self.source.spelling)
            values = replace(merged(values) if joins else values, order=column.values.order)
            return replace(column, values=values, type_is_set=True)

        return self.with_columns(map(changed, self.named(merges), merges.values()))

    @_where_columns_begin
    def with_weights(self, weights: Mapping[str, float | str]) -> "Table":
        return self.with_columns(
            replace(column, weight=WEIGHT.checked(weight))
            for column, weight in zip(self.named(weights), weights.values(), strict=True)
        )

    def with_columns(self, changed: Iterable[Column]) -> "Table":
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(each.name, each) for each in self.columns))


def _loosely(name: str) -> str:
    return " ".join(normalize("NFC", name).replace("_", " ").casefold().split())
