"""Writing one file from one sheet after another, as if they were a single sheet."""

import codecs
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from workbench.core.notes import Note
from workbench.core.progress import silent
from workbench.data.parquet import parquet_writer, typed_columns
from workbench.data.pieces import StartOver
from workbench.data.sheet import Sheet
from workbench.data.writing import Delimited, formula_notes


@dataclass
class Appender:
    """It starts over where a later sheet shows that the file has to begin otherwise."""

    exact_text: bool
    _has_accents: bool = False
    _types: dict[str, pa.DataType] = field(default_factory=dict)  # that a later sheet needed

    def write(self, sheets: Iterable[Sheet], draft: Path) -> list[Note]:
        if draft.suffix.lower() == ".parquet":
            _write_parquet(self._typed(sheets), draft)
            return []
        guarded = 0
        with draft.open("wb") as file:
            for place, sheet in enumerate(sheets):
                is_first = place == 0
                text = Delimited.for_a_file(sheet, draft.suffix.lower(), self.exact_text)
                if not self._has_accents and not text.is_ascii():
                    self._has_accents = True
                    if not is_first:
                        raise StartOver
                if is_first and self._has_accents:
                    file.write(codecs.BOM_UTF8)
                file.writelines(text.blocks(silent, headed=is_first))
                guarded += sum(text.guarded)
        return formula_notes(guarded)

    def _typed(self, sheets: Iterable[Sheet]) -> Iterator[pa.Table]:
        """The sheets as tables that all have the same types."""
        texts = {name for name, kind in self._types.items() if kind == pa.string()}
        types: dict[str, pa.DataType] = {}
        for sheet in sheets:
            table = typed_columns(sheet, silent, texts)
            own = dict(zip(table.column_names, table.schema.types, strict=True))
            types = types or {name: self._types.get(name, kind) for name, kind in own.items()}
            needed = {name: _wider(types[name], kind) for name, kind in own.items()}
            if wider := {name: kind for name, kind in needed.items() if kind != types[name]}:
                self._types |= wider
                raise StartOver
            yield table.cast(pa.schema(types.items()))


def _write_parquet(tables: Iterator[pa.Table], draft: Path) -> None:
    if (first := next(tables, None)) is None:
        return
    # Packing one piece takes as long as scoring the next, so the two go side by side.
    with parquet_writer(draft, first.schema) as writer, ThreadPoolExecutor(1) as packer:
        writing = packer.submit(writer.write_table, first)
        del first  # or it would stay in memory to the end
        for table in tables:
            writing.result()
            writing = packer.submit(writer.write_table, table)
        writing.result()


def _wider(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second:
        return first
    return pa.float64() if {first, second} == {pa.int64(), pa.float64()} else pa.string()
