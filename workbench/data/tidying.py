"""Leaving out what stands in a file but is no part of its table."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.notes import Note
from workbench.core.words import count, listed, quoted
from workbench.data.numbers import is_missing_word, is_number, parse_numbers
from workbench.data.ticks import BOUGHT

_TOTAL = re.compile(
    r"(grand |sub)?totals?|average|mean|sum|summe|gesamt(summe)?|"
    r"totale|totaal|total général|итого|合计|合計",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"```|[#*(] |\(\d+ rows?\)|(sources?|notes?|exported|generated)\b.*:", re.IGNORECASE
)
_MOST_FOOTER_ROWS = 5


def tidy(cells: pa.Table, headings: tuple[str, ...]) -> tuple[pa.Table, list[str], list[Note]]:
    """The cells and headings without empty rows and columns, repeated headers and footers."""
    notes = []
    kept = [
        index
        for index, heading in enumerate(headings)
        if heading.strip() or len(_rows_equal_to(cells.select([index]), [""])) < len(cells)
    ]
    cells, names = cells.select(kept), [headings[index] for index in kept]
    # In a single column, an empty cell is a missing value and not a gap in the table.
    empty = _rows_equal_to(cells, [""] * len(names)) if len(names) > 1 else np.arange(0)
    if len(empty) and _is_ticked_off(cells):
        empty = empty[empty == np.arange(len(cells) - len(empty), len(cells))]
    repeats = _rows_equal_to(cells, [name.strip() for name in names]) if any(names) else empty[:0]
    if 2 * len(repeats) > len(cells):
        repeats = repeats[:0]
    for rows, kind, noun in (
        (empty, "empty-rows", "empty row"),
        (repeats, "repeats", "repeated header"),
    ):
        if len(rows):
            notes.append(Note(kind, f"{count(len(rows), noun)} left out."))
    if len(empty) or len(repeats):
        keep = np.ones(len(cells), bool)
        keep[np.concatenate([empty, repeats])] = False
        cells = cells.filter(keep)
    if footer := _footer(cells):
        told = listed((quoted(" ".join(filter(None, row))) for row in footer), 2)
        text = (
            f"{count(len(footer), 'line')} of totals or remarks below the table left out: {told}."
        )
        notes.append(Note("footer", text))
        cells = cells.slice(0, len(cells) - len(footer))
    return cells, names, notes


def _is_ticked_off(cells: pa.Table) -> bool:
    """Whether cells are ticks or blanks, so that an empty row is a basket with nothing in it."""
    seen = {
        cell.strip().lower()
        for column in cells[:200].columns
        for cell in column.unique().to_pylist()
    }
    return seen <= {"", *BOUGHT}


def _rows_equal_to(cells: pa.Table, wanted: list[str]) -> Rows:
    rows = None
    for column, text in zip(cells.columns, wanted, strict=True):
        candidates = column if rows is None else column.take(rows)
        found = np.flatnonzero(pc.equal(pc.ascii_trim_whitespace(candidates), text).to_numpy())
        rows = found if rows is None else rows[found]
        if not len(rows):
            break
    return np.arange(0) if rows is None else rows


def _footer(cells: pa.Table) -> list[list[str]]:
    last = [column.to_pylist() for column in cells.slice(max(len(cells) - 30, 0)).columns]
    rows = [[cell.strip() for cell in row] for row in zip(*last, strict=True)]
    footer: list[list[str]] = []
    while len(rows) > 2 and len(footer) < _MOST_FOOTER_ROWS:
        if not (
            _is_footer(rows[-1], rows[:-1]) or _adds_up(rows, cells[: len(cells) - len(footer)])
        ):
            break
        footer.insert(0, rows.pop())
    return footer


def _is_footer(row: list[str], above: list[list[str]]) -> bool:
    words = [cell for cell in row if not is_number(cell) and not is_missing_word(cell)]
    if not words or len(row) < 2:
        return False
    place = row.index(words[0])
    column = [each[place] for each in above]
    if _TOTAL.fullmatch(words[0].rstrip(":")):
        return words[0] not in column and {word.lower() for word in words[1:]} <= {"all", "total"}
    if place or any(row[1:]):
        return False
    # A lone cell is a remark, unless it could be the label of a row of blanks.
    among_numbers = sum(map(is_number, column)) > len(column) / 2
    return bool(_REMARK.match(words[0])) or (among_numbers and len(words[0].split()) > 2)


def _adds_up(rows: list[list[str]], cells: pa.Table) -> bool:
    """Whether the last row has no label, and holds just the sums of two or more columns."""
    filled = [place for place, cell in enumerate(rows[-1]) if cell]
    if len(rows) < 6 or len(filled) < 2 or not all(is_number(rows[-1][place]) for place in filled):
        return False

    def is_sum(place: int, decimal: str) -> bool:
        tail = parse_numbers(pa.array([row[place] for row in rows]), decimal)[0]
        if not np.count_nonzero(np.nan_to_num(tail[:-1])) > 2 or (tail[-1] <= tail[:-1]).any():
            return False
        values = np.concatenate([parse_numbers(each, decimal)[0] for each in cells[place].chunks])
        return bool(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-7))

    return any(all(is_sum(place, decimal) for place in filled) for decimal in ".,")
