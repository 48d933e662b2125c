"""Judging clusters against reference data: like the real rows, but with no groups in them.

K-means cuts any cloud into tidy pieces, and plain noise reaches a silhouette of 0.4 to 0.7. What
counts is how much better the real rows do than noise of the same spread, skew and correlation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, still
from workbench.evaluation.metrics import PLAIN, Formula
from workbench.evaluation.silhouette import silhouettes_in

_REFERENCES = 8
_PEAKS_TRIED = 25
# Past chance by this much in both measures. Noise of many shapes and sizes stays below it.
_CLEAR_MARGIN = 0.04
_BORDER = 0.25  # of the way from the middle between two centers to either
_FEWEST_ON_A_BORDER, _EMPTY_BORDER = 12, 0.1


class Fit(NamedTuple):
    labels: Codes
    error: float  # the within sum of squares
    placed: Floats | None = None  # the rows as its own distance takes them, if that differs


@dataclass(frozen=True)
class Comparison:
    lead: float  # in silhouette
    clear: bool
    best_cluster: float = np.inf  # a silhouette beyond what any one cluster of the noise has


def compare_with_noise(
    points: Floats,
    fits: Sequence[Fit],
    refit: Callable[[Floats, np.random.Generator, Progress], Sequence[Fit]],
    seed: int,
    progress: Progress,
    formula: Formula = PLAIN,
    categories: Sequence[Rows] = (),
) -> list[Comparison]:
    """One comparison for each of `fits`. `refit` makes the same list of fits for other rows.

    Each of `categories` has the places of the columns that stand for one.
    """
    if not fits:
        return []
    random, *randoms = np.random.default_rng(seed).spawn(_REFERENCES + 1)
    tables = references_for(points, categories, random, part(progress, 0, 0.1))
    references = [next(tables) for _ in randoms]

    def measured(rows: Floats, found: Sequence[Fit], alive: Progress) -> Floats:
        figures, last = [], None
        for fit in found:
            if (own := rows if fit.placed is None else fit.placed) is not last:
                last, apart = own, formula.between(own, own, alive)
                total = own.var(axis=0).sum() * len(own) or 1
            tightness = -np.log(max(fit.error / total, 1e-9))
            figures.append((tightness, *_widths(apart, fit.labels), _on_borders(own, fit.labels)))
        return np.transpose(figures)

    def on_reference(index: int) -> Floats:
        alive = still(progress, 0.1 + 0.9 * index / _REFERENCES)
        return measured(references[index], refit(references[index], randoms[index], alive), alive)

    real = measured(points, fits, still(progress, 0.1))
    noise = np.array(in_parallel(on_reference, range(_REFERENCES)))
    usual, spread = noise.mean(axis=0), noise.std(axis=0, ddof=1)
    beyond_chance = ((real - usual)[:2] - np.array([[3], [2]]) * spread[:2]).min(axis=0)
    # Columns of noise thin out any lead, but leave a gap between the clusters as empty as it was.
    fewest = noise[:, 3].min(axis=0)
    has_gap = (fewest >= _FEWEST_ON_A_BORDER) & (real[3] < _EMPTY_BORDER * fewest)
    are_clear = (beyond_chance > _CLEAR_MARGIN) | (has_gap & (real[1] > usual[1]))
    return [
        Comparison(float(lead), bool(clear), float(best + 2 * _CLEAR_MARGIN))
        for lead, clear, best in zip(
            real[1] - usual[1], are_clear, noise[:, 2].max(axis=0), strict=True
        )
    ]


def _on_borders(rows: Floats, labels: Codes) -> int:
    """How many rows lie about midway between their own center and another."""
    labels = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    centers = np.array([rows[labels == each].mean(axis=0) for each in range(labels.max() + 1)])
    squares = PLAIN.squared().between(np.vstack([rows, centers]), centers).T
    to_centers, apart = squares[: len(rows)], squares[len(rows) :][labels]
    beyond = to_centers - to_centers[np.arange(len(rows)), labels, None]
    return int(np.count_nonzero((beyond < _BORDER * apart).any(axis=1)))


def references_for(
    points: Floats, categories: Sequence[Rows], random: np.random.Generator, progress: Progress
) -> Iterator[Floats]:
    numbers = np.setdiff1d(np.arange(points.shape[1]), [at for each in categories for at in each])
    tables = without_groups(points[:, numbers], random, progress)
    while True:
        reference = np.empty(points.shape)
        # Among categories, values that go together are the groups: so each is shuffled on its own.
        for places in categories:
            reference[:, places] = random.permutation(points[:, places])
        if len(numbers):
            reference[:, numbers] = next(tables)
        yield reference


def _widths(apart: Floats, labels: Codes) -> tuple[float, float]:
    """The mean silhouette of all the rows, and of the best cluster."""
    if labels.min() == labels.max():
        return 0, 0
    widths = silhouettes_in(apart, labels)
    return widths.mean(), (np.bincount(labels, widths) / np.maximum(np.bincount(labels), 1)).max()


def without_groups(
    points: Floats, random: np.random.Generator, progress: Progress
) -> Iterator[Floats]:
    """Tables of the shape of `points`, from a Gaussian copula over single-peaked columns."""
    from scipy.special import ndtri

    rows = len(points)
    shapes = np.column_stack(in_parallel(_single_peaked, list(np.sort(points.T)), progress))
    # Ties are ranked at random, or the order of the rows would correlate discrete columns.
    ranks = np.lexsort((random.random(points.shape), points), axis=0).argsort(axis=0)
    _, spreads, axes = np.linalg.svd(ndtri((ranks + 0.5) / rows), full_matrices=False)
    middle, scales = points.mean(axis=0), np.where(np.ptp(points, axis=0), points.std(axis=0), 1)
    _, sizes, directions = np.linalg.svd((points - middle) / scales, full_matrices=False)
    # A sum that holds in every row, as of shares or of a total, holds in the noise too.
    fixed = directions[(sizes < 1e-3 * sizes[0]) & (rows > 2 * points.shape[1])]
    while True:
        progress(1)
        if points.shape[1] == 1:  # in any order it would be the same, with none of a sample's lumps
            yield random.choice(shapes, rows)
            continue
        normal = random.normal(size=(rows, len(spreads))) @ (spreads[:, None] * axes)
        noise = np.take_along_axis(shapes, normal.argsort(axis=0).argsort(axis=0), axis=0)
        yield noise - (noise - middle) / scales @ fixed.T @ fixed * scales


def _single_peaked(ordered: Floats) -> Floats:
    """Sorted values with their valleys filled in: the gaps shrink to one peak, then widen."""
    from scipy.optimize import isotonic_regression

    levels, firsts, ties = np.unique(ordered - ordered[0], return_index=True, return_counts=True)
    if len(levels) == 1:
        return ordered
    # A grid of counts or ratings is not a row of groups: smooth it first, and restore it after.
    step = max(np.diff(levels).min(), levels[-1] * 1e-12)
    within_tie = (np.arange(len(ordered)) - firsts.repeat(ties) + 0.5) / ties.repeat(ties) - 0.5
    smooth = levels.repeat(ties) + step * within_tie
    gaps = np.diff(smooth)

    def with_peak_at(place: int) -> Floats:
        before = isotonic_regression(gaps[:place], increasing=False).x
        return np.concatenate([smooth[:1], before, isotonic_regression(gaps[place:]).x]).cumsum()

    places = np.unique(np.linspace(0, len(gaps), _PEAKS_TRIED).astype(int))
    closest = min(map(with_peak_at, places), key=lambda values: np.square(values - smooth).sum())
    return np.asarray(ordered[0] + np.round(closest / step) * step)
