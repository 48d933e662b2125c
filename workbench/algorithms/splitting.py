"""What each cluster would gain from a second center, and where the two would stand."""

import numpy as np

from workbench.core.arrays import Codes, Floats
from workbench.core.kernels import kernel

_STEPS = 4


def try_splits(
    points: Floats, weights: Floats, labels: Codes, centers: Floats, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """A few steps of 2-means inside every cluster at once, from a random cut through its center.

    Returns the falls in the error, and the new centers as an array of 2 x clusters x columns.
    """
    across, level = random.normal(size=centers.shape), np.zeros(len(centers))
    for _ in range(_STEPS):
        halves, mass = np.zeros((2, *centers.shape)), np.full((2, len(centers)), 1e-100)
        _sum_halves(points, weights, labels, centers, across, level, halves, mass)
        halves /= mass[:, :, None]
        across = halves[1] - halves[0]
        level = (across * (halves[0] + halves[1])).sum(axis=1) / 2
    gains = (across * across).sum(axis=1) * mass[0] * mass[1] / (mass[0] + mass[1])
    return gains, halves + centers


@kernel
def _sum_halves(
    points: Floats,
    weights: Floats,
    labels: Codes,
    centers: Floats,
    across: Floats,
    level: Floats,
    sums: Floats,
    mass: Floats,
) -> None:
    for row in range(len(points)):
        cluster, along = np.uint64(labels[row]), 0.0
        for column in range(points.shape[1]):
            along += (points[row, column] - centers[cluster, column]) * across[cluster, column]
        side, weight = np.uint64(along > level[cluster]), weights[row]
        mass[side, cluster] += weight
        for column in range(points.shape[1]):
            sums[side, cluster, column] += weight * (points[row, column] - centers[cluster, column])
