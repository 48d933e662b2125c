"""A clustering's profile, quality and stability. Each is worked out once, whatever its names."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

import numpy as np

from workbench.assessing.quality import Quality, own_distances
from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.data.partition import Part
from workbench.evaluation.reference import Comparison
from workbench.results.centers import NearestCenter, defined_rows, means_of

if TYPE_CHECKING:
    from workbench.results.clustering import Clustering

T = TypeVar("T")


class Fitter(Protocol):
    """The method that made a result, for making it again."""

    score_column: ClassVar[str]
    most_resampled: ClassVar[int]

    def values(self) -> dict[str, Any]: ...

    def relabeled(
        self, result: "Clustering", points: Rows, seed: int, progress: Progress
    ) -> Codes: ...

    def against_noise(self, result: "Clustering", progress: Progress) -> Comparison: ...


class Memory:
    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def of(self, what: Hashable, work: Callable[[], T]) -> T:
        if what not in self._known:
            self._known[what] = work()
        return self._known[what]  # type: ignore[no-any-return]


def distances_from_centers(result: "Clustering", progress: Progress) -> Floats:
    placed = result.rule.placed(result.prepared.points)
    centers = _centers(result, placed, result.codes)
    return own_distances(placed, result.codes, centers, result.rule.metric.formula, progress)


def quality_of(result: "Clustering", part: Part, progress: Progress) -> Quality:
    points, codes, rule = result.prepared.points, result.codes, result.rule
    if part is not Part.TRAIN:
        table = result.data
        rows = table.kept[table.parts[table.kept] == part]
        if not isinstance(rule, NearestCenter):
            raise WorkbenchError(f"{result.method} labels only the rows that it was built on.")
        prepared = (
            result.preparation.apply(result.prepared.columns, rows, progress) if len(rows) else None
        )
        if prepared is None or not len(
            points := defined_rows(prepared, rule.metric, table, "")[0].points
        ):
            raise WorkbenchError("There are no such rows to measure. Give the table a partition.")
        codes = rule.assign(rule.metric.placed(points), progress)[0]
    kept = codes >= 0 if result.rest else slice(None)
    placed, codes = result.rule.placed(points[kept]), codes[kept]
    sample = result.silhouette_sample_of(len(codes))
    return Quality.of(
        placed, codes, _centers(result, placed, codes), rule.metric.formula, sample, progress
    )


def _centers(result: "Clustering", placed: Floats, codes: Codes) -> Floats:
    """The means of the rows as the distance takes them, with a category's mode."""
    known = slice(None) if codes.min() >= 0 else codes >= 0
    with np.errstate(invalid="ignore"):
        means = np.nan_to_num(means_of(placed[known], codes[known], result.k))
    means = np.where(result.preparation.coded, result.clusters.means, means)
    return np.ascontiguousarray(result.rule.metric.as_centers(means))
