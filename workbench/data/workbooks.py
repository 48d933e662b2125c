"""A workbook's sheet as delimited text, so that its titles, headings and totals are found alike."""

import csv
import datetime
import io
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.words import quoted
from workbench.data.limits import check_size
from workbench.data.numbers import guess_decimal
from workbench.data.sheets import Sheets
from workbench.data.stored import Stored

_ROWS_LOOKED_AT = 300
SEPARATOR = ";"


@dataclass(frozen=True)
class SheetText:
    content: bytes
    decimal: str
    sheets: Sheets
    notes: list[Note]


def sheet_as_text(stored: Stored, wanted: str | None, decimal: str | None) -> SheetText:
    with stored.open() as file, CalamineWorkbook.from_filelike(file) as book:
        facts = {
            each.name: each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        }
        best: tuple[float, CalamineSheet | None] = (-1, None)

        def merit(name: str) -> float:
            nonlocal best
            sheet = _loaded(book, name, stored)
            found = _table_cells(sheet) * (
                1 if facts[name].visible == SheetVisibleEnum.Visible else 1e-12
            )
            best = (found, sheet) if found > best[0] else best
            return found

        sheets = Sheets.of(stored.name, list(facts), wanted, merit)
        sheet = best[1] or _loaded(book, sheets.chosen, stored)
    if not sheet.height:
        raise WorkbenchError(f"The sheet {quoted(sheets.chosen)} of {stored.name} is empty.")
    check_size(stored.name, sheet.height, sheet.width)
    # Numbers that were typed as text have a style, and the true numbers are then written in it.
    texts = [
        cell
        for row in sheet.to_python(nrows=_ROWS_LOOKED_AT)
        for cell in row
        if isinstance(cell, str)
    ]
    decimal, _, notes = guess_decimal(texts, decimal, ".")
    return SheetText(_delimited(sheet, decimal), decimal, sheets, notes)


def _loaded(book: CalamineWorkbook, name: str, stored: Stored) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name)
    except CalamineError as error:
        if "Cell limit" not in str(error):
            raise
        raise WorkbenchError(
            f"The sheet {quoted(name)} of {stored.name} spans more than 100,000,000 cells, the "
            "limit. Delete any stray cell far from its table, or save it as CSV."
        ) from None


def _table_cells(sheet: CalamineSheet) -> float:
    """About how many cells its table has. Lines of prose count for little."""
    rows = sheet.to_python(nrows=_ROWS_LOOKED_AT)
    filled = [[cell for cell in row if cell != ""] for row in rows]
    if not (filled := list(filter(None, filled))):
        return 0
    width = statistics.median(map(len, filled))
    prose = width < 2 and all(isinstance(row[0], str) for row in filled[1:])
    return sheet.height * len(filled) / len(rows) * (0.01 if prose else width)


def _delimited(sheet: CalamineSheet, decimal: str) -> bytes:
    # A spreadsheet keeps and shows 15 digits.
    number = "{:.15g}".format
    writers: dict[type, Callable[[Any], str]] = {
        float: number if decimal == "." else lambda cell: number(cell).replace(".", ","),
        bool: lambda cell: "TRUE" if cell else "FALSE",
        CellError: lambda cell: cell.value,
        datetime.timedelta: _duration,
    }
    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    assert sheet.start
    text.write("\n" * sheet.start[0])  # so that a line's number is its row's
    csv.writer(text, delimiter=SEPARATOR).writerows(
        [writers.get(type(cell), str)(cell) for cell in row]
        for row in islice(rows, sheet.start[0], None)
    )
    return text.detach().getvalue()


def _duration(cell: datetime.timedelta) -> str:
    minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
    return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
