"""From delimited text to a table."""

import csv
import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import chunks
from workbench.core.progress import Progress, part
from workbench.core.words import quoted
from workbench.data.basket_lines import basket_lines_in, read_basket_lines
from workbench.data.delimited import read_batches, records_of, swallows_rows, unclosed_quote
from workbench.data.layout import find_layout, read_opening
from workbench.data.naming import typed_table
from workbench.data.reading import ENCODINGS, Layout, Reading
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.tidying import tidy

_ROWS_A_BATCH, _MOST_JOINED = 20_000, 100


def read_text(stored: Stored, source: Source, reading: Reading, progress: Progress) -> Table:
    """`reading` is the source's own, with whatever its format has already settled."""
    parsing = part(progress, 0.15, 0.5)
    try:
        opening = read_opening(stored, reading, part(progress, 0, 0.15))
        if lines := basket_lines_in(opening, reading):
            table = read_basket_lines(stored, source, opening, lines, progress)
            return replace(
                table, source=with_encoding_note(table.source, [table.columns[1].cells], reading)
            )
        layout, notes = find_layout(stored, opening, reading)
        batches = _all_batches(stored, layout, parsing)
        if any(swallows_rows(batch, layout) for batch in batches) and is_regular(stored, layout):
            layout = replace(layout, quoting=False)
            batches = _all_batches(stored, layout, parsing)
    except csv.Error:
        raise WorkbenchError(
            f"{stored.name} has a cell of over 4 MB. Look for a quote that is never closed."
        ) from None
    # A quote that is never closed takes in the rest of the file, its last line end too.
    if batches and layout.quoting and ends_inside_quotes(batches[-1], stored, layout):
        raise unclosed_quote(stored, layout)
    if not batches:
        raise WorkbenchError(f"{source.title} has headings but no rows.")
    cells, headings, left_out = tidy(
        pa.Table.from_batches(batches), layout.headings, reading.keep_totals
    )
    source = replace(source, layout=layout, notes=(*source.notes, *notes, *left_out))
    source = with_encoding_note(source, [pa.array(headings, pa.string()), *cells.columns], reading)
    return typed_table(source, headings, cells.columns, reading, part(progress, 0.5, 1))


def encoding_notes(encoding: str, texts: list[pa.Array]) -> list[Note]:
    """Any encoding but Unicode is a guess."""
    for column in () if encoding.startswith("utf") else texts:
        if (row := pc.index(pc.string_is_ascii(column), False).as_py()) >= 0:
            word = re.search(r"(\S+ )?\S*[^\x00-\x7f].*", column[row].as_py())
            text = (
                f"The encoding was guessed as {ENCODINGS.get(encoding, encoding)} ({encoding}). "
                f"If {quoted(word[0] if word else '')} looks wrong, choose another."
            )
            return [
                Note("encoding", text, Remedy("Choose an encoding", "choice", {"encoding": "NAME"}))
            ]
    return []


def _all_batches(stored: Stored, layout: Layout, progress: Progress) -> list[pa.RecordBatch]:
    """A wide table's batches have few rows, and going through each in each column would crawl."""
    batches = [batch for batch in read_batches(stored, layout, progress) if batch.num_rows]
    together = max(1, _ROWS_A_BATCH // max((batch.num_rows for batch in batches), default=1))
    groups = (batches[span] for span in chunks(len(batches), min(together, _MOST_JOINED)))
    return [pa.concat_batches(group) if group[1:] else group[0] for group in groups]


def with_encoding_note(source: Source, texts: list[pa.Array], reading: Reading) -> Source:
    assert source.layout
    notes = [] if reading.encoding else encoding_notes(source.layout.encoding, texts)
    return replace(source, notes=(*source.notes, *notes))


def is_regular(stored: Stored, layout: Layout) -> bool:
    """Whether each line of the table holds a whole row, if quotes are taken as plain text."""
    rows = records_of(stored, replace(layout, quoting=False))
    return all(len(row.cells) == len(layout.headings) for row in rows)


def ends_inside_quotes(last: pa.RecordBatch, stored: Stored, layout: Layout) -> bool:
    filled = [cell for column in last.columns if (cell := column[-1].as_py())]
    if not filled or not re.search(r"[\r\n]", filled[-1]):
        return False
    with stored.text(layout.encoding) as file:
        return sum(line.count('"') for line in file) % 2 == 1
