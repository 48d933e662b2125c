"""Leaving out what stands in a file but is no part of its table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import count, listed, quoted
from workbench.data.frames import Frame
from workbench.data.numbers import holds_any
from workbench.data.ticks import BOUGHT
from workbench.data.totals import total_rows


def tidy(
    cells: pa.Table, headings: tuple[str, ...], keep_totals: bool, kept: list[int] | None = None
) -> Frame:
    """Without empty rows and columns, repeated headers and footers. `kept` names the columns."""
    kept = named_or_filled(cells, headings) if kept is None else kept
    cells, names = cells.select(kept), [headings[index] for index in kept]
    empty, repeats = _empty_rows(cells), _repeated_headers(cells, names)
    notes = []
    if len(empty):
        notes.append(Note("empty-rows", f"{count(len(empty), 'empty row')} left out."))
    if len(repeats):
        notes.append(Note("repeats", f"{count(len(repeats), 'repeated header')} left out."))
    cells = _without(cells, np.concatenate([empty, repeats]))
    if not keep_totals and (totals := total_rows(cells)):
        notes.append(_totals_note(cells, totals))
        cells = _without(cells, np.array(totals))
    return Frame(names, cells.columns, notes)


def named_or_filled(cells: pa.Table, headings: tuple[str, ...]) -> list[int]:
    return [
        index
        for index, heading in enumerate(headings)
        if heading.strip() or len(_rows_equal_to(cells.select([index]), [""])) < len(cells)
    ]


def _empty_rows(cells: pa.Table) -> Rows:
    if cells.num_columns < 2:  # there, an empty cell is a blank and not a gap in the table
        return np.arange(0)
    rows = _rows_equal_to(cells, [""] * cells.num_columns)
    if len(rows) and _is_ticked_off(cells):
        is_at_the_end = rows == np.arange(len(cells) - len(rows), len(cells))
        return np.asarray(rows[is_at_the_end])
    return rows


def _repeated_headers(cells: pa.Table, names: list[str]) -> Rows:
    """Where most rows are like the header, they are data."""
    rows = _rows_equal_to(cells, [name.strip() for name in names]) if any(names) else np.arange(0)
    return rows if 2 * len(rows) <= len(cells) else np.arange(0)


def _without(cells: pa.Table, rows: Rows) -> pa.Table:
    if not len(rows):
        return cells
    kept = np.ones(len(cells), bool)
    kept[rows] = False
    return cells.filter(kept)


def _totals_note(cells: pa.Table, totals: list[int]) -> Note:
    rows = ([each[row].as_py().strip() for each in cells.columns[:12]] for row in totals[:2])
    told = listed((quoted(" ".join(filter(None, row))) for row in rows), 2, len(totals))
    text = f"{count(len(totals), 'row')} of totals or remarks left out: {told}."
    return Note("footer", text, Remedy("Keep", "reading", {"keep_totals": True}))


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
