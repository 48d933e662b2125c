"""Sharing a row out among the clusters, by its distances from their centers."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress

CELLS_A_CHUNK = 50_000


def shares_by_distance(table: Floats, power: float, progress: Progress) -> Floats:
    """Replace each column of distances by shares in proportion to 1 / distance ** power."""

    def replace(span: slice) -> None:
        pulls = raised(nearness(table[:, span])[0], power)
        # NumPy would add up a lone column in another order, and a row must score the same alone.
        table[:, span] = pulls / sum(pulls)

    over_chunks(replace, table.shape[1], max(1, CELLS_A_CHUNK // len(table)), progress)
    return table


def nearness(table: Floats) -> tuple[Floats, Floats]:
    """Turn distances into the closest one's ratio to each. Returns them, and the closest.

    A ratio is at most 1, so no power of it overflows, and it is 1 for a row on a center.
    """
    closest = table.min(axis=0)
    with np.errstate(invalid="ignore"):
        np.divide(closest, table, out=table)
    if not closest.all():
        np.fmin(table, 1, out=table)
    return table, closest


def raised(ratios: Floats, power: float) -> Floats:
    """Through the logarithm, which takes NumPy two thirds of the time of a power."""
    if power in (1, 2):
        return ratios**power
    with np.errstate(divide="ignore"):
        logs = np.log(ratios)
    return np.exp(np.multiply(logs, power, out=logs), out=logs)
