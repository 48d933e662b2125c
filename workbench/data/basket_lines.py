"""Files with one basket a line: recognizing one, and reading it as one row an item."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

import numpy as np
import pyarrow as pa

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress
from workbench.core.words import count, quoted
from workbench.data.columns import Column, Role, Type
from workbench.data.delimited import EXTRA_BYTES_A_CELL, first_fault, records_of, unclosed_quote
from workbench.data.layout import Opening
from workbench.data.numbers import is_number
from workbench.data.reading import SPACES, Layout, Reading, Spelling
from workbench.data.records import Record, records
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.values import read_values

_FENCE = "```"
_LINES_A_BATCH = 5_000
_FEW = 0.1  # a share that may be chance
_ITEMS_HEADING = re.compile(r"(item|product|article)s?|basket", re.IGNORECASE)
_NUMBERED_HEADING = re.compile(
    r"(?P<word>(item|product|article|col|column|v|x)[ _.]?)?(?P<number>\d+)", re.IGNORECASE
)
_KEY_HEADING = re.compile(r"|t?id|(basket|transaction|order|invoice)[ _]?(id|no)?", re.IGNORECASE)


@dataclass(frozen=True)
class LineStyle:
    """How the lines of a file hold their baskets."""

    separator: str
    title: list[Record]
    header: Record | None
    rows: list[Record]  # the first baskets
    keyed: bool = False  # each line starts with its basket's name
    in_one_cell: bool = False  # each line is quoted as a whole
    padded_with_na: bool = False  # as R pads them

    @classmethod
    def of(cls, opening: Opening, reading: Reading) -> "LineStyle":
        marks = {mark: sum(mark in line for line in opening.lines) for mark in "\t;|,"}
        commonest = max(marks, key=marks.__getitem__) if any(marks.values()) else SPACES
        separator = reading.separator or opening.separator or commonest
        rows = [row for row in records(opening.lines, separator, opening.skipped) if row.filled]
        title = _title(rows) if reading.header is None else []
        rows = rows[len(title) :]
        has_header = rows and (reading.header or (reading.header is None and _is_header(rows)))
        header, rows = (rows[0], rows[1:]) if has_header else (None, rows)
        firsts = [row.filled[0] for row in rows]
        named = header and len(header.cells) > 1 and _KEY_HEADING.fullmatch(header.cells[0].strip())
        numbered = all(re.fullmatch(r"[A-Z]?\d+", cell) for cell in firsts) and not any(
            is_number(cell) for row in rows for cell in row.filled[1:]
        )
        widths = {len(row.cells) for row in rows}
        return cls(
            separator,
            title,
            header,
            rows,
            keyed=bool(named or numbered) and len(set(firsts)) == len(firsts) and widths != {1},
            in_one_cell=widths == {1} and separator != SPACES,
            padded_with_na=len(widths) == 1 and any(row.cells[-2:] == ["NA"] * 2 for row in rows),
        )

    def items(self, row: Record) -> list[str]:
        if self.in_one_cell:
            row = replace(row, cells=self.separator.join(row.cells).split(self.separator))
        items = row.filled[1:] if self.keyed else list(row.filled)
        while self.padded_with_na and items[-1:] == ["NA"]:
            items.pop()
        return items

    def look_like_baskets(self) -> bool:
        """Baskets show by their ragged ends and wandering items, or by sorted item numbers."""
        baskets = list(map(self.items, self.rows))
        cells = [cell for basket in baskets for cell in basket]
        numbered = all(cell.isdecimal() and len(cell) < 19 for cell in cells)
        repeats = sum(len(set(basket)) < len(basket) for basket in baskets) > _FEW * len(baskets)
        if len(baskets) < 4 or repeats:
            return False
        if not numbered and sum(map(is_number, cells)) > _FEW * len(cells):
            return False
        long_lists = numbered and self.separator == SPACES and max(map(len, baskets)) > 9
        if long_lists and all(int(a) < int(b) for basket in baskets for a, b in pairwise(basket)):
            return True
        places = defaultdict(set)
        for basket in baskets:
            for place, cell in enumerate(basket):
                places[cell].add(place)
        wandering = sum(len(places[cell]) > 1 for cell in cells) > _FEW * len(cells)
        ragged = max(Counter(map(len, baskets)).values()) < 0.8 * len(baskets)
        headless = not {cell for basket in baskets[1:] for cell in basket}.isdisjoint(baskets[0])
        width = len((self.header or self.rows[0]).cells)
        overflows = sum(len(row.filled) > width for row in self.rows) > _FEW * len(baskets)
        packed = all(all(map(str.strip, row.cells[: len(row.filled)])) for row in self.rows)
        if not packed and not overflows:
            return False
        if self.separator == SPACES and not numbered:
            return ragged and wandering and headless and not self.header
        if ragged:
            return headless or bool(self.header) or (wandering and overflows)
        repeated = baskets.count(baskets[0]) > len(baskets) / 2 and len(baskets[0]) > 1
        return (repeated or (wandering and headless)) and not numbered


def basket_lines_in(opening: Opening, reading: Reading) -> LineStyle | None:
    """None for a file that is a table."""
    if reading.shape == "table" or (reading.header and not reading.shape):
        return None
    lines = LineStyle.of(opening, reading)
    return lines if reading.shape or lines.look_like_baskets() else None


def read_basket_lines(
    stored: Stored, source: Source, opening: Opening, lines: LineStyle, progress: Progress
) -> Table:
    reading = source.reading
    above = max(
        (row.last_line for row in (*lines.title, lines.header) if row), default=opening.skipped
    )
    header = lines.header.first_line if lines.header else 0
    layout = Layout(opening.encoding, lines.separator, header, above, ())
    sizes: list[int] = []
    names: list[str] = []
    batches, done = [], 0
    rows = (
        row
        for row in records_of(stored, layout)
        if row.cells != [_FENCE] and any(map(str.strip, row.cells))
    )
    try:
        while batch := list(islice(rows, _LINES_A_BATCH)):
            if any(row.last_line > row.first_line for row in batch):
                raise unclosed_quote(stored, layout)
            baskets = [lines.items(row) or [""] for row in batch]
            sizes += map(len, baskets)
            if lines.keyed:
                names += (row.filled[0] for row in batch)
            batches.append(pa.array([item for basket in baskets for item in basket], pa.string()))
            done += batches[-1].nbytes - EXTRA_BYTES_A_CELL * len(batches[-1])
            progress(min(done / stored.size, 1))
    except UnicodeError:
        raise first_fault(stored, layout) from None
    if not sizes:
        raise WorkbenchError(f"{stored.name} holds no baskets.")
    keys = pa.array(names or np.arange(1, len(sizes) + 1))
    keys = pa.chunked_array([keys.take(np.repeat(np.arange(len(sizes)), sizes))])
    items, spelling = pa.chunked_array(batches), Spelling(missing=reading.missing)
    key_values = read_values(keys, Type.CATEGORICAL if names else Type.NUMERIC, Spelling())
    columns = (
        Column("Basket", keys, key_values, Role.IDENT),
        Column("Item", items, read_values(items, Type.CATEGORICAL, spelling), Role.TARGET),
    )
    source = replace(source, layout=layout, spelling=spelling, is_lines=True)
    return Table(source.with_notes(_notes(lines, reading)), columns)


def _notes(lines: LineStyle, reading: Reading) -> list[Note]:
    notes = []
    if not reading.shape:
        remedy = Remedy("Read it as a table", "reading", {"shape": "table"})
        notes.append(Note("lines", "The file was read as one basket a line.", remedy))
    if above := [row for row in (*lines.title, lines.header) if row and not reading.header]:
        text = (
            f"{count(len(above), 'line')} above the baskets left out: "
            f"{quoted(' '.join(above[0].filled))}."
        )
        notes.append(Note("title", text, Remedy("Read from line 1", "reading", {"header": 0})))
    return notes


def _title(rows: list[Record]) -> list[Record]:
    """Comments, or a few lines above a gap whose words come up in no basket."""
    comments = list(takewhile(lambda row: row.filled[0].startswith(("# ", _FENCE)), rows))
    gaps = [
        place for place, (a, b) in enumerate(pairwise(rows), 1) if b.first_line > a.last_line + 1
    ]
    if comments or len(gaps) != 1 or gaps[0] > 5 or len(rows) < 10:
        return comments
    above, below = rows[: gaps[0]], rows[gaps[0] :]
    items = {cell for row in below for cell in row.filled}
    return above if all(items.isdisjoint(row.filled) for row in above) else []


def _is_header(rows: list[Record]) -> bool:
    cells = [cell.strip() for cell in rows[0].cells]
    cells = cells[1:] if len(cells) > 1 and _KEY_HEADING.fullmatch(cells[0]) else cells
    if len(cells) == 1:
        return bool(_ITEMS_HEADING.fullmatch(cells[0]))
    matches = [match for cell in cells if (match := _NUMBERED_HEADING.fullmatch(cell))]
    numbers = [int(match["number"]) for match in matches if len(match["number"]) < 6]
    if numbers not in (list(range(len(cells))), list(range(1, len(cells) + 1))):
        return False
    # Where the items are numbers, a bare 0 1 2 is a basket.
    items = (cell for row in rows[1:] for cell in row.filled[1:])
    return bool(matches[0]["word"]) or not any(map(str.isdecimal, items))
