"""K-means."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.algorithms.lloyd import Descent
from workbench.algorithms.method import (
    Method,
    clusters_option,
    different_rows,
    require_different_rows,
    seed_option,
)
from workbench.algorithms.search import Arena, best_centers
from workbench.core.arrays import Floats, spread_rows
from workbench.core.errors import SettingError
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, count, listed
from workbench.data.loading import as_table
from workbench.data.preparation import Prepared, blanks_option, prepare, rescale_option
from workbench.data.table import Table
from workbench.evaluation.diagnosis import specks
from workbench.evaluation.reference import Fit, Judgment, compare_with_noise
from workbench.results.centers import NearestCenter, largest_first
from workbench.results.clustering import Clustering, clustering
from workbench.results.model import Model
from workbench.results.sweep import Sweep

_MOST_ITERATIONS = 1_000_000
_MOST_IN_A_SWEEP = 100
# Single-row moves end when a round gains less than this share of the error.
_NEGLIGIBLE_GAIN = 1e-7


@dataclass(frozen=True)
class KMeans(Method):
    """Clusters around means, by Lloyd's algorithm (1982) and then Hartigan's single-row moves.

    An iteration costs at most rows x inputs x clusters. `start` takes centers in original units or
    an earlier model, and makes one plain run of Lloyd's algorithm from there.
    """

    when_to_choose: ClassVar[str] = "Round groups in numeric columns, at any size of table."

    clusters: int = clusters_option()
    seed: int = seed_option()
    runs: int = option(
        10, "Runs", "How many random starts compete before the best is improved.", range=(1, 1000)
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = option(
        5000,
        "Max iterations",
        "The most steps that a run may take before it is cut off.",
        range=(1, _MOST_ITERATIONS),
        advanced=True,
    )
    start: Model | pd.DataFrame | Floats | Sequence[Any] | None = field(default=None, compare=False)

    def fit(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Clustering:
        table = as_table(data)
        with on_one_thread(_is_small(table)):
            return self._fit_table(table, progress)

    def iterate(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Sweep:
        """Fit 2 to `clusters` clusters, each as `fit` would, and suggest how many to take."""
        if self.start is not None:
            raise SettingError(
                "Iterate Clusters tries every number of clusters, so it takes no start."
            )
        if not 2 <= self.clusters <= _MOST_IN_A_SWEEP:
            raise SettingError(f"To iterate, set Clusters from 2 to {_MOST_IN_A_SWEEP}.")
        table = as_table(data)
        with on_one_thread(_is_small(table)):
            return self._sweep(table, progress)

    def _fit_table(self, table: Table, progress: Progress) -> Clustering:
        prepared, notes = prepare(table, self.rescale, self.blanks, part(progress, 0, 0.1))
        start = None if self.start is None else self._scaled_start(prepared)
        method = self if start is None else replace(self, clusters=len(start), runs=1)
        require_different_rows(prepared.points, method.clusters, still(progress, 0.1))
        return method._fit(table, prepared, notes, start, part(progress, 0.1, 1))

    def _sweep(self, table: Table, progress: Progress) -> Sweep:
        prepared, notes = prepare(table, self.rescale, self.blanks, part(progress, 0, 0.05))
        last = min(
            self.clusters, different_rows(prepared.points, self.clusters, still(progress, 0.05))
        )
        fitting = part(progress, 0.05, 0.85)

        def fit_one(k: int) -> Clustering:
            alive = still(fitting, (k - 2) / (last - 1))
            model = replace(self, clusters=k)._fit(table, prepared, notes, None, alive)
            model.shown_silhouette(alive)
            return model

        models = {model.k: model for model in in_parallel(fit_one, range(2, last + 1))}
        judgment = _judge(models, self.seed, part(progress, 0.85, 1))
        text = f"There are only {last} different rows, so no more clusters than that were tried."
        limits = (Note("few-rows", text),) if last < self.clusters else ()
        return Sweep(models, judgment, limits)

    def _fit(
        self,
        table: Table,
        prepared: Prepared,
        notes: list[Note],
        start: Floats | None,
        progress: Progress,
    ) -> Clustering:
        points, most = prepared.points, self.max_iterations
        if start is None:
            start = best_centers(
                points, self.clusters, self.runs, self.seed, most, part(progress, 0, 0.6)
            )
        descent = Descent(points, np.ones(len(points)), start, still(progress, 0.6))
        converged = descent.run(most)
        if converged and self.start is None:
            negligible = _NEGLIGIBLE_GAIN * descent.nearest().squared.sum()
            while converged and (gain := descent.move_single_rows()):
                converged = descent.run(most)
                if gain < negligible:
                    break
        labels = descent.final_labels()
        if not converged:
            more = {"max_iterations": min(max(10 * most, 100), _MOST_ITERATIONS)}
            text = f"The fit was cut off after {count(most, 'iteration')}, with rows still moving."
            notes = [*notes, Note("unfinished", text, Remedy("Allow more", "settings", more))]
        continued = isinstance(self.start, Model)
        codes = (
            np.arange(self.clusters, dtype=np.int32)
            if continued
            else largest_first(labels, self.clusters)
        )
        rule = NearestCenter(descent.centers, codes)
        return clustering(
            "KMeans",
            "kmeans",
            self.values(),
            table,
            prepared,
            rule,
            codes[labels],
            notes,
            part(progress, 0.9, 1),
        )

    def _scaled_start(self, prepared: Prepared) -> Floats:
        inputs = prepared.preparation.inputs
        start = self.start.centers if isinstance(self.start, Model) else self.start
        try:
            given = np.array(
                start[list(inputs)] if isinstance(start, pd.DataFrame) else start, float
            )
            centers = given[:, None] if given.ndim == 1 else given
            if (
                centers.shape[1:] != (len(inputs),)
                or not len(centers)
                or not np.isfinite(centers).all()
            ):
                raise ValueError
        except (KeyError, TypeError, ValueError):
            raise SettingError(
                f"Each center of the start needs a number for {agree(len(inputs), 'the', 'each')} "
                f"input: {listed(inputs)}."
            ) from None
        if self.clusters not in (len(centers), self.options()["clusters"].default):
            raise SettingError(
                f"The start has {count(len(centers), 'center')}, but Clusters is {self.clusters}."
            )
        return prepared.preparation.scaled(centers)


def _is_small(table: Table) -> bool:
    return len(table) * len(table.columns) < 10_000


def _judge(models: dict[int, Clustering], seed: int, progress: Progress) -> Judgment:
    """Compare each model with noise. Specks and their rows are left out: they would mask groups."""
    points = models[2].prepared.points
    is_speck = {k: specks(model.clusters.sizes) for k, model in models.items()}
    drawn = spread_rows(len(points), max(1000, 30 * max(models)))
    outlying = np.any([is_speck[k][model.codes[drawn]] for k, model in models.items()], axis=0)
    sample = points[drawn[~outlying]]
    arena = Arena(sample, np.ones(len(sample)), 300, still(progress, 0))
    starts = {k: model.rule.by_number()[~is_speck[k]] for k, model in models.items()}
    starts = {k: centers for k, centers in starts.items() if len(centers) > 1}
    found = [arena.descend(centers) for centers in starts.values()]

    def refit(noise: Floats, random: np.random.Generator, alive: Progress) -> list[Fit]:
        wanted = [len(centers) for centers in starts.values()]
        ladder = replace(arena, points=noise, progress=alive).ladder(max(wanted), random)
        return [(ladder[k].labels, ladder[k].error) for k in wanted]

    fits = [(each.labels, each.error) for each in found]
    comparisons = compare_with_noise(sample, fits, refit, seed, progress) if fits else []
    return Judgment(dict(zip(starts, comparisons, strict=True)), len(sample))
