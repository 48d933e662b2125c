"""K-prototypes, which is k-modes when every input is a category."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.algorithms.alternating import Alternation, Descended, Step
from workbench.algorithms.iterating import Iterating, judged_sample
from workbench.algorithms.shared_options import (
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
)
from workbench.core.arrays import Floats, Rows
from workbench.core.kernels import kernel
from workbench.core.options import number_option
from workbench.core.parallel import tallied
from workbench.core.progress import Progress, part, silent, still
from workbench.data.inputs import Categories, as_codes
from workbench.data.preparation import blanks_option, rescale_option
from workbench.data.table import Table
from workbench.evaluation.distances import BLOCK, gather, keep_nearer, rows_a_chunk
from workbench.evaluation.metrics import Formula, Metric, measure_by
from workbench.evaluation.reference import Fit, compare_with_noise
from workbench.evaluation.suggestion import AgainstNoise
from workbench.results.centers import NearestCenter
from workbench.results.clustering import Clustering
from workbench.results.describing import Task

# In variances of a number. With more, a yes-or-no column splits clusters that the numbers found,
# and with less, columns of noise outweigh categories that agree.
_MISMATCH = 1.2
_SWAPS_A_RUN, _RUNS_ON_NOISE = 3, 6
# A tally has a row a cluster: these two, then each number's sum and each category's counts.
_MASS, _COST, _FIRST_SLOT = 0, 1, 2


@dataclass(frozen=True)
class KPrototypes(Iterating):
    """Clusters around means and modes (Huang, 1998).

    A row costs its squared distance from the means, plus the category weight for each mode that it
    doesn't have. An iteration takes time in rows x inputs x clusters, whatever the levels.
    """

    when_to_choose: ClassVar[str] = "Categories, alone or among numbers, at any size of table."
    score_column: ClassVar[str] = "kprototypes"

    seed: int = seed_option()
    runs: int = runs_option()
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    category_weight: float | None = number_option(
        None,
        "Category weight",
        "What a mismatch costs, above 0; Auto gives a category about the say of a number.",
        least=1e-100,
        most=1e100,
    )
    max_iterations: int = max_iterations_option()

    def _task(self, table: Table, progress: Progress, categories: Categories | None = None) -> Task:
        return super()._task(table, progress, as_codes)

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        metric, mismatch = self._metric(task)
        if task.start:
            metric = task.start.metric
        alternation, alive = self._alternation(task, metric), part(progress, 0, 0.85)
        if task.start:
            found = alternation.finish(task.points, task.start.centers, alive)
        else:
            found = alternation.best(
                task.points, self.clusters, self.runs, _SWAPS_A_RUN * self.runs, self.seed, alive
            )
        rule = NearestCenter(found.state, metric=metric)
        labels, _ = rule.nearest(task.points, part(progress, 0.85, 0.9))
        notes = unfinished_notes(found.converged, self.max_iterations)
        result = self._result(task, rule, labels, part(progress, 0.9, 1), notes)
        figures = {"cost": result.within_ss, "category_weight": mismatch}
        return result if metric.name == "euclidean" else replace(result, figures=figures)

    def _metric(self, task: Task) -> tuple[Metric, float]:
        prepared, coded = task.prepared, task.prepared.preparation.coded
        numbers = np.flatnonzero(~coded)
        variances = [task.points[:, each].var(ddof=1) / prepared.weights[each] for each in numbers]
        # Rounded, so that standard scores give a round number.
        mismatch = self.category_weight or float(
            f"{_MISMATCH * np.mean(variances):.12g}" if variances else 1
        )
        weights = mismatch * prepared.weights * coded
        if not coded.any():
            return Metric(), mismatch
        return Metric.of("mixed", prepared.preparation.origins, weights), mismatch

    def _alternation(self, task: Task, metric: Metric) -> Alternation:
        preparation = task.prepared.preparation
        levels = np.array([len(each.levels) for each in preparation.origins]) * preparation.coded
        slots = _FIRST_SLOT + np.append(0, np.maximum(levels, 1).cumsum())
        step = partial(_step, metric.formula.squared(), levels, slots)
        return Alternation(step, self.max_iterations, metric.formula)

    def _judge(self, task: Task, models: dict[int, Clustering], progress: Progress) -> AgainstNoise:
        sample, starts = judged_sample(models)
        metric, weights = models[min(models)].rule.metric, np.ones(len(sample))
        alternation = self._alternation(task, metric)

        def best_of(runs: list[Descended], rows: Floats) -> Fit:
            best = min(runs, key=lambda run: run.objective)
            return Fit(metric.formula.nearest(rows, best.state, silent)[0], best.objective)

        def refit(rows: Floats, random: np.random.Generator, alive: Progress) -> list[Fit]:
            run = partial(alternation.run, rows, weights, random=random, progress=alive)
            return [
                best_of([run(len(start)) for _ in range(_RUNS_ON_NOISE)], rows)
                for start in starts.values()
            ]

        descend = partial(alternation.descend, sample, weights, progress=still(progress, 0))
        fits = [best_of([descend(start)], sample) for start in starts.values()]
        categories = task.prepared.preparation.categories
        found = compare_with_noise(
            sample, fits, refit, self.seed, progress, metric.formula, categories
        )
        return AgainstNoise(dict(zip(starts, found, strict=True)), len(sample))


def _step(
    formula: Formula,
    levels: Rows,
    slots: Rows,
    points: Floats,
    weights: Floats,
    centers: Floats,
    progress: Progress,
) -> Step:
    def add(start: int, stop: int, tally: Floats) -> None:
        _tally_rows(formula, levels, slots, points, weights, np.arange(start, stop), centers, tally)

    tally = tallied(
        add, len(points), rows_a_chunk(centers) // 2, (len(centers), slots[-1]), progress
    )
    moved = centers.copy()
    _recenter(levels, slots, tally, moved)
    return Step(moved, float(tally[:, _COST].sum()), tally[:, _MASS])


@kernel
def _tally_rows(
    formula: Formula,
    levels: Rows,
    slots: Rows,
    points: Floats,
    weights: Floats,
    rows: Rows,
    centers: Floats,
    tally: Floats,
) -> None:
    block = np.zeros((points.shape[1], BLOCK))
    costs, lowest, winner = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for center in range(len(centers)):
            measure_by(formula, block, 0, BLOCK, centers, center, costs)
            keep_nearer(costs, center, lowest, winner)
        for place in range(taken):
            cluster, weight = np.uint64(winner[place]), weights[rows[first + place]]
            tally[cluster, _MASS] += weight
            tally[cluster, _COST] += weight * lowest[place]
            for column in range(len(levels)):
                value = block[column, place]
                if levels[column]:
                    tally[cluster, np.uint64(slots[column] + np.int64(value))] += weight
                else:
                    tally[cluster, np.uint64(slots[column])] += weight * value


@kernel
def _recenter(levels: Rows, slots: Rows, tally: Floats, centers: Floats) -> None:
    """A tie between values goes to the first, which keeps the descent from going round."""
    for cluster in range(len(centers)):
        if not tally[cluster, _MASS]:
            continue
        for column in range(len(levels)):
            own, mode = tally[cluster, slots[column] :], 0
            for level in range(levels[column]):
                mode = level if own[level] > own[mode] else mode
            centers[cluster, column] = mode if levels[column] else own[0] / tally[cluster, _MASS]
