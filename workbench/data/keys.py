"""Columns as keys that say which rows belong together, and as labels or numbers of any type."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Codes, Mask, Rows, are_whole, runs_of
from workbench.data.columns import Column, Type, Values
from workbench.data.table import Table
from workbench.data.values import read_values


def labels_of(column: Column, table: Table) -> Values:
    if column.values.levels is not None:
        return column.values
    return read_values(column.cells, Type.CATEGORICAL, table.source.spelling)


def numbers_of(column: Column, table: Table) -> Values:
    if column.type is Type.NUMERIC:
        return column.values
    return read_values(column.cells, Type.NUMERIC, table.source.spelling)


def as_key(column: Column) -> Column:
    """As steps left it, but with its own blanks: filled, they would all be one key."""
    if not column.change or not column.values.summary.missing:
        return column.prepared
    blank = -1 if column.seen.levels is not None else np.nan
    return column.holding(
        replace(column.seen, array=np.where(column.values.missing(), blank, column.seen.array))
    )


def key_of(column: Column, table: Table) -> Values:
    return column.values if _is_whole(column) else labels_of(column, table)


def numbered_by(keys: Sequence[Values], kept: Mask) -> tuple[Codes, int]:
    """Each kept row's group, in order of first sight, with -1 for the others; and their number."""
    rows = slice(None) if kept.all() else kept
    codes, total = _numbered(keys[0].array[rows])
    for key in keys[1:]:
        more, others = _numbered(key.array[rows])
        codes, total = _numbered(codes * others + more)
    groups = np.full(len(kept), -1, np.int32)
    groups[rows] = codes
    return groups, total


def _is_whole(column: Column) -> bool:
    """Other keys are compared as text: invoice C536379 is no number, and 7.1 is not 7.10."""
    exact = column.type is Type.NUMERIC and not len(column.values.strays)
    return exact and are_whole(column.values.array)


def _numbered(keys: Array) -> tuple[Rows, int]:
    """Codes in order of first sight, and their number. Each run of a key is looked up once."""
    firsts, lengths = runs_of(keys)
    if firsts.dtype.kind == "f" and max(firsts.max(initial=0), -firsts.min(initial=0)) < 2**62:
        firsts = firsts.astype(np.int64)  # they are whole, and pandas then takes half the time
    codes, distinct = pd.factorize(firsts)
    return np.repeat(codes, lengths), len(distinct)
