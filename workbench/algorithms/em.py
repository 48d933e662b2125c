"""A mixture's components, and scikit-learn's EM on them.

The rows come in units of their own resolution, and 1 is added to every variance.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.scikit import fitted
from workbench.core.arrays import Array, Codes, Floats
from workbench.core.progress import Progress
from workbench.results.soft import Gaussians

_WANTED = ("weights_", "means_", "covariances_", "lower_bound_", "converged_")


class Components(NamedTuple):
    shape: str
    proportions: Floats
    means: Floats
    covariances: Floats  # whole matrices, whatever the shape
    likelihood: float  # its logarithm, for a row
    converged: bool = False

    def bic(self, rows: int, likelihood: float) -> float:
        k, inputs = self.means.shape
        matrix = inputs * (inputs + 1) // 2
        shapes = {"full": k * matrix, "tied": matrix, "diag": k * inputs}[self.shape]
        return float((shapes + k * inputs + k - 1) * np.log(rows) - 2 * rows * likelihood)


def has_enough_rows(shape: str, sizes: Array, inputs: int) -> bool:
    """With fewer, a cluster lies flat, and its likelihood is as high as the resolution allows."""
    if shape == "tied":
        return bool(sizes.sum() >= inputs + 2 * len(sizes))
    return bool(sizes.min() >= 2 + (inputs if shape == "full" else 1))


def of_labels(
    points: Floats, labels: Codes, clusters: int, shape: str, progress: Progress
) -> Components:
    groups, identity = [points[labels == code] for code in range(clusters)], np.eye(points.shape[1])
    sizes = np.array([max(len(group), 1) for group in groups])
    groups, proportions = [group if len(group) else points for group in groups], sizes / sizes.sum()
    means = np.array([group.mean(axis=0) for group in groups])
    covariances = np.array([np.cov(group.T, ddof=0) + identity for group in groups])
    if shape == "tied":
        covariances[:] = np.tensordot(proportions, covariances, 1)
    covariances *= identity if shape == "diag" else 1
    rule = Gaussians(means, proportion=proportions, covariance=covariances)
    return Components(
        shape, proportions, means, covariances, rule.log_likelihood(points, progress) / len(points)
    )


def improved(
    points: Floats, start: Components, tolerance: float, most_iterations: int, progress: Progress
) -> Components:
    roots = np.linalg.inv(np.linalg.cholesky(start.covariances))
    precisions = np.einsum("kji,kjl->kil", roots, roots)
    compact = {"full": precisions, "tied": precisions[0], "diag": np.diagonal(precisions, 0, 1, 2)}
    keywords = {
        "n_components": len(start.means),
        "covariance_type": start.shape,
        "tol": tolerance,
        "reg_covar": 1,
        "max_iter": most_iterations,
        "weights_init": start.proportions,
        "means_init": start.means,
        "precisions_init": compact[start.shape],
    }
    seconds = em_seconds(8 * len(points), points.shape[1], len(start.means))
    found = Components(
        start.shape,
        *fitted("mixture.GaussianMixture", keywords, points, _WANTED, progress, seconds),
    )
    covariances = found.covariances
    if start.shape == "diag":
        covariances = covariances[:, None] * np.eye(points.shape[1])
    return found._replace(covariances=np.broadcast_to(covariances, start.covariances.shape))


def em_seconds(row_iterations: float, inputs: int, clusters: int) -> float:
    return row_iterations * clusters * (50 + 8 * inputs + 0.1 * inputs**2) * 1e-9
