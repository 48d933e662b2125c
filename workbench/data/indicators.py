"""A category as numbers: one column of 0 and 1 for each of its values."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.notes import Note
from workbench.core.words import agree, count, listed, quoted
from workbench.data.columns import Column, Type, Values, as_text
from workbench.data.ticks import BOUGHT, are_ticks

Levels = Callable[[Values], list[str]]
"""The values of a category that become inputs. With none, the column is skipped."""

_MOST_LEVELS = 100


def all_levels(labels: Values) -> list[str]:
    return labels.ordered_levels() if labels.summary.distinct <= _MOST_LEVELS else []


def ticked_levels(labels: Values) -> list[str]:
    levels = all_levels(labels)
    return [level for level in levels if level.lower() in BOUGHT] if are_ticks(levels) else []


def indicator(column: Column, labels: Values, level: str) -> Column:
    """It keeps the column's name, so that notes on its blanks name what the user knows."""
    code = pc.index(labels.levels, level).as_py()
    numbers = np.where(labels.missing(), np.nan, labels.array == code)
    return replace(column, values=Values(Type.NUMERIC, numbers))


def unseen_notes(indicators: Sequence[Column], rows: Rows) -> list[Note]:
    notes = []
    for name, column in {each.name: each for each in indicators}.items():
        matches = np.sum(
            [each.values.array[rows] for each in indicators if each.name == name], axis=0
        )
        if len(unseen := rows[matches == 0]):
            values = listed(
                map(quoted, as_text(column.cells.take(unseen[:100])).unique().to_pylist()), 3
            )
            text = (
                f"In {name}, {count(len(unseen), 'row')} {agree(len(unseen), 'has', 'have')} a "
                f"value that the fit never saw, and that matches no cluster: {values}."
            )
            notes.append(Note("unseen", text))
    return notes
