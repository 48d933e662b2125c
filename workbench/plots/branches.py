"""What can be seen of a tree in a view of it. No Qt here: it runs on a worker."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Codes, Floats, Mask, Rows, first_rows
from workbench.results.centers import means_of
from workbench.results.hierarchy import Growth

# The highest merges are lines. Any more are too fine to tell apart, and become an image.
_MOST_LINES = 1000
_MOST_ROOTS = 60
MOST_HEAT_COLUMNS = 30
_InView = tuple[Rows, float, Mask | None]  # the merges that are lines, the top, and the others


@dataclass(frozen=True, eq=False)
class Sight:
    """Images have a row for each step in height, and a column for each step along the leaves."""

    left: float
    right: float
    top: float
    merges: Rows
    corners: Floats  # for each of those merges, four points of (place, height)
    codes: Codes  # and its cluster, or -1 above the cut
    roots: list[tuple[int, float, float]]  # the cluster, place and height of each branch in view
    cut: float
    column_codes: Codes  # the cluster at each step along the leaves
    fine: Mask | None
    selected: Mask | None
    heat: Floats | None


@dataclass(frozen=True, eq=False)
class Branches:
    growth: Growth
    _last: dict[object, _InView] = field(default_factory=dict)

    @cached_property
    def _corners(self) -> Floats:
        tree = self.growth.tree
        heights = np.concatenate([np.zeros(tree.leaves), tree.heights])
        corners = np.empty((len(tree.heights), 4, 2))
        corners[:, :, 0] = tree.middles[tree.children][:, [0, 0, 1, 1]]
        corners[:, [0, 3], 1] = heights[tree.children]
        corners[:, 1:3, 1] = tree.heights[:, None]
        return corners

    @cached_property
    def _heat_sums(self) -> Floats:
        """Running sums of the leaves' standard scores, from which any run's mean follows."""
        points = self.growth.task.prepared.points[:, :MOST_HEAT_COLUMNS]
        means = means_of(
            np.ascontiguousarray(points), self.growth.tree.places, self.growth.tree.leaves
        )
        scores = (means - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-300)
        return np.vstack([np.zeros(points.shape[1]), np.cumsum(scores, axis=0)])

    @cached_property
    def point_at(self) -> Rows:
        """The first fitted row in each place."""
        return first_rows(self.growth.tree.places, self.growth.tree.leaves)

    def _in_view(self, left: int, right: int, pixels: tuple[int, int]) -> _InView:
        """The last one is kept, since a drag of the cut doesn't change it."""
        if found := self._last.get((left, right, pixels)):
            return found
        tree, corners = self.growth.tree, self._corners
        merges = np.flatnonzero((corners[:, 0, 0] <= right) & (corners[:, 3, 0] >= left))
        # The height axis follows the zoom: it reaches the highest merge that is wholly in view.
        whole = merges[(corners[merges, 0, 0] >= left) & (corners[merges, 3, 0] <= right)]
        highest = tree.heights[whole if len(whole) else merges].max(initial=0)
        top = 1.08 * float(highest or tree.levels[-1] or 1)
        merges = merges[np.minimum(corners[merges, 0, 1], corners[merges, 3, 1]) <= top]
        finer, merges = merges[:-_MOST_LINES], merges[-_MOST_LINES:]
        fine = _drawn(corners[finer], (left, right, top), pixels) if len(finer) else None
        self._last.clear()
        self._last[left, right, pixels] = found = merges, top, fine
        return found

    def sight(
        self,
        k: int,
        span: tuple[float, float],
        pixels: tuple[int, int],
        selected: Mask | None,
        heat: bool,
    ) -> Sight:
        tree, corners = self.growth.tree, self._corners
        left, right = max(int(span[0]), 0), min(int(np.ceil(span[1])), tree.leaves)
        merges, top, fine = self._in_view(left, right, (min(right - left, pixels[0]), pixels[1]))
        numbers = self.growth.numbering(k)
        codes = np.where(merges >= tree.leaves - k, -1, numbers[tree.starts[tree.leaves + merges]])
        edges = np.linspace(left, right, min(right - left, pixels[0]) + 1).astype(np.int64)
        chosen = (
            None if selected is None else np.bincount(tree.places[selected], minlength=tree.leaves)
        )
        roots = [
            (
                int(numbers[tree.starts[node]]),
                tree.middles[node],
                tree.heights[node - tree.leaves] if node >= tree.leaves else 0,
            )
            for node in tree.branches(k).tolist()[:_MOST_ROOTS]
            if left <= tree.middles[node] <= right
        ]
        return Sight(
            left,
            right,
            top,
            merges,
            corners[merges],
            codes,
            roots,
            tree.cut_height(k),
            numbers[edges[:-1]],
            fine,
            None if chosen is None else np.add.reduceat(chosen[:right], edges[:-1]) > 0,
            (np.diff(self._heat_sums[edges], axis=0) / np.diff(edges)[:, None]).T if heat else None,
        )


def _drawn(corners: Floats, extent: tuple[float, float, float], pixels: tuple[int, int]) -> Mask:
    """Lines as pixels: each adds 1 where it starts and takes it away where it ends."""
    (left, right, top), (columns, rows) = extent, pixels
    x = (
        np.clip((corners[:, :, 0] - left) * (columns / (right - left)), -1, columns).astype(
            np.int64
        )
        + 1
    )
    y = np.minimum(corners[:, :, 1] * (rows / top), rows).astype(np.int64)
    shape = (rows + 2, columns + 3)

    def covered(start: Array, end: Array, axis: int) -> Mask:
        marks = np.bincount(start.ravel(), minlength=shape[0] * shape[1])
        marks -= np.bincount(end.ravel(), minlength=len(marks))
        return np.asarray(marks.reshape(shape).cumsum(axis=axis) > 0)

    feet, heads = y[:, [0, 3]], y[:, [1, 2]]
    posts = x[:, [0, 3]]
    upright = covered(
        np.minimum(feet, heads) * shape[1] + posts,
        (np.maximum(feet, heads) + 1) * shape[1] + posts,
        0,
    )
    level = covered(y[:, 1] * shape[1] + x[:, 1], y[:, 1] * shape[1] + x[:, 2] + 1, 1)
    return (upright | level)[:rows, 1 : columns + 1]
