"""Entropy-weighted k-means."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.algorithms.alternating import Alternation, Step
from workbench.algorithms.method import Method
from workbench.algorithms.shared_options import (
    clusters_option,
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
)
from workbench.core.arrays import Floats, Rows
from workbench.core.kernels import kernel
from workbench.core.options import number_option
from workbench.core.parallel import tallied
from workbench.core.progress import Progress, part
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.distances import BLOCK, gather, keep_nearer, rows_a_chunk
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.weighted import WeightedCenters, measure_weighted

# Auto is this share of the squares that a cluster has in a column that tells nothing about it. So
# it follows the cluster's size: with one lambda, the largest takes rows from all the others.
_LAMBDA_SHARE = 0.3
_SWAPS_A_RUN = 2


@dataclass(frozen=True)
class EwKm(Method):
    """K-means in which each cluster weighs the inputs by how tight it is in them.

    By Jing, Ng and Huang (2007): a weight is in proportion to exp(-sum of squares / lambda). An
    iteration costs rows x inputs x clusters.
    """

    when_to_choose: ClassVar[str] = "Many numeric columns, where each group shows in only some."
    score_column: ClassVar[str] = "ewkm"
    weighs_by_scale: ClassVar[bool] = False  # a stretched input would only be weighed down again

    clusters: int = clusters_option()
    seed: int = seed_option()
    runs: int = runs_option()
    lambda_: float | None = number_option(
        None,
        "Lambda",
        "Above 0; the lower it is, the more each cluster's weight goes to its tightest inputs.",
        least=1e-100,
        most=1e250,
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = max_iterations_option()

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        points, given = task.points, task.prepared.weights
        prior = given / given.sum()
        variance = float(np.array([column.var() for column in points.T]) @ prior)
        fixed, per_row = (self.lambda_, 0) if self.lambda_ else (0, _LAMBDA_SHARE * variance)
        alternation = Alternation(
            partial(step, fixed, per_row, prior), self.max_iterations, fresh=prior
        )
        alive = part(progress, 0, 0.85)
        if isinstance(start := task.start, WeightedCenters):
            found = alternation.finish(points, np.hstack([start.centers, start.weights]), alive)
        else:
            found = alternation.best(
                points, self.clusters, self.runs, _SWAPS_A_RUN * self.runs, self.seed, alive
            )
        centers, weights = (half.copy() for half in np.hsplit(found.state, 2))
        rule = WeightedCenters(centers, weights=weights)
        labels, _ = rule.nearest(points, part(progress, 0.85, 0.9))
        notes = unfinished_notes(found.converged, self.max_iterations)
        figures = {"lambda": fixed} if fixed else {"lambda_per_row": per_row}
        return self._result(task, rule, labels, part(progress, 0.9, 1), notes, figures)


def step(
    fixed: float,
    per_row: float,
    prior: Floats,
    points: Floats,
    masses: Floats,
    state: Floats,
    progress: Progress,
) -> Step:
    """A cluster's lambda is `fixed` plus `per_row` for each of its rows.

    The objective measures entropy from the prior weights. That adds a constant to the paper's, and
    keeps it from being negative.
    """
    columns = points.shape[1]
    centers, weights = state[:, :columns].copy(), state[:, columns:].copy()

    def add(start: int, stop: int, tally: Floats) -> None:
        _tally_rows(points, masses, np.arange(start, stop), centers, weights, tally)

    shape = (len(centers), 2 * columns + 1)
    tally = tallied(add, len(points), rows_a_chunk(centers) // 4, shape, progress)
    sums, squares, mass = tally[:, :columns], tally[:, columns:-1], tally[:, -1]
    shifts = sums / np.maximum(mass, 1e-300)[:, None]
    squares = np.maximum(squares - sums * shifts, 0)
    least = squares.min(axis=1)
    lambdas = np.maximum(fixed + per_row * mass, 1e-300)
    with np.errstate(over="ignore"):
        exponents = (least[:, None] - squares) / lambdas[:, None]
    weights = prior * np.exp(exponents)
    totals = weights.sum(axis=1)
    # Through expm1, or a large lambda would round the objective away.
    objective = (least - lambdas * np.log1p(np.expm1(exponents) @ prior)).sum()
    return Step(np.hstack([centers + shifts, weights / totals[:, None]]), float(objective), mass)


@kernel
def _tally_rows(
    points: Floats, masses: Floats, rows: Rows, centers: Floats, weights: Floats, tally: Floats
) -> None:
    """Sums and squares are of differences from the center, which keeps them exact near 1e9."""
    columns = points.shape[1]
    block = np.zeros((columns, BLOCK))
    squared, lowest, winner = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            measure_weighted(block, centers, weights, center, squared)
            keep_nearer(squared, center, lowest, winner)
        for place in range(taken):
            cluster, row = np.uint64(winner[place]), np.uint64(rows[first + place])
            mass = masses[row]
            for column in range(columns):
                apart = points[row, column] - centers[cluster, column]
                tally[cluster, column] += mass * apart
                tally[cluster, np.uint64(columns + column)] += mass * apart * apart
            tally[cluster, 2 * columns] += mass
