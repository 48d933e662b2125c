"""A clustering that is one cut of a tree."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, first_rows, spread_rows
from workbench.core.errors import SettingError
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent
from workbench.evaluation.diagnosis import specks
from workbench.evaluation.metrics import Metric
from workbench.evaluation.silhouette import silhouettes_in
from workbench.results.assessment import Fitter
from workbench.results.centers import NearestCenter, largest_first, means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task, clustering
from workbench.results.tree import Tree

MOST_CLUSTERS = 1000
_ROUNDING = 1e-9
_CUTS_COMPARED = 20
_COPHENETIC_ROWS, _SILHOUETTE_ROWS = 2000, 600
_LARGE_JUMP = 0.6  # of the largest


@dataclass(frozen=True, eq=False)
class Growth:
    """A tree and what it was grown from, which all of its cuts share."""

    method: Fitter
    task: Task
    placed: Floats
    tree: Tree

    @property
    def metric(self) -> Metric:
        return self.task.metric

    @property
    def most_clusters(self) -> int:
        return min(self.tree.leaves, MOST_CLUSTERS)

    def numbering(self, k: int) -> Codes:
        """The cluster of each place in the leaf order."""
        branches = self.tree.branch_of_place(k)
        return largest_first(branches[self.tree.places], k)[branches]

    def cut(self, k: int, progress: Progress = silent) -> "Hierarchy":
        if not isinstance(k, int | np.integer) or not 1 <= k <= self.most_clusters:
            raise SettingError(f"This tree can be cut into 1 to {self.most_clusters:,} clusters.")
        codes = self.numbering(k)[self.tree.places]
        centers = self.metric.as_centers(means_of(self.placed, codes, k))
        rule = NearestCenter(centers, np.arange(k, dtype=np.int32), self.metric)
        agreement = float((rule.assign(self.placed, part(progress, 0, 0.5))[0] == codes).mean())
        notes = list(self.task.notes)
        if k > 1 and not self.tree.levels[self.tree.leaves - k]:
            notes.append(
                Note("equal-rows", "This cut parts rows that are at no distance from each other.")
            )
        made = clustering(
            replace(cast(Any, self.method), clusters=int(k)),
            replace(self.task, notes=tuple(notes)),
            replace(rule, agreement=agreement),
            codes,
            part(progress, 0.5, 1),
        )
        return Hierarchy(
            **{each.name: getattr(made, each.name) for each in fields(made)}, growth=self
        )

    @cached_property
    def cophenetic(self) -> float:
        points = spread_rows(len(self.placed), _COPHENETIC_ROWS)
        points = points[np.argsort(self.tree.places[points], kind="stable")]
        sample = self.placed[points]
        apart = self.metric.formula.between(sample, sample)[~np.tri(len(points), dtype=bool)]
        joined = self.tree.joining_heights(self.tree.places[points])
        if all(np.ptp(each) > _ROUNDING * each.max() for each in (apart, joined)):
            return float(np.corrcoef(apart, joined)[0, 1])
        return float("nan")

    @cached_property
    def cuts(self) -> pd.DataFrame:
        """For each k, the height of the merge that would leave k - 1."""
        ks = np.arange(2, min(self.tree.leaves, _CUTS_COMPARED) + 1)
        return pd.DataFrame(
            {"height": self.tree.heights[self.tree.leaves - ks]}, pd.Index(ks, name="k")
        )

    @cached_property
    def suggested(self) -> int | None:
        """The best silhouette at a large jump in height, among cuts that part more than specks."""
        tree = self.tree

        def merit(k: int) -> tuple[bool, float]:
            undone, standing = tree.levels[tree.leaves - k], tree.levels[tree.leaves - k - 1]
            groups = np.count_nonzero(~specks(tree.rows_under(tree.branches(k))))
            return (bool(groups > 1), 1 - standing / undone) if undone else (False, 0)

        last = min(max(3, tree.leaves // 3), _CUTS_COMPARED, tree.leaves - 1)
        merits = {k: found for k in range(2, last + 1) if (found := merit(k))[1] > _ROUNDING}
        parts_groups, largest = max(merits.values(), default=(False, 0))
        ks = [k for k in merits if merits[k] >= (parts_groups, _LARGE_JUMP * largest)]
        return self._best_by_silhouette(ks) if len(ks) > 1 else next(iter(ks), None)

    def _best_by_silhouette(self, ks: list[int]) -> int:
        points = spread_rows(len(self.placed), _SILHOUETTE_ROWS)
        sample, leaves = self.placed[points], self.tree.places[points]
        cuts = [self.numbering(k)[leaves] for k in ks]
        widths = silhouettes_in(self.metric.formula.between(sample, sample), cuts)
        return ks[int(np.mean(widths, axis=1).argmax())]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Hierarchy(Clustering):
    growth: Growth

    @property
    def title(self) -> str:
        stages = "Two-stage " if self.growth.tree.leaves < len(self.codes) else ""
        distance = "" if self.rule.metric.name == "euclidean" else f" ({self.rule.metric.name})"
        name = f"{stages}{self.settings['linkage']} tree{distance}"
        return super().title.replace(self.method, name[0].upper() + name[1:])

    @property
    def heights(self) -> Floats:
        """In the order of the merges."""
        return self.growth.tree.heights

    @property
    def cophenetic(self) -> float:
        """The correlation between the rows' distances and the heights at which they join."""
        return self.growth.cophenetic

    @property
    def cophenetic_sample(self) -> int | None:
        return _COPHENETIC_ROWS if len(self.codes) > _COPHENETIC_ROWS else None

    @property
    def suggested(self) -> int | None:
        return self.growth.suggested

    @property
    def branches(self) -> list[tuple[int, int]]:
        """Each cluster's first point and size, which tell it from every other branch."""
        return list(zip(first_rows(self.codes, self.k).tolist(), self.sizes.tolist(), strict=True))

    def summarized(self, progress: Progress = silent) -> Self:
        _ = self.cophenetic, self.suggested, self.growth.cuts
        return super().summarized(progress)

    def cut(self, k: int, progress: Progress = silent) -> "Hierarchy":
        return self.growth.cut(k, progress)
