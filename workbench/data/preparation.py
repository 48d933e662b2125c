"""From a table's inputs to the matrix that a method sees: steps, blanks, then scaling."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats, Mask, Rows, in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.parallel import in_parallel, over_chunks
from workbench.core.progress import Progress, part
from workbench.core.words import agree, count, listed
from workbench.data.columns import Column, Type, names_behind
from workbench.data.habits import Habits
from workbench.data.inputs import Categories, Input, Kind, inputs_of
from workbench.data.pipeline import Pipeline
from workbench.data.scaling import SCALINGS, offset_and_scale
from workbench.data.table import Table
from workbench.data.values import respelled

# Squares of larger numbers overflow, and squares of smaller spreads vanish.
_LARGEST, _SMALLEST_SPREAD = 1e100, 1e-100
_CELLS_A_CHUNK = 100_000


def rescale_option() -> str:
    return option(
        "standard",
        "Re-Scale",
        "Puts the inputs on one scale, so that the largest numbers don't decide alone.",
        choices=SCALINGS | {"none": "None"},
        off="none",
    )


def blanks_option() -> str:
    return option(
        "skip",
        "Blanks",
        "What to do with a row that has a blank in an input.",
        choices={"skip": "Leave rows out", "fill": "Fill with median"},
    )


@dataclass(frozen=True, eq=False)
class Preparation:
    """All that was learned from the training rows, so that raw rows can be prepared alike."""

    origins: tuple[Input, ...]
    offsets: Floats
    scales: Floats  # with the inputs' weights in them
    fills: Floats | None  # None leaves incomplete rows out
    habits: Habits
    steps: Pipeline

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.origins)

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.column for each in self.origins))

    @cached_property
    def coded(self) -> Mask:
        return np.array([each.kind is Kind.CODE for each in self.origins])

    @cached_property
    def categories(self) -> list[Rows]:
        """For each category, the places of the inputs that stand for it."""
        made_of = {
            name: each.reads[0]
            for each in self.steps.operations
            if each.known_levels
            for name in each.writes
            if name not in each.reads
        }
        places: dict[str, list[int]] = {}
        for place, each in enumerate(self.origins):
            if each.is_unordered or each.column in made_of:
                places.setdefault(made_of.get(each.column, each.column), []).append(place)
        return [np.array(each) for each in places.values()]

    def scaled(self, original: Floats, out: Floats | None = None) -> Floats:
        return np.divide(np.subtract(original, self.offsets, out=out), self.scales, out=out)

    def unscaled(self, points: Floats) -> Floats:
        return points * self.scales + self.offsets

    def sources_in(self, table: Table) -> dict[Column, Column]:
        """Each input's column, read as the fit read it, in a table that has had the steps."""
        by_column: dict[str, list[Input]] = {name: [] for name in self.sources}
        for each in self.origins:
            by_column[each.column].append(each)

        def read(column: Column, origins: list[Input]) -> Column:
            first, known = origins[0], [level for each in origins for level in each.levels]
            if change := column.change:
                seen = respelled(change.seen, known) if first.is_unordered else change.seen
                return replace(column, change=replace(change, seen=seen))
            values = self.habits.values(first.column, column, table.source, first.reads, known)
            values = replace(values, order=first.levels) if first.kind is Kind.RANK else values
            return replace(column, name=first.column, values=values)

        pairs = zip(table.named(self.sources), by_column.values(), strict=True)
        return {column: read(column, origins) for column, origins in pairs}

    def columns_of(self, table: Table) -> list[Column]:
        """And the inputs that those come to, as numbers."""
        columns = dict(zip(self.sources, self.sources_in(table).values(), strict=True))
        return [
            each.of(columns[each.column].prepared, columns[each.column].seen)
            for each in self.origins
        ]

    def apply(
        self,
        columns: Sequence[Column],
        rows: Rows,
        progress: Progress,
        known: "Prepared | None" = None,
    ) -> "Prepared":
        """The points of `known` serve again, if they were made in this way from these values."""
        if self.fills is None:
            rows = _complete(columns, rows)
        if known and self._would_make(known, columns, rows):
            return Prepared(self, tuple(columns), known.rows, known.points)
        prepared = Prepared(self, tuple(columns), rows, np.empty((len(rows), len(columns))))

        def fill(span: slice) -> None:
            block = prepared.points[span]
            np.stack([column.values.array[rows[span]] for column in columns], axis=1, out=block)
            if self.fills is not None:
                np.copyto(block, self.fills, where=np.isnan(block))
            self.scaled(block, out=block)

        refuse_huge(columns)
        over_chunks(fill, len(rows), max(256, _CELLS_A_CHUNK // len(columns)), progress)
        return prepared

    def _would_make(self, known: "Prepared", columns: Sequence[Column], rows: Rows) -> bool:
        constants = (
            (getattr(self, name), getattr(known.preparation, name))
            for name in ("offsets", "scales", "fills")
        )
        return (
            all(np.array_equal(*pair) for pair in constants)
            and [id(each.values) for each in columns] == [id(each.values) for each in known.columns]
            and np.array_equal(rows, known.rows)
        )


@dataclass(frozen=True, eq=False)
class Prepared:
    preparation: Preparation
    columns: tuple[Column, ...]
    rows: Rows  # the table's row for each point
    points: Floats

    @property
    def weights(self) -> Floats:
        """As the user gave them, whether or not they are in the scales."""
        return np.array([column.weight for column in self.columns], float)

    def original(self, index: int) -> Floats:
        """One input in its own units, with blanks filled as in `points`."""
        fills = self.preparation.fills
        return _taken(self.columns[index], self.rows, None if fills is None else fills[index])


def prepare(
    table: Table,
    rescale: str,
    blanks: str,
    progress: Progress,
    categories: Categories | None = None,
    remedy: Remedy | None = None,
    keep_constants: bool = False,
    weighted: bool = True,
) -> tuple[Prepared, list[Note]]:
    """Learn a preparation from the training rows, and apply it to them.

    An indicator is scaled to 0 or 1/2, so that a mismatch adds up to 1, and a code stays as it is.
    What a step has scaled keeps its scale, or its share of a range, so components keep their say.
    If `weighted`, a number is stretched so that its squares count as often as its weight says.
    """
    training = table.training
    offered, notes = inputs_of(table, training, categories, remedy)
    units = (note for stage in table.stages for note in stage.notes if note.kind == "changed-units")
    notes = [*left_out_notes(table), *units, *notes]
    refuse_huge(offered)
    # A column that adds nothing must not cost rows with its blanks, so it goes first.
    inputs = _varying(offered, training, keep_constants)
    notes += blank_notes(table, inputs, training, blanks == "fill", "left out")
    rows = training if blanks == "fill" else _complete(inputs, training)
    if not len(rows):
        raise WorkbenchError(
            f"Every row lacks a value in some input: {_blank_counts(table, inputs, training)}. "
            "Set Blanks to fill with the median, or set those columns to Ignore."
        )
    inputs = _varying(inputs, rows, keep_constants)
    if not inputs:
        raise WorkbenchError(
            f"There is only 1 different row, since no {'' if categories else 'numeric '}input "
            "varies. Choose other inputs.",
            next((note.remedy for note in notes if note.kind == "skipped"), None),
        )
    varying = {column.name for column in inputs}
    if constant := list(dict.fromkeys(each.name for each in offered if each.name not in varying)):
        verbs = agree(len(constant), "does not vary, and adds", "do not vary, and add")
        notes.append(Note("constant", f"{listed(constant)} {verbs} nothing to the clusters."))

    if not weighted:
        inputs = {column: replace(each, weight=1) for column, each in inputs.items()}
    offsets, scales, fills = _constants(inputs, rows, rescale, blanks, part(progress, 0, 0.5))
    preparation = Preparation(
        origins=tuple(inputs.values()),
        offsets=offsets,
        scales=scales,
        fills=fills if blanks == "fill" else None,
        habits=Habits.of(table).only({each.column for each in inputs.values()}),
        steps=table.pipeline.for_a_model(each.column for each in inputs.values()),
    )
    return preparation.apply(list(inputs), rows, part(progress, 0.5, 1)), notes


def _constants(
    inputs: Mapping[Column, Input], rows: Rows, rescale: str, blanks: str, progress: Progress
) -> Floats:
    """Three rows: the inputs' offsets, scales and fills."""
    indicators = [column for column, each in inputs.items() if each.kind is Kind.INDICATOR]
    indicators.sort(key=lambda column: np.nanmean(_taken(column, rows)))
    commonest = {column.name: column for column in indicators}
    widest = _widest_ranges(inputs, rows) if rescale == "range" else {}

    def constants(column: Column) -> tuple[float, float, float]:
        origin, values = inputs[column], _taken(column, rows)
        if origin.kind is Kind.INDICATOR:
            return 0.0, 2.0, float(commonest[column.name] is column)
        if origin.kind is Kind.CODE:
            return 0.0, 1.0, float(np.bincount(values[values >= 0].astype(np.intp)).argmax())
        fill = float(np.nanmedian(values)) if blanks == "fill" else None
        offset, scale = offset_and_scale(
            values if fill is None else _taken(column, rows, fill),
            "none" if column.scale and rescale != "range" else rescale,
        )
        scale = widest.get(column.scale, scale)
        return offset, scale / origin.weight**0.5, fill or 0.0

    return np.array(in_parallel(constants, list(inputs), progress)).T.copy()


def _widest_ranges(columns: Collection[Column], rows: Rows) -> dict[str, float]:
    """For each scale that a step has set, the widest range among the columns that share it."""
    widest: dict[str, float] = {}
    for column in columns:
        if column.scale:
            values = _taken(column, rows)
            reach = float(np.nanmax(values) - np.nanmin(values))
            widest[column.scale] = max(widest.get(column.scale, 0), reach)
    return widest


def left_out_notes(table: Table) -> list[Note]:
    if table.left_out is None:
        return []
    filtered = 0 if table.filtered is None else int(np.count_nonzero(table.filtered))
    fates = {"filtered out": filtered, "trimmed": len(table) - len(table.kept) - filtered}
    told = (
        f"{number:,} {agree(number, 'is', 'are')} {fate}"
        for fate, number in fates.items()
        if number
    )
    return [Note("steps", f"Of {count(len(table), 'row')}, {listed(told)} by the steps.")]


def blank_notes(
    table: Table, inputs: Mapping[Column, Input], rows: Rows, filled: bool, fate: str
) -> list[Note]:
    number = len(rows) - len(_complete(inputs, rows))
    if not number:
        return []
    where = _blank_counts(table, inputs, rows)
    if filled:
        has_categories = any(each.is_unordered for each in inputs.values())
        fill = "the median or the commonest value" if has_categories else "the median"
        text = f"Blanks in {count(number, 'row')} were filled with {fill}: {where}."
        return [Note("filled", text)]
    text = (
        f"{number:,} of {count(len(rows), 'row')} {agree(number, 'was', 'were')} {fate} because of "
        f"blanks: {where}."
    )
    return [Note("left-out", text, Remedy("Fill them", "settings", {"blanks": "fill"}))]


def _taken(column: Column, rows: Rows, fill: float | None = None) -> Floats:
    values = in_rows(column.values.array, rows)
    if fill is None or not column.values.summary.missing:
        return values
    return np.where(np.isnan(values), fill, values)


def _complete(columns: Collection[Column], rows: Rows) -> Rows:
    for column in columns:
        if column.values.summary.missing:
            rows = rows[~column.values.missing()[rows]]
    return rows


def _blank_counts(table: Table, inputs: Collection[Column], rows: Rows) -> str:
    """A component is blank through the columns that it was made from, so those are named."""
    behind = names_behind(each for each in inputs if each.stands_for)
    columns = [each.prepared for each in table.named(behind)]
    columns += [each for each in inputs if not each.stands_for]
    counts = {column.name: int(column.values.missing()[rows].sum()) for column in columns}
    worst_first = sorted(filter(counts.get, counts), key=lambda name: -counts[name])
    return listed(f"{counts[name]:,} in {name}" for name in worst_first)


def _varying(inputs: Mapping[Column, Input], rows: Rows, or_constant: bool) -> dict[Column, Input]:
    def varies(values: Floats) -> bool:
        spread = np.fmax.reduce(values) - np.fmin.reduce(values)  # NaN if all are blank
        return bool(spread >= 0 if or_constant else spread > _SMALLEST_SPREAD)

    return {
        column: each
        for column, each in inputs.items()
        if varies(column.values.array[rows[:100]]) or varies(_taken(column, rows))
    }


def refuse_huge(columns: Collection[Column]) -> None:
    for column in columns:
        summary = column.values.summary
        is_numbers = column.values.type is Type.NUMERIC and summary.few
        if is_numbers and (extreme := max(summary.highest, -summary.lowest)) > _LARGEST:
            raise WorkbenchError(
                f"{column.name} holds a number of size {extreme:g}, too large to measure distances "
                "with. If it stands for a blank, add it to the file's Missing codes."
            )
