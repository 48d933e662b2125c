"""One descent of k-means: Lloyd's steps with Hamerly's bounds (2010), and Hartigan's moves.

Each row keeps one number, its `slack`: how far the centers may drift before another could be the
nearest. A step measures only the rows whose slack is used up, and changes the clusters' sums only
for the rows that moved.
"""

import numpy as np

from workbench.core.arrays import Array, Codes, Floats
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import chunks, in_parallel
from workbench.core.progress import Progress
from workbench.evaluation.distances import Nearest, nearest, nearest_two, rows_a_chunk

_ROWS_AT_ONCE = 1024
_MOST_TALLIES = 64
# A tally has a row a cluster: the weighted sums of the columns, then these two.
_WEIGHT, _COUNT = -2, -1


class Descent:
    """Centers on their way down from a start. `labels` index the centers."""

    def __init__(self, points: Floats, weights: Floats, centers: Floats, progress: Progress):
        self.points, self.progress = points, progress
        self.centers = np.array(centers, float, order="C")
        self.labels = np.empty(len(points), np.int32)
        self.iterations = 0
        # With fewer different rows than centers, rounding would keep a refill going forever.
        self._refills_left = 2 * len(centers)
        self._slack = np.empty(len(points))
        self._drift = np.zeros(len(centers))
        self._state = (points, weights, self.centers, self._drift, self.labels, self._slack)
        self._chunk = rows_a_chunk(self.centers)
        self._spans = chunks(len(points), max(self._chunk, -(-len(points) // _MOST_TALLIES)))
        self._tallies = np.empty((len(self._spans), len(centers), points.shape[1] + 2))
        self._forget()

    def _forget(self) -> None:
        self.labels.fill(-1)
        self._slack.fill(-np.inf)
        self._tallies.fill(0)

    def run(self, most_iterations: int, settled: int = 0) -> bool:
        """Step until at most `settled` rows move, and say whether that came within the limit."""
        while self.iterations < most_iterations:
            moved = self._advance(most_iterations - self.iterations, settled)
            if moved <= settled and not self._refill(self._tallies[:, :, _COUNT].sum(axis=0)):
                return True
        return False

    def nearest(self) -> Nearest:
        return nearest(self.points, self.centers, self.progress)

    def final_labels(self) -> Codes:
        """Labels by the rule that scoring uses, with no cluster empty even after a cut-off run."""
        labels, self._refills_left = self.nearest().labels, len(self.points)
        while self._refill(np.bincount(labels, minlength=len(self.centers))):
            labels = self.nearest().labels
        return labels

    def move_single_rows(self) -> float:
        """Move each row that lowers the error once its own pull on the centers is counted.

        Returns the fall in the error. The centers follow, but other rows wait for the next `run`.
        """
        gain = 0.0
        for span in chunks(len(self.points), self._chunk):
            self.progress(0)
            gain += _move_rows(*self._state, self._tallies, span.start, span.stop)
        if gain:
            _recenter(self._tallies, self.centers, self._drift)
        return gain

    def _advance(self, most_steps: int, settled: int) -> int:
        if len(self._spans) == 1:
            self.progress(0)
            affordable = max(1, WORK_A_CALL // (len(self.points) * self.centers.size))
            moved, steps = _steps(*self._state, self._tallies, min(most_steps, affordable), settled)
            self.iterations += steps
            return moved
        moved = sum(in_parallel(self._reassign_span, range(len(self._spans))))
        _recenter(self._tallies, self.centers, self._drift)
        self.iterations += 1
        return moved

    def _reassign_span(self, place: int) -> int:
        span, moved = self._spans[place], 0
        for start in range(span.start, span.stop, self._chunk):
            self.progress(0)
            stop = min(start + self._chunk, span.stop)
            moved += _reassign(*self._state, self._tallies[place], start, stop)
        return moved

    def _refill(self, counts: Array) -> bool:
        """Give an empty cluster the row that is farthest from its center."""
        if counts.all() or not self._refills_left:
            return False
        self._refills_left -= 1
        squared = self.nearest().squared
        if not squared.any():
            return False
        self.centers[counts.argmin()] = self.points[squared.argmax()]
        self._forget()
        return True


@subkernel
def _shift(points: Floats, row: int, weight: float, tally: Floats, cluster: int) -> None:
    """Add a row to a cluster's tally, or with a negative weight take it out."""
    columns = points.shape[1]
    for column in range(columns):
        tally[cluster, column] += weight * points[row, column]
    tally[cluster, columns] += weight
    tally[cluster, columns + 1] += 1.0 if weight > 0 else -1.0


@kernel
def _reassign(
    points: Floats,
    weights: Floats,
    centers: Floats,
    drift: Floats,
    labels: Codes,
    slack: Floats,
    tally: Floats,
    start: int,
    stop: int,
) -> int:
    doubtful, index = np.empty(_ROWS_AT_ONCE, np.int64), np.empty(_ROWS_AT_ONCE, np.int32)
    best, second = np.empty(_ROWS_AT_ONCE), np.empty(_ROWS_AT_ONCE)
    moved = 0
    while start < stop:
        found = 0
        while start < stop and found < _ROWS_AT_ONCE:
            # Written without a branch, which would be mispredicted.
            doubtful[np.uint64(found)] = start
            found += slack[np.uint64(start)] <= drift[labels[np.uint64(start)]]
            start += 1
        nearest_two(points, doubtful[:found], centers, index, best, second)
        for place in range(found):
            best[place] = np.sqrt(second[place]) - np.sqrt(best[place])
        for place in range(found):
            row, new = doubtful[place], index[place]
            slack[row] = best[place] + drift[new]
            if labels[row] != new:
                if labels[row] >= 0:
                    _shift(points, row, -weights[row], tally, labels[row])
                _shift(points, row, weights[row], tally, new)
                labels[row] = new
                moved += 1
    return moved


@kernel
def _recenter(tallies: Floats, centers: Floats, drift: Floats) -> None:
    clusters, columns = centers.shape
    total = np.empty(columns + 2)
    farthest, longest, next_longest = 0, 0.0, 0.0
    for cluster in range(clusters):
        for column in range(columns + 2):
            total[column] = 0.0
            for piece in range(len(tallies)):
                total[column] += tallies[piece, cluster, column]
        squared = 0.0
        if total[_COUNT] > 0:
            for column in range(columns):
                mean = total[column] / total[_WEIGHT]
                squared += (mean - centers[cluster, column]) * (mean - centers[cluster, column])
                centers[cluster, column] = mean
        step = np.sqrt(squared)
        drift[cluster] += step
        if step > longest:
            farthest, longest, next_longest = cluster, step, longest
        elif step > next_longest:
            next_longest = step
    for cluster in range(clusters):
        drift[cluster] += next_longest if cluster == farthest else longest


@kernel
def _steps(
    points: Floats,
    weights: Floats,
    centers: Floats,
    drift: Floats,
    labels: Codes,
    slack: Floats,
    tallies: Floats,
    most_steps: int,
    settled: int,
) -> tuple[int, int]:
    """Many steps in one call, since on a small table a step takes less time than a call."""
    steps, moved = 0, settled + 1
    start: int = np.int64(0)  # type: ignore[assignment]  # a literal would compile a second copy
    while steps < most_steps and moved > settled:
        moved = _reassign(
            points, weights, centers, drift, labels, slack, tallies[0], start, len(points)
        )
        _recenter(tallies, centers, drift)
        steps += 1
    return moved, steps


@kernel
def _move_rows(
    points: Floats,
    weights: Floats,
    centers: Floats,
    drift: Floats,
    labels: Codes,
    slack: Floats,
    tallies: Floats,
    start: int,
    stop: int,
) -> float:
    clusters, columns = centers.shape
    tally = np.zeros((clusters, columns + 2))
    lightest = np.inf
    for cluster in range(clusters):
        for column in range(columns + 2):
            for piece in range(len(tallies)):
                tally[cluster, column] += tallies[piece, cluster, column]
        lightest = min(lightest, tally[cluster, _WEIGHT])
    gain = 0.0
    for row in range(start, stop):
        old, weight = labels[row], weights[row]
        if tally[old, _COUNT] < 2:
            continue
        own = 0.0
        for column in range(columns):
            difference = points[row, column] - centers[old, column]
            own += difference * difference
        nearest_other = np.sqrt(own) + max(slack[row] - drift[old], 0.0)
        leaving = tally[old, _WEIGHT] / (tally[old, _WEIGHT] - weight)
        if nearest_other * nearest_other * lightest / (lightest + weight) > own * leaving:
            continue
        new, cost, saving = 0, np.inf, 0.0
        for cluster in range(clusters):
            squared, mass = 0.0, tally[cluster, _WEIGHT]
            for column in range(columns):
                difference = points[row, column] - tally[cluster, column] / mass
                squared += difference * difference
            if cluster == old:
                saving = squared * leaving
            elif squared * mass / (mass + weight) < cost:
                new, cost = cluster, squared * mass / (mass + weight)
        # The margin keeps rounding from passing a row back and forth.
        if cost < saving * (1 - 1e-9):
            gain += weight * (saving - cost)
            labels[row], slack[row] = new, -np.inf
            # Tallies are only ever read as their sum, so any one of them can take the change.
            for changed in (tally, tallies[0]):
                _shift(points, row, -weight, changed, old)
                _shift(points, row, weight, changed, labels[row])
    return gain
