"""A workbook's sheet as delimited text, so that its titles, headings and totals are found alike."""

import csv
import datetime
import io
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.words import quoted
from workbench.data.limits import check_size
from workbench.data.numbers import guess_decimal, mostly_numbers
from workbench.data.sheets import Sheets
from workbench.data.stored import Stored

_ROWS_LOOKED_AT = 300
SEPARATOR = ";"
Span = tuple[tuple[int, int], tuple[int, int]]  # the row and column of two corners


@dataclass(frozen=True)
class SheetText:
    content: bytes
    decimal: str
    sheets: Sheets
    notes: list[Note]


def sheet_as_text(stored: Stored, wanted: str | None, decimal: str | None) -> SheetText:
    with (
        stored.open() as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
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
    columns = zip(*sheet.to_python(nrows=_ROWS_LOOKED_AT), strict=True)
    decimal, _, notes = guess_decimal(map(_numbers_as_text, columns), decimal, ".")
    tall = _tall_cells(sheet)
    # Those of a two-row header are no news.
    if any((first, last - 1) != (tall[0][0][0],) * 2 for (first, _), (last, _) in tall):
        notes.append(
            Note(
                "merged-cells", "A cell that is merged over several rows was read for each of them."
            )
        )
    return SheetText(_delimited(sheet, decimal, tall), decimal, sheets, notes)


def _tall_cells(sheet: CalamineSheet) -> list[Span]:
    try:
        return sorted(each for each in sheet.merged_cell_ranges if each[1][0] > each[0][0])
    except MergedCellsNotSupported:
        return []


def _numbers_as_text(column: Sequence[Any]) -> list[str]:
    """None, unless the column below its heading holds numbers."""
    filled = [cell for cell in column if cell != ""][1:]
    texts = [cell for cell in filled if isinstance(cell, str)]
    return texts if len(filled) > 1 and mostly_numbers(list(map(str, filled))) else []


def _loaded(book: CalamineWorkbook, name: str, stored: Stored) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return book.get_sheet_by_name(name, load_merged_cells=False)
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


def _delimited(sheet: CalamineSheet, decimal: str, tall: list[Span]) -> bytes:
    def number(cell: float) -> str:
        """A spreadsheet keeps and shows 15 digits."""
        text = f"{cell:.0f}" if 1e15 <= abs(cell) < 1e21 else f"{cell:.15g}"
        return text if decimal == "." else text.replace(".", ",")

    writers: dict[type, Callable[[Any], str]] = {
        float: number,
        bool: lambda cell: "TRUE" if cell else "FALSE",
        CellError: lambda cell: cell.value,
        datetime.timedelta: _duration,
    }
    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    csv.writer(text, delimiter=SEPARATOR).writerows(
        [writers.get(type(cell), str)(cell) for cell in row] for row in _rows(sheet, tall)
    )
    return text.detach().getvalue()


def _rows(sheet: CalamineSheet, tall: list[Span]) -> Iterator[list[Any]]:
    """With tall cells in each of their rows, and titles on one line: lines then count as rows."""
    assert sheet.start
    top, left = sheet.start
    opening = sheet.to_python(nrows=_ROWS_LOOKED_AT)
    numbers_from = next(
        (top + place for place, row in enumerate(opening) if float in map(type, row)), 0
    )
    continued: dict[int, list[int]] = defaultdict(list)
    for (first, column), (last, _) in tall:
        for number in range(first + 1, min(last + 1, top + sheet.height)):
            continued[number] += [column - left] * (0 <= column - left < sheet.width)
    above: list[Any] = [""] * sheet.width
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if number < numbers_from:
            row = [" ".join(cell.splitlines()) if isinstance(cell, str) else cell for cell in row]
        for place in continued.get(number, ()):
            row[place] = above[place]
        yield (above := row) if number >= top else []


def _duration(cell: datetime.timedelta) -> str:
    minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
    return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
