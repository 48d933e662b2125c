"""The distances that rows can be compared by. The definitions are those of R's `dist`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Mask, Rows
from workbench.core.kernels import kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent
from workbench.evaluation.distances import BLOCK, gather, measure, rows_a_chunk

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
EUCLIDEAN, SQUARED, MANHATTAN, MAXIMUM, CANBERRA, JACCARD = range(6)
_FORMULAS = {"euclidean": EUCLIDEAN, "maximum": MAXIMUM, "canberra": CANBERRA, "binary": JACCARD}


@dataclass(frozen=True)
class Metric:
    """A distance, as a change of the rows followed by one of a few formulas."""

    name: str = "euclidean"
    variables: int = 1  # for Gower's mean, in which a category's indicators count as one

    @property
    def of_angles(self) -> bool:
        return self.name in ("cosine", "correlation", "spearman")

    @property
    def of_differences(self) -> bool:
        return self.name in ("euclidean", "manhattan", "maximum")

    @property
    def formula(self) -> int:
        return SQUARED if self.of_angles else _FORMULAS.get(self.name, MANHATTAN)

    @property
    def undefined_for(self) -> str:
        return "all zeros" if self.name == "cosine" else "the same value in every input"

    def defined(self, points: Floats) -> Mask:
        if not self.of_angles:
            return np.ones(len(points), bool)
        size = np.abs(points).max(axis=1, initial=0)
        return np.asarray(
            size > 0 if self.name == "cosine" else np.ptp(points, axis=1) > 1e-12 * size
        )

    def placed(self, points: Floats) -> Floats:
        """The rows as the formula takes them."""
        if self.name == "spearman":
            points = pd.DataFrame(points).rank(axis=1).to_numpy()
        if self.name in ("correlation", "spearman"):
            points = points - points.mean(axis=1, keepdims=True)
        if self.name == "binary":
            return np.array(points != 0, float)
        return points / self.variables if self.name == "gower" else self.as_centers(points)

    def as_centers(self, means: Floats) -> Floats:
        """At a length of the root of 1/2, a squared distance is 1 minus the cosine."""
        if not self.of_angles:
            return means
        lengths = np.sqrt(2 * (means * means).sum(axis=1, keepdims=True))
        return np.ascontiguousarray(means / np.where(lengths > 0, lengths, 1))

    def between(self, placed: Floats, centers: Floats, progress: Progress = silent) -> Floats:
        """A row for each center, and a column for each point."""
        table = np.empty((len(centers), len(placed)))

        def fill(span: slice) -> None:
            _fill(self.formula, placed, np.arange(span.start, span.stop), centers, table)

        over_chunks(fill, len(placed), max(BLOCK, rows_a_chunk(centers) // 4), progress)
        return table


@kernel
def measure_by(
    formula: int, turned: Floats, start: int, rows: int, centers: Floats, center: int, apart: Floats
) -> None:
    """Fill `apart` with the distances to a center from some transposed rows."""
    if formula <= SQUARED:
        measure(turned, start, rows, centers, center, apart)
        for place in range(rows if formula == EUCLIDEAN else 0):
            apart[place] = np.sqrt(apart[place])
        return
    columns, divisors = centers.shape[1], np.zeros(rows if formula >= CANBERRA else 0)
    for place in range(rows):
        apart[place] = 0.0
    for column in range(columns):
        values, value = turned[column, start:], centers[center, column]
        if formula == MANHATTAN:
            for place in range(rows):
                apart[place] += abs(values[place] - value)
        elif formula == MAXIMUM:
            for place in range(rows):
                apart[place] = max(apart[place], abs(values[place] - value))
        elif formula == CANBERRA:
            # Terms of 0 / 0 are left out, and the others are scaled up to stand for them.
            for place in range(rows):
                size = abs(values[place]) + abs(value)
                apart[place] += abs(values[place] - value) / size if size else 0.0
                divisors[place] += 1 / columns if size else 0.0
        else:
            # For 0 and 1 this is Jaccard's distance, and it also serves a center's shares.
            for place in range(rows):
                apart[place] += abs(values[place] - value)
                divisors[place] += max(values[place], value)
    for place in range(len(divisors)):
        apart[place] = apart[place] / divisors[place] if divisors[place] else 0.0


@kernel
def _fill(formula: int, points: Floats, rows: Rows, centers: Floats, table: Floats) -> None:
    block, apart = np.zeros((points.shape[1], BLOCK)), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            measure_by(formula, block, 0, BLOCK, centers, center, apart)
            for place in range(taken):
                table[center, np.uint64(rows[first + place])] = apart[place]
