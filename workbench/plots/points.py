"""What the scatter and the matrix share: clouds of rows that can be hovered over and selected."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, Qt
from PySide6.QtWidgets import QGraphicsRectItem, QToolTip

from workbench.core.arrays import Codes, Floats, Mask
from workbench.core.progress import Progress, silent
from workbench.plots.cloud import DIMMED, Box, Cloud, Frame
from workbench.plots.movable import MovableCanvas
from workbench.plots.theme import cluster_color, see_through, zoom

Defer = Callable[[Callable[[Progress], Any], Callable[[Any], None]], None]
"""Runs a job and hands its result to a callback. The window passes one that uses a worker."""

MOST_MARKERS = 10_000
_HOVER_PIXELS = 7
_SHADES = 6
# The image reaches past the view, so that panning shows no empty edge while the next one is made.
_OVERSCAN = 0.15


def at_once(work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
    done(work(silent))


def color_table(colors: Iterable[QColor]) -> Floats:
    return np.array(
        [(color.red(), color.green(), color.blue()) for color in colors], float
    ).reshape(-1, 3)


def cluster_colors(k: int) -> Floats:
    return color_table(map(cluster_color, range(k)))


def painted(codes: Codes, k: int, shares: Floats | None = None) -> tuple[Codes, Floats]:
    """Each point's place in a table of colors, and that table.

    A row in no cluster is gray, and one with a share in its own is the grayer the less that is.
    """
    gray, colors = color_table([cluster_color(-1)]), cluster_colors(k)
    if shares is None or k == 1:
        return codes + 1, np.vstack([gray, colors])
    sureness = (shares - 1 / k) / (1 - 1 / k)
    steps = np.clip(sureness * _SHADES, 0, _SHADES - 1).astype(np.int32)
    strengths = np.linspace(0.15, 1, _SHADES)[:, None, None] ** 1.3
    return steps * k + codes, (gray + strengths * (colors - gray)).reshape(-1, 3)


class Layer:
    """The items that show one cloud."""

    def __init__(self, view: Any, cloud: Cloud, marker_size: float) -> None:
        self.cloud, self.marker_size = cloud, marker_size
        self.frame = Frame(Box(0, 1, 0, 1), np.arange(0))
        self.image = pg.ImageItem(axisOrder="row-major")
        self.markers = pg.ScatterPlotItem(pen=None)
        self.markers.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        for item in (self.image, self.markers):
            view.addItem(item, ignoreBounds=True)

    def show(self, frame: Frame, selected: Mask | None) -> None:
        self.frame, cloud, points = frame, self.cloud, frame.markers
        self.image.setVisible(frame.image is not None)
        if frame.image is not None:
            left, right, bottom, top = frame.box
            self.image.setImage(frame.image, autoLevels=False)
            self.image.setRect(QRectF(left, bottom, right - left, top - bottom))
        k = len(cloud.colors)
        lit = np.ones(len(points), bool) if selected is None else selected[points]
        # Small clusters and selected rows are drawn last, and so on top.
        styles = cloud.codes[points] + k * lit
        order = np.argsort(styles, kind="stable")
        brushes = np.empty(2 * k, object)
        for style in np.unique(styles):
            brushes[style] = pg.mkBrush(
                see_through(
                    QColor(*cloud.colors[style % k].astype(int).tolist()),
                    0.8 if style >= k else DIMMED,
                )
            )
        size = zoom() * self.marker_size
        if frame.image is not None:
            size *= 0.45
        elif len(points) > 2000:
            size *= 0.7
        points = points[order]
        self.markers.setData(
            x=cloud.x[points], y=cloud.y[points], brush=brushes[styles[order]], size=size
        )

    def point_near(self, place: QPointF, pixel: tuple[float, float]) -> int | None:
        points = self.frame.markers
        across = (self.cloud.x[points] - place.x()) / pixel[0]
        apart = np.hypot(across, (self.cloud.y[points] - place.y()) / pixel[1])
        if len(points) and apart.min() <= _HOVER_PIXELS:
            return int(points[apart.argmin()])
        return self.frame.owner_at(place.x(), place.y())


class SelectingView(pg.ViewBox):
    """A left drag selects. A drag with Shift or with the middle button pans."""

    dragged = Signal(object, object, bool)  # the box, where the drag began, and whether it adds
    clicked = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.left_drag_pans = False
        self.band = QGraphicsRectItem(self)
        self.band.setZValue(1e9)
        self.band.hide()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if (
            event.button() != Qt.MouseButton.LeftButton
            or shift
            or self.left_drag_pans
            or axis is not None
        ):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.band.setRect(QRectF(event.buttonDownPos(), event.pos()).normalized())
        self.band.setVisible(not event.isFinish())
        if event.isFinish():
            start, end = self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())
            box = Box(*sorted((start.x(), end.x())), *sorted((start.y(), end.y())))
            self.dragged.emit(box, start, _adds(event))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            event.accept()
            self.clicked.emit(self.mapToView(event.pos()), _adds(event))


def _adds(event: Any) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)


class PointsCanvas(MovableCanvas):
    picked = Signal(object)  # a mask over the points, or None for no selection

    def __init__(self, name: str, defer: Defer) -> None:
        self.layers: list[Layer] = []
        super().__init__(name, SelectingView())
        self.defer = defer
        self.selected: Mask | None = None
        self.describe: Callable[[int], str] = str
        self.home = Box(0, 1, 0, 1)
        self.view.dragged.connect(self.select_box)
        self.view.clicked.connect(self.select_point)

    def restyle(self) -> None:
        super().restyle()
        self.view.band.setPen(pg.mkPen(self.theme.accent))
        self.view.band.setBrush(see_through(self.theme.accent, 0.12))

    def set_clouds(self, clouds: Sequence[Cloud], marker_size: float) -> None:
        self.clear_view()
        self.layers = [Layer(self.view, cloud, marker_size) for cloud in clouds]

    def set_selected(self, selected: Mask | None) -> None:
        self.selected = selected
        self.draw_points()

    def go_home(self) -> None:
        self.view.setRange(xRange=self.home[:2], yRange=self.home[2:], padding=0)

    def box_of(self, layer: Layer) -> Box:
        """The part of the plane that a layer is drawn for."""
        raise NotImplementedError

    def draw_points(self) -> None:
        layers, selected = self.layers, self.selected
        view, most = self.visible_box(), MOST_MARKERS // max(len(layers), 1)
        across = self.view.width() / (view.right - view.left)
        up = self.view.height() / (view.top - view.bottom)
        boxes = [(layer.cloud, self.box_of(layer)) for layer in layers]

        def frames(progress: Progress) -> list[Frame]:
            return [
                cloud.frame(
                    box,
                    (across * (box[1] - box[0]), up * (box[3] - box[2])),
                    selected,
                    most,
                    progress,
                )
                for cloud, box in boxes
            ]

        def show(found: list[Frame]) -> None:
            if layers is self.layers:
                for layer, frame in zip(layers, found, strict=True):
                    layer.show(frame, selected)
                self.points_drawn()

        (self.defer if self.is_dense() else at_once)(frames, show)

    def is_dense(self) -> bool:
        return sum(len(layer.cloud.x) for layer in self.layers) > MOST_MARKERS

    def points_drawn(self) -> None:
        """For what a subclass draws from the points that are shown."""

    def point_near(self, place: QPointF) -> int | None:
        pixel = self.view.viewPixelSize()
        found = (layer.point_near(place, pixel) for layer in self._layers_at(place))
        return next((point for point in found if point is not None), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = self.place_of(event)
        point = None if event.buttons() else self.point_near(place)
        text = "" if point is None else Qt.convertFromPlainText(self.describe(point))
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _layers_at(self, place: QPointF) -> list[Layer]:
        x, y = np.array(place.x()), np.array(place.y())
        return [layer for layer in self.layers if self.box_of(layer).holds(x, y)]

    def select_box(self, box: Box, start: QPointF, adds: bool) -> None:
        for layer in self._layers_at(start)[:1]:
            self._pick(box.holds(layer.cloud.x, layer.cloud.y), adds)

    def select_point(self, place: QPointF, adds: bool) -> None:
        if self.layers:
            mask = np.zeros(len(self.layers[0].cloud.x), bool)
            if (point := self.point_near(place)) is not None:
                mask[point] = True
            self._pick(mask, adds)

    def _pick(self, mask: Mask, adds: bool) -> None:
        if adds and self.selected is not None:
            mask |= self.selected
        self.picked.emit(mask if mask.any() else None)


class PannableCanvas(PointsCanvas):
    """One cloud on a grid, drawn again for the view whenever that comes to rest."""

    def __init__(self, name: str, defer: Defer) -> None:
        super().__init__(name, defer)
        self._settled = QTimer(self, singleShot=True, interval=60)
        self._settled.timeout.connect(self._follow_view)
        self.view.sigRangeChanged.connect(self._view_moved)
        self.view.sigResized.connect(self._view_moved)
        self.show_grid(True, True)

    def box_of(self, layer: Layer) -> Box:
        return self.visible_box().grown(_OVERSCAN)

    def _view_moved(self) -> None:
        self._settled.start()

    def _follow_view(self) -> None:
        if self.is_dense():
            self.draw_points()
        else:
            self.points_drawn()
