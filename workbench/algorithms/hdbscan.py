"""Running scikit-learn's HDBSCAN in a process that Stop can end.

That process imports this file, so it takes in little.
"""

import numpy as np

from workbench.core.arrays import Codes, Floats
from workbench.core.isolation import isolated
from workbench.core.progress import Progress

# A search tree is no help among many inputs, and a matrix of this many rows takes 200 MB.
_MANY_INPUTS, _ROWS_FOR_A_MATRIX = 30, 5000


def hdbscan(points: Floats, min_size: int, neighbors: int, progress: Progress) -> Codes:
    """Each row's cluster from 0, or -1 for noise."""
    seconds = hdbscan_seconds(points)
    return isolated(_labels, points, min_size, neighbors, progress=progress, seconds=seconds)


def hdbscan_seconds(points: Floats) -> float:
    rows, inputs = points.shape
    return float(rows**2 * (inputs + 2) * 7e-10)


def _labels(points: Floats, min_size: int, neighbors: int) -> Codes:
    from sklearn.cluster import HDBSCAN

    rows, inputs = points.shape
    algorithm = "brute" if inputs >= _MANY_INPUTS and rows <= _ROWS_FOR_A_MATRIX else "auto"
    model = HDBSCAN(min_size, neighbors, algorithm=algorithm, copy=False).fit(points)
    return np.asarray(model.labels_, np.int32)
