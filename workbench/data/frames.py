"""Tables whose columns come with types, as cells."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.core.notes import Note
from workbench.data.choosing import Sheets
from workbench.data.columns import holds_dates, holds_numbers


@dataclass(frozen=True)
class Frame:
    """A category is a dictionary of text, which is ordered if the category is."""

    headings: list[str]
    cells: list[pa.ChunkedArray]
    notes: list[Note] = field(default_factory=list)
    sheets: Sheets = field(default_factory=Sheets)

    @classmethod
    def of(cls, frame: pd.DataFrame, **details: Any) -> "Frame":
        cells = [_series_cells(series) for _, series in frame.items()]
        return cls([str(name) for name in frame.columns], cells, **details)

    @classmethod
    def of_arrow(cls, table: pa.Table) -> "Frame":
        return cls(table.column_names, [plain_cells(each) for each in table.columns])

    @property
    def rows(self) -> int:
        return len(self.cells[0]) if self.cells else 0


def cell_text(value: object) -> str | None:
    """Bytes that hold no text are written in hexadecimal, as 0xff00."""
    if not isinstance(value, bytes):
        return None if value is None else str(value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return f"0x{value.hex()}"


def _series_cells(series: "pd.Series[Any]") -> pa.ChunkedArray:
    """A copy, since Arrow would share the memory that the caller may go on to change."""
    if series.dtype.kind in "biuf":
        return pa.chunked_array(pa.table({"": series.copy()})[0])
    if series.dtype.kind == "M":
        return pa.chunked_array(
            [pa.array(pd.DatetimeIndex(series, copy=True).tz_localize(None).as_unit("us"))]
        )
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy("int32", copy=True)
        levels = pa.array(map(cell_text, series.cat.categories), pa.string())
        coded = pa.DictionaryArray.from_arrays(codes, levels, codes < 0, bool(series.cat.ordered))
        return pa.chunked_array([coded])
    try:
        texts = series.astype("str")
    except UnicodeDecodeError:
        texts = series.map(cell_text, na_action="ignore").astype("str")
    return pa.table({"": texts})[0].cast(pa.string())


def plain_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, dates, truths and categories stay, and anything else becomes text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        try:
            coded = column.cast(pa.dictionary(pa.int32(), pa.string(), kind.ordered))
        except pa.ArrowInvalid:
            return plain_cells(column.cast(kind.value_type))
        return coded.unify_dictionaries()
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if holds_numbers(column) or holds_dates(column) or pa.types.is_boolean(kind):
        return column
    if not pa.types.is_duration(kind):  # Arrow would write a bare count of its units
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return column.cast(pa.string())
    texts = [list(map(cell_text, chunk.to_pylist())) for chunk in column.chunks]
    return pa.chunked_array(texts, pa.string())
