"""Whole days up to an as-of date."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Floats, Rows, in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.options import option
from workbench.core.words import listed
from workbench.data.columns import Column


def as_of_option() -> str | None:
    def parse(value: Any) -> str:
        return date.fromisoformat(str(value).strip()[:10]).isoformat()

    return option(
        None,
        "As of",
        "The day that days are counted to; by default, the last date in the data.",
        parse=parse,
        legal="Write it as year-month-day, such as 2024-12-31.",
        example="The last date",
    )


def last_day(columns: Iterable[Column], rows: Rows) -> str:
    lasts = {each.name: np.fmax.reduce(in_rows(each.seen.array, rows)) for each in columns}
    last = np.fmax.reduce(list(lasts.values()))
    if np.isnat(last):
        raise WorkbenchError(f"There is no date in {listed(lasts)} to count the days to.")
    return str(last.astype("datetime64[D]"))


def days_before(dates: Array, as_of: str) -> Floats:
    apart = np.datetime64(as_of, "D") - dates.astype("datetime64[D]")
    return np.where(np.isnat(apart), np.nan, apart.astype(np.int64))


def day_number(day: str) -> float:
    """The days from 1970 to a date that is written as year-month-day."""
    return float((date.fromisoformat(day) - date(1970, 1, 1)).days)
