"""The array types that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]
Array = NDArray[Any]


def are_whole(numbers: Floats) -> bool:
    """NaN counts as whole. Most fractions show among the first few, which spares the rest."""
    return not any((np.abs(some - np.rint(some)) > 0).any() for some in (numbers[:100], numbers))


def first_rows(groups: Codes | Rows, number: int) -> Rows:
    """The first row of each group. A group with none gets the number of rows."""
    first = np.full(number, len(groups))
    first[groups[::-1]] = np.arange(len(groups))[::-1]
    return first


def in_rows(array: Array, rows: Rows) -> Array:
    """`rows` are different and in order, so all of them need no copy."""
    return array if len(rows) == len(array) else array[rows]


def runs_of(values: Array) -> tuple[Array, Rows]:
    """The value and the length of each run of equal values."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])
    return in_rows(values, starts), np.diff(starts, append=len(values))


def sorted_present(values: Array) -> Array:
    present = values[~np.isnan(values)]
    present.sort()
    return present


def spread_rows(rows: int, most: int) -> Rows:
    """At most `most` row numbers in order, the same every time, and in step with no period."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
