"""Rows of totals and remarks, which are no part of a table's data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Mask
from workbench.data.numbers import is_missing_word, is_number, parse_column, parse_numbers

_TOTAL = re.compile(
    r"(grand |sub)?totals?|summe|gesamt(summe|ergebnis)?|totale|"
    r"totaal|total (g[eé]n[eé]ral|result)|итого|合计|合計",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"average|mean|sum|median|min|max|count", re.IGNORECASE)
_MAY_BE_A_TOTAL = r"(?i)tota|^all\b|^sum|gesamt|ergebnis|итог|合计|合計|小计|^average|^mean"
_REMARK = re.compile(
    r"```|[#*(] |\(\d+ rows?\)|(sources?|notes?|exported|generated)\b.*:", re.IGNORECASE
)
_LABEL_COLUMNS = 3  # a total has its name among the first few
_LAST_ROWS = 30  # that a footer is compared with
_MOST_FOOTER_ROWS = 5
_MOST_TOTALS = 5000
# A report with totals among its rows is no longer than this.
_MOST_REPORT_ROWS = 100_000
_MOST_COLUMNS_ADDED = 20


def total_rows(cells: pa.Table) -> list[int]:
    """Rows that add up others, anywhere, and what is called a total or a remark at the bottom."""
    first = max(len(cells) - _LAST_ROWS, 0)
    columns = [column.to_pylist() for column in cells.slice(first).columns]
    rows = [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]
    named = _named_like_totals(cells)
    subtotals = _subtotals(cells) if named.any() else []
    proven = sorted({*_rows_that_add_up(cells, rows, named), *subtotals})
    # Below a total, any line of one cell and any summary is the footer's too.
    for place in range(max(len(rows) - _MOST_FOOTER_ROWS, 2), len(rows)):
        starts = first + place in proven or _is_footer(rows[place], rows[:place])
        below = range(place + 1, len(rows))
        if starts and all(first + each in proven or _may_follow(rows[each]) for each in below):
            return sorted({*proven, *range(first + place, len(cells))})
    return proven


def _named_like_totals(cells: pa.Table) -> Mask:
    start = 0 if len(cells) <= _MOST_REPORT_ROWS else len(cells) - _MOST_FOOTER_ROWS
    named = np.zeros(len(cells), bool)
    for column in cells.columns[:_LABEL_COLUMNS]:
        named[start:] |= pc.match_substring_regex(column[start:], _MAY_BE_A_TOTAL).to_numpy()
    return named


def _subtotals(cells: pa.Table) -> list[int]:
    """That word is no one's name, unless it is in row after row."""
    if len(cells) > _MOST_REPORT_ROWS or cells.num_columns < 2:
        return []
    named = [
        pc.match_substring_regex(each, r"(?i)^ *sub-?total:? *$").to_numpy()
        for each in cells.columns[:_LABEL_COLUMNS]
    ]
    rows = np.flatnonzero(np.any(named, axis=0))
    return rows.tolist() if 4 * len(rows) < len(cells) and (np.diff(rows) > 1).all() else []


def _words(row: list[str]) -> list[str]:
    return [cell for cell in row if not is_number(cell) and not is_missing_word(cell)]


def _may_follow(row: list[str]) -> bool:
    label = "".join(_words(row)[:1]).rstrip(":")
    return not any(row[1:]) or any(each.fullmatch(label) for each in (_TOTAL, _SUMMARY))


def _is_footer(row: list[str], above: list[list[str]]) -> bool:
    if not (words := _words(row)) or len(row) < 2:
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


def _rows_that_add_up(cells: pa.Table, last: list[list[str]], named: Mask) -> list[int]:
    """A row needs two columns that add up, or one if it is named like a total."""
    numeric = [
        place
        for place, column in enumerate(zip(*last, strict=True))
        if place < 3 * _MOST_COLUMNS_ADDED and sum(map(is_number, column)) > len(column) / 2
    ][:_MOST_COLUMNS_ADDED]
    if len(cells) < 4 or not numeric:
        return []
    if not named.any() and not _towers(last, numeric):
        return []
    suspects = named | (np.arange(len(cells)) == len(cells) - 1)
    if suspects.sum() > min(len(cells) / 2 + 1, _MOST_TOTALS):  # it is a value, and no label
        return []
    for decimal in ".,":
        values = np.column_stack([parse_column(cells[place], decimal)[0] for place in numeric])
        if found := _sums_among(values, np.flatnonzero(suspects).tolist(), named):
            return found
    return []


def _towers(rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether the last row is long enough for a sum, which spares most tables the adding up."""

    def towers(place: int, decimal: str) -> bool:
        tail = np.nan_to_num(parse_numbers(pa.array([row[place] for row in rows]), decimal)[0])
        return bool(np.count_nonzero(tail[:-1]) > 2 and tail[-1] >= 0.999 * tail[:-1].sum() > 0)

    return len(rows) > 5 and any(sum(towers(place, mark) for place in numeric) > 1 for mark in ".,")


def _sums_among(values: Floats, suspects: list[int], named: Mask) -> list[int]:
    """The suspects that are the sum of the rows since the last one, or the sum or mean of all."""
    data = np.where(named[:, None], np.nan, values)
    sums = np.vstack([np.zeros(values.shape[1]), np.nancumsum(data, axis=0)])
    counts = np.vstack([np.zeros(values.shape[1]), np.cumsum(np.nan_to_num(data) != 0, axis=0)])
    means = sums[-1] / np.maximum(np.count_nonzero(~np.isnan(data), axis=0), 1)
    found, since = [], 0
    for row in suspects:
        whole = len(values) if named[row] else row
        with np.errstate(invalid="ignore"):
            matches = [
                np.isclose(values[row], sums[end] - sums[start], 1e-7)
                & (counts[end] - counts[start] > 1)
                & (values[row] != 0)
                for start, end in ((since, row), (0, whole))
            ]
        is_mean = (
            row >= len(values) - _MOST_FOOTER_ROWS
            and named[row]
            and np.isclose(values[row], means, 5e-3, 0).sum() > values.shape[1] / 2
        )
        filled = np.count_nonzero(~np.isnan(values[row]))
        needed = max(1 if named[row] else 2, filled / 2)
        if is_mean or max(each.sum() for each in matches) >= needed:
            found.append(row)
        since = row + 1
    if 2 * len(found) >= named.sum():
        return found
    # Where most such names add up to nothing, one that does is luck.
    return [row for row in found if row in (0, len(values) - 1)]
