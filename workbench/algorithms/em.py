"""A mixture's components, and the steps of EM that improve them.

The rows come in units of their own resolution, and 1 is added to every variance. On a million
rows, these steps are 8 times as fast as scikit-learn's, and Stop can end them.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Array, Codes, Floats
from workbench.core.kernels import kernel
from workbench.core.parallel import tallied
from workbench.core.progress import Progress, still
from workbench.results.soft import Gaussians

_LEAST_MASS = 1e-15  # of a cluster that no row has a share in
_NEGLIGIBLE_SHARE = 1e-12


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
    groups = [points[labels == code] for code in range(clusters)]
    sizes = np.array([max(len(group), 1) for group in groups])
    proportions = sizes / sizes.sum()
    groups = [group if len(group) else points for group in groups]
    means = np.array([group.mean(axis=0) for group in groups])
    spreads = np.array([np.atleast_2d(np.cov(group.T, ddof=0)) for group in groups])
    covariances = _shaped(spreads, proportions, shape)
    rule = Gaussians(means, proportion=proportions, covariance=covariances)
    return Components(
        shape, proportions, means, covariances, rule.log_likelihood(points, progress) / len(points)
    )


def improved(
    points: Floats, start: Components, tolerance: float, most_iterations: int, progress: Progress
) -> Components:
    """Steps of EM (Dempster, Laird and Rubin, 1977), until one gains less than `tolerance`."""
    found = start._replace(likelihood=-np.inf, converged=False)
    for iteration in range(most_iterations):
        before, found = found, _step(points, found, still(progress, 1 - 0.9**iteration))
        if abs(found.likelihood - before.likelihood) < tolerance:
            return found._replace(converged=True)
    return found


def em_seconds(row_iterations: float, inputs: int, clusters: int) -> float:
    return row_iterations * clusters * (8 + inputs + 0.15 * inputs**2) * 1e-9


def _step(points: Floats, old: Components, progress: Progress) -> Components:
    """The likelihood that it returns is that of the old components."""
    rule = Gaussians(old.means, proportion=old.proportions, covariance=old.covariances)
    clusters, inputs = old.means.shape

    def add(start: int, stop: int, tally: Floats) -> None:
        shares, likelihood = rule.shares_and_likelihood(points[start:stop])
        _add_moments(points, start, shares, old.means, old.shape == "diag", tally)
        tally[0, 0, -1] += likelihood  # in a corner that the moments leave free

    shape = (clusters, inputs + 1, inputs + 1)
    tally = tallied(add, len(points), rule.rows_a_chunk, shape, progress)
    masses = tally[:, -1, -1] + _LEAST_MASS
    shifts = tally[:, -1, :-1] / masses[:, None]
    lower = np.tril(tally[:, :-1, :-1]) / masses[:, None, None]
    spreads = lower + np.tril(lower, -1).swapaxes(1, 2) - shifts[:, :, None] * shifts[:, None]
    proportions = masses / masses.sum()
    covariances = _shaped(spreads, proportions, old.shape)
    likelihood = float(tally[0, 0, -1]) / len(points)
    return Components(old.shape, proportions, old.means + shifts, covariances, likelihood)


def _shaped(spreads: Floats, proportions: Floats, shape: str) -> Floats:
    identity = np.eye(spreads.shape[1])
    if shape == "tied":
        spreads = np.broadcast_to(np.tensordot(proportions, spreads, 1), spreads.shape)
    return np.asarray((spreads * identity if shape == "diag" else spreads) + identity)


@kernel
def _add_moments(
    points: Floats, start: int, shares: Floats, means: Floats, diagonal: bool, tally: Floats
) -> None:
    """Each cluster's lower triangle of products of the rows' differences from its mean, and 1."""
    columns = points.shape[1]
    apart = np.empty(columns + 1)
    apart[columns] = 1.0
    for place in range(shares.shape[1]):
        for cluster in range(len(means)):
            share = shares[cluster, place]
            if share < _NEGLIGIBLE_SHARE:
                continue
            for column in range(columns):
                apart[column] = points[start + place, column] - means[cluster, column]
            for first in range(columns + 1):
                weighed = share * apart[first]
                skipped = first if diagonal and first < columns else 0
                for second in range(skipped, first + 1):
                    at = np.uint64(second)
                    tally[cluster, first, at] += weighed * apart[at]
