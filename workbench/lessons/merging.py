"""Hierarchical clustering, one merge at a time."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.algorithms.hierarchical import Hierarchical
from workbench.core.arrays import Floats, Rows
from workbench.core.words import count
from workbench.data.loading import load
from workbench.evaluation.metrics import PLAIN
from workbench.lessons.kmeans import number, scales_of
from workbench.lessons.points import Points
from workbench.results.tree import Tree

MOST_POINTS, MOST_IN_A_TABLE = 60, 8
LINKAGES = {
    "single": "the distance between their nearest points",
    "complete": "the distance between their farthest points",
    "average": "the mean of the distances between their points",
    "centroid": "the distance between their means",
    "ward": "the distance between their means, weighted by their sizes",
}


@dataclass(frozen=True, eq=False)
class Frame:
    title: str
    text: str
    groups: dict[int, Rows]  # the points under each of the tree's nodes that is a cluster now
    merges: int = 0
    links: Floats | None = None  # the lines whose lengths made the last merge's distance
    table: pd.DataFrame | None = None  # between the clusters, from which the next merge is chosen


def tree_of(points: Points, linkage: str, rescales: bool) -> Tree | None:
    if len(np.unique(points.xy, axis=0)) < 2:
        return None
    table = load(pd.DataFrame(points.xy, columns=["x", "y"]), numeric=["x", "y"], inputs=["x", "y"])
    method = Hierarchical(1, linkage=linkage, rescale="standard" if rescales else "none")
    return method.fit(table).growth.tree


def frames_of(
    points: Points, tree: Tree | None, linkage: str, rescales: bool = False
) -> list[Frame]:
    if tree is None:
        groups = {each: np.array([each]) for each in range(len(points))}
        return [
            Frame("Start", "A tree needs points in two places or more. Click to add some.", groups)
        ]
    scales = scales_of(points, rescales)
    scaled = points.xy / scales

    def under(node: int) -> Rows:
        return np.flatnonzero(tree.points_under(node))

    def frame_after(merges: int) -> Frame:
        members = {node: under(node) for node in tree.branches(tree.leaves - merges).tolist()}
        groups = dict(sorted(members.items(), key=lambda pair: pair[1][0]))
        table = _distances(points, scaled, list(groups.values()), linkage)
        if not merges:
            text = (
                f"Each of the {count(len(points), 'point')} is a cluster of its own. The two "
                "nearest will merge."
            )
            return Frame("Start", text, groups, table=table)
        first, second = sorted(map(under, tree.children[merges - 1].tolist()), key=min)
        how = f": {LINKAGES[linkage]}" if len(first) + len(second) > 2 else ""
        left = (
            f"That leaves {len(groups)} clusters."
            if len(groups) > 1
            else "All are now in one cluster, and the tree is whole."
        )
        pair, height = _pair_in_words(points, first, second), number(tree.heights[merges - 1])
        text = f"{pair} are the nearest, and merge at {height}{how}. {left}"
        links = _apart(scaled, first, second, linkage)[1] * scales
        return Frame(f"Merge {merges}", text, groups, merges, links, table)

    return list(map(frame_after, range(tree.leaves)))


def _pair_in_words(points: Points, *pair: Rows) -> str:
    if points.is_lettered:
        return " and ".join(points.named(each.tolist()) for each in pair)
    if all(len(each) == 1 for each in pair):
        return "Two points"
    names = (f"a cluster of {len(each)}" if len(each) > 1 else "a point" for each in pair)
    return " and ".join(names).capitalize()


def _distances(
    points: Points, scaled: Floats, groups: list[Rows], linkage: str
) -> pd.DataFrame | None:
    """Between the clusters, where they are few enough to read."""
    if not points.is_lettered or len(points) > MOST_IN_A_TABLE or len(groups) < 2:
        return None
    table = np.full((len(groups), len(groups)), np.nan)
    for first, second in combinations(range(len(groups)), 2):
        table[second, first] = _apart(scaled, groups[first], groups[second], linkage)[0]
    names = [points.named(each.tolist()) for each in groups]
    return pd.DataFrame(table, names, names)


def _apart(points: Floats, first: Rows, second: Rows, linkage: str) -> tuple[float, Floats]:
    """A linkage by its definition, with the lines to draw. The merges are the tree's own."""
    ones, others = points[first], points[second]
    if linkage in ("centroid", "ward"):
        ones, others = ones.mean(axis=0, keepdims=True), others.mean(axis=0, keepdims=True)
    lengths = PLAIN.between(others, ones).ravel()
    lines = np.stack([ones.repeat(len(others), axis=0), np.tile(others, (len(ones), 1))], axis=1)
    if linkage in ("single", "complete"):
        chosen = [lengths.argmin() if linkage == "single" else lengths.argmax()]
        lengths, lines = lengths[chosen], lines[chosen]
    sizes = 2 * len(first) * len(second) / (len(first) + len(second))
    return float(lengths.mean() * (sizes**0.5 if linkage == "ward" else 1)), lines
