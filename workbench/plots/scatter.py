"""The clusters on two axes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QPainterPath, QTransform
from PySide6.QtWidgets import QGraphicsPathItem

from workbench.core.arrays import Codes, Floats
from workbench.core.progress import Progress, silent
from workbench.core.words import shorten
from workbench.plots.canvas import Canvas
from workbench.plots.cloud import Box, Cloud, extent
from workbench.plots.points import Defer, Layer, PointsCanvas, at_once, cluster_colors
from workbench.plots.theme import cluster_color, see_through
from workbench.results.axes import Axis

_MOST_LABELS = 120
_MOST_SPOKES = 2_000
# The image reaches past the view, so that panning shows no empty edge while the next one is made.
_OVERSCAN = 0.15


@dataclass(frozen=True, eq=False)
class Scene:
    """All that a scatter shows, worked out before the window's thread is asked to draw."""

    across: Axis
    up: Axis
    cloud: Cloud
    box: Box
    outlines: list[Floats]
    unplaced: int

    @classmethod
    def of(
        cls,
        across: Axis,
        up: Axis,
        codes: Codes,
        outlines: bool = False,
        progress: Progress = silent,
    ) -> "Scene":
        cloud = Cloud(across.values, up.values, codes, cluster_colors(len(across.centers)))
        box = Box(*extent(cloud.x), *extent(cloud.y)).grown(0.05)
        hulls = cloud.outlines(progress) if outlines else []
        return cls(across, up, cloud, box, hulls, int(np.isnan(cloud.x + cloud.y).sum()))


class Scatter(PointsCanvas):
    def __init__(self, defer: Defer = at_once) -> None:
        self.shown: Scene | None = None
        super().__init__("Scatter", defer)
        self.spokes = False
        self.label_of: Callable[[int], str] | None = None
        self._extras: list[Any] = []
        self._settled = QTimer(self, singleShot=True, interval=60)
        self._settled.timeout.connect(self._follow_view)
        self.view.sigRangeChanged.connect(self._view_moved)
        self.view.sigResized.connect(self._view_moved)
        self.show_grid(True, True)

    def show_scene(self, scene: Scene) -> None:
        same_place = self.shown is not None and self.shown.box == scene.box
        self.shown, self.home, self._extras = scene, scene.box, []
        self.set_titles(scene.across.label, scene.up.label)
        for side, axis in (("bottom", scene.across), ("left", scene.up)):
            names = [(place, shorten(name, 16)) for place, name in enumerate(axis.categories)]
            self.getAxis(side).setTicks([names] if names else None)
            self.getAxis(side).groups_thousands = not axis.is_years
        self.set_clouds([scene.cloud], 7)
        for code, hull in enumerate(scene.outlines):
            self._add_path(pg.arrayToQPath(*hull.T), code, 0.8).setBrush(
                see_through(cluster_color(code), 0.08)
            )
        self.view.addItem(center_marks(self, scene.across.centers, scene.up.centers))
        if not same_place:
            self.go_home()
        self.draw_points()

    def restyle(self) -> None:
        super().restyle()
        if self.shown:
            self.show_scene(self.shown)

    def box_of(self, layer: Layer) -> Box:
        return self.visible_box().grown(_OVERSCAN)

    def points_drawn(self) -> None:
        while self._extras:
            self.view.removeItem(self._extras.pop())
        if self.shown is None or not (self.spokes or self.label_of):
            return
        cloud, markers = self.shown.cloud, self.layers[0].frame.markers
        visible = markers[self.visible_box().holds(cloud.x[markers], cloud.y[markers])]
        if self.spokes:
            self._draw_spokes(self.shown, visible[:: 1 + len(visible) // _MOST_SPOKES])
        if self.label_of:
            self._draw_labels(cloud, visible, self.label_of)

    def _view_moved(self) -> None:
        self._settled.start()

    def _follow_view(self) -> None:
        self.draw_points() if self.is_dense() else self.points_drawn()

    def _add_path(self, path: QPainterPath, code: int, opacity: float) -> QGraphicsPathItem:
        item = QGraphicsPathItem(path)
        item.setPen(pg.mkPen(see_through(cluster_color(code), opacity)))
        self.view.addItem(item, ignoreBounds=True)
        item.setZValue(-1)
        return item

    def _draw_spokes(self, scene: Scene, points: Any) -> None:
        for code in np.unique(scene.cloud.codes[points]):
            members = points[scene.cloud.codes[points] == code]
            x, y = (
                np.column_stack(
                    [axis.values[members], np.full(len(members), axis.centers[code])]
                ).ravel()
                for axis in (scene.across, scene.up)
            )
            self._extras.append(self._add_path(pg.arrayToQPath(x, y, connect="pairs"), code, 0.3))

    def _draw_labels(self, cloud: Cloud, points: Any, label_of: Callable[[int], str]) -> None:
        """As many as fit without overlap, from the edge of the cloud inward."""
        if not len(points):
            return
        pixel, metrics = self.view.viewPixelSize(), self.fontMetrics()
        x, y = cloud.x[points] / pixel[0], cloud.y[points] / pixel[1]
        right_edge = self.visible_box().right / pixel[0]
        taken: list[QRectF] = []
        for place in np.argsort(-np.hypot(x - x.mean(), y - y.mean()))[: 4 * _MOST_LABELS]:
            text = shorten(label_of(int(points[place])), 24)
            width = metrics.horizontalAdvance(text) + 8
            flipped = x[place] + width > right_edge
            room = QRectF(x[place] - width * flipped, y[place], width, metrics.height() - 2)
            if len(taken) < _MOST_LABELS and not any(room.intersects(other) for other in taken):
                taken.append(room)
                item = pg.TextItem(text, self.theme.text, anchor=(int(flipped), 0.5))
                item.setPos(cloud.x[points[place]], cloud.y[points[place]])
                self.view.addItem(item, ignoreBounds=True)
                self._extras.append(item)


def center_marks(canvas: Canvas, x: Floats, y: Floats) -> Any:
    """Rings in the clusters' colors with their numbers inside, so that color is not the only key."""
    marks = pg.ScatterPlotItem()
    theme = canvas.theme
    for code in np.flatnonzero(~np.isnan(x + y))[::-1].tolist():
        place = {"x": [x[code]], "y": [y[code]]}
        ring = pg.mkPen(cluster_color(code), width=2)
        marks.addPoints(**place, size=18, pen=ring, brush=see_through(theme.card, 0.9))
        marks.addPoints(
            **place, size=18, pen=None, brush=theme.text, symbol=_numeral(code + 1, canvas.font())
        )
    marks.setZValue(10)
    marks.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
    return marks


def _numeral(number: int, font: QFont) -> QPainterPath:
    font.setBold(True)
    font.setPixelSize(40)
    path = QPainterPath()
    path.addText(QPointF(), font, str(number))
    bounds = path.boundingRect()
    scale = min(0.5 / bounds.height(), 0.68 / bounds.width())
    return (
        QTransform()
        .scale(scale, scale)
        .translate(-bounds.center().x(), -bounds.center().y())
        .map(path)
    )
