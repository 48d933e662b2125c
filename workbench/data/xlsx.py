"""Writing a sheet as xlsx, where text is stored as text and never as a formula."""

import re
from datetime import datetime, time
from pathlib import Path

import pyarrow as pa

from workbench.core.arrays import Rows
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import chunks
from workbench.core.progress import Progress
from workbench.data.columns import Column, Type, as_text, is_text
from workbench.data.numbers import NO_PLAIN_NUMBER, parse_numbers
from workbench.data.sheet import Sheet

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767


def write_xlsx(sheet: Sheet, path: Path, progress: Progress) -> None:
    import xlsxwriter

    if len(sheet) > _XLSX_ROWS or len(sheet.columns) > _XLSX_COLUMNS:
        raise WorkbenchError(
            f"An xlsx sheet holds {_XLSX_ROWS:,} rows of {_XLSX_COLUMNS:,} columns, and this table "
            f"has {len(sheet):,} of {len(sheet.columns):,}. Save it as CSV or Parquet."
        )
    joined = [column.cells.combine_chunks() for column in sheet.columns]
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True})
        page, bold = book.add_worksheet(), book.add_format({"bold": True})
        day, moment = (
            book.add_format({"num_format": f"yyyy-mm-dd{each}"}) for each in ("", " hh:mm:ss")
        )
        page.freeze_panes(1, 0)
        for place, column in enumerate(sheet.columns):
            page.set_column(
                place,
                place,
                min(max(len(column.name) + 2, 19 if column.type is Type.DATE else 10), 40),
            )
            page.write_string(0, place, column.heading or column.name, bold)
        for span in chunks(len(sheet), max(1, 5_000 // len(joined))):
            progress(span.start / len(sheet))
            rows = sheet.row_numbers(span)
            cells = [
                _xlsx_cells(*pair, rows, sheet.marks[1])
                for pair in zip(sheet.columns, joined, strict=True)
            ]
            for line, row in enumerate(zip(*cells, strict=True), span.start + 1):
                for place, cell in enumerate(row):
                    if isinstance(cell, float):
                        page.write_number(line, place, cell)
                    elif isinstance(cell, datetime):
                        page.write_datetime(
                            line, place, cell, moment if cell.time() != time() else day
                        )
                    elif cell:
                        page.write_string(line, place, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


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
        if abs(number) < 1e15 and not (is_text(joined) and re.match(NO_PLAIN_NUMBER, cell))
        else cell
        for number, cell in zip(numbers.tolist(), cells, strict=True)
    ]
