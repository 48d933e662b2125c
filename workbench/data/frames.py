"""Tables whose columns come with types, as cells."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.core.notes import Note
from workbench.data.sheets import Sheets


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
        levels = pa.array(map(str, series.cat.categories), pa.string())
        coded = pa.DictionaryArray.from_arrays(codes, levels, codes < 0, bool(series.cat.ordered))
        return pa.chunked_array([coded])
    return pa.table({"": series.astype("str")})[0].cast(pa.string())


def plain_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, dates, truths and categories stay, and anything else becomes text."""
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        return column.cast(
            pa.dictionary(pa.int32(), pa.string(), kind.ordered)
        ).unify_dictionaries()
    if types.is_float16(kind):
        return column.cast(pa.float32())
    kept = (
        types.is_integer,
        types.is_floating,
        types.is_decimal,
        types.is_boolean,
        types.is_date,
        types.is_timestamp,
    )
    if any(is_kind(kind) for is_kind in kept):
        return column
    if not types.is_duration(kind):
        try:
            return column.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass
    texts = (
        [None if each is None else str(each) for each in chunk.to_pylist()]
        for chunk in column.chunks
    )
    return pa.chunked_array(list(texts), pa.string())
