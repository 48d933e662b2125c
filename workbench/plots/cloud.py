"""Any number of points, reduced to what a screen can show. No Qt here: it runs on a worker."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Array, Codes, Floats, Mask, Rows
from workbench.core.kernels import kernel
from workbench.core.parallel import chunks
from workbench.core.progress import Progress, silent

_PIXELS_A_CELL = 2
_CELLS_A_PATCH = 4
_FEW_IN_A_PATCH = 2
_ROWS_A_CALL = 2_000_000
DIMMED = 0.16


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, x: Floats, y: Floats) -> Mask:
        return (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)

    def grown(self, share: float) -> "Box":
        across, up = share * (self.right - self.left), share * (self.top - self.bottom)
        return Box(self.left - across, self.right + across, self.bottom - up, self.top + up)


def extent(values: Floats) -> tuple[float, float]:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if not high > low:
        return (0, 1) if np.isnan(low) else (low - 0.5, high + 0.5)
    return low, high


@dataclass(frozen=True, eq=False)
class Frame:
    """Markers for some points and, where there are too many, an image of them all."""

    box: Box
    markers: Rows
    image: Array | None = None  # rows from the bottom up, RGBA
    owners: Rows | None = None  # one point for each cell of the image, or -1

    def owner_at(self, x: float, y: float) -> int | None:
        if self.owners is None or not self.box.holds(np.array(x), np.array(y)):
            return None
        left, right, bottom, top = self.box
        row = (y - bottom) / (top - bottom) * (self.owners.shape[0] - 1e-6)
        column = (x - left) / (right - left) * (self.owners.shape[1] - 1e-6)
        owner = int(self.owners[int(row), int(column)])
        return owner if owner >= 0 else None


@dataclass(frozen=True, eq=False)
class Cloud:
    x: Floats
    y: Floats
    codes: Codes  # each point's row of `colors`
    colors: Floats  # red, green and blue

    def frame(
        self,
        box: Box,
        pixels: tuple[float, float],
        selected: Mask | None,
        most_markers: int,
        progress: Progress = silent,
    ) -> Frame:
        if len(self.x) <= most_markers:
            return Frame(box, np.flatnonzero(~np.isnan(self.x + self.y)))
        patch = _PIXELS_A_CELL * _CELLS_A_PATCH
        columns, rows = (max(1, round(side / patch)) * _CELLS_A_PATCH for side in pixels)
        sums, owners = np.zeros((rows, columns, 5), np.float32), np.full((rows, columns), -1)
        lit = np.ones(len(self.x), bool) if selected is None else selected
        for span in chunks(len(self.x), _ROWS_A_CALL):
            progress(span.start / len(self.x))
            _count(
                self.x,
                self.y,
                self.codes,
                lit,
                self.colors,
                np.array(box),
                span.start,
                span.stop,
                sums,
                owners,
            )
        counts = sums[:, :, 3]
        if counts.sum() <= most_markers:
            return Frame(box, np.flatnonzero(box.holds(self.x, self.y)))
        return Frame(box, _outliers(counts, owners, most_markers // 4), _image(sums), owners)

    def outlines(self, codes: Codes, k: int, progress: Progress = silent) -> list[Floats]:
        """Each cluster's convex hull, as a closed path."""
        from scipy.spatial import ConvexHull, QhullError

        present, hulls = ~np.isnan(self.x + self.y), []
        for code in range(k):
            progress(code / k)
            members = present & (codes == code)
            points = np.column_stack([self.x[members], self.y[members]])
            if len(points) > 2:
                try:
                    unit = (points - points.min(axis=0)) / np.maximum(
                        np.ptp(points, axis=0), 1e-300
                    )
                    points = points[ConvexHull(unit).vertices]
                except QhullError:  # they lie on a line
                    points = points[np.lexsort(points.T)[[0, -1]]]
            hulls.append(np.vstack([points, points[:1]]))
        return hulls


def _image(sums: Array) -> Array:
    counts, lit = sums[:, :, 3], sums[:, :, 4]
    filled = counts > 0
    density = np.log(counts[filled]) / max(float(np.log(counts.max())), 1)
    image = np.zeros((*counts.shape, 4), np.uint8)
    image[filled, :3] = sums[filled, :3] / counts[filled, None]
    image[filled, 3] = 255 * (0.4 + 0.6 * density) * np.where(lit[filled] > 0, 1, DIMMED)
    return image


def _outliers(counts: Array, owners: Rows, most: int) -> Rows:
    """The points in nearly empty patches, which a faint cell would hide. The loneliest go first."""
    side = _CELLS_A_PATCH
    patches = counts.reshape(-1, side, counts.shape[1] // side, side).sum(axis=(1, 3))
    around = np.pad(patches, 1)
    crowd = sum(np.roll(around, (up, over), (0, 1)) for up in (-1, 0, 1) for over in (-1, 0, 1))
    rows, columns = np.nonzero(owners >= 0)
    lonely = patches[rows // side, columns // side] <= _FEW_IN_A_PATCH
    rows, columns = rows[lonely], columns[lonely]
    order = np.argsort(np.asarray(crowd)[rows // side + 1, columns // side + 1], kind="stable")
    return np.asarray(owners[rows, columns][order[:most]])


@kernel
def _count(
    x: Floats,
    y: Floats,
    codes: Codes,
    lit: Mask,
    colors: Floats,
    box: Floats,
    start: int,
    stop: int,
    sums: Array,
    owners: Rows,
) -> None:
    """Add each point's color, 1, and whether it is lit, to the sums of its cell."""
    rows, columns = owners.shape
    across, up = columns / (box[1] - box[0]), rows / (box[3] - box[2])
    for point in range(start, stop):
        at_x, at_y = (x[point] - box[0]) * across, (y[point] - box[2]) * up
        if 0 <= at_x < columns and 0 <= at_y < rows:
            row, column = int(at_y), int(at_x)
            for channel in range(3):
                sums[row, column, channel] += colors[codes[point], channel]
            sums[row, column, 3] += 1
            sums[row, column, 4] += lit[point]
            if lit[point] or owners[row, column] < 0:
                owners[row, column] = point
