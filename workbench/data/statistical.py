"""The files of Weka, R, SPSS, SAS and Stata. Each reader runs in a process of its own."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.words import agree, listed
from workbench.data.frames import Frame
from workbench.data.limits import check_size
from workbench.data.sheets import Sheets
from workbench.data.stored import Stored

_ARFF_REMARK = re.compile(r"""^((?:[^%'"]|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")*+)%.*""")
_ARFF_DATE = re.compile(r"""^(\s*@attribute\s+('.*'|".*"|\S+)\s+)date\b.*""", re.IGNORECASE)


def read_arff(stored: Stored, encoding: str) -> Frame:
    import arff

    with stored.text(encoding) as file:
        document = arff.load(map(_plain_arff, file))
    names = [name for name, _ in document["attributes"]]
    check_size(stored.name, len(document["data"]), len(names))
    frame = pd.DataFrame(document["data"], columns=names)
    for name, kind in document["attributes"]:
        wanted = "category" if isinstance(kind, list) else "str" if kind == "STRING" else float
        frame[name] = frame[name].astype(wanted)
    return Frame.of(frame)


def _plain_arff(line: str) -> str:
    """The library takes no remark at the end of a line, and no dates but as text."""
    line = _ARFF_REMARK.sub(r"\1", line) if "%" in line else line
    return (
        _ARFF_DATE.sub(r"\1string", line.replace("\t", " ")) if line.lstrip()[:1] == "@" else line
    )


def read_r_data(stored: Stored, wanted: str | None, encoding: str | None) -> Frame:
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(pd.array(days, "Float64"), unit="D"),
        "POSIXct": _r_times,
        "integer64": lambda bits, _: pd.arrays.IntegerArray(
            bits.view(np.int64), bits.view(np.int64) == np.iinfo(np.int64).min
        ),
        "haven_labelled": _r_labeled,
    }
    with stored.open() as file:
        parsed = rdata.parser.parse_data(
            file.read(), extension=stored.suffix.replace("rdata", "rda")
        )
    found = rdata.conversion.convert(
        parsed, classes, default_encoding=encoding or "utf-8", force_default_encoding=bool(encoding)
    )
    objects = found if isinstance(found, dict) else {Path(stored.name).stem: found}
    tables = {str(name): each for name, each in objects.items() if getattr(each, "ndim", 0) == 2}
    if not tables:
        raise WorkbenchError(f"{stored.name} holds no data frame or matrix.")
    sheets = Sheets.of(stored.name, list(tables), wanted, lambda name: tables[name].size)
    table = tables[sheets.chosen]
    frame = pd.DataFrame(table.to_pandas() if hasattr(table, "to_pandas") else table)
    check_size(stored.name, *frame.shape)
    if pd.api.types.is_integer_dtype(frame.columns):
        frame.columns = [""] * frame.shape[1]
    if not pd.api.types.is_integer_dtype(frame.index):
        frame.insert(0, "", frame.index, allow_duplicates=True)
    return Frame.of(frame, sheets=sheets)


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    zone = str(next(iter(attributes.get("tzone", ())), "")) or "UTC"
    moments = pd.to_datetime(pd.array(seconds, "Float64"), unit="s", utc=True)
    return moments.round("us").tz_convert(zone).tz_localize(None)


def _r_labeled(values: Any, attributes: Mapping[str, Any]) -> Any:
    codes = attributes["labels"]
    labels = dict(zip(codes.values.tolist(), map(str, codes[codes.dims[0]].values), strict=True))
    labeled = _labeled(pd.Series(values), labels, ordered=False)
    return values if labeled is None else labeled


def read_labeled(stored: Stored, encoding: str | None) -> Frame:
    """SPSS, SAS and Stata. SAS keeps its value labels in a catalog beside the file."""
    import pyreadstat

    readers: dict[str, Callable[..., Any]] = {
        ".sas7bdat": pyreadstat.read_sas7bdat,
        ".xpt": pyreadstat.read_xport,
        ".dta": pyreadstat.read_dta,
    }

    def read(**keywords: Any) -> Any:
        with stored.open() as file:
            return readers.get(stored.suffix, pyreadstat.read_sav)(
                file, encoding=encoding, **keywords
            )

    _, facts = read(
        metadataonly=True, **({} if stored.suffix in readers else {"user_missing": True})
    )
    check_size(stored.name, facts.number_rows or 0, facts.number_columns, stored.size)
    frame, _ = read(dates_as_pandas_datetime=True)
    catalog, partly = _sas_catalog(stored, partial(pyreadstat.read_sas7bcat, encoding=encoding)), []
    for name in frame:
        labels = facts.variable_value_labels.get(name) or catalog.get(
            facts.variable_to_label.get(name)
        )
        labeled = (
            _labeled(frame[name], labels, facts.variable_measure.get(name) == "ordinal")
            if labels
            else None
        )
        if labeled is not None:
            frame[name] = labeled
        elif labels and frame[name].isin(labels).any():
            partly.append(name)
    notes = []
    if declared := list(facts.missing_ranges):
        text = (
            f"In {listed(declared)}, the codes that the file declares as missing were read as "
            "blanks."
        )
        notes.append(Note("declared-missing", text))
    if partly:
        verbs = agree(
            len(partly), "has labels for only some of its", "have labels for only some of their"
        )
        notes.append(
            Note("partly-labeled", f"{listed(partly)} {verbs} values, so the values were kept.")
        )
    return Frame.of(frame, notes=notes)


def _sas_catalog(stored: Stored, read: Callable[[Path], Any]) -> dict[str | None, Any]:
    if stored.suffix == ".sas7bdat" and isinstance(path := stored.place, Path):
        for catalog in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
            if catalog.is_file():
                return dict(read(catalog)[1].value_labels)
    return {}


def _labeled(values: "pd.Series[Any]", labels: Mapping[Any, str], ordered: bool) -> Any:
    """None unless every value has a label. Two values need no order to be told apart."""
    present = values.dropna()
    present = present[present != ""]
    if present.empty or not present.isin(labels).all():
        return None
    codes = sorted(
        code for code in labels if isinstance(code, str) == isinstance(present.iloc[0], str)
    )
    # A code beyond those in use, such as one for "refused", is no step of the scale.
    levels = dict.fromkeys(labels[code] for code in codes if present.min() <= code <= present.max())
    return pd.Categorical(values.map(labels), list(levels), ordered and len(levels) > 2)
