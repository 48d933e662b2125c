"""Columns out to CSV, xlsx and the clipboard, with text staying text."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace, written_whole
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import chunks, in_parallel, thread_count
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, count
from workbench.data.columns import Column, Type, as_text
from workbench.data.numbers import holds_any, text_bytes
from workbench.data.reading import SPACES
from workbench.data.table import Source

_CELLS_A_BATCH = 500_000
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
_FORMULA = r"^\s*[-=+@]"
_HARMLESS = r"^\s*(-+|[-+][$€£¥]?[0-9(.,][-0-9 ().,/]*([eE][-+]?[0-9]+)? ?[%$€£¥]?)\s*$"


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns to show or write, and which of their rows."""

    columns: Sequence[Column]
    rows: Rows | None = None  # None is every row, in order
    source: Source | None = None

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.rows is None else len(self.rows)

    def row_numbers(self, span: slice = slice(None)) -> Rows:
        return np.arange(*span.indices(len(self))) if self.rows is None else self.rows[span]

    def sorted_by(self, index: int, descending: bool) -> "Sheet":
        """Blanks go last, and ties keep their order."""
        rows = self.row_numbers()
        key = self.columns[index].values.sort_key()[rows]
        order = np.argsort(-key if descending else key, kind="stable")
        return Sheet(self.columns, rows[order], self.source)

    def write(
        self, path: PathLike, exact_text: bool = False, progress: Progress = silent
    ) -> list[Note]:
        """Write xlsx if the name ends so, and otherwise CSV in the style of the source."""
        refuse_to_replace(path, self.source and self.source.path)
        suffix = Path(path).suffix.lower()
        if suffix in (".xls", ".ods", ".parquet", ".json", ".gz", ".zip"):
            raise WorkbenchError(f"Tables can't be written as {suffix}. Use .csv or .xlsx.")
        with written_whole(path) as draft:
            if suffix == ".xlsx":
                _write_xlsx(self, draft, progress)
                return []
            layout = self.source and self.source.layout
            separator = layout.separator if layout and layout.separator != SPACES else ","
            text = _Delimited(self, "\t" if suffix == ".tsv" else separator, exact_text)
            with draft.open("wb") as file:
                # Without the mark, Excel reads accents in the system's code page.
                file.write(b"" if text.is_ascii() else codecs.BOM_UTF8)
                file.writelines(text.blocks(progress))
        return text.notes()

    def for_clipboard(self, progress: Progress = silent) -> str:
        return b"".join(_Delimited(self, "\t", False).blocks(progress)).decode()


class _Delimited:
    def __init__(self, sheet: Sheet, separator: str, exact_text: bool) -> None:
        self.sheet, self.separator, self.exact_text = sheet, separator, exact_text
        self.decimal = sheet.source.spelling.decimal if sheet.source else "."
        self.headings = pa.array([each.heading or each.name for each in sheet.columns])
        self.guarded: list[int] = []

    def is_ascii(self) -> bool:
        texts = [each.cells for each in self.sheet.columns if not _is_typed(each.cells)]
        pieces = [self.headings, *(chunk for text in texts for chunk in as_text(text).chunks)]
        return all(bytes(text_bytes(piece)).isascii() for piece in pieces)

    def blocks(self, progress: Progress) -> Iterator[bytes | memoryview]:
        headings = self._quoted(self._without_formulas(self.headings)).to_pylist()
        yield (self.separator.join(headings) + "\n").encode()
        spans = chunks(len(self.sheet), max(1, _CELLS_A_BATCH // len(headings)))
        # Picking rows from a column in many chunks joins the chunks, so join them just once.
        shuffled = self.sheet.rows is not None
        cells = [
            each.cells.combine_chunks() if shuffled else each.cells for each in self.sheet.columns
        ]
        for group in chunks(len(spans), 2 * thread_count()):
            progress(group.start / len(spans))
            yield from in_parallel(lambda span: self._lines(cells, span), spans[group])

    def notes(self) -> list[Note]:
        if not (total := sum(self.guarded)):
            return []
        text = (
            f"{count(total, 'cell')} that a spreadsheet would run as a formula "
            f"{agree(total, 'was', 'were')} given a leading apostrophe."
        )
        return [Note("formulas", text, Remedy("Save exact text", "settings", {"exact_text": True}))]

    def _lines(self, columns: list[Any], span: slice) -> memoryview:
        rows = self.sheet.row_numbers(span)
        texts = []
        for column, cells in zip(self.sheet.columns, columns, strict=True):
            piece = cells[span].combine_chunks() if self.sheet.rows is None else cells.take(rows)
            text = as_text(piece)
            if pa.types.is_floating(piece.type) and self.decimal == ",":
                text = pc.replace_substring(text, ".", ",")
            all_numbers = column.type is Type.NUMERIC and not len(column.values.strays)
            if not all_numbers and not _is_typed(piece):
                text = self._without_formulas(text)
            texts.append(self._quoted(text))
        if len(texts) == 1:
            texts[0] = pc.if_else(pc.equal(texts[0], ""), '""', texts[0])
        texts[-1] = pc.binary_join_element_wise(texts[-1], "\n", "")
        return text_bytes(pc.binary_join_element_wise(*texts, self.separator))

    def _without_formulas(self, text: pa.Array) -> pa.Array:
        if self.exact_text or not holds_any(text, b"=+-@"):
            return text
        risky = pc.match_substring_regex(text, _FORMULA)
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


def _is_typed(cells: Any) -> bool:
    return not (pa.types.is_string(cells.type) or pa.types.is_dictionary(cells.type))


def _write_xlsx(sheet: Sheet, path: Path, progress: Progress) -> None:
    import xlsxwriter

    if len(sheet) > _XLSX_ROWS or len(sheet.columns) > _XLSX_COLUMNS:
        raise WorkbenchError(
            f"An xlsx sheet holds {_XLSX_ROWS:,} rows of {_XLSX_COLUMNS:,} columns, and this table "
            f"has {len(sheet):,} of {len(sheet.columns):,}. Save it as CSV."
        )
    texts = [as_text(column.cells).combine_chunks() for column in sheet.columns]
    if any((pc.max(pc.utf8_length(text)).as_py() or 0) > _XLSX_CHARACTERS for text in texts):
        raise WorkbenchError("A cell is longer than xlsx allows. Save the table as CSV.")
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True})
        page, bold = book.add_worksheet(), book.add_format({"bold": True})
        page.freeze_panes(1, 0)
        for place, column in enumerate(sheet.columns):
            page.set_column(place, place, min(max(len(column.name) + 2, 10), 40))
            page.write_string(0, place, column.heading or column.name, bold)
        for span in chunks(len(sheet), max(1, 5_000 // len(texts))):
            progress(span.start / len(sheet))
            rows = sheet.row_numbers(span)
            cells = [_xlsx_cells(*pair, rows) for pair in zip(sheet.columns, texts, strict=True)]
            for line, row in enumerate(zip(*cells, strict=True), span.start + 1):
                for place, cell in enumerate(row):
                    if isinstance(cell, float):
                        page.write_number(line, place, cell)
                    elif cell:
                        page.write_string(line, place, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _xlsx_cells(column: Column, text: pa.Array, rows: Rows) -> list[str | float]:
    """Numbers as numbers, unless Excel would drop their digits or leading zeros."""
    cells: list[str] = text.take(rows).to_pylist()
    if column.type is not Type.NUMERIC:
        return list(cells)
    return [
        number if abs(number) < 1e15 and not (cell[:1] == "0" and cell[1:2].isdigit()) else cell
        for number, cell in zip(column.values.array[rows].tolist(), cells, strict=True)
    ]
