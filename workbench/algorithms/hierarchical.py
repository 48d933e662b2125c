"""Hierarchical clustering."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, cast

import numpy as np
import pandas as pd

from workbench.algorithms import merging
from workbench.algorithms.lloyd import Descent
from workbench.algorithms.method import Method, require_different_rows
from workbench.algorithms.seeding import rough_middle, weighted_sample
from workbench.algorithms.shared_options import (
    PATIENCE_SECONDS,
    clusters_option,
    duration,
    seed_option,
)
from workbench.algorithms.spanning import spanning_merges
from workbench.core.arrays import Floats, Rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.memory import free_memory
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import count, figure
from workbench.data.columns import Role, Type
from workbench.data.inputs import as_indicators, as_ticks
from workbench.data.loading import as_table
from workbench.data.preparation import Prepared, blanks_option, prepare, rescale_option
from workbench.data.table import Table
from workbench.evaluation.distances import nearest
from workbench.evaluation.metrics import DISTANCES, Metric
from workbench.results.centers import NearestCenter, defined_rows, means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.hierarchy import Growth, Hierarchy
from workbench.results.tree import Tree

_LINKAGES = {
    "ward": merging.WARD,
    "ward.D": merging.WARD_D,
    "complete": merging.COMPLETE,
    "single": -1,  # has its own algorithm, in `spanning`
    "average": merging.AVERAGE,
    "mcquitty": merging.MCQUITTY,
    "centroid": merging.CENTROID,
    "median": merging.MEDIAN,
}
_ON_CENTERS = ("ward", "centroid", "median")
_OWN_SCALING = {"binary": "none", "gower": "range"}
_MOST_TURNS = 100
# The first of two stages: its groups, the sampled rows for each, and its steps of k-means.
_GROUPS, _ROWS_A_GROUP, _GROUPING_STEPS = 2000, 20, 8
_MOST_OF_THE_MEMORY = 0.8
_GOWER = Remedy("Use the Gower distance", "settings", {"distance": "gower"})
_TWO_STAGES = Remedy("Build a two-stage tree", "settings", {"stages": "two"})


@dataclass(frozen=True)
class Hierarchical(Method):
    """A tree of merges, cut into clusters. Time is quadratic in the rows.

    Ward, centroid, median and single take memory linear in the rows, and the others quadratic.
    """

    when_to_choose: ClassVar[str] = "A tree to cut by hand, with many distances and mixed columns."
    score_column: ClassVar[str] = "hclust"
    most_resampled: ClassVar[int] = 4_000

    clusters: int = clusters_option()
    distance: str = option(
        "euclidean", "Distance", "How unlike two rows are taken to be.", choices=DISTANCES
    )
    linkage: str = option(
        cast(str, None),  # settled when the distance is known
        "Linkage",
        "How the distance between two clusters follows from their rows': ward, or else average.",
        choices={name: name.capitalize() for name in _LINKAGES}
        | {"ward.D": "Ward.D (Rattle's)", "mcquitty": "McQuitty"},
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    stages: str = option(
        "auto",
        "Tree",
        "A two-stage tree first gathers the rows into small groups, which makes millions possible.",
        choices={"auto": "Exact, if quick", "exact": "Exact", "two": "Two-stage"},
        advanced=True,
    )
    seed: int = seed_option(advanced=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        allowed = self.allowed(self.values())
        default = "ward" if "ward" in allowed["linkage"] else "average"
        object.__setattr__(self, "linkage", self.linkage or default)
        if self.linkage not in allowed["linkage"]:
            raise SettingError(
                f"The {self.linkage} linkage needs the euclidean distance. With {self.distance}, "
                f"choose from: {', '.join(allowed['linkage'])}."
            )
        object.__setattr__(self, "rescale", _OWN_SCALING.get(self.distance, self.rescale))

    @classmethod
    def allowed(cls, values: Mapping[str, Any]) -> dict[str, Collection[str]]:
        distance = values["distance"]
        linkages = [
            name for name in _LINKAGES if distance == "euclidean" or name not in _ON_CENTERS
        ]
        linkages.sort(key=lambda name: name != "average")
        if distance in _OWN_SCALING:
            return {"linkage": linkages, "rescale": [_OWN_SCALING[distance]]}
        return {"linkage": linkages, "rescale": list(cls.options()["rescale"].choices or ())}

    def fit(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Hierarchy:
        table = as_table(data)
        prepared, metric, notes = self._prepare(table, part(progress, 0, 0.03))
        return self._fit(Task(table, prepared, tuple(notes), metric), progress)

    def continued(self, task: Task, progress: Progress) -> Clustering:
        """A tree can't start from centers, so rows go to the nearest until the centers settle."""
        rule = task.start
        assert isinstance(rule, NearestCenter) and task.earlier is not None
        placed, labels = rule.metric.placed(task.points), task.earlier
        for turn in range(_MOST_TURNS):
            used = np.bincount(labels, minlength=self.clusters) > 0
            with np.errstate(invalid="ignore"):
                centers = rule.metric.as_centers(means_of(placed, labels, self.clusters))
            rule = replace(
                rule, centers=np.where(used[:, None], centers, rule.centers), agreement=None
            )
            before, labels = labels, rule.nearest(placed, still(progress, turn / _MOST_TURNS))[0]
            if np.array_equal(before, labels):
                break
        text = (
            "A tree can't start from centers, so rows went to the nearest center until those "
            "settled."
        )
        return self._result(task, rule, labels, still(progress, 1), [Note("no-tree", text)])

    def _afresh(self, result: Clustering, share: float, seed: int) -> "Hierarchical":
        return replace(self, seed=seed, stages="exact")

    def _fit(self, task: Task, progress: Progress) -> Hierarchy:
        prepared, metric, notes = task.prepared, task.metric, list(task.notes)
        placed = metric.placed(prepared.points)
        require_different_rows(placed, max(self.clusters, 2), still(progress, 0.03))
        leaves, sizes, leaf_of_point = placed, np.ones(len(placed)), np.arange(len(placed))
        done = 0.03
        if self.stages == "two" and len(placed) > _GROUPS:
            leaf_of_point = _small_groups(placed, self.seed, part(progress, done, 0.85))
            done = 0.85
            sizes = np.bincount(leaf_of_point).astype(float)
            leaves = metric.as_centers(means_of(placed, leaf_of_point, len(sizes)))
            text = (
                f"This is a two-stage tree: k-means put the {count(len(placed), 'row')} into "
                f"{count(len(sizes), 'small group')}, and those are its leaves."
            )
            notes.append(Note("two-stage", text))
        self._check_size(*leaves.shape)
        merging_progress = part(progress, done, 0.95)
        if self.linkage == "single":
            pairs, heights = spanning_merges(leaves, metric.formula, merging_progress)
        else:
            pairs, heights = merging.merge_all(
                leaves, sizes, _LINKAGES[self.linkage], metric.formula, merging_progress
            )
        if self.linkage not in ("centroid", "median"):
            heights = np.maximum.accumulate(heights)  # they can only fall by rounding
        growth = Growth(
            self, replace(task, notes=tuple(notes)), placed, Tree.of(pairs, heights, leaf_of_point)
        )
        return growth.cut(self.clusters, part(progress, 0.95, 1))

    def _prepare(self, table: Table, progress: Progress) -> tuple[Prepared, Metric, list[Note]]:
        if self.distance == "binary":
            codes = (
                each
                for each in table.having(Role.INPUT)
                if each.looks_like_code and not each.type_is_set
            )
            table = table.with_types({column.name: Type.NUMERIC for column in codes})
            table = table.with_orders(
                {each.name: () for each in table.columns if each.values.order}
            )
        categories = {"gower": as_indicators, "binary": as_ticks}.get(self.distance)
        # A constant counts where a distance looks at the values and not just at their differences.
        constants = self.rescale == "none" and not Metric(self.distance).of_differences
        plain = self.distance == "euclidean"
        prepared, notes = prepare(
            table,
            self.rescale,
            self.blanks,
            progress,
            categories,
            remedy=None if self.distance == "gower" else _GOWER,
            keep_constants=constants,
            weighted=plain,
        )
        origins = prepared.preparation.origins
        metric = Metric() if plain else Metric.of(self.distance, origins, prepared.weights)
        if metric.of_angles and len(origins) < 2:
            raise WorkbenchError(f"The {self.distance} distance needs two inputs or more.")
        prepared, undefined = defined_rows(prepared, metric, table, "left out")
        if not len(prepared.rows):
            raise WorkbenchError(f"Every row has {metric.undefined_for}. Choose another Distance.")
        return prepared, metric, [*notes, *undefined]

    def _check_size(self, rows: int, inputs: int) -> None:
        keeps_matrix = self.linkage not in (*_ON_CENTERS, "single")
        needed, free = 4 * rows**2, free_memory()  # half a matrix of 8-byte numbers
        if keeps_matrix and needed > _MOST_OF_THE_MEMORY * free:
            raise WorkbenchError(
                f"The {self.linkage} linkage on {rows:,} rows needs {figure(needed / 1e9, 1)} GB "
                f"of memory, and {figure(free / 1e9, 1)} GB are free. Build a two-stage tree, or "
                "choose ward or single.",
                _TWO_STAGES,
            )
        steps_a_pair = inputs + (84 if keeps_matrix else 4)  # a matrix misses the cache
        seconds = rows**2 * steps_a_pair * (0.6e-10 if self.linkage == "single" else 1.5e-10)
        if self.stages == "auto" and seconds > PATIENCE_SECONDS:
            raise WorkbenchError(
                f"An exact tree of {rows:,} rows would take about {duration(seconds)}. "
                "Build a two-stage tree, or set Tree to Exact and wait.",
                _TWO_STAGES,
            )


def _small_groups(points: Floats, seed: int, progress: Progress) -> Rows:
    """A rough k-means, on a sample that favors far rows so that they get groups of their own."""
    random, alive = np.random.default_rng(seed), still(progress, 0)
    importance = nearest(points, rough_middle(points), alive).squared
    sample, weights = weighted_sample(points, importance, _ROWS_A_GROUP * _GROUPS, random)
    different = np.unique(sample, axis=0)
    descent = Descent(sample, weights, random.permutation(different)[:_GROUPS], alive)
    descent.run(_GROUPING_STEPS)
    labels = nearest(points, descent.centers, part(progress, 0.3, 1)).labels
    return np.asarray(pd.factorize(labels)[0])
