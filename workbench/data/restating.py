"""Columns that say again what another says. Their rules are certain, and tell nothing."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from workbench.core.arrays import Rows, spread_rows
from workbench.core.notes import Note, Remedy
from workbench.core.words import listed
from workbench.data.columns import Column, Role

_MOST_COLUMNS = 150
_SAMPLED_ROWS = 1000


def restating_notes(columns: Sequence[Column]) -> list[Note]:
    columns = columns[:_MOST_COLUMNS]
    rows = spread_rows(len(columns[0].cells), _SAMPLED_ROWS)
    samples = {column: _codes(column, rows) for column in columns}
    echoes: dict[str, str] = {}
    for first, second in permutations(columns, 2):
        if first.name in echoes or second.name in echoes:
            continue
        if _settles(samples[first], samples[second]):
            everything = np.arange(len(first.cells))
            if _settles(_codes(first, everything), _codes(second, everything)):
                echoes[second.name] = first.name
    if not echoes:
        return []
    pairs = listed((f"{echo} restates {source}" for echo, source in echoes.items()), 4)
    remedy = Remedy(f"Ignore {listed(echoes, 2)}", "roles", dict.fromkeys(echoes, Role.IGNORE))
    return [Note("restated", f"{pairs}, so rules between them are no news.", remedy)]


def _codes(column: Column, rows: Rows) -> Rows:
    return np.asarray(pd.factorize(column.values.array[rows], use_na_sentinel=False)[0])


def _settles(first: Rows, second: Rows) -> bool:
    """Whether equal values in `first` always have equal values in `second`, and not by luck."""
    answer = np.empty(first.max() + 1, np.int64)
    answer[first] = second
    if (answer[first] != second).any():
        return False
    # Only a repeated value is evidence, and only where `second` isn't at its usual value.
    usual = np.bincount(second).argmax()
    return bool((np.bincount(first) - 1)[answer != usual].sum() >= 10)
