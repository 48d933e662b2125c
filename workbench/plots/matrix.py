"""Every pair of a few columns (Rattle's Data plot), with each column's histogram on the diagonal.

The panels are unit squares in one view: a plot for each would take too long to build.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsRectItem

from workbench.core.arrays import Codes, Floats
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, silent
from workbench.core.words import shorten
from workbench.plots.axis import compact, round_step, ticks_under
from workbench.plots.cloud import Box, Cloud, extent
from workbench.plots.points import Defer, Layer, PointsCanvas, at_once, painted
from workbench.plots.theme import cluster_color
from workbench.results.axes import Axis

MOST_COLUMNS = 8
_MARGIN, _GAP = 0.08, 0.02
_BARS = 24


@dataclass(frozen=True, eq=False)
class Grid:
    """Column `i` runs across from i to i + 1, and up from -i - 1 to -i."""

    axes: Sequence[Axis]
    extents: list[tuple[float, float]]
    clouds: dict[tuple[int, int], Cloud]
    histograms: list[Floats]  # for each column, a row of counts for no cluster and for each

    @classmethod
    def of(
        cls,
        axes: Sequence[Axis],
        codes: Codes,
        k: int,
        sureness: Floats | None = None,
        progress: Progress = silent,
    ) -> "Grid":
        def placed(index: int) -> tuple[tuple[float, float], Floats, Floats, Floats]:
            axis = axes[index]
            low, high = extent(axis.values)
            across = (axis.values - low) * ((1 - 2 * _MARGIN) / (high - low)) + (_MARGIN + index)
            counts = _histogram(axis, low, high, codes, k)
            return (low, high), across, across - (2 * index + 1), counts

        extents, across, up, histograms = zip(
            *in_parallel(placed, range(len(axes)), progress), strict=True
        )
        colors = painted(codes, k, sureness)
        clouds = {
            (column, row): Cloud(across[column], up[row], *colors)
            for column, row in combinations(range(len(axes)), 2)
        }
        return cls(axes, list(extents), clouds, list(histograms))


def _histogram(axis: Axis, low: float, high: float, codes: Codes, k: int) -> Floats:
    bars = ((np.rint(axis.values) if axis.categories else axis.values) - low) * (
        _BARS / (high - low)
    )
    # Blanks go into one more bar, which is dropped.
    cells = np.fmin(np.clip(bars, 0, _BARS - 1, out=bars), _BARS, out=bars).astype(np.intp)
    cells += (codes + 1) * (_BARS + 1)
    counts = np.bincount(cells, minlength=(k + 1) * (_BARS + 1))
    return counts.reshape(k + 1, _BARS + 1)[:, :_BARS].astype(float)


class Matrix(PointsCanvas):
    def __init__(self, defer: Defer = at_once) -> None:
        self.shown: Grid | None = None
        super().__init__("Scatter matrix", defer)
        self.view.setMouseEnabled(False, False)
        self.view.sigResized.connect(self._resized)

    def show_grid_of(self, grid: Grid) -> None:
        self.shown, size = grid, len(grid.axes)
        self.home = Box(0, size, -size, 0)
        self.set_clouds(list(grid.clouds.values()), 5 if size < 5 else 4)
        for column, row in [*grid.clouds, *((index, index) for index in range(size))]:
            panel = QGraphicsRectItem(column + _GAP, -row - 1 + _GAP, 1 - 2 * _GAP, 1 - 2 * _GAP)
            panel.setPen(pg.mkPen(self.theme.border))
            self.view.addItem(panel)
        for index, (axis, counts) in enumerate(zip(grid.axes, grid.histograms, strict=True)):
            self._draw_diagonal(index, axis.label, counts)
        ticks = [_ticks(*pair) for pair in zip(grid.axes, grid.extents, strict=True)]
        self.getAxis("bottom").setTicks(
            [[(i + at, text) for i in range(size) for at, text in ticks[i]]]
        )
        self.getAxis("left").setTicks(
            [[(at - i - 1, text) for i in range(1, size) for at, text in ticks[i]]]
        )
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(None)
            self.getAxis(side).setTextPen(self.theme.faint)
        self.go_home()
        self.draw_points()

    def restyle(self) -> None:
        super().restyle()
        if self.shown:
            self.show_grid_of(self.shown)

    def box_of(self, layer: Layer) -> Box:
        assert self.shown
        column, row = list(self.shown.clouds)[self.layers.index(layer)]
        return Box(column, column + 1, -row - 1, -row)

    def _resized(self) -> None:
        if self.is_dense():
            self.draw_points()

    def _draw_diagonal(self, index: int, label: str, counts: Floats) -> None:
        width = (1 - 2 * _MARGIN) / _BARS
        heights = 0.6 * counts / max(counts.sum(axis=0).max(), 1)
        numbers, bars = np.nonzero(heights)
        tops = heights.cumsum(axis=0)[numbers, bars] + _MARGIN - index - 1
        stacked = pg.BarGraphItem(
            x0=index + _MARGIN + width * bars,
            width=width * 0.9,
            y0=tops - heights[numbers, bars],
            y1=tops,
            pen=pg.mkPen(None),
            brushes=[cluster_color(number - 1) for number in numbers.tolist()],
        )
        title = pg.TextItem(shorten(label, 22), self.theme.text, anchor=(0, 0))
        title.setPos(index + _GAP, -index - _GAP)
        for item in (stacked, title) if len(bars) else (title,):
            self.view.addItem(item)


def _ticks(axis: Axis, limits: tuple[float, float]) -> list[tuple[float, str]]:
    """Two round values, each well inside its panel."""
    low, high = limits
    step = round_step((high - low) / 6)
    step = max(step, 1) if axis.categories else step
    values = dict.fromkeys(
        round((low + (high - low) * share) / step) * step for share in (0.2, 0.76)
    )

    def text(value: float) -> str:
        if axis.categories:
            return shorten(axis.categories[min(max(int(value), 0), len(axis.categories) - 1)], 9)
        return compact(value, step).replace(",", "" if axis.is_years else ",")

    ticks = [(value, text(value)) for value in values]
    if axis.power:
        ticks = [
            (at, compact(value, abs(value) or 1))
            for at, value in ticks_under(axis.power, low, high, 3)
        ]
    return [(_MARGIN + (1 - 2 * _MARGIN) * (at - low) / (high - low), told) for at, told in ticks]
