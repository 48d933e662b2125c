"""The distances that rows can be compared by. The definitions are those of R's `dist`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, Rows
from workbench.core.kernels import kernel, subkernel
from workbench.core.parallel import chunks, over_chunks
from workbench.core.progress import Progress, silent
from workbench.data.inputs import Input
from workbench.evaluation.distances import BLOCK, TIE, gather, measure, rows_a_chunk

DISTANCES = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "maximum": "Maximum",
    "canberra": "Canberra",
    "binary": "Binary (Jaccard)",
    "cosine": "Cosine",
    "correlation": "Correlation",
    "spearman": "Spearman",
    "gower": "Gower (mixed)",
}
# The kinds of formula, as numbers for the kernels. Like ones stand together, so `<=` takes several.
EUCLIDEAN, SQUARED, MIXED, MIXED_SQUARED, MANHATTAN, MAXIMUM, CANBERRA, JACCARD = range(8)
_KINDS = {
    "euclidean": EUCLIDEAN,
    "mixed": MIXED,
    "maximum": MAXIMUM,
    "canberra": CANBERRA,
    "binary": JACCARD,
}
LEAST_SPREAD = 1e-12  # of a row's size: below it, its values differ only by rounding
_SQUARES = {EUCLIDEAN: SQUARED, MIXED: MIXED_SQUARED}


class Formula(NamedTuple):
    kind: int
    weights: Floats = np.zeros(0)  # for Canberra and the mixed distance

    def squared(self) -> "Formula":
        """Without the root, where there is one."""
        return Formula(_SQUARES.get(self.kind, self.kind), self.weights)

    def between(self, placed: Floats, centers: Floats, progress: Progress = silent) -> Floats:
        """A row for each center, and a column for each point."""
        table = np.empty((len(centers), len(placed)))

        def fill(span: slice) -> None:
            fill_table(self, placed, np.arange(span.start, span.stop), centers, table)

        over_chunks(fill, len(placed), max(BLOCK, rows_a_chunk(centers) // 4), progress)
        return table

    def among(self, placed: Floats, progress: Progress) -> Floats:
        """The table of all pairs of rows, of which only half needs measuring."""
        table = np.empty((len(placed), len(placed)))
        for span in chunks(len(placed), 2 * BLOCK):
            onward = self.between(placed[span], placed[span.start :], progress)
            table[span.start :, span], table[span, span.start :] = onward, onward.T
        return table

    def nearest(self, placed: Floats, centers: Floats, progress: Progress) -> tuple[Codes, Floats]:
        """Each row's nearest center, the first on a tie, and its distance."""
        return least_of(lambda rows: self.between(rows, centers), placed, centers, progress)


PLAIN = Formula(EUCLIDEAN)


def first_least(table: Floats, least: Floats) -> Rows:
    return np.asarray((table <= least + TIE * np.abs(least)).argmax(axis=0))


def least_of(
    table_of: Callable[[Floats], Floats], placed: Floats, centers: Floats, progress: Progress
) -> tuple[Codes, Floats]:
    """The place and the value of the least in each column of a table that is never held whole."""
    places, values = np.empty(len(placed), np.int32), np.empty(len(placed))

    def search(span: slice) -> None:
        table = table_of(placed[span])
        values[span] = table.min(axis=0)
        places[span] = first_least(table, values[span])

    over_chunks(search, len(placed), rows_a_chunk(centers) // 4, progress)
    return places, values


@dataclass(frozen=True)
class Metric:
    """A distance, as a change of the rows followed by one of a few formulas.

    The Euclidean distance finds the inputs' weights in their scales, and has none here. For the
    mixed one they are what a mismatch adds to the squared distance, and 0 for a number.
    """

    name: str = "euclidean"
    weights: tuple[float, ...] = ()
    variables: float = 1  # for Gower's mean, in which a category's indicators count as one

    @classmethod
    def of(cls, name: str, origins: Sequence[Input], weights: Iterable[float]) -> "Metric":
        weights = tuple(map(float, weights))
        by_column = {each.column: weight for each, weight in zip(origins, weights, strict=True)}
        return cls(name, weights, sum(by_column.values()))

    @property
    def of_angles(self) -> bool:
        return self.name in ("cosine", "correlation", "spearman")

    @property
    def of_differences(self) -> bool:
        return self.name in ("euclidean", "mixed", "manhattan", "maximum")

    @cached_property
    def formula(self) -> Formula:
        kind = SQUARED if self.of_angles else _KINDS.get(self.name, MANHATTAN)
        return Formula(kind, np.array(self.weights, float))

    @property
    def undefined_for(self) -> str:
        return "all zeros" if self.name == "cosine" else "the same value in every input"

    def defined(self, points: Floats) -> Mask:
        if not self.of_angles:
            return np.ones(len(points), bool)
        size = np.abs(points).max(axis=1, initial=0)
        if self.name == "cosine":
            return np.asarray(size > 0)
        return np.asarray(np.ptp(points, axis=1) > LEAST_SPREAD * size)

    def placed(self, points: Floats) -> Floats:
        """The rows as the formula takes them."""
        weights = self.formula.weights
        if self.name == "spearman":
            points = pd.DataFrame(points).rank(axis=1).to_numpy()
        if self.name in ("correlation", "spearman"):
            points = points - (points * weights).sum(axis=1, keepdims=True) / weights.sum()
        if self.of_angles:
            return self.as_centers(points * np.sqrt(weights))
        if self.name in ("euclidean", "mixed", "canberra"):
            return points
        points = (points != 0 if self.name == "binary" else points) * weights
        return points / self.variables if self.name == "gower" else points

    def as_centers(self, means: Floats) -> Floats:
        """At a length of the root of 1/2, a squared distance is 1 minus the cosine."""
        if not self.of_angles:
            return means
        lengths = np.sqrt(2 * (means * means).sum(axis=1, keepdims=True))
        return np.ascontiguousarray(means / np.where(lengths > 0, lengths, 1))


@subkernel
def measure_by(
    formula: Formula,
    turned: Floats,
    start: int,
    rows: int,
    centers: Floats,
    center: int,
    apart: Floats,
) -> None:
    """Fill `apart` with the distances to a center from some transposed rows."""
    kind = formula.kind
    if kind <= SQUARED:
        measure(turned, start, rows, centers, center, apart)
    else:
        _measure_otherwise(kind, formula.weights, turned, start, rows, centers, center, apart)
    if kind in (EUCLIDEAN, MIXED):
        for place in range(rows):
            apart[place] = np.sqrt(apart[place])


@subkernel
def _measure_otherwise(
    kind: int,
    weights: Floats,
    turned: Floats,
    start: int,
    rows: int,
    centers: Floats,
    center: int,
    apart: Floats,
) -> None:
    for place in range(rows):
        apart[place] = 0.0
    divisors = np.zeros(rows) if kind >= CANBERRA else apart[:0]
    total = 0.0
    if kind == CANBERRA:
        for column in range(len(weights)):
            total += weights[column]
    for column in range(centers.shape[1]):
        values, value, weight = turned[column, start:], centers[center, column], weights[column]
        if kind <= MIXED_SQUARED and weight:
            for place in range(rows):
                apart[place] += weight if values[place] != value else 0.0
        elif kind <= MIXED_SQUARED:
            for place in range(rows):
                apart[place] += (values[place] - value) * (values[place] - value)
        elif kind == MANHATTAN:
            for place in range(rows):
                apart[place] += abs(values[place] - value)
        elif kind == MAXIMUM:
            for place in range(rows):
                apart[place] = max(apart[place], abs(values[place] - value))
        elif kind == CANBERRA:
            # Terms of 0 / 0 are left out, and the others are scaled up to stand for them.
            for place in range(rows):
                size = abs(values[place]) + abs(value)
                apart[place] += weight * abs(values[place] - value) / size if size else 0.0
                divisors[place] += weight / total if size else 0.0
        else:
            # For 0 and 1 this is Jaccard's distance, and it also serves a center's shares.
            for place in range(rows):
                apart[place] += abs(values[place] - value)
                divisors[place] += max(values[place], value)
    for place in range(len(divisors)):
        apart[place] = apart[place] / divisors[place] if divisors[place] else 0.0


@kernel
def fill_table(
    formula: Formula, points: Floats, rows: Rows, centers: Floats, table: Floats
) -> None:
    """The `rows` follow each other without a gap."""
    block, apart = np.zeros((points.shape[1], BLOCK)), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            measure_by(formula, block, 0, BLOCK, centers, center, apart)
            for place in range(taken):
                table[center, np.uint64(rows[first] + place)] = apart[place]
