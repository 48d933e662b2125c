"""What the clustering methods share."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import Settings, option
from workbench.core.parallel import on_one_thread
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, count, listed
from workbench.data.inputs import Categories
from workbench.data.loading import as_table
from workbench.data.preparation import prepare
from workbench.data.table import Table
from workbench.evaluation.diagnosis import specks
from workbench.evaluation.distances import nearest
from workbench.evaluation.reference import Comparison, Fit, compare_with_noise
from workbench.results.centers import ScoringRule, largest_first, means_of, numbered_as
from workbench.results.clustering import Clustering
from workbench.results.describing import Task, clustering
from workbench.results.hierarchy import MOST_CLUSTERS
from workbench.results.own_rows import OwnRows

PATIENCE_SECONDS = 120
_MOST_ITERATIONS = 1_000_000
_FOR_CATEGORIES = Remedy("Use KPrototypes", "settings", {"method": "kprototypes"})


@dataclass(frozen=True)
class Method(Settings):
    """A method has the options `rescale` and `blanks`, and finds its clusters in `_fit`.

    One that has `iterate` can compare numbers of clusters, and one with `start` can continue.
    """

    when_to_choose: ClassVar[str]
    score_column: ClassVar[str]
    weighs_by_scale: ClassVar[bool] = True  # the inputs' weights are to be put into their scales

    most_resampled: ClassVar[int] = 20_000  # rows, in a refit for stability

    @classmethod
    def allowed(cls, values: Mapping[str, Any]) -> dict[str, Collection[str]]:
        """For any option that `values` limit, the choices that make sense, the best first."""
        return {}

    @classmethod
    def iterates(cls) -> bool:
        return hasattr(cls, "iterate")

    @classmethod
    def takes_start(cls) -> bool:
        return "start" in cls.__dataclass_fields__

    def fit(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Clustering:
        table = as_table(data)
        with threads_for(table):
            task = self._task(table, part(progress, 0, 0.1))
            self._check(task, still(progress, 0.1))
            return self._fit(task, part(progress, 0.1, 1))

    def continued(self, task: Task, progress: Progress) -> Clustering:
        """A fit from the task's start."""
        return self._fit(task, progress)

    def relabeled(self, result: Clustering, points: Rows, seed: int, progress: Progress) -> Codes:
        """The clusters that a new fit finds among some of a result's points."""
        found = self._trial(result, points, result.prepared.points[points], seed, progress)
        return found.codes if found else np.full(len(points), -1, np.int32)

    def against_noise(self, result: Clustering, progress: Progress) -> Comparison:
        """How far a result outdoes this method's fits of like data with no groups."""
        if isinstance(result.rule, OwnRows):
            # These clusters need not be round, so the method's own test of chance decides.
            return Comparison(np.nan, not any(note.kind == "chance" for note in result.notes))
        is_speck, drawn = (
            specks(result.clusters.sizes),
            spread_rows(len(result.codes), max(1000, 30 * result.k)),
        )
        drawn, k = drawn[~is_speck[result.codes[drawn]]], int(np.count_nonzero(~is_speck))
        if k < 2:
            return Comparison(0, False)

        def measured(found: Clustering | None, points: Floats, codes: Codes) -> Fit:
            placed = self._judged_space(found or result, points)
            codes = np.unique(codes, return_inverse=True)[1].astype(np.int32)
            return Fit(
                codes, float(((placed - means_of(placed, codes, 0)[codes]) ** 2).sum()), placed
            )

        def refit(noise: Floats, random: np.random.Generator, alive: Progress) -> list[Fit]:
            noise = noise[defined := result.rule.metric.defined(noise)]
            found = self._trial(
                result, drawn[defined], noise, int(random.integers(2**31 - 1)), alive, k
            )
            return [
                measured(found, noise, found.codes if found else np.zeros(len(noise), np.int32))
            ]

        sample = result.prepared.points[drawn]
        fits = [measured(result, sample, result.codes[drawn])]
        formula, categories = result.rule.metric.formula, result.preparation.categories
        return compare_with_noise(sample, fits, refit, 42, progress, formula, categories)[0]

    def _judged_space(self, result: Clustering, points: Floats) -> Floats:
        return result.rule.placed(points)

    def _afresh(self, result: Clustering, share: float, seed: int) -> "Method":
        """This method for a new start on a share of a result's rows."""
        return replace(self, **{"seed": seed}) if "seed" in self.options() else self

    def _trial(
        self,
        result: Clustering,
        places: Rows,
        points: Floats,
        seed: int,
        progress: Progress,
        k: int = 0,
    ) -> Clustering | None:
        """A fit of other points in a result's own space. None if it finds no clusters."""
        method = self._afresh(result, len(points) / len(result.codes), seed)
        if "clusters" in self.options():
            wanted, placed = k or result.k, result.rule.metric.placed(points)
            method = replace(
                method, **{"clusters": min(wanted, different_rows(placed, wanted, progress))}
            )
        prepared = replace(result.prepared, rows=result.prepared.rows[places], points=points)
        try:
            return method._fit(
                Task(result.data, prepared, (), result.rule.metric, is_trial=True), progress
            )
        except WorkbenchError:
            return None

    def _task(self, table: Table, progress: Progress, categories: Categories | None = None) -> Task:
        values, remedy = self.values(), None if categories else _FOR_CATEGORIES
        prepared, notes = prepare(
            table,
            values["rescale"],
            values["blanks"],
            progress,
            categories,
            remedy,
            weighted=self.weighs_by_scale,
        )
        return Task(table, prepared, tuple(notes))

    def _check(self, task: Task, progress: Progress) -> None:
        """Refuse a fit that can't succeed."""
        require_different_rows(task.points, self.values()["clusters"], progress)

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        raise NotImplementedError

    def _result(
        self,
        task: Task,
        rule: ScoringRule,
        labels: Codes,
        progress: Progress,
        notes: Iterable[Note] = (),
        figures: Mapping[str, float] | None = None,
    ) -> Clustering:
        """`labels` index the rule's centers, or are -1. A rule with no numbers yet gets them."""
        notes, members = [*task.notes, *notes], labels[labels >= 0]
        used = np.bincount(members, minlength=len(rule.centers)) > 0
        if empty := int(np.count_nonzero(~used)):
            text = (
                f"{empty:,} of the {len(used):,} clusters won no row, and "
                f"{agree(empty, 'was', 'were')} left out."
            )
            notes.append(Note("empty", text))
        codes = rule.codes if len(rule.codes) else largest_first(members, len(used))
        codes = codes if task.earlier is None else numbered_as(task.earlier, labels, len(used))
        rule = replace(rule.only(used), codes=codes[used])
        return clustering(
            self,
            replace(task, notes=tuple(notes)),
            rule,
            np.append(codes, np.int32(-1))[labels],
            progress,
            figures,
        )


def threads_for(table: Table) -> AbstractContextManager[None]:
    return on_one_thread(len(table) * len(table.columns) < 10_000)


def clusters_option(help: str = "How many groups to split the rows into.") -> int:
    return option(10, "Clusters", help, range=(1, MOST_CLUSTERS))


def seed_option(advanced: bool = False) -> int:
    help = "The same seed gives the same clusters."
    return option(42, "Seed", help, range=(0, 2**31 - 1), drawable=True, advanced=advanced)


def runs_option() -> int:
    help = "How many random starts compete before the best is improved."
    return option(10, "Runs", help, range=(1, 1000))


def max_iterations_option() -> int:
    help = "The most steps that a run may take before it is cut off."
    return option(5000, "Max iterations", help, range=(1, _MOST_ITERATIONS), advanced=True)


def long_run_option() -> bool:
    help = "Starts a run that will take minutes without asking first."
    return option(False, "Allow a long run", help, advanced=True)


def unfinished_notes(converged: bool, most: int) -> list[Note]:
    more = {"max_iterations": min(max(10 * most, 100), _MOST_ITERATIONS)}
    text = f"The fit was cut off after {count(most, 'iteration')}, with rows still moving."
    return [] if converged else [Note("unfinished", text, Remedy("Allow more", "settings", more))]


def unweighted_notes(task: Task, method: str) -> list[Note]:
    names = [column.name for column in task.prepared.columns if column.weight != 1]
    text = f"{method} measures no distances, so the weight of {listed(names)} has no effect."
    return [Note("unweighted", text)] if names else []


def warn_of_a_long_run(seconds: float, job: str, way_out: str) -> None:
    if seconds > PATIENCE_SECONDS:
        raise WorkbenchError(
            f"{job} would take about {duration(seconds)}. {way_out}, or allow a long run.",
            Remedy("Run it anyway", "settings", {"long_run": True}),
        )


def duration(seconds: float) -> str:
    hours = seconds / 3600
    return count(round(hours), "hour") if hours > 2 else count(round(60 * hours), "minute")


def require_different_rows(points: Floats, clusters: int, progress: Progress) -> None:
    if (different := different_rows(points, clusters, progress)) < clusters:
        raise WorkbenchError(
            f"There {agree(different, 'is', 'are')} only {count(different, 'different row')}, "
            f"too few for {clusters:,} clusters. "
            + (
                f"Set Clusters to {different:,} or fewer."
                if different > 1
                else "Choose other inputs."
            )
        )


def different_rows(points: Floats, enough: int, progress: Progress) -> int:
    """The number of different rows, counted only until there are `enough`."""
    found, fresh = points[:0], np.arange(min(len(points), 2 * enough))
    while len(fresh):
        found = np.vstack(
            [found, np.unique(points[fresh[spread_rows(len(fresh), 2 * enough)]], axis=0)]
        )
        if len(found) >= enough:
            break
        fresh = np.flatnonzero(nearest(points, found, progress).squared)
    return len(found)
