"""The work behind a clustering's quality, stability and comparisons."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, cast

import numpy as np

from workbench.assessing.quality import WELL_APART, Quality, own_distances
from workbench.assessing.stability import resample_size
from workbench.core.arrays import Codes, Floats, Mask, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress, part
from workbench.data.partition import Part
from workbench.evaluation.reference import Comparison
from workbench.evaluation.silhouette import mean_silhouette
from workbench.results.centers import NearestCenter, means_of

if TYPE_CHECKING:
    from workbench.results.clustering import Clustering

T = TypeVar("T")

_FEWEST_IN_A_GROUP, _FEWEST_TO_STAND_APART = 3, 20
_SILHOUETTE_ROWS = 10_000
_SILHOUETTE_WORK = 3e9  # pairs of rows, times the inputs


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
    """What has been worked out for a clustering, whatever its clusters are called."""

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


def silhouette_sample_for(rows: int, inputs: int) -> int | None:
    """In whole thousands. None where the silhouette can be exact."""
    affordable = 1000 * max(1, int((_SILHOUETTE_WORK / inputs) ** 0.5) // 1000)
    sample = min(_SILHOUETTE_ROWS, affordable)
    return sample if rows > sample else None


def silhouette_of(result: "Clustering", sample: int | None, progress: Progress) -> float:
    placed, codes = _clustered(result)
    return mean_silhouette(placed, codes, sample, progress, result.rule.metric.formula)


def quality_of(result: "Clustering", rows: Part, progress: Progress) -> Quality:
    placed, codes = _clustered(result) if rows is Part.TRAIN else _held_out(result, rows, progress)
    centers, sample = _centers(result, placed, codes), silhouette_sample_for(*placed.shape)
    return Quality.of(placed, codes, centers, result.rule.metric.formula, sample, progress)


def clear_clusters(result: "Clustering", progress: Progress) -> Mask:
    """Every cluster, if together they outdo noise, or else those that do so by themselves."""
    noise, sizes = result.against_noise(part(progress, 0, 0.5)), result.clusters.sizes
    if noise.clear:
        return np.asarray(sizes >= _FEWEST_IN_A_GROUP)
    widths = result.quality("train", part(progress, 0.5, 1)).clusters["silhouette"].to_numpy()
    are_apart = widths > max(noise.best_cluster, WELL_APART)
    return np.asarray(are_apart & (sizes >= _FEWEST_TO_STAND_APART))


def sampling_notes(result: "Clustering", qualities: Mapping[str, Quality]) -> list[Note]:
    told = []
    if sampled := max(each.sampled for each in qualities.values()):
        exact = "Calinski-Harabasz, " if result.rule.metric.name == "euclidean" else ""
        told.append(
            f"Silhouettes, diameters, separations and Dunn come from a sample of {sampled:,} "
            f"rows, in which clusters look smaller and farther apart. {exact}Davies-Bouldin and "
            "entropy use all the rows."
        )
    most = result.fitter.most_resampled
    if resample_size(len(result.codes), most) == most:
        told.append(f"Each refit takes a sample of {most:,} rows.")
    if result.data.partition.partition and len(qualities) == 1:
        told.append("There are no validation rows that this result can place.")
    return [Note("sampled", " ".join(told))] if told else []


def _clustered(result: "Clustering") -> tuple[Floats, Codes]:
    """The fitted rows that are in a cluster, as the rule places them, and their clusters."""
    kept = result.codes >= 0 if result.rest else slice(None)
    return result.rule.placed(result.prepared.points[kept]), result.codes[kept]


def _held_out(result: "Clustering", wanted: Part, progress: Progress) -> tuple[Floats, Codes]:
    """The same for a partition's other rows, as they are scored."""
    table, rule = result.data, result.rule
    if not isinstance(rule, NearestCenter):
        raise WorkbenchError(f"{result.method} labels only the rows that it was built on.")
    rows = table.kept[table.parts[table.kept] == wanted]
    if len(rows):
        points = result.preparation.apply(result.prepared.columns, rows, progress).points
        points = points[rule.metric.defined(points)]
        if len(points):
            return rule.placed(points), rule.assign(rule.metric.placed(points), progress)[0]
    raise WorkbenchError("There are no such rows to measure. Give the table a partition.")


def _centers(result: "Clustering", placed: Floats, codes: Codes) -> Floats:
    """The means of the rows as the distance takes them, with a category's mode."""
    known = slice(None) if codes.min() >= 0 else codes >= 0
    with np.errstate(invalid="ignore"):
        means = np.nan_to_num(means_of(placed[known], codes[known], result.k))
    means = np.where(result.preparation.coded, result.clusters.means, means)
    return np.ascontiguousarray(result.rule.metric.as_centers(means))
