"""A workbook's sheet as delimited text, so that its titles, headings and totals are found alike."""

import csv
import datetime
import io
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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
from workbench.data.choosing import Sheets
from workbench.data.limits import check_size
from workbench.data.numbers import EXACT_BELOW, guess_decimal, mostly_numbers
from workbench.data.stored import Stored

_ROWS_LOOKED_AT = 300
SEPARATOR = ";"
_HIDDEN = 1e-12  # a hidden sheet's merit is so small that any visible table wins


class _TallCell(NamedTuple):
    """One that is merged over several rows."""

    first_row: int
    last_row: int
    column: int


@dataclass(frozen=True)
class SheetText:
    content: bytes
    decimal: str
    sheets: Sheets
    notes: list[Note]


def sheet_as_text(stored: Stored, wanted: str | None, decimal: str | None) -> SheetText:
    sheet, sheets = _chosen_sheet(stored, wanted)
    if not sheet.height:
        raise WorkbenchError(f"The sheet {quoted(sheets.chosen)} of {stored.name} is empty.")
    check_size(stored.name, sheet.height, sheet.width)
    # Numbers that were typed as text have a style, and the true numbers are then written in it.
    columns = zip(*sheet.to_python(nrows=_ROWS_LOOKED_AT), strict=True)
    decimal, _, notes = guess_decimal(map(_numbers_as_text, columns), decimal, ".")
    tall = _tall_cells(sheet)
    # Those of a two-row header are no news.
    if not all(each.first_row == each.last_row - 1 == tall[0].first_row for each in tall):
        text = "A cell that is merged over several rows was read for each of them."
        notes.append(Note("merged-cells", text))
    return SheetText(_delimited(sheet, decimal, tall), decimal, sheets, notes)


def _chosen_sheet(stored: Stored, wanted: str | None) -> tuple[CalamineSheet, Sheets]:
    with stored.open() as file, CalamineWorkbook.from_filelike(file) as book:
        is_visible = {
            each.name: each.visible == SheetVisibleEnum.Visible
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }
        best: CalamineSheet | None = None  # kept, so that it isn't loaded twice
        best_merit = -1.0

        def merit(name: str) -> float:
            nonlocal best, best_merit
            sheet = _loaded(book, name, stored)
            found = _table_cells(sheet) * (1 if is_visible[name] else _HIDDEN)
            if found > best_merit:
                best, best_merit = sheet, found
            return found

        sheets = Sheets.of(stored.name, list(is_visible), wanted, merit)
        return best or _loaded(book, sheets.chosen, stored), sheets


def _tall_cells(sheet: CalamineSheet) -> list[_TallCell]:
    try:
        corners = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return []
    return sorted(
        _TallCell(first, last, column) for (first, column), (last, _) in corners if last > first
    )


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
    filled = [row for row in filled if row]
    if not filled:
        return 0
    width = statistics.median(map(len, filled))
    prose = width < 2 and all(isinstance(row[0], str) for row in filled[1:])
    return sheet.height * len(filled) / len(rows) * (0.01 if prose else width)


def _delimited(sheet: CalamineSheet, decimal: str, tall: list[_TallCell]) -> bytes:
    def number(cell: float) -> str:
        """A spreadsheet keeps and shows 15 digits."""
        text = f"{cell:.0f}" if EXACT_BELOW <= abs(cell) < 1e21 else f"{cell:.15g}"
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


def _rows(sheet: CalamineSheet, tall: list[_TallCell]) -> Iterator[list[Any]]:
    """With tall cells in each of their rows, and titles on one line: lines then count as rows."""
    assert sheet.start
    top, left = sheet.start
    opening = sheet.to_python(nrows=_ROWS_LOOKED_AT)
    numbers_from = next(
        (top + place for place, row in enumerate(opening) if float in map(type, row)), 0
    )
    continued: dict[int, list[int]] = defaultdict(list)
    for first, last, column in tall:
        if 0 <= column - left < sheet.width:
            for number in range(first + 1, min(last + 1, top + sheet.height)):
                continued[number].append(column - left)
    above: list[Any] = [""] * sheet.width
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if number < numbers_from:
            row = [" ".join(cell.splitlines()) if isinstance(cell, str) else cell for cell in row]
        for place in continued.get(number, ()):
            row[place] = above[place]
        if number < top:
            yield []
        else:
            above = row
            yield row


def _duration(cell: datetime.timedelta) -> str:
    minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
    sign = "-" if cell.days < 0 else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
