"""The search for good k-means centers: starts compete, and the best ones breathe."""

from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from workbench.algorithms.lloyd import Descent
from workbench.algorithms.seeding import greedy_start, rough_middle, weighted_sample
from workbench.algorithms.splitting import try_splits
from workbench.core.arrays import Array, Codes, Floats
from workbench.core.kernels import WORK_A_CALL
from workbench.core.parallel import in_parallel, over_chunks
from workbench.core.progress import Progress, part, still
from workbench.evaluation.distances import nearest
from workbench.evaluation.metrics import PLAIN
from workbench.results.centers import means_of

_SAMPLE_ROWS, _SAMPLE_ROWS_A_CLUSTER = 3_000, 150
_FINALISTS = 2
_FINAL_SAMPLE_FACTOR = 8
_DEPTH, _FINAL_DEPTH = 4, 3  # centers added in a breath
# A trial descent ends when so few rows still move. Only the winner goes all the way.
_SETTLED_SHARE = 0.002
# Single-row moves change the ranking of candidates only while one row can pull a center.
_ROWS_FOR_SINGLE_MOVES = 2_000
_WORTHWHILE_GAIN = 1e-4
# With this many times the directions that the clusters need, the search keeps to the main ones.
_WIDE_FACTOR, _SPARE_DIRECTIONS = 4, 20
_POWER_STEPS = 3

_error = attrgetter("error")


@dataclass(frozen=True, eq=False)
class Candidate:
    centers: Floats
    labels: Codes
    error: float
    utilities: Array  # how much the error would rise without each center


@dataclass(frozen=True, eq=False)
class Arena:
    """The rows on which candidates compete, weighted to stand for the whole table."""

    points: Floats
    weights: Floats
    most_iterations: int
    progress: Progress

    def run(self, clusters: int, random: np.random.Generator) -> Candidate:
        start = greedy_start(self.points, self.weights, clusters, random, self.progress)
        return self.descend(start)

    def descend(self, start: Floats, rough: bool = False) -> Candidate:
        descent = Descent(self.points, self.weights, start, self.progress)
        settled = int(_SETTLED_SHARE * len(self.points))
        small = len(self.points) < _ROWS_FOR_SINGLE_MOVES and not rough
        while descent.run(self.most_iterations, settled) and small and descent.move_single_rows():
            pass
        labels, squared, second = descent.nearest()
        utilities = np.bincount(labels, self.weights * (second - squared), len(start))
        return Candidate(descent.centers, labels, float((self.weights * squared).sum()), utilities)

    def split(self, current: Candidate, number: int, random: np.random.Generator) -> Floats:
        """The centers, with a second in each of the `number` clusters that gain most from one."""
        gains, halves = try_splits(
            self.points, self.weights, current.labels, current.centers, random
        )
        # The random discount keeps a split that led nowhere from being tried again as it was.
        chosen = np.argsort(-gains * random.uniform(0.3, 1, len(gains)), kind="stable")[:number]
        start = np.vstack([current.centers, halves[1, chosen]])
        start[chosen] = halves[0, chosen]
        return start

    def ladder(self, last: int, random: np.random.Generator) -> dict[int, Candidate]:
        """Quick fits of 1 to `last` clusters: each is a split of the one before, or a fresh run."""
        flat = _flattened(self.points, last, random, self.progress)
        if flat is not None:
            found = replace(self, points=flat).ladder(last, random)
            return {
                k: self.descend(_means_or_zeros(self.points, each.labels, k), rough=True)
                for k, each in found.items()
            }
        rungs = {1: self.descend(self.points[:1])}
        for clusters in range(2, last + 1):
            rivals = (
                self.descend(self.split(rungs[clusters - 1], 1, random)),
                self.run(clusters, random),
            )
            rungs[clusters] = min(rivals, key=_error)
        return rungs

    def breathe(self, best: Candidate, depth: int, random: np.random.Generator) -> Candidate:
        """Add `depth` centers where they help most, then drop as many where they help least.

        This is Fritzke's breathing k-means (2020). It splits the clusters that gain most from a
        trial split and not those with the largest error, which may just be broad.
        """
        clusters = len(best.centers)
        depth = min(depth, clusters, len(self.points) - clusters)
        current = best
        while depth > 0 and best.error > 0:
            crowded = self.descend(self.split(current, depth, random), rough=True)
            current = self.descend(_without_least_useful(crowded, depth))
            if current.error >= best.error * (1 - _WORTHWHILE_GAIN):
                depth -= 1
            best = min(best, current, key=_error)
        return best


def best_centers(
    points: Floats, clusters: int, runs: int, seed: int, most_iterations: int, progress: Progress
) -> Floats:
    """Centers near the best that can be found, from samples where the table is large."""
    middle = rough_middle(points)
    if clusters == 1:
        return middle
    random, *randoms = np.random.default_rng(seed).spawn(runs + 1)
    flat = _flattened(points, clusters, random, still(progress, 0))
    if flat is not None:
        found = best_centers(flat, clusters, runs, seed, most_iterations, progress)
        return _means_or_zeros(points, nearest(flat, found, still(progress, 1)).labels, clusters)
    size = _SAMPLE_ROWS + _SAMPLE_ROWS_A_CLUSTER * clusters

    def arena_around(centers: Floats, rows: int, done: float) -> Arena:
        importance = nearest(points, centers, still(progress, done)).squared
        sample = weighted_sample(points, importance, rows, random)
        return Arena(*sample, most_iterations, still(progress, done))

    arena = arena_around(middle, size, 0)

    def run(index: int) -> Candidate:
        here = replace(arena, progress=still(progress, 0.4 * index / runs))
        return here.run(clusters, randoms[index])

    ranked = sorted(in_parallel(run, range(runs), part(progress, 0, 0.4)), key=_error)
    arena = replace(arena, progress=still(progress, 0.4))
    # With few rows a cluster there are many local optima, and trying more of them is cheap.
    breathers = max(_FINALISTS, 40 * clusters // len(points))
    ranked += in_parallel(
        lambda place: arena.breathe(ranked[place], _DEPTH, randoms[place]),
        range(min(runs, breathers)),
    )
    ranked.sort(key=_error)
    if len(arena.points) == len(points):
        return ranked[0].centers
    final = arena_around(ranked[0].centers, size * _FINAL_SAMPLE_FACTOR, 0.6)
    different = {f"{candidate.error:.4g}": candidate.centers for candidate in ranked}
    winner = min(in_parallel(final.descend, list(different.values())[:_FINALISTS]), key=_error)
    return (
        replace(final, progress=still(progress, 0.8)).breathe(winner, _FINAL_DEPTH, random).centers
    )


def _flattened(
    points: Floats, clusters: int, random: np.random.Generator, progress: Progress
) -> Floats | None:
    """A wide table's rows along about their main directions (Halko, Martinsson and Tropp, 2011).

    The centers of k clusters span no more than k of those, and the others mostly add noise.
    """
    directions = _SPARE_DIRECTIONS + 2 * clusters
    if min(points.shape) <= _WIDE_FACTOR * directions:
        return None
    middle = rough_middle(points)
    importance = nearest(points, middle, progress).squared
    sample, _ = weighted_sample(points, importance, _SAMPLE_ROWS, random)
    apart, axes = sample - middle, random.normal(size=(points.shape[1], directions))
    for _ in range(_POWER_STEPS):
        progress(0)
        axes = np.linalg.qr(apart.T @ (apart @ axes))[0]
    rows = max(1, 10 * WORK_A_CALL // axes.size)
    return np.vstack(
        over_chunks(lambda span: (points[span] - middle) @ axes, len(points), rows, progress)
    )


def _means_or_zeros(points: Floats, labels: Codes, clusters: int) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(means_of(points, labels, clusters))


def _without_least_useful(candidate: Candidate, surplus: int) -> Floats:
    between = PLAIN.between(candidate.centers, candidate.centers)
    np.fill_diagonal(between, np.inf)
    utilities = candidate.utilities.copy()
    kept = np.ones(len(utilities), bool)
    for _ in range(surplus):
        left = np.flatnonzero(kept)
        dropped = left[utilities[left].argmin()]
        kept[dropped] = False
        # Two close centers each look useless only while the other stays.
        utilities[between[dropped].argmin()] = np.inf
    return candidate.centers[kept]
