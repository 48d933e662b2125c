"""Judging clusters against reference data: like the real rows, but with no groups in them.

K-means cuts any cloud into tidy pieces, and plain noise reaches a silhouette of 0.4 to 0.7. What
counts is how much better the real rows do than noise of the same spread, skew and correlation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.progress import Progress, part, still
from workbench.evaluation.components import singular_axes
from workbench.evaluation.metrics import PLAIN, Formula
from workbench.evaluation.silhouette import silhouettes_in

_REFERENCES = 8
_PEAKS_TRIED = 25
# Past chance by this much in both measures. Noise of many shapes and sizes stays below it.
_CLEAR_MARGIN = 0.04
_DEVIATIONS_IN_TIGHTNESS, _DEVIATIONS_IN_SILHOUETTE = 3, 2  # of the noise, that chance may reach
_FLAT = 1e-3  # of the widest spread: in a direction with less, the rows don't vary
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


class _Figures(NamedTuple):
    """What a fit is judged by."""

    tightness: float
    silhouette: float
    best_cluster: float  # its silhouette
    on_borders: int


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

    def on_reference(index: int) -> list[_Figures]:
        alive = still(progress, 0.1 + 0.9 * index / _REFERENCES)
        found = refit(references[index], randoms[index], alive)
        return list(_measured(references[index], found, formula, alive))

    real = list(_measured(points, fits, formula, still(progress, 0.1)))
    noise = in_parallel(on_reference, range(_REFERENCES))
    return [_compared(own, others) for own, *others in zip(real, *noise, strict=True)]


def _measured(
    points: Floats, fits: Sequence[Fit], formula: Formula, progress: Progress
) -> Iterator[_Figures]:
    """Fits that place the rows alike share one table of distances."""
    for _, group in groupby(fits, lambda fit: id(fit.placed)):
        alike = list(group)
        rows = points if alike[0].placed is None else alike[0].placed
        total = rows.var(axis=0).sum() * len(rows) or 1
        all_widths = silhouettes_in(formula.among(rows, progress), [fit.labels for fit in alike])
        for fit, widths in zip(alike, all_widths, strict=True):
            tightness = -np.log(max(fit.error / total, 1e-9))
            by_cluster = np.bincount(fit.labels, widths) / np.maximum(np.bincount(fit.labels), 1)
            on_borders = _on_borders(rows, fit.labels)
            yield _Figures(tightness, widths.mean(), by_cluster.max(), on_borders)


def _compared(real: _Figures, noise: Sequence[_Figures]) -> Comparison:
    tightness, silhouette, best_cluster, on_borders = np.transpose(noise)
    lead = real.silhouette - silhouette.mean()
    beyond_chance = min(
        real.tightness - tightness.mean() - _DEVIATIONS_IN_TIGHTNESS * tightness.std(ddof=1),
        lead - _DEVIATIONS_IN_SILHOUETTE * silhouette.std(ddof=1),
    )
    # Columns of noise thin out any lead, but leave a gap between the clusters as empty as it was.
    fewest = on_borders.min()
    has_gap = fewest >= _FEWEST_ON_A_BORDER and real.on_borders < _EMPTY_BORDER * fewest
    is_clear = beyond_chance > _CLEAR_MARGIN or (has_gap and lead > 0)
    return Comparison(float(lead), bool(is_clear), float(best_cluster.max() + 2 * _CLEAR_MARGIN))


def _on_borders(rows: Floats, labels: Codes) -> int:
    """How many rows lie about midway between their own center and another."""
    labels = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    centers = np.array([rows[labels == each].mean(axis=0) for each in range(labels.max() + 1)])
    to_centers = PLAIN.squared().between(np.ascontiguousarray(rows), centers).T
    apart = PLAIN.squared().between(centers, centers)[labels]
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


def without_groups(
    points: Floats, random: np.random.Generator, progress: Progress
) -> Iterator[Floats]:
    """Tables of the shape of `points`, from a Gaussian copula over single-peaked columns."""
    from scipy.special import ndtri

    rows, columns = points.shape
    with on_one_thread():
        shapes = np.array(in_parallel(_single_peaked, list(np.sort(points.T)), progress))
    alive = still(progress, 1)
    # Ties are ranked at random, or the order of the rows would correlate discrete columns.
    order = np.lexsort((random.random(points.shape).T, points.T))
    bell = ndtri((np.arange(rows) + 0.5) / rows)
    spreads, axes = singular_axes(_dealt(bell, order), alive)
    middle, scales = points.mean(axis=0), np.where(np.ptp(points, axis=0), points.std(axis=0), 1)
    # A sum that holds in every row, as of shares or of a total, holds in the noise too.
    fixed = _flat_directions((points - middle) / scales, alive)
    while True:
        progress(1)
        if columns == 1:  # in any order it would be the same, with none of a sample's lumps
            yield random.choice(shapes.T, rows)
            continue
        normal = random.normal(size=(rows, len(spreads))) @ (spreads[:, None] * axes)
        noise = _dealt(shapes, np.ascontiguousarray(normal.T).argsort())
        if len(fixed):
            noise -= (noise - middle) / scales @ fixed.T @ fixed * scales
        yield noise


def _dealt(ordered: Floats, order: Rows) -> Floats:
    """A table whose columns get their sorted values in the rows that `order` lists for each."""
    turned = np.empty(order.shape)
    np.put_along_axis(turned, order, ordered, axis=1)
    return np.ascontiguousarray(turned.T)


def _flat_directions(standardized: Floats, progress: Progress) -> Floats:
    """Those in which the rows don't vary. Few rows would have some by chance, and so get none."""
    rows, columns = standardized.shape
    if rows <= 2 * columns:
        return np.empty((0, columns))
    sizes, directions = singular_axes(standardized, progress)
    return np.asarray(directions[sizes < _FLAT * sizes[0]])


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

    peaks = np.unique(np.linspace(0, len(gaps), _PEAKS_TRIED).astype(int))
    tries = np.full((len(peaks), len(smooth)), smooth[0])
    for new_gaps, peak in zip(tries[:, 1:], peaks.tolist(), strict=True):
        new_gaps[:peak] = isotonic_regression(gaps[:peak], increasing=False).x
        new_gaps[peak:] = isotonic_regression(gaps[peak:]).x
    tries = tries.cumsum(axis=1)
    closest = tries[np.square(tries - smooth).sum(axis=1).argmin()]
    return np.asarray(ordered[0] + np.round(closest / step) * step)
