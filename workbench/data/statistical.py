"""The files of Weka, SPSS, SAS and Stata. Each reader runs in a process of its own."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.notes import Note
from workbench.core.words import agree, listed
from workbench.data.frames import Frame
from workbench.data.limits import check_size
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
        if isinstance(kind, list):
            frame[name] = frame[name].astype("category")
        else:
            frame[name] = frame[name].astype("str" if kind == "STRING" else float)
    return Frame.of(frame)


def _plain_arff(line: str) -> str:
    """The library takes no remark at the end of a line, and no dates but as text."""
    line = _ARFF_REMARK.sub(r"\1", line) if "%" in line else line
    if line.lstrip().startswith("@"):
        return _ARFF_DATE.sub(r"\1string", line.replace("\t", " "))
    return line


def read_labeled(stored: Stored, encoding: str | None) -> Frame:
    """SPSS, SAS and Stata. SAS keeps its value labels in a catalog beside the file."""
    import pyreadstat

    readers: dict[str, Callable[..., Any]] = {
        ".sas7bdat": pyreadstat.read_sas7bdat,
        ".xpt": pyreadstat.read_xport,
        ".dta": pyreadstat.read_dta,
    }
    read = partial(readers.get(stored.suffix, pyreadstat.read_sav), encoding=encoding)
    spss_only = {} if stored.suffix in readers else {"user_missing": True}
    with stored.open() as file:
        _, facts = read(file, metadataonly=True, **spss_only)
    check_size(stored.name, facts.number_rows or 0, facts.number_columns, stored.size)
    with stored.open() as file:
        frame, _ = read(file, dates_as_pandas_datetime=True)
    catalog = _sas_catalog(stored, partial(pyreadstat.read_sas7bcat, encoding=encoding))
    partly_labeled = []
    for name in list(frame):
        values, form = frame[name], facts.original_variable_types[name] or ""
        in_catalog = catalog.get(facts.variable_to_label.get(name))
        labels = facts.variable_value_labels.get(name) or in_catalog
        categories = labeled(values, labels, facts.variable_measure[name]) if labels else None
        is_single = facts.readstat_variable_types[name] == "float" and values.dtype.kind == "f"
        if categories is not None:
            frame[name] = categories
        elif labels and values.isin(labels).any():
            partly_labeled.append(name)
        elif is_single and not form.startswith("%t"):
            frame[name] = values.astype(np.float32)  # or 5.1 would go out as 5.099999904632568
        else:
            frame[name] = _stata_periods(values, form)
    return Frame.of(frame, notes=_label_notes(list(facts.missing_ranges), partly_labeled))


def _label_notes(with_missing_codes: list[str], partly_labeled: list[str]) -> list[Note]:
    notes = []
    if with_missing_codes:
        text = (
            f"In {listed(with_missing_codes)}, the codes that the file declares as missing were "
            "read as blanks."
        )
        notes.append(Note("declared-missing", text))
    if partly_labeled:
        verbs = agree(
            len(partly_labeled),
            "has labels for only some of its",
            "have labels for only some of their",
        )
        text = f"{listed(partly_labeled)} {verbs} values, so the values were kept."
        notes.append(Note("partly-labeled", text))
    return notes


def _sas_catalog(stored: Stored, read: Callable[[Path], Any]) -> dict[str | None, Any]:
    path = stored.place
    if stored.suffix == ".sas7bdat" and isinstance(path, Path):
        for catalog in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
            if catalog.is_file():
                return dict(read(catalog)[1].value_labels)
    return {}


def labeled(values: "pd.Series[Any]", labels: Mapping[Any, str], measure: str = "") -> Any:
    """The labels as a category, or None where they only remark on some numbers of a scale."""
    present = values.dropna()
    present = present[present != ""]
    is_numeric = values.dtype.kind in "iuf"
    codes = sorted(code for code in labels if isinstance(code, str) != is_numeric)
    only_the_ends = is_numeric and len(codes) == 2 and codes[1] - codes[0] > 1
    if (
        present.empty
        or present.isin(codes).mean() < 0.9
        or (only_the_ends and measure != "nominal")
    ):
        return None
    names = {
        code: f"{code:.15g}" if isinstance(code, float) else str(code) for code in present.unique()
    }
    # A code beyond those in use, such as one for "refused", is no step of the scale.
    names |= {code: labels[code] for code in codes if present.min() <= code <= present.max()}
    levels = list(dict.fromkeys(names[code] for code in sorted(names)))
    # Two values need no order to be told apart.
    return pd.Categorical(values.map(names), levels, measure == "ordinal" and len(levels) > 2)


def _stata_periods(values: "pd.Series[Any]", form: str) -> Any:
    """The library leaves halves, quarters and months as numbers counted from 1960."""
    months = {"%th": 6, "%tq": 3, "%tm": 1}.get(form[:3])
    if months is None:
        return values
    return np.where(
        values.isna(),
        np.datetime64("NaT", "s"),
        np.datetime64("1960-01") + (values.fillna(0) * months).to_numpy(int),
    )
