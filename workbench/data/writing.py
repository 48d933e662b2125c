"""Columns out to CSV, xlsx, Parquet and the clipboard, with text staying text."""

import codecs
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace, written_whole
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import chunks, in_parallel, thread_count
from workbench.core.progress import Progress, silent, still
from workbench.core.words import agree, count
from workbench.data.columns import Type, as_text, holds_numbers, is_text
from workbench.data.formats import TEXT, format_named
from workbench.data.numbers import holds_any, text_bytes
from workbench.data.parquet import write_parquet
from workbench.data.reading import SPACES
from workbench.data.sheet import Sheet
from workbench.data.xlsx import write_xlsx

_CELLS_A_BATCH = 500_000
_FEWEST_ROWS = 1000  # in a batch, or a wide table would spend its time going from column to column
_FORMULA = r"^\s*[-=+@]"
_HARMLESS = r"^\s*(-+|[-+][$€£¥]?[0-9(.,][-0-9 ().,/]*([eE][-+]?[0-9]+)? ?[%$€£¥]?)\s*$"


def write_sheet(
    sheet: Sheet, path: PathLike, exact_text: bool = False, progress: Progress = silent
) -> list[Note]:
    """Write xlsx or Parquet if the name ends so, and otherwise CSV in the style of the source."""
    refuse_to_replace(path, sheet.source.path if sheet.source else None)
    suffix = Path(path).suffix.lower()
    writer = {".xlsx": write_xlsx, ".parquet": write_parquet}.get(suffix)
    if not writer and (format_named(suffix) is not TEXT or suffix == ".json"):
        raise WorkbenchError(f"Tables can't be written as {suffix}. Use .csv, .xlsx or .parquet.")
    with written_whole(path) as draft:
        if writer:
            writer(sheet, draft, progress)
            return []
        text = Delimited.for_a_file(sheet, suffix, exact_text)
        with draft.open("wb") as file:
            # Without the mark, Excel reads accents in the system's code page.
            if not text.is_ascii():
                file.write(codecs.BOM_UTF8)
            file.writelines(text.blocks(progress))
    return formula_notes(sum(text.guarded))


def formula_notes(cells: int) -> list[Note]:
    text = (
        f"{count(cells, 'cell')} that a spreadsheet would run as a formula "
        f"{agree(cells, 'was', 'were')} given a leading apostrophe."
    )
    remedy = Remedy("Save exact text", "settings", {"exact_text": True})
    return [Note("formulas", text, remedy)] if cells else []


def clipboard_text(sheet: Sheet, progress: Progress = silent) -> str:
    return b"".join(Delimited(sheet, "\t", exact_text=False).blocks(progress)).decode()


class Delimited:
    """A sheet as lines of text. `guarded` counts the cells that were kept from being formulas."""

    def __init__(self, sheet: Sheet, separator: str, exact_text: bool) -> None:
        self.sheet, self.separator, self.exact_text = sheet, separator, exact_text
        self.headings = pa.array([each.heading or each.name for each in sheet.columns])
        self.guarded: list[int] = []

    @classmethod
    def for_a_file(cls, sheet: Sheet, suffix: str, exact_text: bool) -> "Delimited":
        separator = sheet.source.own_separator if sheet.source else ""
        if separator in ("", SPACES):
            separator = ";" if sheet.decimal == "," else ","
        return cls(sheet, "\t" if suffix == ".tsv" else separator, exact_text)

    def is_ascii(self) -> bool:
        texts = [each.cells for each in self.sheet.columns if is_text(each.cells)]
        pieces = [getattr(chunk, "dictionary", chunk) for text in texts for chunk in text.chunks]
        stored = (text_bytes(each.cast(pa.string())) for each in [self.headings, *pieces])
        return all(np.frombuffer(each, np.uint8).max(initial=0) < 128 for each in stored)

    def blocks(self, progress: Progress, headed: bool = True) -> Iterator[bytes | memoryview]:
        if headed:
            headings = self._quoted(self._without_formulas(self.headings)).to_pylist()
            yield (self.separator.join(headings) + "\n").encode()
        spans = chunks(len(self.sheet), max(_FEWEST_ROWS, _CELLS_A_BATCH // len(self.headings)))
        # Picking rows from a column in many chunks joins the chunks, so join them just once.
        shuffled = self.sheet.rows is not None
        cells = [
            each.cells.combine_chunks() if shuffled else each.cells for each in self.sheet.columns
        ]
        for group in chunks(len(spans), 2 * thread_count()):
            alive = still(progress, group.start / len(spans))
            yield from in_parallel(partial(self._lines, cells, alive), spans[group])

    def _lines(self, columns: list[Any], progress: Progress, span: slice) -> memoryview:
        rows = self.sheet.row_numbers(span)
        texts = []
        for column, cells in zip(self.sheet.columns, columns, strict=True):
            progress(0)
            piece = cells[span].combine_chunks() if self.sheet.rows is None else cells.take(rows)
            text = as_text(piece)
            if holds_numbers(piece) and self.sheet.decimal == ",":
                text = pc.replace_substring(text, ".", ",")
            if is_text(piece) and column.type is not Type.NUMERIC:
                text = self._without_formulas(text)
            elif is_text(piece) and len(column.values.strays):
                text = self._without_formulas(text, np.isnan(column.values.array[rows]))
            texts.append(self._quoted(text))
        if len(texts) == 1:
            texts[0] = pc.if_else(pc.equal(texts[0], ""), '""', texts[0])
        texts[-1] = pc.binary_join_element_wise(texts[-1], "\n", "")
        return text_bytes(pc.binary_join_element_wise(*texts, self.separator))

    def _without_formulas(self, text: pa.Array, among: Mask | None = None) -> pa.Array:
        if self.exact_text or not holds_any(text, b"=+-@"):
            return text
        risky = pc.match_substring_regex(text, _FORMULA)
        risky = risky if among is None else pc.and_(risky, among)
        if risky.true_count:
            risky = pc.and_not(risky, pc.match_substring_regex(text, _HARMLESS))
        self.guarded.append(risky.true_count)
        return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)

    def _quoted(self, text: pa.Array) -> pa.Array:
        special = f'"\r\n{self.separator}'
        if not holds_any(text, special.encode()):
            return text
        needed = pc.match_substring_regex(text, "|".join(f"\\x{ord(c):02x}" for c in special))
        inside = pc.replace_substring(text, '"', '""')
        return pc.if_else(needed, pc.binary_join_element_wise('"', inside, '"', ""), text)
