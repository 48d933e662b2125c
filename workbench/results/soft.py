"""Rules that give every row a share in every cluster."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress
from workbench.evaluation.distances import BLOCK, gather
from workbench.evaluation.metrics import first_least
from workbench.evaluation.shares import shares_by_distance
from workbench.results.centers import NearestCenter

SHAPES = {"full": "Each its own", "tied": "All alike", "diag": "Along the axes"}


@dataclass(frozen=True, eq=False, kw_only=True)
class FuzzyCenters(NearestCenter):
    kind: ClassVar[str] = "fuzzy"
    constants: ClassVar[tuple[str, ...]] = ("fuzziness",)
    share_name: ClassVar[str] = "membership"

    fuzziness: float

    def __post_init__(self) -> None:
        if not self.fuzziness > 1:
            raise ValueError(self.fuzziness)

    def shares(self, placed: Floats, progress: Progress) -> Floats:
        power = 2 / (self.fuzziness - 1)
        return shares_by_distance(self.distances(placed, progress), power, progress)


@dataclass(frozen=True, eq=False, kw_only=True)
class Gaussians(NearestCenter):
    """A row goes to its likeliest component, and distances are Mahalanobis's."""

    kind: ClassVar[str] = "gaussian"
    per_cluster: ClassVar[Mapping[str, int]] = {"proportion": 0, "covariance": 2}
    share_name: ClassVar[str] = "probability"

    proportion: Floats
    covariance: Floats

    def __post_init__(self) -> None:
        if not (self.proportion > 0).all():
            raise ValueError(self.proportion)
        _ = self.whitening  # raises unless they are covariances

    @property
    def heeds_scales(self) -> bool:
        return False

    @property
    def shape(self) -> str:
        """The narrowest of `SHAPES` that describes the covariances."""
        if self.covariance.shape[1] > 1 and not np.triu(self.covariance, 1).any():
            return "diag"
        if len(self.centers) > 1 and (self.covariance == self.covariance[0]).all():
            return "tied"
        return "full"

    def nearest(self, placed: Floats, progress: Progress) -> tuple[Codes, Floats]:
        places, distances = np.empty(len(placed), np.int32), np.empty(len(placed))

        def search(span: slice) -> None:
            squared = self._squared(placed[span])
            costs = -self._log_densities(squared)
            places[span] = first_least(costs, costs.min(axis=0))
            distances[span] = np.sqrt(squared[places[span], np.arange(squared.shape[1])])

        over_chunks(search, len(placed), self.rows_a_chunk, progress)
        return places, distances

    def shares(self, placed: Floats, progress: Progress) -> Floats:
        table = np.empty((len(self.centers), len(placed)))

        def fill(span: slice) -> None:
            table[self.codes, span] = self.shares_and_likelihood(placed[span])[0]

        over_chunks(fill, len(placed), self.rows_a_chunk, progress)
        return table

    def log_likelihood(self, placed: Floats, progress: Progress) -> float:
        def of(span: slice) -> float:
            return self.shares_and_likelihood(placed[span])[1]

        return sum(over_chunks(of, len(placed), self.rows_a_chunk, progress))

    def shares_and_likelihood(self, placed: Floats) -> tuple[Floats, float]:
        """For a chunk of rows: their shares in the order of the centers, and the log likelihood."""
        logs = self._log_densities(self._squared(placed))
        highest = logs.max(axis=0)
        relative = np.exp(np.subtract(logs, highest, out=logs), out=logs)
        totals = sum(relative)  # row by row, so that a row's sum is the same in any company
        return np.divide(relative, totals, out=relative), float((np.log(totals) + highest).sum())

    @cached_property
    def whitening(self) -> Floats:
        """Lower triangles that turn each component into a ball of unit variance."""
        return np.ascontiguousarray(np.linalg.inv(np.linalg.cholesky(self.covariance)))

    @property
    def rows_a_chunk(self) -> int:
        return max(BLOCK, min(8_192, WORK_A_CALL // self.covariance.size))

    def _squared(self, placed: Floats) -> Floats:
        table = np.empty((len(self.centers), len(placed)))
        _fill_whitened(placed, np.arange(len(placed)), self.centers, self.whitening, table)
        return np.fmin(table, 1e300, out=table)

    @cached_property
    def peaks(self) -> Floats:
        """The logarithm of each component's density at its center, times its share."""
        narrowness = np.log(np.diagonal(self.whitening, 0, 1, 2) / np.sqrt(2 * np.pi)).sum(axis=1)
        return np.asarray(np.log(self.proportion / self.proportion.sum()) + narrowness)

    def _log_densities(self, squared: Floats) -> Floats:
        return np.asarray(self.peaks[:, None] - squared / 2)


@kernel
def _fill_whitened(
    points: Floats, rows: Rows, centers: Floats, whitening: Floats, table: Floats
) -> None:
    """A matrix product would round a row differently in different company."""
    columns = points.shape[1]
    block, along, squared = np.zeros((columns, BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            squared[:] = 0.0
            for axis in range(columns):
                along[:] = 0.0
                for column in range(axis + 1):
                    factor, middle = whitening[center, axis, column], centers[center, column]
                    for place in range(BLOCK):
                        along[place] += factor * (block[column, place] - middle)
                for place in range(BLOCK):
                    squared[place] += along[place] * along[place]
            for place in range(taken):
                table[center, first + place] = squared[place]
