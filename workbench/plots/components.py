"""The scree plot and the biplot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.core.words import shorten
from workbench.data.table import Table
from workbench.exploring.distributions import Grouping
from workbench.plots.canvas import Canvas
from workbench.plots.cloud import Box, Cloud, extent
from workbench.plots.points import Defer, painted
from workbench.plots.scatter import Scatter, Scene
from workbench.plots.theme import see_through
from workbench.results.axes import Axis, component_label
from workbench.steps.reducing import Analysis

_MOST_BARS, _MOST_ARROWS = 40, 12
_MID_GRAY = (132, 142, 158)  # the arrows stand out from it in both looks


class Scree(Canvas):
    picked = Signal(int)  # a number of components

    def __init__(self) -> None:
        self.shares: Floats = np.zeros(0)
        self.kept = 0
        super().__init__("Scree plot")
        self.view.setMouseEnabled(False, False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_titles("Component", "Variance")
        self.show_grid(False, True)
        self.getAxis("bottom").whole_numbers = True
        self.getAxis("left").setTicks([[(share, f"{share}%") for share in range(0, 101, 25)]])

    def show_shares(self, shares: Floats, kept: int) -> None:
        self.shares, self.kept = shares, kept
        heights = 100 * shares[: max(_MOST_BARS, kept + 5)]
        numbers = np.arange(1, len(heights) + 1)
        self.plotItem.clear()
        brushes = [see_through(self.theme.accent, 0.9 if each <= kept else 0.3) for each in numbers]
        self.addItem(
            pg.BarGraphItem(
                x=numbers, height=heights, width=0.7, brushes=brushes, pen=pg.mkPen(None)
            )
        )
        self.addItem(
            pg.PlotCurveItem(
                numbers, heights.cumsum(), pen=self.pen(self.theme.faint, 1.5), antialias=True
            )
        )
        self.addItem(
            pg.ScatterPlotItem(
                [kept], [heights[:kept].sum()], size=8, pen=None, brush=self.theme.accent
            )
        )
        self.view.setRange(xRange=(0.4, numbers[-1] + 0.6), yRange=(0, 104), padding=0)

    def restyle(self) -> None:
        super().restyle()
        if self.kept:
            self.show_shares(self.shares, self.kept)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = round(self.place_of(event).x())
        if event.button() == Qt.MouseButton.LeftButton and 1 <= number <= len(self.shares):
            self.picked.emit(number)


@dataclass(frozen=True, eq=False)
class Arrows:
    scene: Scene
    names: list[str]  # the longest first
    tips: Floats

    @classmethod
    def of(
        cls, analysis: Analysis, table: Table, grouping: Grouping, progress: Progress
    ) -> "Arrows":
        scores = analysis.projection(("1", "2")).scores(table, progress)[:, grouping.rows]
        across, up = (
            Axis(
                component_label(place, analysis.shares[place]),
                np.ascontiguousarray(values),
                np.zeros(0),
            )
            for place, values in enumerate(scores)
        )
        found = analysis.components
        pulls = found.loadings[:2].T * np.sqrt(found.variances[:2])
        order = np.argsort(-np.hypot(*pulls.T), kind="stable")[:_MOST_ARROWS]
        (left, right), (bottom, top) = extent(across.values), extent(up.values)
        tips = (
            pulls[order]
            * 0.45
            * min(right - left, max(top - bottom, (right - left) / 4))
            / np.abs(pulls).max()
        )
        (left, bottom), (right, top) = (
            np.minimum(tips.min(axis=0), [left, bottom]),
            np.maximum(tips.max(axis=0), [right, top]),
        )
        codes, colors = painted(grouping.codes, len(grouping.names))
        if grouping.is_whole:
            colors = np.full_like(colors, _MID_GRAY)
        cloud = Cloud(across.values, up.values, codes, colors)
        blank = int(np.isnan(across.values).sum())
        scene = Scene(
            across,
            up,
            cloud,
            Box(left, right, bottom, top).grown(0.08),
            grouping.codes,
            np.zeros((0, 2)),
            [],
            blank,
        )
        return cls(scene, [analysis.columns[each].name for each in order.tolist()], tips)


class Biplot(Scatter):
    def __init__(self, defer: Defer) -> None:
        self.arrows: Arrows | None = None
        super().__init__(defer, "Biplot")

    def show_arrows(self, arrows: Arrows) -> None:
        self.arrows = arrows
        self.show_scene(arrows.scene)

    def points_drawn(self) -> None:
        super().points_drawn()
        if self.arrows is None:
            return
        pixel, metrics, taken = (
            np.array(self.view.viewPixelSize()),
            self.fontMetrics(),
            list[QRectF](),
        )
        box = self.visible_box()
        frame = QRectF(
            box.left / pixel[0], box.bottom / pixel[1], self.view.width(), self.view.height()
        )
        for name, tip in zip(self.arrows.names, self.arrows.tips / pixel, strict=True):
            along = tip / (np.hypot(*tip) or 1)
            wings = [tip - 7 * along + side * 3 * along[::-1] * [1, -1] for side in (1, -1)]
            path = np.array([[0, 0], tip, wings[0], tip, wings[1]]) * pixel
            self._add(pg.PlotCurveItem(*path.T, pen=self.pen(self.theme.text, 1.3), antialias=True))
            text = shorten(name, 20)
            room = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
            for lift in (0, 1, -1):
                room.moveCenter(
                    QPointF(
                        *(
                            tip
                            + (np.sign(along) * [room.width() / 2, 0])
                            + [0, room.height() * (0.5 * along[1] + lift)]
                        )
                    )
                )
                room.moveLeft(min(max(room.left(), frame.left()), frame.right() - room.width()))
                if frame.contains(QPointF(*tip)) and not any(map(room.intersects, taken)):
                    taken.append(room)
                    item = pg.TextItem(
                        text,
                        self.theme.text,
                        anchor=(0.5, 0.5),
                        fill=see_through(self.theme.card, 0.8),
                    )
                    item.textItem.document().setDocumentMargin(1)
                    item.setZValue(1)  # above the arrows
                    item.setPos(*(np.array(room.center().toTuple()) * pixel))
                    self._add(item)
                    break

    def _add(self, item: Any) -> None:
        self.view.addItem(item, ignoreBounds=True)
        self._extras.append(item)
