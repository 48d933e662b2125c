"""Leaving out what stands in a file but is no part of its table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import count, listed, quoted
from workbench.data.numbers import holds_any
from workbench.data.ticks import BOUGHT
from workbench.data.totals import total_rows


def tidy(
    cells: pa.Table, headings: tuple[str, ...], keep_totals: bool, kept: list[int] | None = None
) -> tuple[pa.Table, list[str], list[Note]]:
    """The cells and headings without empty rows and columns, repeated headers and footers."""
    notes = []
    kept = named_or_filled(cells, headings) if kept is None else kept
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
    if not keep_totals and (totals := total_rows(cells)):
        lines = ([each[row].as_py().strip() for each in cells.columns[:12]] for row in totals[:2])
        told = listed((quoted(" ".join(filter(None, line))) for line in lines), 2, len(totals))
        text = f"{count(len(totals), 'line')} of totals or remarks left out: {told}."
        notes.append(Note("footer", text, Remedy("Keep", "reading", {"keep_totals": True})))
        cells = cells.filter(~np.isin(np.arange(len(cells)), totals))
    return cells, names, notes


def named_or_filled(cells: pa.Table, headings: tuple[str, ...]) -> list[int]:
    return [
        index
        for index, heading in enumerate(headings)
        if heading.strip() or len(_rows_equal_to(cells.select([index]), [""])) < len(cells)
    ]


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
        padded = any(holds_any(each, b" \t\r\n") for each in candidates.chunks)
        trimmed = pc.ascii_trim_whitespace(candidates) if padded else candidates
        found = np.flatnonzero(pc.equal(trimmed, text).to_numpy())
        rows = found if rows is None else rows[found]
        if not len(rows):
            break
    return np.arange(0) if rows is None else rows
