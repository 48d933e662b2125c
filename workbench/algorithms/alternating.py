"""Methods that descend as k-means does, by turns over the rows and the centers.

Runs compete on a sample, the best is improved by moving one center at a time to another row
(Fränti's random swap, 2018), and the winner converges on every row.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from workbench.algorithms.seeding import greedy_start, rough_middle, weighted_sample
from workbench.core.arrays import Floats
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, still
from workbench.evaluation.metrics import PLAIN, Formula

# A descent ends when a step gains less than this share of the objective.
_ROUGH = 1e-4
_FINAL = 1e-13  # for each row: in a long table, the last steps move next to nothing
_SWAPS_AT_ONCE = 2
_SAMPLE_ROWS, _SAMPLE_ROWS_A_CLUSTER = 1_500, 75

_objective = attrgetter("objective")


class Step(NamedTuple):
    state: Floats  # the next one
    objective: float  # from 0 up
    masses: Floats  # the weight of each cluster's rows


class Descended(NamedTuple):
    state: Floats
    objective: float
    converged: bool


@dataclass(frozen=True, eq=False)
class Alternation:
    """A state has a row for each cluster: its center, then whatever else the method learns."""

    step: Callable[[Floats, Floats, Floats, Progress], Step]  # of points, their weights, a state
    most_iterations: int
    formula: Formula = PLAIN  # by which starts are spread out
    fresh: Floats = field(default_factory=lambda: np.zeros(0))  # the rest of a new cluster's row

    def best(
        self, points: Floats, clusters: int, runs: int, swaps: int, seed: int, progress: Progress
    ) -> Descended:
        found = self.search(points, clusters, runs, swaps, seed, part(progress, 0, 0.6))
        return self.finish(points, found.state, part(progress, 0.6, 1))

    def search(
        self, points: Floats, clusters: int, runs: int, swaps: int, seed: int, progress: Progress
    ) -> Descended:
        """The best on the sample, to the end of its descent there."""
        random, *randoms = np.random.default_rng(seed).spawn(runs + 1)
        importance = self._squared(points, rough_middle(points), still(progress, 0))
        size = _SAMPLE_ROWS + _SAMPLE_ROWS_A_CLUSTER * clusters
        sample, weights = weighted_sample(points, importance, size, random)

        def run(index: int) -> Descended:
            alive = still(progress, 0.5 * index / runs)
            return self.run(sample, weights, clusters, randoms[index], alive)

        best = min(in_parallel(run, range(runs)), key=_objective)
        swapping = part(progress, 0.5, 1)
        rounds = swaps // _SWAPS_AT_ONCE if clusters > 1 else 0
        for done in range(rounds):
            best = self._swapped(sample, weights, best, random, still(swapping, done / rounds))
        return self.descend(sample, weights, best.state, still(progress, 1), _FINAL * len(sample))

    def finish(self, points: Floats, state: Floats, progress: Progress) -> Descended:
        return self.descend(points, np.ones(len(points)), state, progress, _FINAL * len(points))

    def run(
        self,
        points: Floats,
        weights: Floats,
        clusters: int,
        random: np.random.Generator,
        progress: Progress,
    ) -> Descended:
        centers = greedy_start(points, weights, clusters, random, progress, self.formula)
        state = np.hstack([centers, np.tile(self.fresh, (clusters, 1))])
        return self.descend(points, weights, state, progress)

    def descend(
        self,
        points: Floats,
        weights: Floats,
        state: Floats,
        progress: Progress,
        tolerance: float = _ROUGH,
    ) -> Descended:
        before, refills = np.inf, 2 * len(state)
        for iteration in range(self.most_iterations):
            alive = still(progress, 1 - 0.97**iteration)
            state, objective, masses = self.step(points, weights, state, alive)
            if refills and not masses.all():
                centers = state[masses > 0, : points.shape[1]]
                farthest = points[self._squared(points, centers, alive).argmax()]
                state[masses.argmin()] = np.append(farthest, self.fresh)
                before, refills = np.inf, refills - 1
            elif abs(before - objective) <= tolerance * objective:
                return Descended(state, objective, True)
            else:
                before = objective
        return Descended(state, objective, False)

    def _swapped(
        self,
        points: Floats,
        weights: Floats,
        best: Descended,
        random: np.random.Generator,
        progress: Progress,
    ) -> Descended:
        chances = weights * self._squared(points, best.state[:, : points.shape[1]], progress)
        if not chances.any():
            return best
        starts = [best.state.copy() for _ in range(_SWAPS_AT_ONCE)]
        for start in starts:
            row = random.choice(len(points), p=chances / chances.sum())
            start[random.integers(len(start))] = np.append(points[row], self.fresh)
        rivals = in_parallel(lambda start: self.descend(points, weights, start, progress), starts)
        return min([best, *rivals], key=_objective)

    def _squared(self, points: Floats, centers: Floats, progress: Progress) -> Floats:
        return self.formula.squared().nearest(points, centers.copy(), progress)[1]
