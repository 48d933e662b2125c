"""Files with one basket a line: recognizing one, and reading it as one row an item."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress
from workbench.data.columns import Column, Role, Type
from workbench.data.delimited import first_fault, records_of, unclosed_quote
from workbench.data.layout import Opening
from workbench.data.numbers import is_number
from workbench.data.reading import SPACES, Layout, Reading, Spelling
from workbench.data.records import records
from workbench.data.table import Source, Table
from workbench.data.values import read_values

_LINES_A_BATCH = 5_000
_NUMBERED_HEADING = re.compile(r"(item|product|article|col|column|v|x)[ _.]?\d+", re.IGNORECASE)


def holds_basket_lines(opening: Opening, reading: Reading) -> bool:
    """Baskets show by their ragged ends and wandering items, or by sorted item numbers."""
    if reading.shape or reading.header:
        return reading.shape == "lines"
    separator = _separator(opening, reading)
    rows = [row for row in records(opening.lines, separator) if row.filled]
    baskets = [row.filled for row in rows]
    if len(baskets) < 4:
        return False
    packed = all(all(map(str.strip, row.cells[: len(row.filled)])) for row in rows)
    repeats = sum(len(set(basket)) < len(basket) for basket in baskets) > 0.1 * len(baskets)
    cells = [cell for basket in baskets for cell in basket]
    numbers = [cell for cell in cells if is_number(cell)]
    numbered = all(cell.isdecimal() and len(cell) < 19 for cell in cells)
    if not packed or repeats or (len(numbers) > 0.1 * len(cells) and not numbered):
        return False
    long_lists = numbered and separator == SPACES and max(map(len, baskets)) > 9
    if long_lists and all(int(a) < int(b) for basket in baskets for a, b in pairwise(basket)):
        return True
    places = defaultdict(set)
    for basket in baskets:
        for place, cell in enumerate(basket):
            places[cell].add(place)
    wandering = sum(len(places[cell]) > 1 for cell in cells) > 0.1 * len(cells)
    ragged = max(Counter(map(len, baskets)).values()) < 0.8 * len(baskets)
    later = {cell for basket in baskets[1:] for cell in basket}
    headless = bool(later.intersection(baskets[0]))
    overflows = any(len(basket) > len(rows[0].cells) for basket in baskets)
    if separator == SPACES and not numbered:
        return ragged and wandering and headless
    if ragged:
        return headless or _is_header(baskets[0]) or (wandering and overflows)
    repeated = baskets.count(baskets[0]) > len(baskets) / 2 and len(baskets[0]) > 1
    return (repeated or (wandering and headless)) and not numbered


def read_basket_lines(path: Path, opening: Opening, reading: Reading, progress: Progress) -> Table:
    separator, notes = _separator(opening, reading), []
    first = next(
        (row for row in records(opening.lines, separator, opening.skipped) if row.filled), None
    )
    has_header = reading.header or (reading.header is None and first and _is_header(first.filled))
    header = first.last_line if first and has_header else 0
    if header and not reading.header:
        text = f"Line {header} holds headings, and is not a basket."
        notes.append(Note("header", text, Remedy("Read it as a basket", "reading", {"header": 0})))
    if not reading.shape:
        remedy = Remedy("Read it as a table", "reading", {"shape": "table"})
        notes.append(Note("lines", "The file was read as one basket a line.", remedy))
    layout = Layout(opening.encoding, separator, header, max(header, opening.skipped), ())
    sizes: list[int] = []
    batches, done = [], 0
    rows = records_of(path, layout)
    try:
        while batch := list(islice(rows, _LINES_A_BATCH)):
            if any(row.last_line > row.first_line for row in batch):
                raise unclosed_quote(path, layout)
            baskets = [filled for row in batch if (filled := row.filled)]
            sizes += map(len, baskets)
            batches.append(pa.array([item for basket in baskets for item in basket], pa.string()))
            done += batches[-1].nbytes - 3 * len(batches[-1])
            progress(min(done / path.stat().st_size, 1))
    except UnicodeError:
        raise first_fault(path, layout) from None
    if not sizes:
        raise WorkbenchError(f"{path.name} holds no baskets.")
    numbers = pa.chunked_array([np.repeat(np.arange(1, len(sizes) + 1), sizes)])
    items, spelling = pa.chunked_array(batches), Spelling(missing=reading.missing)
    columns = (
        Column("Basket", numbers, read_values(numbers, Type.NUMERIC, Spelling()), Role.IDENT),
        Column("Item", items, read_values(items, Type.CATEGORICAL, spelling), Role.TARGET),
    )
    source = Source(
        path.name, path.absolute(), reading, layout, spelling, tuple(notes), is_lines=True
    )
    return Table(source, columns)


def _separator(opening: Opening, reading: Reading) -> str:
    """The mark that most lines hold. Spaces part items only where nothing else does."""
    if chosen := reading.separator or opening.separator:
        return chosen
    lines = {mark: sum(mark in line for line in opening.lines) for mark in "\t;|,"}
    return max(lines, key=lines.__getitem__) if any(lines.values()) else SPACES


def _is_header(cells: Iterable[str]) -> bool:
    numbers = [re.sub(r"\D", "", cell) for cell in cells if _NUMBERED_HEADING.fullmatch(cell)]
    in_order = [str(number) for number in range(1, len(list(cells)) + 1)]
    return len(numbers) > 1 and [number.lstrip("0") for number in numbers] == in_order
