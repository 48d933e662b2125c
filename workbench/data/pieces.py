"""A large CSV or Parquet file as one table after another, in little memory.

The first piece settles the types, the roles and the spelling for all. Where a later piece proves
that wrong, the reading starts over with what it has learned.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

import pyarrow as pa

from workbench.core.errors import WorkbenchError
from workbench.core.files import reading_errors
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, still
from workbench.data.columns import Column, Type
from workbench.data.delimited import (
    StrayQuotes,
    read_batches,
    with_quotes_checked,
)
from workbench.data.formats import PARQUET, TEXT, checked_format, format_named
from workbench.data.frames import Frame
from workbench.data.guessing import guess_spelling, guess_values, sample_cells
from workbench.data.layout import find_layout, read_opening
from workbench.data.parquet import opened_parquet
from workbench.data.reading import Layout, Reading
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.text_tables import (
    encoding_notes,
)
from workbench.data.tidying import named_or_filled, tidy
from workbench.data.typed_tables import typed_table
from workbench.data.values import read_values

LARGE = 48 * 2**20  # bytes
CELLS_A_PIECE = 1_200_000
_BYTES_A_PIECE = 24 * 2**20
_BYTES_A_PARQUET_CELL = 8  # once it is unpacked
_PARQUET_BATCHES_A_PIECE = 8


class StartOver(Exception):
    """Something was learned that the pieces so far should have known."""


def is_large(path: Path, larger_than: int | None = None) -> bool:
    least, stored = larger_than or LARGE, Stored.at(path)
    kind = format_named(stored.suffix)
    with reading_errors(path):
        if kind not in (TEXT, PARQUET) or checked_format(stored) is not kind:
            return False
        if kind is TEXT or stored.size > least:
            return stored.size > least
    with opened_parquet(stored) as file:
        cells = file.metadata.num_rows * file.metadata.num_columns
    return bool(_BYTES_A_PARQUET_CELL * cells > least)


@dataclass
class Pieces:
    path: Path
    reading: Reading
    _filled: set[int] = field(default_factory=set)  # columns with no heading, but with cells
    _types: dict[str, Type] = field(default_factory=dict)  # of those that start out blank
    _quoting: bool = True

    def read(self, progress: Progress) -> Iterator[Table]:
        stored = replace(Stored.at(self.path), is_streamed=True)
        kind = format_named(stored.suffix)
        source = Source(self.path.name, self.path.absolute(), self.reading, format=kind)
        first, rows = None, 0
        with reading_errors(self.path):
            if kind is TEXT:
                source, frames = self._of_text(stored, source, progress)
            else:
                frames = _of_parquet(stored, progress)
            for frame in frames:
                if first is None:
                    first = table = self._first(source, frame, still(progress, 0))
                else:
                    own = replace(first.source, notes=tuple(frame.notes), first_row=rows)
                    table = Table(own, self._like(first, frame.cells))
                rows += len(table)
                yield table
                # Or Arrow's allocator keeps several hundred MB that it no longer uses.
                pa.default_memory_pool().release_unused()
        if first is None:
            raise WorkbenchError(f"{source.title} has headings but no rows.")

    def _learn(self, **reading: str) -> NoReturn:
        self.reading = replace(self.reading, **reading)  # type: ignore[arg-type]
        raise StartOver

    def _first(self, source: Source, frame: Frame, progress: Progress) -> Table:
        if source.layout:
            notes = encoding_notes(frame, source.layout.encoding, self.reading)
            frame = replace(frame, notes=[*frame.notes, *notes])
        table = typed_table(source, frame, self.reading, progress).with_types(self._types)
        if table.source.spelling.dates == "month-first" and not self.reading.dates:
            self._learn(dates="month-first")
        return table

    def _like(self, first: Table, cells: list[pa.ChunkedArray]) -> tuple[Column, ...]:
        """A later piece's columns, read as the first one's were."""
        self._check_guesses(first, cells)

        def column(place: int) -> Column:
            model = first.columns[place]
            values = read_values(cells[place], model.type, first.source.spelling, model.values.unit)
            values = replace(values, order=model.values.order)
            return replace(model, cells=cells[place], values=values)

        return tuple(in_parallel(column, range(len(cells))))

    def _check_guesses(self, first: Table, cells: list[pa.ChunkedArray]) -> None:
        spelling, samples = first.source.spelling, sample_cells(cells, share=0.25)
        reading = self.reading
        if not spelling.decimal_is_a_guess:
            reading = replace(reading, decimal=spelling.decimal)
        now, _ = guess_spelling(cells, samples, reading, first.source.layout)
        if spelling.decimal_is_a_guess and not now.decimal_is_a_guess:
            self._learn(decimal=now.decimal)
        if now.dates != spelling.dates:
            self._learn(dates=now.dates)
        for column, own, sample in zip(first.columns, cells, samples, strict=True):
            if sample and not column.values.summary.few and column.name not in self._types:
                self._types[column.name] = guess_values(column.name, own, sample, spelling).type
                raise StartOver

    def _of_text(
        self, stored: Stored, source: Source, progress: Progress
    ) -> tuple[Source, Iterator[Frame]]:
        opening = read_opening(stored, self.reading, still(progress, 0))
        layout, notes = find_layout(stored, opening, self.reading)
        layout = replace(layout, quoting=layout.quoting and self._quoting)
        source = replace(source, layout=layout).with_notes(notes)
        return source, self._tidied(self._batches(stored, layout, progress), layout)

    def _tidied(self, batches: Iterator[pa.RecordBatch], layout: Layout) -> Iterator[Frame]:
        has_begun = False
        for cells, is_last in _gathered(batches):
            if fresh := set(named_or_filled(cells, layout.headings)) - self._filled:
                self._filled |= fresh
                if has_begun:
                    raise StartOver
            keeps_totals = self.reading.keep_totals or not is_last
            frame = tidy(cells, layout.headings, keeps_totals, sorted(self._filled))
            if frame.rows:
                has_begun = True
                yield frame

    def _batches(
        self, stored: Stored, layout: Layout, progress: Progress
    ) -> Iterator[pa.RecordBatch]:
        try:
            yield from with_quotes_checked(read_batches(stored, layout, progress), stored, layout)
        except StrayQuotes:
            self._quoting = False
            raise StartOver from None


def first_piece(file: Path, reading: Reading, progress: Progress) -> Table:
    pieces = Pieces(file, reading)
    while True:
        with suppress(StartOver):
            return next(pieces.read(progress))


def _of_parquet(stored: Stored, progress: Progress) -> Iterator[Frame]:
    with opened_parquet(stored, pre_buffer=False, buffer_size=2**20) as file:
        cells_a_batch = CELLS_A_PIECE // _PARQUET_BATCHES_A_PIECE
        batches = file.iter_batches(max(cells_a_batch // len(file.schema_arrow), 1))
        done = 0
        for cells, _ in _gathered(batches):
            progress(done / file.metadata.num_rows)
            done += len(cells)
            yield Frame.of_arrow(cells)


def _gathered(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[pa.Table, bool]]:
    """Each piece, and whether it is the last. That one takes in what is too little for another."""
    full: list[pa.RecordBatch] = []
    growing: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        growing.append(batch)
        cells = sum(map(len, growing)) * batch.num_columns
        if cells >= CELLS_A_PIECE or sum(each.nbytes for each in growing) >= _BYTES_A_PIECE:
            if full:
                yield pa.Table.from_batches(full), False
            full, growing = growing, []
    if full or growing:
        yield pa.Table.from_batches(full + growing), True
