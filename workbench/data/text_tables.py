"""From delimited text to a table."""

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
from workbench.data.delimited import StrayQuotes, read_batches, with_quotes_checked
from workbench.data.frames import Frame
from workbench.data.layout import find_layout, read_opening
from workbench.data.reading import ENCODINGS, Layout, Reading
from workbench.data.source import Source
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.tidying import tidy
from workbench.data.typed_tables import typed_table

_ROWS_A_BATCH = 20_000
_MOST_BATCHES_JOINED = 100


def read_text(stored: Stored, source: Source, reading: Reading, progress: Progress) -> Table:
    """`reading` is the source's own, with whatever its format has already settled."""
    opening = read_opening(stored, reading, part(progress, 0, 0.15))
    if lines := basket_lines_in(opening, reading):
        table = read_basket_lines(stored, source, opening, lines, progress)
        notes = encoding_notes(Frame([], [table.columns[1].cells]), opening.encoding, reading)
        return replace(table, source=table.source.with_notes(notes))
    layout, notes = find_layout(stored, opening, reading)
    parsing = part(progress, 0.15, 0.5)
    try:
        batches = _all_batches(stored, layout, parsing)
    except StrayQuotes:
        layout = replace(layout, quoting=False)
        batches = _all_batches(stored, layout, parsing)
    if not batches:
        raise WorkbenchError(f"{source.title} has headings but no rows.")
    frame = tidy(pa.Table.from_batches(batches), layout.headings, reading.keep_totals)
    notes += [*frame.notes, *encoding_notes(frame, layout.encoding, reading)]
    source, frame = replace(source, layout=layout), replace(frame, notes=notes)
    return typed_table(source, frame, reading, part(progress, 0.5, 1))


def encoding_notes(frame: Frame, encoding: str, reading: Reading) -> list[Note]:
    """Any encoding but Unicode is a guess, unless the user chose it."""
    if reading.encoding or encoding.startswith("utf"):
        return []
    for cells in (pa.array(frame.headings, pa.string()), *frame.cells):
        texts = cells.cast(pa.string())
        row = pc.index(pc.string_is_ascii(texts), False).as_py()
        if row >= 0:
            word = re.search(r"(\S+ )?\S*[^\x00-\x7f].*", texts[row].as_py())
            text = (
                f"The encoding was guessed as {ENCODINGS.get(encoding, encoding)} ({encoding}). "
                f"If {quoted(word[0] if word else '')} looks wrong, choose another."
            )
            remedy = Remedy("Choose an encoding", "choice", {"encoding": "NAME"})
            return [Note("encoding", text, remedy)]
    return []


def _all_batches(stored: Stored, layout: Layout, progress: Progress) -> list[pa.RecordBatch]:
    """A wide table's batches have few rows, and going through each in each column would crawl."""
    batches = list(read_batches(stored, layout, progress))
    together = max(1, _ROWS_A_BATCH // max(map(len, batches), default=1))
    groups = (batches[span] for span in chunks(len(batches), min(together, _MOST_BATCHES_JOINED)))
    joined = (pa.concat_batches(group) if len(group) > 1 else group[0] for group in groups)
    return list(with_quotes_checked(joined, stored, layout))
