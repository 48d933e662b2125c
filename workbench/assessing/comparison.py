"""Two ways of grouping the same rows, side by side."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Codes, Mask, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.words import agree, count, figure, percent
from workbench.data.columns import Values
from workbench.data.table import Table
from workbench.evaluation.descriptive import cross_counts
from workbench.exploring.distributions import commonest_levels

_MOST_CLASSES = 30
_ALIKE = 0.8
_MIXED = 0.4  # of the rows that one cluster for all would get wrong, the most that a finer cut may
_AGREEMENTS = (
    (0.999, "The same groups"),
    (_ALIKE, "Nearly the same groups"),
    (0.6, "Much the same groups"),
    (0.2, "Some agreement"),
    (0.05, "Little agreement"),
)


@dataclass(frozen=True, eq=False)
class Agreement:
    data: Table
    rows: Rows  # those that both sides place
    places: tuple[Codes, Codes]  # of each of them in `table`, down and across
    table: pd.DataFrame  # the counts
    matched: Mask  # its cells that pair a cluster with its counterpart
    adjusted_rand: float
    notes: tuple[Note, ...]

    @classmethod
    def of(
        cls, data: Table, first: Values, second: Values, are_classes: bool = False
    ) -> "Agreement":
        from scipy.optimize import linear_sum_assignment

        rows = np.flatnonzero(~first.missing() & ~second.missing())
        if len(rows) < 2:
            raise WorkbenchError("The two have no rows in common to compare.")
        down, clusters, _ = commonest_levels(first, rows, len(rows))
        most = _MOST_CLASSES if are_classes else len(rows)
        across, classes, others = commonest_levels(second, rows, most)
        headings = [*classes, count(others, "other")] if others else list(classes)
        counts = cross_counts(down, across, (len(clusters), len(headings)))
        matched = np.zeros(counts.shape, bool)
        matched[linear_sum_assignment(counts[:, : len(classes)], maximize=True)] = True
        if are_classes:  # of which one may well hold several clusters
            matched[np.arange(len(counts)), counts.argmax(axis=1)] |= ~matched.any(axis=1)
        notes = []
        if left := int(np.count_nonzero(~first.missing() | ~second.missing())) - len(rows):
            verb = agree(left, "is", "are")
            text = f"{count(left, 'row')} with a cluster or class on one side only {verb} left out."
            notes.append(Note("left-out", text))
        if others > 1:
            text = f"The {others:,} rarer values share a column. The index counts them apart."
            notes.append(Note("limit", text))
        table = pd.DataFrame(counts, list(clusters), headings)
        index = _adjusted_rand(down, second.array[rows])
        return cls(data, rows, (down, across), table, matched, index, tuple(notes))

    @property
    def differing_rows(self) -> Rows:
        """Those outside the best pairing of each cluster with one on the other side."""
        return self.rows[~self.matched[self.places]]

    @property
    def differing(self) -> "pd.Index[int]":
        return self.data.index[self.differing_rows]

    def __str__(self) -> str:
        number = int(self.table.to_numpy()[~self.matched].sum())
        return (
            f"{self._verdict()}: the adjusted Rand index is {figure(self.adjusted_rand, 2)}, and "
            f"{number:,} of {count(len(self.rows), 'row')} ({percent(number / len(self.rows))}) "
            f"{agree(number, 'differs', 'differ')}."
        )

    def _verdict(self) -> str:
        # The index is low for a finer cut of the same groups, however clean.
        if self.adjusted_rand < _ALIKE:
            if _splits_further(self.table.to_numpy()):
                return "Mostly, these clusters split the other groups further"
            if _splits_further(self.table.to_numpy().T):
                return "Mostly, the others split these clusters further"
        reached = (told for least, told in _AGREEMENTS if self.adjusted_rand >= least)
        return next(reached, "No more agreement than by chance")


def _splits_further(counts: Rows) -> bool:
    """Whether the groups down a cross table are, for the most part, pieces of those across."""
    rows, (down, across) = counts.sum(), counts.shape
    mixed, at_most = rows - counts.max(axis=1).sum(), rows - counts.sum(axis=0).max()
    return bool(across < down < rows / 4 and mixed < _MIXED * at_most)


def _adjusted_rand(first: Codes, second: Codes) -> float:
    """Hubert and Arabie (1985). scikit-learn's takes a second to import, and another to sort."""

    def pairs_within(groups: Array) -> int:
        sizes = np.bincount(groups)
        return int((sizes * (sizes - 1)).sum()) // 2

    cells = first * np.intp(second.max() + 1) + second
    both = pairs_within(cells if cells.max() < len(cells) else pd.factorize(cells)[0])
    one, other, pairs = pairs_within(first), pairs_within(second), math.comb(len(first), 2)
    room = pairs * (one + other) - 2 * one * other
    return 2 * (pairs * both - one * other) / room if room else 1.0
