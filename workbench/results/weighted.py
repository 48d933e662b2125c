"""The rule of clusters that each weigh the inputs in their own way."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.kernels import kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent
from workbench.evaluation.distances import BLOCK, gather, rows_a_chunk
from workbench.evaluation.metrics import least_of
from workbench.results.centers import NearestCenter


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedCenters(NearestCenter):
    kind: ClassVar[str] = "weighted"
    per_cluster: ClassVar[Mapping[str, int]] = {"weights": 1}

    weights: Floats  # each cluster's add up to 1

    def __post_init__(self) -> None:
        if (self.weights < 0).any():
            raise ValueError(self.weights)

    def placed(self, points: Floats) -> Floats:
        """Two rows may be in different clusters, so an input has its mean weight."""
        return np.asarray(points * np.sqrt(self.weights.mean(axis=0) * self.weights.shape[1]))

    def nearest(self, placed: Floats, progress: Progress) -> tuple[Codes, Floats]:
        places, squared = least_of(self._squared, placed, self.centers, progress)
        return places, np.sqrt(squared)

    def distances(self, placed: Floats, progress: Progress) -> Floats:
        return np.sqrt(self._squared(placed, progress)[self.order])

    def _squared(self, placed: Floats, progress: Progress = silent) -> Floats:
        table = np.empty((len(self.centers), len(placed)))

        def fill(span: slice) -> None:
            _fill(placed, np.arange(span.start, span.stop), self.centers, self.weights, table)

        over_chunks(fill, len(placed), rows_a_chunk(self.centers), progress)
        return table


@subkernel
def measure_weighted(
    block: Floats, centers: Floats, weights: Floats, center: int, squared: Floats
) -> None:
    for place in range(BLOCK):
        squared[place] = 0.0
    columns = centers.shape[1]
    # Two columns a pass, since the loop is bound by its loads and stores of `squared`.
    for column in range(0, columns - 1, 2):
        c0, c1 = centers[center, column], centers[center, column + 1]
        w0, w1 = weights[center, column], weights[center, column + 1]
        for place in range(BLOCK):
            d0, d1 = block[column, place] - c0, block[column + 1, place] - c1
            squared[place] = squared[place] + w0 * d0 * d0 + w1 * d1 * d1
    for column in range(columns - columns % 2, columns):
        middle, weight = centers[center, column], weights[center, column]
        for place in range(BLOCK):
            apart = block[column, place] - middle
            squared[place] += weight * apart * apart


@kernel
def _fill(points: Floats, rows: Rows, centers: Floats, weights: Floats, table: Floats) -> None:
    block, squared = np.zeros((points.shape[1], BLOCK)), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            measure_weighted(block, centers, weights, center, squared)
            for place in range(taken):
                table[center, rows[first + place]] = squared[place]
