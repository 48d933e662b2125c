"""The first principal components, for drawing many columns in two dimensions."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.parallel import chunks
from workbench.core.progress import Progress, silent

_CELLS_A_CHUNK = 1_000_000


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
        _, singular, axes = np.linalg.svd(points - mean, full_matrices=False)
        squares = singular**2
    else:
        scatter = np.zeros((columns, columns))
        for span in chunks(rows, max(1, _CELLS_A_CHUNK // columns)):
            progress(span.start / rows)
            centered = points[span] - mean
            scatter += centered.T @ centered
        values, vectors = np.linalg.eigh(scatter)
        squares, axes = np.maximum(values[::-1], 0), vectors.T[::-1]
    axes = axes[:most]
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    variances = squares / max(rows - 1, 1)
    return Components(mean, axes * signs[:, None], variances[:most], float(variances.sum()))
