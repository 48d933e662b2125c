"""Reading and writing Parquet. Its library is imported on first use, as most jobs need none."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import are_whole
from workbench.core.memory import free_memory
from workbench.core.parallel import chunks, in_parallel
from workbench.core.progress import Progress, part
from workbench.data.columns import Column, Type, as_text, is_text
from workbench.data.frames import Frame
from workbench.data.libraries import unreadable
from workbench.data.limits import check_size
from workbench.data.numbers import EXACT_BELOW, are_plain_numbers, parse_column
from workbench.data.sheet import Sheet
from workbench.data.stored import Stored

_CELLS_A_BATCH = 2_000_000
_MOST_ROWS_READ_AT_ONCE = 20_000
_FEWEST_ROWS_A_GROUP = 10_000


@contextmanager
def opened_parquet(stored: Stored, **options: Any) -> Iterator[Any]:
    """Whatever Arrow raises over the file within the block becomes a plain error."""
    import pyarrow.parquet as pq

    try:
        with stored.open_for_arrow() as raw, pq.ParquetFile(raw, **options) as file:
            yield file
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise unreadable(stored, error) from None


def read_parquet(stored: Stored, progress: Progress) -> Frame:
    with opened_parquet(stored) as file:
        facts, schema = file.metadata, file.schema_arrow
        size = sum(facts.row_group(each).total_byte_size for each in range(facts.num_row_groups))
        check_size(stored.name, facts.num_rows, len(schema), size)
        rows_a_batch = max(1, _CELLS_A_BATCH // max(len(schema), 1))
        batches, rows, held, free = [], 0, 0, free_memory()
        for batch in file.iter_batches(min(rows_a_batch, _MOST_ROWS_READ_AT_ONCE)):
            batches.append(batch)
            rows, held = rows + len(batch), held + batch.nbytes
            progress(rows / facts.num_rows)
            # A long text that is repeated is stored only once, and its size doesn't tell.
            expected = held * facts.num_rows / rows
            if expected > free / 2:
                check_size(stored.name, facts.num_rows, len(schema), 2 * expected - held)
        return Frame.of_arrow(pa.Table.from_batches(batches, schema))


def write_parquet(sheet: Sheet, path: Path, progress: Progress) -> None:
    table = typed_columns(sheet, part(progress, 0, 0.3))
    rows_a_group = max(_FEWEST_ROWS_A_GROUP, _CELLS_A_BATCH // table.num_columns)
    writing = part(progress, 0.3, 1)
    with parquet_writer(path, table.schema) as writer:
        for span in chunks(len(table), rows_a_group):
            writing(span.start / len(table))
            writer.write_table(table[span])


def parquet_writer(path: Path, schema: pa.Schema) -> Any:
    import pyarrow.parquet as pq

    texts = [field.name for field in schema if field.type not in (pa.float64(), pa.int64())]
    return pq.ParquetWriter(path, schema, use_dictionary=texts)


def typed_columns(sheet: Sheet, progress: Progress, texts: Collection[str] = ()) -> pa.Table:
    typed = in_parallel(
        lambda each: _as_text(each.cells) if each.name in texts else _typed(each, sheet.decimal),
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
    if is_number and not values.unit and are_plain_numbers(cells):
        numbers, words = values.array, len(values.strays)
        if column.looks_like_code or values.summary.missing:
            # Parsed again, since a declared missing code is still a number in the file.
            numbers, strays = parse_column(as_text(cells), decimal)
            words = int(strays.sum())
        if not words:
            whole = are_whole(numbers) and not (np.abs(numbers) > EXACT_BELOW).any()
            return pa.array(numbers, from_pandas=True).cast(pa.int64() if whole else pa.float64())
    return _as_text(cells)


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # Text that came with nulls tells them from empty cells itself.
    return cells if cells.null_count else pc.if_else(pc.equal(cells, ""), None, cells)
