"""Sharing a row out among the clusters, by its distances from their centers."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernels import kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress

_CELLS_A_CHUNK = 200_000


def shares_by_distance(table: Floats, power: float, progress: Progress) -> Floats:
    """Replace each column of distances by shares in proportion to 1 / distance ** power."""

    def replace(span: slice) -> None:
        ratios = np.array(table[:, span], order="C")
        shares, rows = np.empty_like(ratios), ratios.shape[1]
        share_out(ratios, float(power), shares, np.empty(rows), np.empty(rows))
        table[:, span] = shares

    over_chunks(replace, table.shape[1], max(1, _CELLS_A_CHUNK // len(table)), progress)
    return table


@kernel
def share_out(table: Floats, power: float, shares: Floats, closest: Floats, top: Floats) -> None:
    """Fill in the shares, and each row's `closest` distance and `top` share.

    The distances in `table` become the closest's ratio to each. A ratio is at most 1, so no power
    overflows, and it is 1 for a row on a center.
    """
    clusters, rows = table.shape
    for place in range(rows):
        closest[place], top[place] = np.inf, 0.0
    for center in range(clusters):
        for place in range(rows):
            apart = table[center, place]
            closest[place] = apart if apart < closest[place] else closest[place]
    for center in range(clusters):
        ratios, own = table[center], shares[center]
        for place in range(rows):
            ratios[place] = (
                closest[place] / ratios[place] if ratios[place] > closest[place] else 1.0
            )
        if power == 1 or power == 2:
            for place in range(rows):
                own[place] = ratios[place] * (ratios[place] if power == 2 else 1.0)
        else:
            for place in range(rows):
                own[place] = ratios[place] ** power
        for place in range(rows):
            top[place] += own[place]
    for place in range(rows):
        top[place] = 1 / top[place]
    for center in range(clusters):
        for place in range(rows):
            shares[center, place] *= top[place]
