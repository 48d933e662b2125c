"""A category as numbers: one column of 0 and 1 for each of its values."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.data.columns import Column, Type, Values

MOST_LEVELS = 100


def indicator(column: Column, labels: Values, level: str) -> Column:
    """It keeps the column's name, so that notes on its blanks name what the user knows."""
    code = pc.index(labels.levels, level).as_py()
    numbers = np.where(labels.missing(), np.nan, labels.array == code)
    return replace(column, values=Values(Type.NUMERIC, numbers))
