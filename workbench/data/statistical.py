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
        wanted = "category" if isinstance(kind, list) else "str" if kind == "STRING" else float
        frame[name] = frame[name].astype(wanted)
    return Frame.of(frame)


def _plain_arff(line: str) -> str:
    """The library takes no remark at the end of a line, and no dates but as text."""
    line = _ARFF_REMARK.sub(r"\1", line) if "%" in line else line
    return (
        _ARFF_DATE.sub(r"\1string", line.replace("\t", " ")) if line.lstrip()[:1] == "@" else line
    )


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
        form = facts.original_variable_types[name] or ""
        labels = facts.variable_value_labels.get(name) or catalog.get(
            facts.variable_to_label.get(name)
        )
        if (
            labels
            and (found := labeled(frame[name], labels, facts.variable_measure[name])) is not None
        ):
            frame[name] = found
        elif labels and frame[name].isin(labels).any():
            partly.append(name)
        elif (
            facts.readstat_variable_types[name] == "float"
            and frame[name].dtype.kind == "f"
            and not form.startswith("%t")
        ):
            frame[name] = frame[name].astype(np.float32)  # or 5.1 would go out as 5.099999904632568
        else:
            frame[name] = _stata_periods(frame[name], form)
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


def labeled(values: "pd.Series[Any]", labels: Mapping[Any, str], measure: str = "") -> Any:
    """The labels as a category, or None where they only remark on some numbers of a scale."""
    present = values.dropna()
    present = present[present != ""]
    codes = sorted(
        code for code in labels if isinstance(code, str) == (values.dtype.kind not in "iuf")
    )
    only_the_ends = len(codes) == 2 and values.dtype.kind in "iuf" and codes[1] - codes[0] > 1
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
