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
from workbench.exploring.distributions import commonest_levels

_MOST_CLASSES = 30
_ALIKE, _MIXED = 0.8, 0.4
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
        across, classes, others = commonest_levels(
            second, rows, _MOST_CLASSES if are_classes else len(rows)
        )
        width = len(classes) + bool(others)
        counts = np.bincount(
            down * np.intp(width) + across, minlength=len(clusters) * width
        ).reshape(-1, width)
        matched = np.zeros(counts.shape, bool)
        matched[linear_sum_assignment(counts[:, : len(classes)], maximize=True)] = True
        if are_classes:  # of which one may well hold several clusters
            matched[np.arange(len(counts)), counts.argmax(axis=1)] |= ~matched.any(axis=1)
        notes = []
        if left := int(np.count_nonzero(~first.missing() | ~second.missing())) - len(rows):
            text = (
                f"{count(left, 'row')} with a group on only one side "
                f"{agree(left, 'is', 'are')} left "
                "out."
            )
            notes.append(Note("left-out", text))
        if others:
            notes.append(
                Note(
                    "limit",
                    f"The {count(others, 'rarer value')} share a column. The index counts "
                    "them apart.",
                )
            )
        table = pd.DataFrame(
            counts, list(clusters), [*classes, *[f"{others:,} others"] * bool(others)]
        )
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
        word = next(
            (told for least, told in _AGREEMENTS if self.adjusted_rand >= least),
            "No more agreement than by chance",
        )
        counts = self.table.to_numpy()
        number = int(counts[~self.matched].sum())
        # The index is low for a finer cut of the same groups, however clean.
        for fine, coarse, told in ((counts, 0, "these clusters"), (counts.T, 1, "the others")):
            mixed, at_most = (
                len(self.rows) - fine.max(axis=1).sum(),
                len(self.rows) - fine.sum(axis=0).max(),
            )
            is_finer = len(fine) > fine.shape[1] and len(fine) < len(self.rows) / 4
            if self.adjusted_rand < _ALIKE and is_finer and mixed < _MIXED * at_most:
                word = (
                    f"Mostly, {told} split {('the other groups', 'these clusters')[coarse]} further"
                )
        return (
            f"{word}: the adjusted Rand index is {figure(self.adjusted_rand, 2)}, and "
            f"{number:,} of "
            f"{count(len(self.rows), 'row')} ({percent(number / len(self.rows))}) "
            f"{agree(number, 'differs', 'differ')}."
        )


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
