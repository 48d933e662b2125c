"""Dates in the usual spellings, with one order for a whole column."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array
from workbench.core.parallel import chunks

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:\d\d){1,2}"
_LOOKS_LIKE_A_DATE = re.compile(
    rf"(?:{_WEEKDAY})?(?:(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d|\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?"
    rf"|\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?){_YEAR}|{_DAY}[-/ .]*{_MONTH}[-/ ,]*{_YEAR}"
    rf"|{_MONTH}[- ]{_DAY}[-, ]+\d{{4}}|{_MONTH}[- ](?:19|20)\d\d|(?:19|20)\d\d-(?:0[1-9]|1[0-2]))"
    r"(?:,?[ T:] ?\d\d?:.*)?",
    re.IGNORECASE,
)
# Each takes away a difference between spellings, so that few formats cover them all.
_PLAINER = (
    (rf"(?i)^{_WEEKDAY}|日", ""),
    (r"(?i)(\d)(?:st|nd|rd|th)\b", r"\1"),
    (r"(?i)[-/ .]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ .,]*", r" \1 "),
    (r"^ *(\w+)(?:[-/.,年] ?| )(\w+)(?:[-/.,月] ?| )(\d+)(?:,?[ T:] ?)?", r"\1 \2 \3 "),
    (r"(?i) ?([ap])\.?m\.?$", r" \1M"),
    (r"(:\d\d:\d\d)[.,]\d+", r"\1"),
    (r"( \d\d?:\d\d)($| )", r"\1:00\2"),
    (r"^(\w+ \w+ \d+) $", r"\1 0:00:00"),
    (r"^ +| +(UTC|GMT)?$", ""),
)
_EXCEL_DAY = r"[2-5]\d{4}(?:\.\d+)?"  # 1954 to 2064
_NAMES_A_DATE = re.compile(r"(?<![A-Za-z])(?i:date|dob|joined|born)|[a-z]Date")
_TIMES = (" %H:%M:%S", " %I:%M:%S %p", " %H:%M:%S %z", "")
_UNMISTAKABLE = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y")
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
    if re.match(r"\d{4}-[^ ]*( [0-9:.]+)?(Z|[-+][0-9:]+)?$", example):
        return Dates(_parsed(cells, "ISO8601"), False)
    cells = _plainer(cells)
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


def _plainer(cells: "pd.Series[str]") -> "pd.Series[str]":
    """As day, month and year between spaces, in their own order, and a time with seconds."""
    texts = pa.array(cells, pa.string())
    for pattern, plain in _PLAINER:
        texts = pc.replace_substring_regex(texts, pattern, plain)
    return pd.Series(texts, dtype="str")


def _formats_of(example: str, day_first: bool) -> list[str]:
    orders = ["%d %m", "%m %d"][:: 1 if day_first else -1]
    dates = [*(f"{order} {year}" for year in ("%Y", "%y") for order in orders), *_UNMISTAKABLE]
    plain = _plainer(pd.Series([example]))
    forms = [date + time for date in dates for time in _TIMES] if example else []
    return [form for form in forms if pd.to_datetime(plain, "coerce", format=form).notna().all()]


def _parsed(cells: "pd.Series[str]", form: str) -> Array:
    pieces = [
        pd.to_datetime(cells.iloc[rows], format=form, errors="coerce", utc=True)
        .dt.tz_localize(None)
        .to_numpy("datetime64[us]")
        for rows in chunks(len(cells), _CELLS_AT_ONCE)
    ]
    return np.concatenate(pieces)
