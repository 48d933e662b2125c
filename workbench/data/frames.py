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
