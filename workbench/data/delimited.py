"""The second step of reading: parse a text file's rows in batches, every cell as text."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import count, shorten
from workbench.data.numbers import holds_any, is_number
from workbench.data.reading import SPACES, Layout
from workbench.data.records import LONGEST_LINE, Record, records
from workbench.data.stored import Stored

_ROWS_A_BATCH = 10_000
# In memory a cell has an offset of four bytes, and in its file a separator of one.
EXTRA_BYTES_A_CELL = 3


class StrayQuotes(Exception):
    """The file's quotes are plain text, so it has to be read again without quoting."""


def read_batches(stored: Stored, layout: Layout, progress: Progress) -> Iterator[pa.RecordBatch]:
    """Short rows are padded with blanks. A row with too many cells is an error."""
    size = max(stored.size, 1)
    done = 0
    try:
        parse = _split_in_python if _has_padding(stored, layout) else _split_in_arrow
        for batch in parse(stored, layout):
            cells = batch.num_rows * batch.num_columns
            done += batch.get_total_buffer_size() - EXTRA_BYTES_A_CELL * cells
            progress(min(done / size, 1))
            if batch.num_rows:
                yield batch
    except (pa.ArrowInvalid, UnicodeError):
        raise first_fault(stored, layout) from None


def with_quotes_checked(
    batches: Iterable[pa.RecordBatch], stored: Stored, layout: Layout
) -> Iterator[pa.RecordBatch]:
    """The same batches, unless a quote has taken in rows. It may raise `StrayQuotes`."""
    may_be_stray, batch = layout.quoting, None
    for batch in batches:
        if may_be_stray and _swallows_rows(batch, layout):
            if _is_regular_unquoted(stored, layout):
                raise StrayQuotes
            may_be_stray = False
        yield batch
    if layout.quoting and batch is not None and _ends_inside_quotes(batch, stored, layout):
        raise unclosed_quote(stored, layout)


def _has_padding(stored: Stored, layout: Layout) -> bool:
    """Arrow can't split on runs of spaces, or see a quote that follows a space."""
    with stored.text(layout.encoding, errors="replace") as file:
        return layout.separator == SPACES or f'{layout.separator} "' in file.read(2**16)


def records_of(stored: Stored, layout: Layout) -> Iterator[Record]:
    with stored.text(layout.encoding, newline="") as file:
        before = layout.lines_before_rows
        yield from records(islice(file, before, None), layout.separator, before, layout.quoting)


def _split_in_python(stored: Stored, layout: Layout) -> Iterator[pa.RecordBatch]:
    rows = _aligned(stored, layout) if layout.separator == SPACES else records_of(stored, layout)
    while batch := list(islice(rows, _ROWS_A_BATCH)):
        yield _fitted_to_width([row.cells for row in batch], layout)


def _aligned(stored: Stored, layout: Layout) -> Iterator[Record]:
    """Between spaces a blank cell leaves no trace, except in a file that is lined up in columns."""
    width, full = len(layout.headings), ""
    with stored.text(layout.encoding, newline="") as file:
        lines = enumerate(file, 1)
        for row in records_of(stored, layout):
            line = next(text for number, text in lines if number == row.first_line)
            if len(row.cells) >= width:
                full = line
            elif 2 * sum(map(is_number, row.cells)) >= len(row.cells):  # and so it is no remark
                places = _places(line, full)
                if len(set(places)) < len(row.cells):
                    raise WorkbenchError(
                        f"Line {row.first_line:,} of {stored.name} has "
                        f"{count(len(row.cells), 'cell')} for "
                        f"{count(width, 'column')}, and spaces don't show which is blank. "
                        "Write NA in its place."
                    )
                cells = dict(zip(places, row.cells, strict=False))
                row = replace(row, cells=[cells.get(place, "") for place in range(width)])
            yield row


def _places(line: str, full: str) -> list[int]:
    """For each cell of a line that has a gap, the cell of a full line that it stands below."""
    if not re.search(r"  |\t", full + line):  # single spaces line nothing up
        return []
    above, own = (
        [each.span() for each in re.finditer(r'"[^"]*"|\S+', text.expandtabs())]
        for text in (full, line)
    )
    found = (
        [place for place, (a, b) in enumerate(above) if a < end and start < b] for start, end in own
    )
    return [each[0] for each in found if len(each) == 1]


def _split_in_arrow(stored: Stored, layout: Layout) -> Iterator[pa.RecordBatch]:
    if next(records_of(stored, layout), None) is None:
        return
    irregular: deque[tuple[int, str]] = deque()

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        irregular.append((row.number, row.text))
        return "skip"

    schema = _schema(layout)
    reading = pyarrow.csv.ReadOptions(
        column_names=schema.names,
        skip_rows=layout.lines_before_rows,
        encoding=layout.encoding,
        block_size=LONGEST_LINE,
        use_threads=False,  # rows have numbers only on one thread
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=layout.separator,
        quote_char='"' if layout.quoting else False,
        newlines_in_values=True,
        invalid_row_handler=set_aside,
    )
    converting = pyarrow.csv.ConvertOptions(column_types=schema)
    next_row = layout.lines_before_rows + 1
    with stored.open_for_arrow() as file:
        for batch in pyarrow.csv.open_csv(file, reading, parsing, converting):
            whole = _with_irregular_rows(batch, next_row, irregular, layout)
            next_row += whole.num_rows
            yield whole
    yield _with_irregular_rows(_fitted_to_width([], layout), next_row, irregular, layout)


def _with_irregular_rows(
    batch: pa.RecordBatch, first_row: int, irregular: deque[tuple[int, str]], layout: Layout
) -> pa.RecordBatch:
    """Put the rows that Arrow set aside back in their places."""
    places: list[int] = []
    rows: list[list[str]] = []
    while irregular and irregular[0][0] <= first_row + batch.num_rows + len(rows):
        number, text = irregular.popleft()
        places.append(number - first_row - len(rows))
        parsed = records(io.StringIO(text, newline=""), layout.separator, 0, layout.quoting)
        rows.append(next((record.cells for record in parsed), []))
    if not rows:
        return batch
    order = np.insert(np.arange(batch.num_rows), places, batch.num_rows + np.arange(len(rows)))
    return pa.concat_batches([batch, _fitted_to_width(rows, layout)]).take(order)


def _schema(layout: Layout) -> pa.Schema:
    return pa.schema([(str(index), pa.string()) for index in range(len(layout.headings))])


def _fitted_to_width(rows: list[list[str]], layout: Layout) -> pa.RecordBatch:
    width = len(layout.headings)
    if any(_too_long(cells, width) for cells in rows):
        raise pa.ArrowInvalid("a row has too many cells")
    columns = [
        [cells[index] if index < len(cells) else "" for cells in rows] for index in range(width)
    ]
    return pa.record_batch(columns, schema=_schema(layout))


def _too_long(cells: list[str], width: int) -> bool:
    return len(cells) > width and any(cell.strip() for cell in cells[width:])


def first_fault(stored: Stored, layout: Layout) -> WorkbenchError:
    """Arrow counts rows and not lines, so go through the file again to name the line."""
    with stored.text(layout.encoding, errors="replace") as file:
        line = next((number for number, text in enumerate(file, 1) if "\ufffd" in text), 0)
    width = len(layout.headings)
    try:
        for row in records_of(stored, layout):
            if width and _too_long(row.cells, width):
                return WorkbenchError(
                    f"Line {row.first_line:,} of {stored.name} has {count(len(row.cells), 'cell')} "
                    f"where the table has {count(width, 'column')}: "
                    f"{shorten(layout.separator.join(row.cells), 60)}. Put quotes around any cell "
                    "that holds the separator, or set Shape, Separator or Header."
                )
    except UnicodeError:
        return WorkbenchError(
            f"Line {line:,} of {stored.name} is not {layout.encoding} text. "
            "Choose another Encoding, or save the file as UTF-8."
        )
    return unclosed_quote(stored, layout)


def _swallows_rows(batch: pa.RecordBatch, layout: Layout) -> bool:
    """Whether a cell holds whole rows, as it does between two stray quotes such as ditto marks."""
    for cells in batch.columns:
        if batch.num_columns > 1 and holds_any(cells, b"\n"):
            breaks, marks = (
                pc.count_substring(cells, mark).to_numpy() for mark in ("\n", layout.separator)
            )
            spanning = breaks > 0
            if (marks[spanning] == breaks[spanning] * (batch.num_columns - 1)).all():
                return True
    return False


def _is_regular_unquoted(stored: Stored, layout: Layout) -> bool:
    """Whether each line of the table holds a whole row, if quotes are taken as plain text."""
    rows = records_of(stored, replace(layout, quoting=False))
    return all(len(row.cells) == len(layout.headings) for row in rows)


def _ends_inside_quotes(last: pa.RecordBatch, stored: Stored, layout: Layout) -> bool:
    """A quote that is never closed takes in the rest of the file, its last line end too."""
    cells = (column[-1].as_py() for column in reversed(last.columns))
    if not re.search(r"[\r\n]", next(filter(None, cells), "")):
        return False
    with stored.text(layout.encoding) as file:
        return sum(line.count('"') for line in file) % 2 == 1


def unclosed_quote(stored: Stored, layout: Layout) -> WorkbenchError:
    with stored.text(layout.encoding, errors="replace") as file:
        odd = [number for number, text in enumerate(file, 1) if text.count('"') % 2]
    place = f"Line {odd[-1]:,} of {stored.name}" if odd else stored.name
    return WorkbenchError(f"{place} has a quote that is never closed. Close it or remove it.")
