"""Reading and writing Parquet."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from workbench.core.memory import free_memory
from workbench.core.parallel import chunks, in_parallel
from workbench.core.progress import Progress, part
from workbench.data.columns import Column, Type, as_text, is_text
from workbench.data.frames import Frame, plain_cells
from workbench.data.libraries import unreadable
from workbench.data.limits import check_size
from workbench.data.numbers import NO_PLAIN_NUMBER, parse_column
from workbench.data.sheet import Sheet
from workbench.data.stored import Stored

_CELLS_A_BATCH = 2_000_000


def read_parquet(stored: Stored, progress: Progress) -> Frame:
    place = stored.place
    try:
        with pq.ParquetFile(place if isinstance(place, Path) else pa.BufferReader(place)) as file:
            facts, schema = file.metadata, file.schema_arrow
            size = sum(
                facts.row_group(each).total_byte_size for each in range(facts.num_row_groups)
            )
            check_size(stored.name, facts.num_rows, len(schema), size)
            batches, rows, held, free = [], 0, 0, free_memory()
            for batch in file.iter_batches(
                min(max(1, _CELLS_A_BATCH // max(len(schema), 1)), 20_000)
            ):
                batches.append(batch)
                rows, held = rows + len(batch), held + batch.nbytes
                progress(rows / facts.num_rows)
                # A long text that is repeated is stored only once, and its size doesn't tell.
                if (expected := held * facts.num_rows / rows) > free / 2:
                    check_size(stored.name, facts.num_rows, len(schema), 2 * expected - held)
        table = pa.Table.from_batches(batches, schema)
        return Frame(table.column_names, [plain_cells(each) for each in table.columns])
    except (pa.ArrowException, OSError) as error:
        if isinstance(error, MemoryError):
            raise
        raise unreadable(stored, error) from None


def write_parquet(sheet: Sheet, path: Path, progress: Progress) -> None:
    table = typed_columns(sheet, part(progress, 0, 0.3))
    with parquet_writer(path, table.schema) as writer:
        for span in chunks(len(table), max(10_000, _CELLS_A_BATCH // table.num_columns)):
            part(progress, 0.3, 1)(span.start / len(table))
            writer.write_table(table[span])


def parquet_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    texts = [field.name for field in schema if field.type not in (pa.float64(), pa.int64())]
    return pq.ParquetWriter(path, schema, use_dictionary=texts)


def typed_columns(sheet: Sheet, progress: Progress, texts: Collection[str] = ()) -> pa.Table:
    typed = in_parallel(
        lambda each: _as_text(each.cells) if each.name in texts else _typed(each, sheet.marks[1]),
        sheet.columns,
        progress,
    )
    table = pa.table(typed, [column.name for column in sheet.columns])
    return table if sheet.rows is None else table.take(sheet.rows)


def _typed(column: Column, decimal: str) -> pa.ChunkedArray | pa.Array:
    """Text as numbers or dates, unless that would lose a word or a digit."""
    cells, values = column.cells, column.values
    if not is_text(cells) or pa.types.is_dictionary(cells.type):
        return cells
    if column.type is Type.DATE and not len(values.strays) and not values.doubt:
        return pa.array(values.array, from_pandas=True)
    is_number = column.type is Type.NUMERIC or column.looks_like_code
    if is_number and not pc.any(pc.match_substring_regex(cells, NO_PLAIN_NUMBER)).as_py():
        numbers, words = values.array, len(values.strays)
        if column.looks_like_code or values.summary.missing:
            # Parsed again, since a declared missing code is still a number in the file.
            numbers, strays = parse_column(as_text(cells), decimal)
            words = int(strays.sum())
        if not words:
            whole = not ((np.abs(numbers - np.rint(numbers)) > 0) | (np.abs(numbers) > 1e15)).any()
            return pa.array(numbers, from_pandas=True).cast(pa.int64() if whole else pa.float64())
    return _as_text(cells)


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # Text that came with nulls tells them from empty cells itself.
    return cells if cells.null_count else pc.if_else(pc.equal(cells, ""), None, cells)
