"""R's files. Columns are converted one by one, so that no other object can stand in the way."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.data.choosing import Sheets
from workbench.data.frames import Frame
from workbench.data.limits import check_size
from workbench.data.statistical import labeled
from workbench.data.stored import Stored

_VECTORS = ("VEC", "REAL", "INT", "LGL", "STR")
_NO_INTEGER = np.iinfo(np.int64).min


def read_r_data(stored: Stored, wanted: str | None, encoding: str | None) -> Frame:
    import rdata

    with stored.open() as file:
        parsed = rdata.parser.parse_data(file.read())
    convert = rdata.conversion.SimpleConverter(
        {
            "factor": _factor,
            "Date": _days,
            "POSIXct": _times,
            "integer64": _integers,
            "haven_labelled": _labeled,
        },
        default_encoding=encoding or parsed.extra.encoding or "utf-8",
        force_default_encoding=bool(encoding),
    ).convert

    def attributes(of: Any) -> Mapping[str, Any]:
        return dict(_pairs(of.attributes, convert))

    def columns(name: str, of: Any) -> Iterator[tuple[str, Any]]:
        """A matrix's own, or else the one."""
        known = attributes(of)
        shape: Any = convert(known["dim"]) if "dim" in known else ()
        if len(shape) != 2:
            yield name, convert(of)
            return
        names = convert(known["dimnames"]) if "dimnames" in known else (None, None)
        row_names, headings = names.values() if isinstance(names, dict) else names
        if row_names is not None and not name:
            yield "", row_names
        of.attributes = None
        for place, values in enumerate(convert(of).reshape(shape[::-1])):
            if headings is not None:
                own = headings[place]
            else:
                own = str(place + 1) if name and shape[1] > 1 else ""
            yield ".".join(filter(None, [name, own])), values

    def frame_columns(of: Any) -> Iterator[tuple[str, Any]]:
        known = attributes(of)
        row_names = convert(known["row.names"])
        if row_names.dtype.kind in "UO":
            yield "", row_names
        for name, each in zip(convert(known["names"]), of.value, strict=True):
            yield from columns(str(name), each)

    def cells(of: Any) -> int | None:
        """None for what is no table."""
        known = attributes(of) if of.info.type.name in _VECTORS else {}
        if "class" in known and "data.frame" in convert(known["class"]):
            return sum(len(each.value) for each in of.value)
        return len(of.value) if "dim" in known and len(convert(known["dim"])) == 2 else None

    is_workspace = parsed.object.info.type.name == "LIST"
    objects = (
        dict(_pairs(parsed.object, convert))
        if is_workspace
        else {Path(stored.name).stem: parsed.object}
    )
    sizes = {name: size for name, each in objects.items() if (size := cells(each)) is not None}
    if not sizes:
        raise WorkbenchError(f"{stored.name} holds no data frame or matrix.")
    sheets = Sheets.of(stored.name, list(sizes), wanted, sizes.get)
    table = objects[sheets.chosen]
    found = list(columns("", table) if "dim" in attributes(table) else frame_columns(table))
    frame = pd.DataFrame({place: _series(values) for place, (_, values) in enumerate(found)})
    check_size(stored.name, *frame.shape)
    return Frame.of(frame.set_axis([name for name, _ in found], axis=1), sheets=sheets)


def _pairs(node: Any, convert: Any) -> Iterator[tuple[str, Any]]:
    """The names and the values of a linked list."""
    while node is not None and node.info.type.name == "LIST":
        yield str(convert(node.tag)), node.value[0]
        node = node.value[1]


def _series(values: Any) -> Any:
    if np.ma.isMaskedArray(values):
        return pd.Series(pd.array(values.data)).mask(np.ma.getmaskarray(values))
    return pd.Series(values.values if hasattr(values, "dims") else values)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
    names = pd.Series([None, *attributes["levels"]], dtype="str")
    values = names[np.ma.filled(codes, 0)].to_numpy()
    return pd.Categorical(values, names.dropna().unique(), "ordered" in attributes["class"])


def _days(days: Any, _: object) -> Any:
    return pd.to_datetime(_series(days).astype(float), unit="D")


def _times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    zone = str(next(iter(attributes.get("tzone", ())), "")) or "UTC"
    moments = pd.to_datetime(_series(seconds).astype(float), unit="s", utc=True)
    return moments.dt.round("us").dt.tz_convert(zone).dt.tz_localize(None)


def _integers(bits: Any, _: object) -> Any:
    numbers = np.asarray(bits).view(np.int64)
    return pd.arrays.IntegerArray(numbers, numbers == _NO_INTEGER)


def _labeled(values: Any, attributes: Mapping[str, Any]) -> Any:
    codes = attributes["labels"]
    labels = dict(zip(codes.values.tolist(), map(str, codes[codes.dims[0]].values), strict=True))
    found = labeled(_series(values), labels)
    return values if found is None else found
