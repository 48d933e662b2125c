"""The array types that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]
Array = NDArray[Any]


def first_rows(groups: Codes | Rows, number: int) -> Rows:
    """The first row of each group. A group with none gets the number of rows."""
    first = np.full(number, len(groups))
    first[groups[::-1]] = np.arange(len(groups))[::-1]
    return first


def spread_rows(rows: int, most: int) -> Rows:
    """At most `most` row numbers in order, the same every time, and in step with no period."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
