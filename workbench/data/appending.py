"""Writing one file from one sheet after another, as if they were a single sheet."""

import codecs
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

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
            self._write_parquet(sheets, draft)
            return []
        guarded = 0
        with draft.open("wb") as file:
            for place, sheet in enumerate(sheets):
                text = Delimited.for_a_file(sheet, draft.suffix.lower(), self.exact_text)
                if not self._has_accents and not text.is_ascii():
                    self._has_accents = True
                    if place:
                        raise StartOver
                file.write(codecs.BOM_UTF8 * (self._has_accents and not place))
                file.writelines(text.blocks(silent, headed=not place))
                guarded += sum(text.guarded)
        return formula_notes(guarded)

    def _write_parquet(self, sheets: Iterable[Sheet], draft: Path) -> None:
        with ExitStack() as stack:
            writer: pq.ParquetWriter | None = None
            packer: ThreadPoolExecutor | None = None
            writing: Future[None] | None = None
            types: dict[str, pa.DataType] = {}
            for sheet in sheets:
                texts = {name for name, kind in self._types.items() if kind == pa.string()}
                table = typed_columns(sheet, silent, texts)
                own = dict(zip(table.column_names, table.schema.types, strict=True))
                types = types or {name: self._types.get(name, kind) for name, kind in own.items()}
                if wider := {
                    name: kind
                    for name in own
                    if (kind := _wider(types[name], own[name])) != types[name]
                }:
                    self._types |= wider
                    raise StartOver
                table = table.cast(pa.schema(types.items()))
                writer = writer or stack.enter_context(parquet_writer(draft, table.schema))
                # Packing one piece takes as long as scoring the next, so the two go side by side.
                writing.result() if writing else None
                packer = packer or stack.enter_context(ThreadPoolExecutor(1))
                writing = packer.submit(writer.write_table, table)
            if writing:
                writing.result()


def _wider(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second:
        return first
    return pa.float64() if {first, second} == {pa.int64(), pa.float64()} else pa.string()
