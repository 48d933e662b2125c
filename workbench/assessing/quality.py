"""How compact the clusters are, and how far apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.parallel import chunks, in_parallel, over_chunks
from workbench.core.progress import Progress, part
from workbench.core.words import agree, figure, listed
from workbench.evaluation.metrics import EUCLIDEAN, Formula
from workbench.evaluation.reference import Comparison
from workbench.evaluation.silhouette import compared_rows, silhouettes

_ROWS_A_CHUNK, _CELLS_A_CHUNK = 48, 400_000
WELL_APART, _OVERLAPPING = 0.5, 0.25


@dataclass(frozen=True, eq=False)
class Quality:
    """Measures that rest on pairs of rows come from a sample, if `sampled` gives its size."""

    rows: int
    sampled: int
    widths: list[Floats]  # each cluster's silhouettes, from the highest
    measures: dict[str, float]
    clusters: pd.DataFrame
    center_distances: pd.DataFrame

    @classmethod
    def of(
        cls,
        placed: Floats,
        codes: Codes,
        centers: Floats,
        formula: Formula,
        sample: int | None,
        progress: Progress,
    ) -> "Quality":
        """`centers` are the means of the clusters' rows, as the formula takes them."""
        k, numbers = len(centers), pd.RangeIndex(1, len(centers) + 1, name="cluster")
        sizes = np.bincount(codes, minlength=k)
        used, several = sizes > 0, np.count_nonzero(sizes) > 1
        compared, counted = compared_rows(codes, sample)
        points, own = placed[compared], codes[compared]
        widths = np.full(len(own), np.nan)
        if several:
            widths = silhouettes(points, own, formula, part(progress, 0, 0.3))
        diameters, separations, squares = _from_pairs(
            points, own, k, formula, part(progress, 0.3, 0.8)
        )
        distances = own_distances(placed, codes, centers, formula, part(progress, 0.8, 1))
        radii = np.bincount(codes, distances, k) / np.maximum(sizes, 1)
        apart = formula.between(centers, centers)
        apart[~used] = apart[:, ~used] = np.nan
        with np.errstate(all="ignore"):
            if formula.kind == EUCLIDEAN:
                between, within = _squares_by_centers(centers[used], sizes[used], distances)
            else:
                between, within = _squares_by_pairs(squares, sizes, np.bincount(own, minlength=k))
            likeness = (radii + radii[:, None]) / np.where(np.eye(k) > 0, np.nan, apart)
            shares, clusters = sizes[used] / len(codes), used.sum()
            variance_ratio = between / (clusters - 1) / (within / (len(codes) - clusters))
            measures = {
                "silhouette": widths[:counted].mean(),
                "calinski_harabasz": variance_ratio if several else np.nan,
                "davies_bouldin": np.fmax.reduce(likeness[used], axis=1).mean(),
                "dunn": np.fmin.reduce(separations) / np.fmax.reduce(diameters),
                "entropy": -(shares * np.log(shares)).sum() + 0.0,
            }
        by_cluster = [np.sort(widths[own == code])[::-1] for code in range(k)]
        facts = {
            "rows": sizes,
            "silhouette": [each.mean() if len(each) else np.nan for each in by_cluster],
            "diameter": diameters,
            "separation": separations,
        }
        return cls(
            rows=len(codes),
            sampled=counted if counted < len(codes) else 0,
            widths=by_cluster,
            measures={name: float(value) for name, value in measures.items()},
            clusters=pd.DataFrame(facts, numbers),
            center_distances=pd.DataFrame(apart, numbers, numbers),
        )


def verdict(silhouette: float, noise: Comparison, apart: Sequence[int]) -> str:
    """`apart` has the numbers of the clusters that are clear groups."""
    if np.isnan(silhouette):
        return "With one cluster, there is nothing to tell apart."
    width, lead = f"The silhouette is {figure(silhouette, 2)}", _lead_in_words(noise.lead)
    if len(apart) and not noise.clear:
        subject = agree(len(apart), "cluster {} stands", "clusters {} stand").format(listed(apart))
        return f"Only {subject} clearly apart; the others run into each other. {width}{lead}."
    if not noise.clear:
        return (
            "No clear groups with this many clusters. "
            f"{width}{lead or ', and similar data with no groups has such lumps too'}. "
            "The clusters can still serve as segments."
        )
    if silhouette >= WELL_APART:
        return f"Well separated groups. {width}{lead}."
    if np.isnan(noise.lead):
        return f"Real groups, though not round and far apart. {width}."
    meeting = "touch" if silhouette >= _OVERLAPPING else "overlap widely"
    return f"Real groups, which {meeting}. {width}{lead}."


def _lead_in_words(lead: float) -> str:
    if np.isnan(lead):
        return ""
    if f"{abs(lead):.2f}" == "0.00":
        side = "the same as"
    else:
        side = f"{abs(lead):.2f} {'above' if lead > 0 else 'below'}"
    return f", which is {side} that of similar data with no groups"


def _from_pairs(
    points: Floats, codes: Codes, k: int, formula: Formula, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """Each cluster's diameter and separation, and the summed squares between each two."""
    points, sizes = points[np.argsort(codes, kind="stable")], np.bincount(codes, minlength=k)
    present, starts = np.flatnonzero(sizes), sizes.cumsum() - sizes

    def from_span(job: tuple[int, slice]) -> Floats:
        code, span = job
        later, found = present[present >= code], np.full((3, k), np.nan)
        own = points[starts[code] :]
        table, cuts = formula.between(own, own[span]), starts[later] - starts[code]
        found[0, later] = np.minimum.reduceat(table.min(axis=0), cuts)
        found[1, code] = table[:, : sizes[code]].max()
        if formula.kind != EUCLIDEAN:
            found[2, later] = np.add.reduceat(np.einsum("ij,ij->j", table, table), cuts)
        return found

    jobs = [
        (code, span) for code in present.tolist() for span in chunks(sizes[code], _ROWS_A_CHUNK)
    ]
    nearest, diameters, squares = np.full((k, k), np.nan), np.full(k, np.nan), np.zeros((k, k))
    for (code, _), found in zip(jobs, in_parallel(from_span, jobs, progress), strict=True):
        nearest[code], diameters = np.fmin(nearest[code], found[0]), np.fmax(diameters, found[1])
        squares[code] += np.nan_to_num(found[2])
    np.fill_diagonal(nearest, np.nan)
    separations = np.fmin.reduce(np.fmin(nearest, nearest.T), axis=1)
    return diameters, separations, np.maximum(squares, squares.T)


def _squares_by_centers(centers: Floats, sizes: Rows, distances: Floats) -> tuple[float, float]:
    """The sums of squares between the clusters and within them."""
    offsets = centers - sizes @ centers / sizes.sum()
    return sizes @ (offsets**2).sum(axis=1), (distances * distances).sum()


def _squares_by_pairs(squares: Floats, sizes: Rows, sampled: Rows) -> tuple[float, float]:
    """The same for any distance, as fpc has them. A sampled pair stands for its share of all."""
    scale, used = np.nan_to_num(sizes / sampled), sizes > 0
    squares = squares * np.outer(scale, scale)
    within = (squares.diagonal()[used] / sizes[used]).sum() / 2
    return squares.sum() / sizes.sum() / 2 - within, within


def own_distances(
    placed: Floats, codes: Codes, centers: Floats, formula: Formula, progress: Progress
) -> Floats:
    """From each row to the center of its own cluster."""

    def measure(span: slice) -> Floats:
        table = formula.between(placed[span], centers)
        return np.asarray(table[codes[span], np.arange(table.shape[1])])

    return np.concatenate(
        over_chunks(measure, len(placed), max(64, _CELLS_A_CHUNK // len(centers)), progress)
    )
