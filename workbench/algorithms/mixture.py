"""Gaussian mixtures."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.algorithms.em import Components, em_seconds, has_enough_rows, improved, of_labels
from workbench.algorithms.iterating import Iterating
from workbench.algorithms.method import Method, unweighted_notes
from workbench.algorithms.search import Arena
from workbench.algorithms.shared_options import (
    long_run_option,
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
    warn_of_a_long_run,
)
from workbench.core.arrays import Codes, Floats, spread_rows
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, still
from workbench.core.words import count, listed
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.reference import Comparison
from workbench.evaluation.suggestion import ByBic
from workbench.results.centers import means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.soft import SHAPES, Gaussians

# Gains in the mean log likelihood at which a trial run ends, and at which the winner does.
_ROUGH, _FINAL = 3e-3, 1e-4
_RESHAPINGS, _KMEANS_ITERATIONS = 8, 100  # for a start
_USUAL_STEPS, _WINNERS_STEPS = 8, 30  # of EM, for guessing the time
_ROWS_FOR_GAPS = 2000
_MIDDLING_FACTOR = 20  # a sample between the first and all the rows, which then need few steps


@dataclass(frozen=True)
class Mixture(Iterating):
    """Bell-shaped clusters, fitted by EM.

    An iteration costs rows x inputs squared x clusters. The runs compete on a sample.
    """

    when_to_choose: ClassVar[str] = "Stretched or overlapping groups, with probabilities."
    score_column: ClassVar[str] = "mixture"
    most_resampled: ClassVar[int] = 5_000
    weighs_by_scale: ClassVar[bool] = False

    seed: int = seed_option()
    runs: int = runs_option()
    covariance: str = option(
        "auto",
        "Shapes",
        "How the clusters may be stretched and tilted; Auto takes the kind with the lowest BIC.",
        choices={"auto": "Auto", **SHAPES},
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = max_iterations_option()
    long_run: bool = long_run_option()

    def _check(self, task: Task, progress: Progress) -> None:
        super()._check(task, progress)
        self._warn(task, [self.clusters])

    def _fit_each(self, task: Task, ks: range, progress: Progress) -> dict[int, Clustering]:
        self._warn(task, ks)
        return super()._fit_each(task, ks, progress)

    def _warn(self, task: Task, ks: Iterable[int]) -> None:
        if self.long_run:
            return
        rows, inputs = task.points.shape
        on_the_sample, seconds = _USUAL_STEPS * self.runs + _WINNERS_STEPS, 0.0
        for k in ks:
            sampled = min(rows, _sample_size(k, inputs))
            seconds += em_seconds(on_the_sample * sampled + _USUAL_STEPS * rows, inputs, k)
        job = f"A mixture of {count(rows, 'row')} and {count(inputs, 'input')}"
        warn_of_a_long_run(seconds, job, "Use fewer inputs, clusters or rows (a Partition)")

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        points, rows = task.points, len(task.points)
        middle, unit = points.mean(axis=0), _resolutions(points)
        alive = part(progress, 0, 0.85)
        if isinstance(start := task.start, Gaussians):
            shapes = start.covariance / np.outer(unit, unit)
            shares = start.proportion / start.proportion.sum()
            first = Components(start.shape, shares, (start.centers - middle) / unit, shapes, 0)
            found = improved((points - middle) / unit, first, _FINAL, self.max_iterations, alive)
        else:
            found = self._best(points, middle, unit, alive)
        rule = Gaussians(
            found.means * unit + middle,
            proportion=found.proportions,
            covariance=found.covariances * np.outer(unit, unit),
        )
        labels, _ = rule.nearest(points, part(progress, 0.85, 0.9))
        # In original units, so that results with different scalings can be compared.
        likelihood = rule.log_likelihood(points, part(progress, 0.9, 0.95)) / rows
        bic = found.bic(rows, likelihood - np.log(task.prepared.preparation.scales).sum())
        notes = unweighted_notes(task, "Mixture")
        notes += unfinished_notes(found.converged, self.max_iterations)
        result = self._result(task, rule, labels, part(progress, 0.95, 1), notes, {"bic": bic})
        return replace(result, notes=(*result.notes, *_flatness_notes(result, found.shape)))

    def _afresh(self, result: Clustering, share: float, seed: int) -> "Mixture":
        assert isinstance(result.rule, Gaussians)
        return replace(self, seed=seed, covariance=result.rule.shape)

    def against_noise(self, result: Clustering, progress: Progress) -> Comparison:
        """Iterate goes by the BIC, which compares nothing with noise."""
        return Method.against_noise(self, result, progress)

    def _judged_space(self, result: Clustering, points: Floats) -> Floats:
        """Where the clusters are round on average, so that stretched ones stand apart."""
        rule = result.rule
        assert isinstance(rule, Gaussians)
        usual = np.tensordot(rule.proportion, rule.covariance, 1)
        return np.ascontiguousarray(np.linalg.solve(np.linalg.cholesky(usual), points.T).T)

    def _best(self, points: Floats, middle: Floats, unit: Floats, progress: Progress) -> Components:
        random, *randoms = np.random.default_rng(self.seed).spawn(self.runs + 1)
        size, alive = _sample_size(self.clusters, points.shape[1]), still(progress, 0)
        drawn = points if len(points) <= size else random.choice(points, size, replace=False)
        drawn = drawn - middle
        sample = drawn / unit
        starts = (_start(drawn, unit, self.clusters, *run, alive) for run in enumerate(randoms))
        # Starts whose clusters have the same sizes are taken to be the same.
        different = {np.sort(np.bincount(each)).tobytes(): each for each in starts}.values()
        shapes = list(SHAPES) if self.covariance == "auto" else [self.covariance]

        def merit(found: Components) -> tuple[bool, float]:
            sound = has_enough_rows(
                found.shape, found.proportions * len(sample) + 0.5, points.shape[1]
            )
            return sound, -found.bic(len(points), found.likelihood)

        trials, trials_a_shape = [], math.ceil(self.runs / len(shapes))
        for shape in shapes:
            rivals = (
                of_labels(sample, labels, self.clusters, shape, alive) for labels in different
            )
            trials += sorted(rivals, key=merit, reverse=True)[:trials_a_shape]

        def trial(index: int) -> Components:
            alive = still(progress, 0.5 * index / len(trials))
            return improved(sample, trials[index], _ROUGH, self.max_iterations, alive)

        best = max(in_parallel(trial, range(len(trials))), key=merit)
        best = improved(sample, best, _FINAL, self.max_iterations, part(progress, 0.5, 0.6))
        if len(sample) == len(points):
            return best
        middling = _MIDDLING_FACTOR * size
        if len(points) > 2 * middling:
            sample = (random.choice(points, middling, replace=False) - middle) / unit
            best = improved(sample, best, _FINAL, self.max_iterations, still(progress, 0.6))
        return improved(
            (points - middle) / unit, best, _FINAL, self.max_iterations, part(progress, 0.6, 1)
        )

    def _judge(self, task: Task, models: dict[int, Clustering], progress: Progress) -> ByBic:
        """With too few rows for its shapes, a fit's likelihood means nothing: it gets no BIC."""
        sound = {
            k: each
            for k, each in models.items()
            if each.k == k and not any(note.kind == "few-rows" for note in each.notes)
        }
        fits = {1: replace(self, clusters=1)._fit(task, progress), **sound}
        return ByBic({k: each.figures["bic"] for k, each in fits.items()}, len(task.points))


def _flatness_notes(result: Clustering, shape: str) -> Iterator[Note]:
    sizes, inputs = result.clusters.sizes, result.preparation.inputs
    alike = None
    if shape != "tied":
        alike = Remedy("Use one shape for all", "settings", {"covariance": "tied"})
    flat = result.groups.deviations[: result.k] < 1e-12 * result.spreads
    if not has_enough_rows(shape, sizes, len(inputs)):
        text = (
            f"A cluster of {count(sizes.min(), 'row')} is too small to have a shape in "
            f"{count(len(inputs), 'input')}, so the probabilities are too sure."
        )
        yield Note("few-rows", text, alike)
    elif alike and flat.any():
        names = [inputs[index] for index in np.flatnonzero(flat.any(axis=0))]
        text = (
            f"A cluster's rows all have the same value in {listed(names)}. A mixture rewards "
            "that out of proportion, so such ties may have decided the clusters."
        )
        yield Note("ties", text, alike)


def _resolutions(points: Floats) -> Floats:
    """The standard deviation of rounding each input to the usual gap between its values.

    No cluster is taken to be narrower. Unlike a share of the variance, one far row doesn't move it.
    """
    gaps = [np.diff(np.unique(each)) for each in points[spread_rows(len(points), _ROWS_FOR_GAPS)].T]
    spreads = points.std(axis=0)
    usual = [
        np.median(each) if len(each) else spread for each, spread in zip(gaps, spreads, strict=True)
    ]
    # With much less, rounding would ruin the covariance of inputs that repeat each other.
    resolutions = np.maximum(np.array(usual) / 12**0.5, 3e-6 * spreads)
    return np.where(resolutions > 0, resolutions, 1)  # an input can be constant in a resample


def _start(
    points: Floats,
    unit: Floats,
    clusters: int,
    run: int,
    random: np.random.Generator,
    progress: Progress,
) -> Codes:
    """Labels by k-means. It cuts long groups across, so most runs see the rows stretched anew."""
    arena = Arena(points, np.ones(len(points)), _KMEANS_ITERATIONS, progress)
    if run % 4 == 0:
        return arena.run(clusters, random).labels
    points, inputs = points / unit, points.shape[1]
    stretch = random.normal(size=(inputs, inputs)) if run > 1 else np.eye(inputs)
    found = replace(arena, points=points @ _rounding(points) @ stretch).run(clusters, random).labels
    for _ in range(_RESHAPINGS):
        codes = pd.factorize(found)[0]
        means = means_of(points, codes, codes.max() + 1)
        turn = _rounding(points - means[codes])
        found = replace(arena, points=points @ turn).descend(means @ turn, rough=True).labels
        if (found == codes).all():
            break
    return found


def _rounding(apart: Floats) -> Floats:
    """The matrix that turns these differences into a ball."""
    spreads, axes = np.linalg.eigh(apart.T @ apart / len(apart))
    return np.asarray(axes / np.sqrt(np.maximum(spreads, 0) + 1))


def _sample_size(clusters: int, inputs: int) -> int:
    return max(2000, 20 * clusters * (inputs + 5))
