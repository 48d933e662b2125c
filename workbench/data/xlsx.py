"""Writing a sheet as xlsx, where text is stored as text and never as a formula."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.core.arrays import Rows
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import chunks
from workbench.core.progress import Progress
from workbench.data.columns import Column, Type, as_text, is_text
from workbench.data.numbers import EXACT_BELOW, NO_PLAIN_NUMBER, parse_numbers
from workbench.data.sheet import Sheet

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
_CELLS_A_BATCH = 5_000


def write_xlsx(sheet: Sheet, path: Path, progress: Progress) -> None:
    import xlsxwriter

    if len(sheet) > _XLSX_ROWS or len(sheet.columns) > _XLSX_COLUMNS:
        raise WorkbenchError(
            f"An xlsx sheet holds {_XLSX_ROWS:,} rows of {_XLSX_COLUMNS:,} columns, and this table "
            f"has {len(sheet):,} of {len(sheet.columns):,}. Save it as CSV or Parquet."
        )
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True})
        _fill(book, sheet, progress)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _fill(book: Any, sheet: Sheet, progress: Progress) -> None:
    page, bold = book.add_worksheet(), book.add_format({"bold": True})
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    page.freeze_panes(1, 0)
    for place, column in enumerate(sheet.columns):
        page.set_column(place, place, _width(column))
        page.write_string(0, place, column.heading or column.name, bold)
    for line, row in enumerate(_rows(sheet, progress), 1):
        for place, cell in enumerate(row):
            if isinstance(cell, float):
                page.write_number(line, place, cell)
            elif isinstance(cell, datetime):
                page.write_datetime(line, place, cell, day if cell.time() == time() else moment)
            elif cell:
                page.write_string(line, place, cell)


def _width(column: Column) -> int:
    """In characters."""
    least = len("yyyy-mm-dd hh:mm:ss") if column.type is Type.DATE else 10
    return min(max(len(column.name) + 2, least), 40)


def _rows(sheet: Sheet, progress: Progress) -> Iterator[tuple[str | float | datetime, ...]]:
    joined = [column.cells.combine_chunks() for column in sheet.columns]
    for span in chunks(len(sheet), max(1, _CELLS_A_BATCH // len(joined))):
        progress(span.start / len(sheet))
        rows = sheet.row_numbers(span)
        columns = (
            _xlsx_cells(column, cells, rows, sheet.decimal)
            for column, cells in zip(sheet.columns, joined, strict=True)
        )
        yield from zip(*columns, strict=True)


def _xlsx_cells(
    column: Column, joined: pa.Array, rows: Rows, decimal: str
) -> list[str | float | datetime]:
    """Numbers and dates as such, unless Excel would drop digits, or a date is a guess."""
    cells: list[str] = as_text(joined.take(rows)).to_pylist()
    if max(map(len, cells)) > _XLSX_CHARACTERS:
        raise WorkbenchError("A cell is longer than xlsx allows. Save the table as CSV.")
    values = column.values
    if column.type is Type.DATE and not values.doubt:
        dates = zip(values.array[rows].tolist(), cells, strict=True)
        return [
            date if isinstance(date, datetime) and date.year > 1900 else cell
            for date, cell in dates
        ]
    if column.type is not Type.NUMERIC and not column.looks_like_code:
        return list(cells)
    # Parsed again, since a declared missing code is still a number in the file.
    numbers, _ = parse_numbers(pa.array(cells), decimal if is_text(joined) else ".")
    return [
        number
        if abs(number) < EXACT_BELOW and not (is_text(joined) and re.match(NO_PLAIN_NUMBER, cell))
        else cell
        for number, cell in zip(numbers.tolist(), cells, strict=True)
    ]
