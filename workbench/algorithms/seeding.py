"""Where k-means starts: greedy k-means++ (Arthur and Vassilvitskii, 2007), and samples of rows."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernels import kernel
from workbench.core.progress import Progress
from workbench.evaluation.metrics import PLAIN, Formula, fill_table


def greedy_start(
    points: Floats,
    weights: Floats,
    clusters: int,
    random: np.random.Generator,
    progress: Progress,
    formula: Formula = PLAIN,
) -> Floats:
    """Each center is the best of a few rows, drawn by their squared distance from those before."""
    trials = 2 + int(np.log(clusters))
    draws = random.random((clusters, trials))
    draws[0] = draws[0, 0]  # the best of several first centers would always be near the middle
    centers = np.empty((clusters, points.shape[1]))
    rows, closest, squared = np.arange(len(points)), np.full(len(points), np.inf), formula.squared()
    candidates, table = np.empty((trials, points.shape[1])), np.empty((trials, len(points)))
    for center in range(clusters):
        progress(center / clusters)
        _draw(points, weights, closest, draws[center], table[0], candidates)
        fill_table(squared, points, rows, candidates, table)
        centers[center] = candidates[_take_best(weights, closest, table)]
    return centers


def rough_middle(points: Floats) -> Floats:
    """The mean of at most 10,000 rows, as a table of one center."""
    return np.asarray(points[:: 1 + len(points) // 10_000].mean(axis=0, keepdims=True))


def weighted_sample(
    points: Floats, importance: Floats, size: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """About `size` rows, and weights with which they stand for all of the rows.

    Half of a row's chance comes from its `importance`, so the far rows that decide the error on
    skewed data are all there (the lightweight coreset of Bachem, Lucic and Krause, 2018).
    """
    if len(points) <= 2 * size:
        return points, np.ones(len(points))
    chance = importance * (size / 2 / (importance.sum() or 1))
    chance += size / 2 / len(points)
    rows = np.flatnonzero(random.random(len(points)) < chance)
    return points[rows], 1 / np.minimum(chance[rows], 1)


@kernel
def _draw(
    points: Floats, weights: Floats, closest: Floats, draws: Floats, running: Floats, drawn: Floats
) -> None:
    total = 0.0
    for row in range(len(points)):
        total += weights[row] * (1.0 if closest[row] == np.inf else closest[row])
        running[row] = total
    for trial in range(len(draws)):
        low, high = 0, len(points) - 1
        while low < high:
            middle = (low + high) // 2
            if running[middle] > draws[trial] * total:
                high = middle
            else:
                low = middle + 1
        for column in range(points.shape[1]):
            drawn[trial, column] = points[low, column]


@kernel
def _take_best(weights: Floats, closest: Floats, table: Floats) -> int:
    """The candidate that leaves the least error. `closest` then counts it as a center."""
    best, lowest = 0, np.inf
    for trial in range(len(table)):
        error = 0.0
        for row in range(len(closest)):
            error += weights[row] * min(closest[row], table[trial, row])
        if error < lowest:
            best, lowest = trial, error
    for row in range(len(closest)):
        closest[row] = min(closest[row], table[best, row])
    return best
