"""Dates in the usual spellings, with one order for a whole column."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Array
from workbench.core.parallel import chunks

_LOOKS_LIKE_A_DATE = re.compile(
    r"((19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    r"|\d\d?[- ][a-z]{3,9}[- ](\d\d){1,2}|[a-z]{3,9} \d\d?, \d{4})([ T]\d\d?:.*)?",
    re.IGNORECASE,
)
_EXCEL_DAY = r"[2-5]\d{4}(?:\.\d+)?"  # 1954 to 2064
_NAMES_A_DATE = re.compile(r"(?<![A-Za-z])(?i:date|dob|joined|born)|[a-z]Date")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_NAMED = ("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_ENOUGH = 0.9
# pandas holds the GIL while it parses; this many cells take it a few milliseconds.
_CELLS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Dates:
    values: Array
    order_is_a_guess: bool


def looks_like_dates(cells: list[str]) -> bool:
    return sum(bool(_LOOKS_LIKE_A_DATE.fullmatch(cell)) for cell in cells) > _ENOUGH * len(cells)


def looks_like_excel_days(name: str, cells: list[str]) -> bool:
    """A spreadsheet's count of days can only be told from an amount by its heading."""
    return bool(_NAMES_A_DATE.search(name)) and all(
        re.fullmatch(_EXCEL_DAY, cell) for cell in cells
    )


def parse_dates(cells: "pd.Series[str]", day_first: bool) -> Dates:
    """Parse distinct cells by the one format that reads the most of them."""
    if len(cells) and cells[:100].str.fullmatch(_EXCEL_DAY).all():
        days = pd.to_numeric(cells.where(cells.str.fullmatch(_EXCEL_DAY)))
        return Dates(
            pd.to_datetime(days, unit="D", origin="1899-12-30").to_numpy("datetime64[us]"), False
        )
    example = next((cell for cell in cells[:100] if _LOOKS_LIKE_A_DATE.fullmatch(cell)), "")
    readings = [_parsed(cells, form) for form in _formats_of(example, day_first)]
    if not readings:
        return Dates(np.full(len(cells), "NaT", "datetime64[us]"), False)
    best, *others = sorted(readings, key=lambda dates: int(np.isnat(dates).sum()))
    tied = any(
        np.isnat(other).sum() == np.isnat(best).sum()
        and not np.array_equal(other, best, equal_nan=True)
        for other in others
    )
    return Dates(best, tied)


def _formats_of(example: str, day_first: bool) -> list[str]:
    if not example:
        return []
    if re.match(r"\d{4}-", example):
        return ["ISO8601"]
    if example.isdecimal():
        return ["%Y%m%d"]
    mark = re.sub(r"[^-/.]", "", example)[:1]
    orders = [("%d", "%m"), ("%m", "%d")][:: 1 if day_first else -1]
    numeric = [mark.join((*order, year)) for year in ("%Y", "%y") for order in orders]
    dates = [mark.join(("%Y", "%m", "%d")), *numeric, *_NAMED]
    forms = [date + time for date in dates for time in _TIMES]
    return [form for form in forms if pd.notna(pd.to_datetime([example], "coerce", format=form))[0]]


def _parsed(cells: "pd.Series[str]", form: str) -> Array:
    pieces = [
        pd.to_datetime(cells.iloc[rows], format=form, errors="coerce", utc=True)
        .dt.tz_localize(None)
        .to_numpy("datetime64[us]")
        for rows in chunks(len(cells), _CELLS_AT_ONCE)
    ]
    return np.concatenate(pieces)
