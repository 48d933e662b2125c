"""A large CSV or Parquet file as one table after another, in little memory.

The first piece settles the types, the roles and the spelling for all. Where a later piece proves
that wrong, the reading starts over with what it has learned.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from workbench.core.files import reading_errors
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, still
from workbench.data.columns import Type
from workbench.data.delimited import read_batches, swallows_rows, unclosed_quote
from workbench.data.formats import PARQUET, TEXT, checked_format, format_named
from workbench.data.frames import plain_cells
from workbench.data.guessing import guess_spelling, guess_values, sample_cells
from workbench.data.layout import find_layout, read_opening
from workbench.data.libraries import unreadable
from workbench.data.naming import typed_table
from workbench.data.reading import Layout, Reading
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.text_tables import ends_inside_quotes, is_regular, with_encoding_note
from workbench.data.tidying import named_or_filled, tidy
from workbench.data.values import read_values

LARGE = 48 * 2**20  # bytes
CELLS_A_PIECE, BYTES_A_PIECE = 1_200_000, 24 * 2**20


class StartOver(Exception):
    pass


def is_large(path: Path, larger_than: int | None = None) -> bool:
    least, kind = larger_than or LARGE, format_named(path.suffix.lower())
    with reading_errors(path):
        if kind not in (TEXT, PARQUET) or checked_format(stored := Stored.at(path)) is not kind:
            return False
        if kind is TEXT or stored.size > least:
            return stored.size > least
    try:
        facts = pq.read_metadata(path)
    except (pa.ArrowException, OSError):
        return False
    return bool(8 * facts.num_rows * facts.num_columns > least)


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
            read = self._of_text if kind is TEXT else self._of_parquet
            for own, headings, cells in read(stored, source, progress):
                if first is None:
                    guessed = typed_table(own, headings, cells, self.reading, still(progress, 0))
                    first = table = guessed.with_types(self._types)
                    if first.source.spelling.dates == "month-first" and not self.reading.dates:
                        self._learn(dates="month-first")
                else:
                    table = self._like(first, replace(own, first_row=rows), cells)
                rows += len(table)
                yield table
                # Or Arrow's allocator keeps several hundred MB that it no longer uses.
                pa.default_memory_pool().release_unused()

    def _learn(self, **reading: str) -> None:
        self.reading = replace(self.reading, **reading)  # type: ignore[arg-type]
        raise StartOver

    def _like(self, first: Table, source: Source, cells: list[pa.ChunkedArray]) -> Table:
        spelling, samples = first.source.spelling, [sample_cells(e, 4 * len(cells)) for e in cells]
        separator = source.layout.separator if source.layout else ","
        settled = self.reading.decimal or (
            None if spelling.decimal_is_a_guess else spelling.decimal
        )
        now = guess_spelling(cells, samples, replace(self.reading, decimal=settled), separator)[0]
        if not settled and not now.decimal_is_a_guess:
            self._learn(decimal=now.decimal)
        if now.dates != spelling.dates:
            self._learn(dates=now.dates)
        for column, own, sample in zip(first.columns, cells, samples, strict=True):
            if sample and not column.values.summary.few and column.name not in self._types:
                self._types[column.name] = guess_values(column.name, own, sample, spelling).type
                raise StartOver
        columns = in_parallel(
            lambda pair: replace(
                pair[0],
                cells=pair[1],
                values=replace(
                    read_values(pair[1], pair[0].type, spelling), order=pair[0].values.order
                ),
            ),
            list(zip(first.columns, cells, strict=True)),
        )
        return Table(replace(source, spelling=spelling), tuple(columns))

    def _of_text(
        self, stored: Stored, source: Source, progress: Progress
    ) -> Iterator[tuple[Source, list[str], list[pa.ChunkedArray]]]:
        opening = read_opening(stored, self.reading, still(progress, 0))
        layout, notes = find_layout(stored, opening, self.reading)
        layout = replace(layout, quoting=layout.quoting and self._quoting)
        is_first = True
        for cells, is_last in _gathered(self._batches(stored, layout, progress)):
            if (
                is_last
                and layout.quoting
                and ends_inside_quotes(cells.to_batches()[-1], stored, layout)
            ):
                raise unclosed_quote(stored, layout)
            if fresh := set(named_or_filled(cells, layout.headings)) - self._filled:
                self._filled |= fresh
                if not is_first:
                    raise StartOver
            keeps_totals = self.reading.keep_totals or not is_last
            cells, headings, left_out = tidy(
                cells, layout.headings, keeps_totals, sorted(self._filled)
            )
            own = replace(source, layout=layout, notes=(*notes * is_first, *left_out))
            if len(cells):
                yield (
                    with_encoding_note(own, cells.columns * is_first, self.reading),
                    headings,
                    cells.columns,
                )
                is_first = False

    def _batches(
        self, stored: Stored, layout: Layout, progress: Progress
    ) -> Iterator[pa.RecordBatch]:
        may_be_text = layout.quoting
        for batch in read_batches(stored, layout, progress):
            if (
                may_be_text
                and swallows_rows(batch, layout)
                and (may_be_text := is_regular(stored, layout))
            ):
                self._quoting = False
                raise StartOver
            yield batch

    def _of_parquet(
        self, stored: Stored, source: Source, progress: Progress
    ) -> Iterator[tuple[Source, list[str], list[pa.ChunkedArray]]]:
        try:
            with pq.ParquetFile(self.path, pre_buffer=False, buffer_size=2**20) as file:
                done, rows = 0, max(CELLS_A_PIECE // 8 // len(file.schema_arrow), 1)
                for cells, _ in _gathered(file.iter_batches(rows)):
                    progress(done / file.metadata.num_rows)
                    done += len(cells)
                    yield source, cells.column_names, list(map(plain_cells, cells.columns))
        except pa.ArrowException as error:
            raise (error if isinstance(error, MemoryError) else unreadable(stored, error)) from None


def first_piece(file: Path, reading: Reading, progress: Progress) -> Table:
    pieces = Pieces(file, reading)
    while True:
        with suppress(StartOver):
            return next(pieces.read(progress))


def _gathered(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[pa.Table, bool]]:
    """Each piece, and whether it is the last. That one takes in what is too little for another."""
    full: list[pa.RecordBatch] = []
    growing: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        growing.append(batch)
        cells = sum(map(len, growing)) * batch.num_columns
        if cells >= CELLS_A_PIECE or sum(each.nbytes for each in growing) >= BYTES_A_PIECE:
            if full:
                yield pa.Table.from_batches(full), False
            full, growing = growing, []
    if full or growing:
        yield pa.Table.from_batches(full + growing), True
