"""Dates in the usual spellings, with one order for a whole column."""

import re
from dataclasses import dataclass
from enum import Flag, auto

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
    rf"|{_MONTH}[- ]{_DAY}[-, ]+\d{{4}}|{_MONTH}(?:[- ](?:19|20)|-)\d\d"
    r"|(?:19|20)\d\d-(?:0[1-9]|1[0-2]))"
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
    (r"( \d\d?:\d\d)($| )", r"\1:00\2"),
    (r"^(\w+ \w+ \d+) $", r"\1 0:00:00"),
    (r"(:\d\d:\d\d),", r"\1."),
    (r"(:\d\d:\d\d)($| )", r"\1.0\2"),
    (r"^ +| +(UTC|GMT)?$", ""),
)
_EXCEL_DAY = r"[2-5]\d{4}(?:\.\d+)?"  # 1954 to 2064
_ISO = r"\d{4}-\d[^ ]*( [0-9:.]+)?(Z|[-+][0-9:]+)?"
_ZONED = r":\d\d\S* ?(?:Z|UTC|GMT|[-+]\d[\d:]+)$"
_NAMES_A_DATE = re.compile(
    r"(?<![A-Za-z])(?<![Tt]o[-_ ])(?i:date|dob|joined|born)|(?<!To)(?<=[a-z])Date"
)
_TIMES = (" %H:%M:%S.%f", " %I:%M:%S.%f %p", " %H:%M:%S.%f %z", "")
_UNMISTAKABLE = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y")
MICROSECONDS_A_DAY = 86_400e6
MICROSECONDS_A_YEAR = 365.2425 * MICROSECONDS_A_DAY
LAST_SHORT_YEAR = 2039
_ENOUGH = 0.9
# pandas holds the GIL while it parses; this many cells take it a few milliseconds.
_CELLS_AT_ONCE = 5_000


class Doubt(Flag):
    """What was guessed in reading a column of dates, or is not kept in its values."""

    NONE = 0
    ORDER = auto()
    CENTURY = auto()
    DAY_NUMBERS = auto()
    ZONE = auto()


@dataclass(frozen=True)
class Dates:
    values: Array
    doubt: Doubt = Doubt.NONE


def looks_like_dates(cells: list[str]) -> bool:
    is_date = _LOOKS_LIKE_A_DATE.fullmatch
    too_many_to_miss = cells[: int((1 - _ENOUGH) * len(cells)) + 2]
    if not any(map(is_date, too_many_to_miss)):
        return False
    return sum(bool(is_date(cell)) for cell in cells) > _ENOUGH * len(cells)


def looks_like_excel_days(name: str, cells: list[str]) -> bool:
    """A spreadsheet's count of days can only be told from an amount by its heading."""
    return bool(_NAMES_A_DATE.search(name)) and all(
        re.fullmatch(_EXCEL_DAY, cell) for cell in cells
    )


def parse_dates(cells: "pd.Series[str]", order: str) -> Dates:
    """Parse distinct cells by the one format that reads the most, beside any in ISO form."""
    if len(cells) and cells[:100].str.fullmatch(_EXCEL_DAY).all():
        days = pd.to_numeric(cells.where(cells.str.fullmatch(_EXCEL_DAY)))
        moments = pd.to_datetime(days, unit="D", origin="1899-12-30")
        return Dates(moments.to_numpy("datetime64[us]"), Doubt.DAY_NUMBERS)
    doubt = Doubt.ZONE if cells[:100].str.contains(_ZONED).any() else Doubt.NONE
    iso = cells.str.fullmatch(_ISO).to_numpy()
    values = np.full(len(cells), "NaT", "datetime64[us]")
    values[iso] = _parsed(cells[iso], "ISO8601")
    example = next(filter(_LOOKS_LIKE_A_DATE.fullmatch, cells[~iso][:100]), None)
    if example and (forms := _formats_of(example, order)):
        others = _by_best_format(_plainer(cells[~iso]), forms, order)
        values[~iso] = others.values
        doubt |= others.doubt
    return Dates(values, doubt)


def _by_best_format(cells: "pd.Series[str]", forms: list[str], order: str) -> Dates:
    readings = {form: _parsed(cells, form) for form in forms}
    unread = {form: int(np.isnat(dates).sum()) for form, dates in readings.items()}
    best = min(forms, key=unread.__getitem__)
    values, doubt = readings[best], Doubt.NONE
    rivals = (
        readings[form]
        for form in forms
        if unread[form] == unread[best] and (order == "year-first" or not form.startswith("%y"))
    )
    if not all(np.array_equal(other, values, equal_nan=True) for other in rivals):
        doubt |= Doubt.ORDER
    if "%y" in best:  # pandas turns the century at 1969, which puts most birthdays in the future
        late = values >= np.datetime64(str(LAST_SHORT_YEAR + 1))
        values[late] = (pd.DatetimeIndex(values[late]) - pd.DateOffset(years=100)).to_numpy()
        doubt |= Doubt.CENTURY
    return Dates(values, doubt)


def proves_month_first(cells: list[str]) -> bool:
    return any(re.match(r"(0?[1-9]|1[0-2])[-/.](1[3-9]|[23]\d)[-/.]\d", cell) for cell in cells)


def _plainer(cells: "pd.Series[str]") -> "pd.Series[str]":
    """As day, month and year between spaces, in their own order, and a time with seconds."""
    texts = pa.array(cells, pa.string())
    for pattern, plain in _PLAINER:
        texts = pc.replace_substring_regex(texts, pattern, plain)
    return pd.Series(texts, dtype="str")


def _formats_of(example: str, order: str) -> list[str]:
    """The likelier first."""
    pairs = ["%m %d", "%d %m"] if order == "month-first" else ["%d %m", "%m %d"]
    dates = [f"{pair} {year}" for year in ("%Y", "%y") for pair in pairs]
    dates.insert(0 if order == "year-first" else len(dates), "%y %m %d")
    dates += _UNMISTAKABLE
    plain = _plainer(pd.Series([example]))
    forms = [date + time for date in dates for time in _TIMES]
    return [form for form in forms if pd.to_datetime(plain, "coerce", format=form).notna().all()]


def _parsed(cells: "pd.Series[str]", form: str) -> Array:
    pieces = [
        pd.to_datetime(cells.iloc[rows], format=form, errors="coerce", utc=True)
        .dt.tz_localize(None)
        .to_numpy("datetime64[us]")
        for rows in chunks(len(cells), _CELLS_AT_ONCE)
    ]
    return np.concatenate([np.zeros(0, "datetime64[us]"), *pieces])
