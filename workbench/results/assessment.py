"""A clustering's profile, quality and stability. Each is worked out once, whatever its names."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, cast

import numpy as np

from workbench.assessing.quality import Quality, own_distances
from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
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
        self._known: dict[Hashable, tuple[object, object]] = {}

    def of(self, what: Hashable, work: Callable[[], T], basis: object = None) -> T:
        """It is worked out again when its `basis` is another."""
        known = self._known.get(what)
        if known is None or known[0] is not basis:
            known = self._known[what] = (basis, work())
        return cast(T, known[1])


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


def sampling_notes(result: "Clustering", qualities: Mapping[str, Quality]) -> list[Note]:
    told = []
    if sampled := max(each.sampled for each in qualities.values()):
        exact = "Calinski-Harabasz, " * (result.rule.metric.name == "euclidean")
        told.append(
            f"Silhouettes, diameters, separations and Dunn come from a sample of {sampled:,} "
            "rows, in which clusters "
            f"look smaller and farther apart. {exact}Davies-Bouldin and entropy use all the rows."
        )
    if rows := result.stability_sample:
        told.append(f"Each refit takes a sample of {rows:,} rows.")
    if result.data.partition.partition and len(qualities) == 1:
        told.append("There are no validation rows that this result can place.")
    return [Note("sampled", " ".join(told))] * bool(told)


def _centers(result: "Clustering", placed: Floats, codes: Codes) -> Floats:
    """The means of the rows as the distance takes them, with a category's mode."""
    known = slice(None) if codes.min() >= 0 else codes >= 0
    with np.errstate(invalid="ignore"):
        means = np.nan_to_num(means_of(placed[known], codes[known], result.k))
    means = np.where(result.preparation.coded, result.clusters.means, means)
    return np.ascontiguousarray(result.rule.metric.as_centers(means))
