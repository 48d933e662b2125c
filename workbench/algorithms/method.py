"""What every clustering method does around its own fit."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import LARGEST_SEED, Settings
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
from workbench.results.own_rows import OwnRows

NOISE_SEED = 42
_CELLS_FOR_THREADS = 10_000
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
        is_speck = specks(result.clusters.sizes)
        k = int(np.count_nonzero(~is_speck))
        drawn = rows_to_judge(len(result.codes), result.k)
        drawn = drawn[~is_speck[result.codes[drawn]]]
        if k < 2:
            return Comparison(0, False)

        def measured(found: Clustering, points: Floats, codes: Codes) -> Fit:
            placed = self._judged_space(found, points)
            used, places = np.unique(codes, return_inverse=True)
            error = ((placed - means_of(placed, places, len(used))[places]) ** 2).sum()
            return Fit(places.astype(np.int32), float(error), placed)

        def refit(noise: Floats, random: np.random.Generator, alive: Progress) -> list[Fit]:
            defined, seed = result.rule.metric.defined(noise), int(random.integers(LARGEST_SEED))
            noise = noise[defined]
            if found := self._trial(result, drawn[defined], noise, seed, alive, k):
                return [measured(found, noise, found.codes)]
            return [measured(result, noise, np.zeros(len(noise), np.int32))]

        sample = result.prepared.points[drawn]
        fits = [measured(result, sample, result.codes[drawn])]
        formula, categories = result.rule.metric.formula, result.preparation.categories
        return compare_with_noise(sample, fits, refit, NOISE_SEED, progress, formula, categories)[0]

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
        if len(points) < 2:
            return None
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
        values = self.values()
        prepared, notes = prepare(
            table,
            values["rescale"],
            values["blanks"],
            progress,
            categories,
            remedy=None if categories else _FOR_CATEGORIES,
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
        if task.earlier is not None:
            codes = numbered_as(task.earlier, labels, len(used))
        elif len(rule.codes):
            codes = rule.codes
        else:
            codes = largest_first(members, len(used))
        rule = replace(rule.only(used), codes=codes[used])
        of_points = np.append(codes, np.int32(-1))[labels]
        task = replace(task, notes=tuple(notes))
        return clustering(self, task, rule, of_points, progress, figures)


def threads_for(table: Table) -> AbstractContextManager[None]:
    return on_one_thread(len(table) * len(table.columns) < _CELLS_FOR_THREADS)


def rows_to_judge(rows: int, clusters: int) -> Rows:
    """The sample that is compared with noise."""
    return spread_rows(rows, max(1000, 30 * clusters))


def unweighted_notes(task: Task, method: str) -> list[Note]:
    names = [column.name for column in task.prepared.columns if column.weight != 1]
    text = f"{method} measures no distances, so the weight of {listed(names)} has no effect."
    return [Note("unweighted", text)] if names else []


def require_different_rows(points: Floats, clusters: int, progress: Progress) -> None:
    different = different_rows(points, clusters, progress)
    if different >= clusters:
        return
    way_out = f"Set Clusters to {different:,} or fewer" if different > 1 else "Choose other inputs"
    raise WorkbenchError(
        f"There {agree(different, 'is', 'are')} only {count(different, 'different row')}, "
        f"too few for {clusters:,} clusters. {way_out}."
    )


def different_rows(points: Floats, enough: int, progress: Progress) -> int:
    """The number of different rows, counted only until there are `enough`."""
    found, fresh = points[:0], np.arange(min(len(points), 2 * enough))
    while len(fresh):
        some = points[fresh[spread_rows(len(fresh), 2 * enough)]]
        found = np.vstack([found, np.unique(some, axis=0)])
        if len(found) >= enough:
            break
        fresh = np.flatnonzero(nearest(points, found, progress).squared)
    return len(found)
