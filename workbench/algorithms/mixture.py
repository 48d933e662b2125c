"""Gaussian mixtures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from workbench.algorithms.iterating import Iterating
from workbench.algorithms.method import (
    long_run_option,
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
    unweighted_notes,
    warn_of_a_long_run,
)
from workbench.algorithms.scikit import fitted
from workbench.algorithms.search import Arena
from workbench.core.arrays import Codes, Floats
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.progress import Progress, part, still
from workbench.core.words import agree, count, listed
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.suggestion import ByBic
from workbench.results.centers import means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.soft import Gaussians

# Added to each variance, in standard scores, so that a cluster of equal values has a density.
_FLOOR = 1e-4
# Gains in the mean log likelihood at which a trial run ends, and at which the winner does.
_ROUGH, _FINAL = 3e-3, 1e-4
_RESHAPINGS = 8
_WANTED = ("weights_", "means_", "covariances_", "lower_bound_", "converged_")


class Components(NamedTuple):
    """In standard scores, with each covariance as a whole matrix."""

    proportions: Floats
    means: Floats
    covariances: Floats
    likelihood: float = -np.inf
    converged: bool = False


@dataclass(frozen=True)
class Mixture(Iterating):
    """Bell-shaped clusters, fitted by scikit-learn's EM.

    An iteration costs rows x inputs squared x clusters. The runs compete on a sample.
    """

    when_to_choose: ClassVar[str] = "Stretched or overlapping groups, with probabilities."
    score_column: ClassVar[str] = "mixture"
    weighs_by_scale: ClassVar[bool] = False

    seed: int = seed_option()
    runs: int = runs_option()
    covariance: str = option(
        "full",
        "Shapes",
        "How the clusters may be stretched and tilted; simpler shapes need fewer rows.",
        choices={"full": "Each its own", "tied": "All alike", "diag": "Along the axes"},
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
        with on_one_thread(False):
            return super()._fit_each(task, ks, progress)

    def _warn(self, task: Task, ks: Iterable[int]) -> None:
        rows, inputs = task.points.shape
        trial_rows = {k: min(rows, _sample_size(k, inputs)) for k in ks}
        seconds = sum(
            _seconds(8 * self.runs * trial + 30 * trial + 8 * rows, inputs, k)
            for k, trial in trial_rows.items()
        )
        if not self.long_run:
            job = f"A mixture of {count(rows, 'row')} and {count(inputs, 'input')}"
            warn_of_a_long_run(seconds, job, "Use fewer inputs, clusters or rows (a Partition)")

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        points = task.points
        middle, spread = points.mean(axis=0), points.std(axis=0)
        found = self._best((points - middle) / spread, part(progress, 0, 0.85))
        rule = Gaussians(
            found.means * spread + middle,
            proportion=found.proportions,
            covariance=found.covariances * np.outer(spread, spread),
        )
        labels, _ = rule.nearest(points, part(progress, 0.85, 0.9))
        likelihood = rule.log_likelihood(points, part(progress, 0.9, 0.95))
        bic = self._parameters(points.shape[1]) * np.log(len(points)) - 2 * likelihood
        notes = unweighted_notes(task, "Mixture")
        notes += unfinished_notes(found.converged, self.max_iterations)
        result = self._result(
            task, rule, labels, part(progress, 0.95, 1), notes, {"bic": float(bic)}
        )
        return replace(result, notes=(*result.notes, *self._flatness_notes(result)))

    def _best(self, points: Floats, progress: Progress) -> Components:
        random, *randoms = np.random.default_rng(self.seed).spawn(self.runs + 1)
        size = _sample_size(self.clusters, points.shape[1])
        sample = points if len(points) <= size else random.choice(points, size, replace=False)
        alive = still(progress, 0)
        starts = (_start(sample, self.clusters, *run, alive) for run in enumerate(randoms))
        different = list({np.sort(np.bincount(each)).tobytes(): each for each in starts}.values())

        def trial(index: int) -> Components:
            alive = still(progress, 0.5 * index / len(different))
            return self._em(sample, self._of_labels(sample, different[index]), _ROUGH, alive)

        def merit(found: Components) -> tuple[bool, float]:
            fewest = found.proportions.min() * len(sample)
            return bool(fewest >= self._fewest_rows(points.shape[1]) - 0.5), found.likelihood

        best = max(in_parallel(trial, range(len(different))), key=merit)
        best = self._em(sample, best, _FINAL, part(progress, 0.5, 0.6))
        return best if sample is points else self._em(points, best, _FINAL, part(progress, 0.6, 1))

    def _of_labels(self, points: Floats, labels: Codes) -> Components:
        groups = [points[labels == code] for code in range(self.clusters)]
        proportions = np.array([max(len(group), 1) for group in groups], float)
        groups = [group if len(group) else points for group in groups]
        floor = _FLOOR * np.eye(points.shape[1])
        covariances = np.array([np.cov(group.T, ddof=0) + floor for group in groups])
        means = np.array([group.mean(axis=0) for group in groups])
        return Components(proportions / proportions.sum(), means, covariances)

    def _em(
        self, points: Floats, start: Components, tolerance: float, progress: Progress
    ) -> Components:
        if self.covariance == "diag":
            precisions = 1 / np.diagonal(start.covariances, 0, 1, 2)
        else:
            pooled = np.tensordot(start.proportions, start.covariances, 1)
            inverse = np.linalg.inv(pooled if self.covariance == "tied" else start.covariances)
            precisions = np.asarray(inverse + inverse.swapaxes(-1, -2), float) / 2
        keywords = {
            "n_components": self.clusters,
            "covariance_type": self.covariance,
            "tol": tolerance,
            "reg_covar": _FLOOR,
            "max_iter": self.max_iterations,
            "weights_init": start.proportions,
            "means_init": start.means,
            "precisions_init": precisions,
        }
        seconds = _seconds(8 * len(points), points.shape[1], self.clusters)
        found = Components(
            *fitted("mixture.GaussianMixture", keywords, points, _WANTED, progress, seconds)
        )
        covariances = found.covariances
        if self.covariance == "diag":
            covariances = covariances[:, None] * np.eye(points.shape[1])
        return found._replace(covariances=np.broadcast_to(covariances, start.covariances.shape))

    def _parameters(self, inputs: int) -> int:
        k, matrix = self.clusters, inputs * (inputs + 1) // 2
        shapes = {"full": k * matrix, "tied": matrix, "diag": k * inputs}
        return shapes[self.covariance] + k * inputs + k - 1

    def _fewest_rows(self, inputs: int) -> int:
        """With fewer, a cluster lies flat, and its likelihood is as high as the floor allows."""
        return {"full": inputs + 1, "tied": 1, "diag": 2}[self.covariance]

    def _flatness_notes(self, result: Clustering) -> Iterator[Note]:
        sizes, inputs = result.clusters.sizes, result.preparation.inputs
        few = sizes < self._fewest_rows(len(inputs))
        if number := int(few.sum()):
            text = (
                f"{agree(number, 'Cluster', 'Clusters')} {listed(np.flatnonzero(few) + 1)} "
                f"{agree(number, 'has', 'have')} too few rows to have a shape in "
                f"{count(len(inputs), 'input')}, so the probabilities are too sure."
            )
            yield Note(
                "few-rows",
                text,
                Remedy("Use one shape for all", "settings", {"covariance": "tied"}),
            )
        flat = result.groups.deviations[: result.k][~few] < 1e-3 * result.spreads
        if self.covariance != "tied" and flat.any():
            names = [inputs[index] for index in np.flatnonzero(flat.any(axis=0))]
            text = (
                f"A cluster's rows all have the same value in {listed(names)}. A mixture rewards "
                "that out of proportion, so such ties may have decided the clusters."
            )
            yield Note(
                "ties", text, Remedy("Use one shape for all", "settings", {"covariance": "tied"})
            )

    def _judge(self, task: Task, models: dict[int, Clustering], progress: Progress) -> ByBic:
        """A fit with a cluster of too few rows has a likelihood that means nothing, and no BIC."""
        fewest = self._fewest_rows(task.points.shape[1])
        sound = {
            k: each for k, each in models.items() if each.k == k and each.sizes.min() >= fewest
        }
        fits = {1: replace(self, clusters=1)._fit(task, progress), **sound}
        return ByBic({k: each.figures["bic"] for k, each in fits.items()}, len(task.points))


def _start(
    points: Floats, clusters: int, run: int, random: np.random.Generator, progress: Progress
) -> Codes:
    """Labels by k-means. It cuts long groups across, so most runs see the rows stretched anew."""
    arena = Arena(points, np.ones(len(points)), 100, progress)
    if run % 4 == 0:
        return arena.run(clusters, random).labels
    inputs = points.shape[1]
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
    return np.asarray(axes / np.sqrt(np.maximum(spreads, 0) + _FLOOR))


def _sample_size(clusters: int, inputs: int) -> int:
    return max(2000, 20 * clusters * (inputs + 5))


def _seconds(row_iterations: float, inputs: int, clusters: int) -> float:
    return row_iterations * clusters * (50 + 8 * inputs + 0.1 * inputs**2) * 1e-9
