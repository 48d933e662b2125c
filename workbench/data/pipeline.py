"""A table's steps as they were learned, to be repeated on the rows of another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress, still, with_parts
from workbench.core.words import decimals_for, listed
from workbench.data.column_notes import unread_notes
from workbench.data.columns import Column, Role, Type
from workbench.data.habits import Habits
from workbench.data.source import Source
from workbench.data.staging import Operation, operated
from workbench.data.values import merged, read_values

if TYPE_CHECKING:
    from workbench.data.table import Table

_LIKE_MISSING = pa.array(["na", "n/a", "nan", "none", "null"])


@dataclass(frozen=True)
class Raw:
    """How a column was read before a step first used it."""

    column: str
    type: Type
    levels: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    dates: str = ""  # which of day and month came first
    example: str = field(default="", compare=False)
    merges: bool = False  # spellings that differ very little

    @classmethod
    def of(cls, column: Column, table: "Table", operations: Sequence[Operation]) -> "Raw":
        """It holds no category's values but those that the operations hold anyway."""
        values, source = column.values, table.source
        kept = values if table.filtered is None else replace(values, array=values.array[table.kept])
        summary = kept.summary
        plain = cls(column.name, column.type, order=values.order, merges=bool(values.merged))
        if column.role is Role.IDENT or not values.summary.few:
            return plain
        if column.type is Type.DATE:
            return replace(
                plain,
                dates=_order_of_dates(column, source),
                example=str(summary.highest or "")[:10],
            )
        if summary.mean is not None:
            return replace(plain, example=f"{summary.mean:.{min(decimals_for(summary.mean), 8)}f}")
        words = []
        if levels := values.levels:
            words = levels.filter(pc.is_in(pc.utf8_lower(levels), _LIKE_MISSING)).to_pylist()
        known = (*values.order, *(level for each in operations for level in each.known_levels))
        is_code = (
            column.looks_like_code
            or summary.commonest in known
            or (values.summary.few <= 3 and table.filtered is not None)
        )
        example = summary.commonest if is_code else None
        return replace(plain, levels=tuple(dict.fromkeys([*known, *words])), example=example or "")


@dataclass(frozen=True)
class Learned:
    title: str
    summary: str
    raws: tuple[Raw, ...]
    operations: tuple[Operation, ...]


@dataclass(frozen=True)
class Pipeline:
    steps: tuple[Learned, ...] = ()
    habits: Habits = field(default_factory=Habits)
    earlier: "Pipeline | None" = None  # the one whose last step made the rows that this starts from

    @classmethod
    def of(cls, table: "Table") -> "Pipeline":
        history = table.history
        built, settled = cls(habits=Habits.of(history[0])), set[str]()
        last = {each.source: each for each in history}
        readers: dict[tuple[Source, str], list[Operation]] = defaultdict(list)
        for earlier in table.stages:
            for operation in earlier.operations:
                for name in operation.reads:
                    readers[earlier.before.source, name].append(operation)
        for after in history[1:]:
            stage = after.stage
            assert stage
            before = stage.before
            fresh = {
                name: None
                for each in stage.operations
                for name in each.reads
                if name not in settled
            }
            raws = tuple(
                Raw.of(before.by_name[name], last[before.source], readers[before.source, name])
                for name in fresh
            )
            step = Learned(stage.step.title, stage.summary, raws, stage.operations)
            built = replace(built, steps=(*built.steps, step))
            if after.source is not before.source:
                built, settled = cls((), Habits.of(after), built), set()
                continue
            settled.update(fresh)
            if all(each.is_portable for each in stage.operations):
                settled.update(name for name in stage.made if not after.by_name[name].type_is_set)
        return built

    @property
    def operations(self) -> Iterator[Operation]:
        return (operation for step in self.steps for operation in step.operations)

    def only(self, names: Iterable[str]) -> "Pipeline":
        """What it takes to get these columns, and to choose the rows."""
        wanted, read, steps = set(names), set[str](), []
        for step in reversed(self.steps):
            kept = tuple(
                each
                for each in step.operations
                if each.chooses_rows or each.makes_rows or not wanted.isdisjoint(each.writes)
            )
            read.update(name for each in kept for name in each.reads)
            wanted |= read
            raws = tuple(raw for raw in step.raws if raw.column in read)
            if kept or raws:
                steps.append(replace(step, raws=raws, operations=kept))
        return replace(self, steps=tuple(steps[::-1]))

    def for_a_model(self, names: Iterable[str]) -> "Pipeline":
        """With the new columns that its scored files gain, but no change that it doesn't need."""
        made = (name for each in self.operations for name in each.writes if name not in each.reads)
        return replace(self.only([*names, *made]), earlier=self._earlier_for_its_rows())

    def _earlier_for_its_rows(self) -> "Pipeline | None":
        if self.earlier is None:
            return None
        return replace(self.earlier.only(()), earlier=self.earlier._earlier_for_its_rows())

    def key(self, names: Iterable[str]) -> tuple[Hashable, ...]:
        """Equal for two pipelines that make the same of these columns and choose the same rows."""
        needed = self.only(names)
        raws = frozenset(raw for step in needed.steps for raw in step.raws)
        habits = self.habits.only({raw.column for raw in raws})
        return raws, tuple(needed.operations), habits if raws else None

    @property
    def portable(self) -> "Pipeline":
        """Without what belongs to its own table."""
        return self._keeping(lambda each: each.is_portable)

    @property
    def repeatable(self) -> "Pipeline":
        """And without what bears on no score."""
        regroups = any(each.makes_rows for each in self.operations)
        return self.portable._keeping(lambda each: regroups or not each.only_fits)

    def renewed(self, table: "Table") -> "Pipeline":
        steps = (
            replace(step, operations=tuple(each.renewed(table) for each in step.operations))
            for step in self.steps
        )
        return replace(self, steps=tuple(steps))

    def _keeping(self, wanted: Callable[[Operation], bool]) -> "Pipeline":
        steps = (
            replace(step, operations=tuple(filter(wanted, step.operations))) for step in self.steps
        )
        return replace(self, steps=tuple(steps))

    def example_row(self, cells: dict[str, str]) -> dict[str, str]:
        """The columns that a file must have, with likely cells, to arrive at those of `cells`."""
        raws, made = dict[str, str](), set[str]()
        for step in self.repeatable.only(cells).steps:
            raws |= {raw.column: raw.example for raw in step.raws}
            for each in step.operations:
                raws = each.example_row() | raws
                made.update(set(each.writes) - set(each.reads))
        return {name: cell for name, cell in (cells | raws).items() if name not in made}

    def needs(self, names: Iterable[str]) -> list[str]:
        return list(self.example_row(dict.fromkeys(names, "")))

    def unsaved_notes(self) -> Iterator[Note]:
        for step in self.steps:
            yield from (
                Note("unsaved-step", each.caveat) for each in step.operations if each.caveat
            )
            if not all(each.is_portable for each in step.operations):
                names = listed(name for each in step.operations for name in each.writes)
                fate = (
                    f"a file that it scores must bring {names} itself"
                    if names
                    else "it scores all rows"
                )
                yield Note(
                    "unsaved-step",
                    f"A model holds no rows, so it lacks the step {step.title}: {fate}.",
                )
        if self.earlier:
            yield from self.earlier.unsaved_notes()

    def with_its_rows(
        self, table: "Table", names: Iterable[str], progress: Progress
    ) -> tuple["Table", list[Note]]:
        """`table`, grouped first if it has the columns of the lines and not those of the groups."""
        if self.earlier is None or table.has(self.needs(names)):
            return table, []
        lines, notes = self.earlier.with_its_rows(table, (), still(progress, 0))
        keys = [each.reads[0] for each in self.earlier.operations if each.makes_rows]
        needed = self.earlier.needs(())
        # With some of the lines' columns, the error that follows names those that it lacks.
        if not lines.has(needed) and not any(
            lines.has([name]) for name in needed if name not in keys
        ):
            return table, []
        grouped, more = self.earlier.repeated(lines, (), progress)
        return grouped, [*notes, *more]

    def repeated(
        self, table: "Table", names: Iterable[str], progress: Progress, fitting: bool = False
    ) -> tuple["Table", list[Note]]:
        """The table's own cells after these steps, of which those for `names` must succeed."""
        names = list(names)
        if self.key(names) == table.pipeline.key(names):
            return table, []
        needed, own = self.only(names), table.pipeline.only(names)
        notes = list(_notes_on(needed, own))
        table = _named_as(table.unchanged, self.needs(names))
        essential = set(map(id, self.repeatable.only(names).operations))
        steps = self.portable.steps if fitting else self.repeatable.steps
        with threads_for(len(table)):
            for step, alive in with_parts(steps, progress):
                columns = self._read(table, step.raws, still(alive, 0))
                table = table.with_columns(columns)
                notes += (note for column in columns for note in unread_notes(column))
                possible = [
                    each
                    for each in step.operations
                    if id(each) in essential or _can_run(each, table)
                ]
                table, more = operated(table, possible, alive)
                notes += more
        return table, [replace(note, remedy=None) for note in notes]

    def _read(self, table: "Table", raws: Iterable[Raw], progress: Progress) -> list[Column]:
        def read(raw: Raw) -> Column:
            column = table.by_name[raw.column]
            values = self.habits.values(
                raw.column, column, table.source, raw.type, raw.levels, raw.dates
            )
            values = merged(values) if raw.merges and values.levels else values
            return replace(column, values=replace(values, order=raw.order))

        return in_parallel(read, [raw for raw in raws if raw.column in table.by_name], progress)


def _can_run(operation: Operation, table: "Table") -> bool:
    return table.has([*operation.reads, *operation.example_row()], exactly=True)


def _named_as(table: "Table", names: Iterable[str]) -> "Table":
    """With the spelling of `names`, which it must have."""
    names = list(names)
    wanted = dict(zip(table.named(names), names, strict=True))
    columns = (replace(each, name=wanted.get(each, each.name)) for each in table.columns)
    return replace(table, columns=tuple(columns))


def _notes_on(needed: Pipeline, own: Pipeline) -> Iterator[Note]:
    theirs = set(needed.operations)
    titles = dict.fromkeys(
        step.title
        for step in own.steps
        for each in step.operations
        if each not in theirs and set(each.reads) & set(each.writes)
    )
    if titles:
        yield Note(
            "own-steps",
            f"The table's own {listed(titles)} played no part: a model takes the cells as they "
            "came, and repeats the steps that it learned.",
        )
    if any(each.chooses_rows and not each.is_portable for each in theirs - set(own.operations)):
        yield Note(
            "selected-rows", "The model was fitted on selected rows, but scores all of these."
        )


def _order_of_dates(column: Column, source: Source) -> str:
    """The order that reads an ambiguous cell, by itself, as its whole column was read."""
    dates = pd.DatetimeIndex(column.values.array[:100_000])
    ambiguous = np.flatnonzero((dates.day <= 12) & (dates.day != dates.month))[:1]
    for order in dict.fromkeys([source.spelling.dates, "day-first", "month-first", "year-first"]):
        spelling = replace(source.spelling, dates=order)
        alone = read_values(column.cells.take(ambiguous), Type.DATE, spelling).array
        if np.array_equal(alone, column.values.array[ambiguous]):
            return order
    return ""
