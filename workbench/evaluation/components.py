"""Principal components, by decompositions that Stop can end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.isolation import isolated
from workbench.core.parallel import chunks
from workbench.core.progress import Progress, silent, still

_CELLS_A_CHUNK = 1_000_000
# Rows times columns times the lesser of the two, that one core gets through in a second.
_SINGULAR_PACE, _EIGEN_PACE = 2e9, 6e9
_SECONDS_UNSTOPPED = 0.2


@dataclass(frozen=True, eq=False)
class Components:
    mean: Floats
    loadings: Floats  # a row a component; its largest loading is positive
    variances: Floats
    total_variance: float

    def project(self, points: Floats) -> Floats:
        """A row for each component, and a column for each point."""
        spans = chunks(len(points), max(1, _CELLS_A_CHUNK // points.shape[1]))
        return np.hstack([self.loadings @ (points[span] - self.mean).T for span in spans])


def principal_components(points: Floats, most: int = 2, progress: Progress = silent) -> Components:
    rows, columns = points.shape
    mean = np.einsum("ij->j", points) / rows
    if columns > rows:
        singular, axes = singular_axes(points - mean, still(progress, 0))
        squares = singular**2
    else:
        scatter = np.zeros((columns, columns))
        for span in chunks(rows, max(1, _CELLS_A_CHUNK // columns)):
            progress(span.start / rows)
            centered = points[span] - mean
            scatter += centered.T @ centered
        values, vectors = _stoppable(np.linalg.eigh, scatter, _EIGEN_PACE, still(progress, 1))
        squares, axes = np.maximum(values[::-1], 0), vectors.T[::-1]
    axes = axes[:most]
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    variances = squares / max(rows - 1, 1)
    return Components(mean, axes * signs[:, None], variances[:most], float(variances.sum()))


def singular_axes(matrix: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The singular values from the largest, and a row with the direction of each."""
    return _stoppable(_singular_axes, matrix, _SINGULAR_PACE, progress)


def _singular_axes(matrix: Floats) -> tuple[Floats, Floats]:
    return np.linalg.svd(matrix, full_matrices=False)[1:]


def _stoppable(
    decompose: Callable[[Floats], tuple[Floats, Floats]],
    matrix: Floats,
    pace: float,
    progress: Progress,
) -> tuple[Floats, Floats]:
    seconds = matrix.size * min(matrix.shape) / pace
    if seconds < _SECONDS_UNSTOPPED:
        return decompose(matrix)
    return isolated(decompose, matrix, progress=progress, seconds=seconds)
