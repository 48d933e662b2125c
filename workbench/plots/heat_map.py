"""A table of colors, with named columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, Qt
from PySide6.QtWidgets import QGraphicsRectItem, QToolTip

from workbench.core.arrays import Array, Floats
from workbench.core.words import shorten
from workbench.plots.movable import MovableCanvas
from workbench.plots.overlay import CENTER, Overlay, write
from workbench.plots.theme import cluster_color

_MOST_WRITTEN, _MOST_RULED = 400, 40


@dataclass(frozen=True, eq=False)
class Heat:
    shades: Floats  # from -1 to 1
    columns: Sequence[str]
    bands: Sequence[tuple[int, int, int]]  # a cluster's code, its first row, and its end
    describe: Callable[[int, int], str]  # a cell, for its tooltip
    write: Callable[[int, int], str] | None = None  # in the cell itself, where there is room
    outlined: tuple[int, int] | None = None  # a band's place, and how many of the first columns
    rows: Sequence[str] = ()  # their names, where there are no bands


class HeatMap(MovableCanvas):
    """It zooms along the columns."""

    picked = Signal(int)  # a cluster's code, or else a row
    cell_picked = Signal(int, int)

    def __init__(self, name: str) -> None:
        self.heat: Heat | None = None
        super().__init__(name)
        self._writing = _Writing(self)
        self.view.invertY()
        self.view.setMouseEnabled(True, False)
        # One change of picture moves the view several times, and the labels follow just once.
        self._settled = QTimer(self, singleShot=True, interval=0)
        self._settled.timeout.connect(self._label)
        for moved in (self.view.sigXRangeChanged, self.view.sigResized):
            moved.connect(lambda *_: self._settled.start())

    def show_heat(self, heat: Heat) -> None:
        self.heat, (rows, columns) = heat, heat.shades.shape
        self._writing.cells = {}
        self.set_titles("", "Cluster" if heat.bands else "")
        self.clear_view()
        image = pg.ImageItem(self._colors(heat.shades), axisOrder="row-major", autoLevels=False)
        self.view.addItem(image)
        stripe = columns / 70 if heat.bands else 0
        for code, start, end in heat.bands:
            key = self._add_box(QRectF(-stripe, start, 0.8 * stripe, end - start))
            key.setPen(self.pen(cluster_color(code)))
            key.setBrush(cluster_color(code))
            if len(heat.bands) <= _MOST_RULED // 2:
                self._add_box(QRectF(-stripe, start, columns + stripe, end - start))
        if heat.rows and rows <= _MOST_RULED:
            for row in range(rows):
                self._add_box(QRectF(0, row, columns, 1))
        if heat.rows and columns <= _MOST_RULED:
            for column in range(columns):
                self._add_box(QRectF(column, 0, 1, rows))
        if heat.outlined:
            code, start, end = heat.bands[heat.outlined[0]]
            box = self._add_box(QRectF(0, start, heat.outlined[1], end - start))
            box.setPen(self.pen(self.theme.text, 2))
        self.view.setLimits(xMin=-stripe, xMax=columns, minXRange=min(columns, 2))
        self.view.setYRange(0, rows, padding=0.004)
        self.go_home()

    def go_home(self) -> None:
        self.view.setXRange(-1e6, 1e6, padding=0)
        self._settled.start()

    def restyle(self) -> None:
        super().restyle()
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(None)
            self.getAxis(side).setTextPen(self.theme.faint)
        if self.heat:
            self.show_heat(self.heat)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        cell = None if event.buttons() else self._cell_at(event)
        text = Qt.convertFromPlainText(self.heat.describe(*cell)) if cell and self.heat else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (
            self.heat
            and event.button() == Qt.MouseButton.LeftButton
            and (cell := self._cell_at(event))
        ):
            self.cell_picked.emit(*cell)
            self.picked.emit(
                next((code for code, _, end in self.heat.bands if cell[0] < end), cell[0])
            )

    def _colors(self, shades: Floats) -> Array:
        ends = np.array([QColor(each).getRgb() for each in (self.theme.below, self.theme.above)])
        image = ends.astype(np.uint8)[(shades > 0).astype(int)]
        image[..., 3] = 255 * np.abs(shades)
        return np.asarray(image)

    def _cell_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        place = self.place_of(event)
        rows, columns = self.heat.shades.shape if self.heat else (0, 0)
        inside = 0 <= place.y() < rows and 0 <= place.x() < columns
        return (int(place.y()), int(place.x())) if inside else None

    def _add_box(self, place: QRectF) -> QGraphicsRectItem:
        box = QGraphicsRectItem(place)
        box.setPen(self.pen(self.theme.card, 1.5))
        self.view.addItem(box, ignoreBounds=True)
        return box

    def _label(self) -> None:
        """As many names and numbers as there is room for."""
        if (heat := self.heat) is None:
            return
        box, line = self.visible_box(), self.fontMetrics().height()
        shown = range(max(round(box.left), 0), min(round(box.right), len(heat.columns)))
        names = [shorten(name, 32) for name in heat.rows]
        beside = max(map(self.fontMetrics().horizontalAdvance, names), default=40)
        self.getAxis("bottom").name_columns(
            {each + 0.5: heat.columns[each] for each in shown}, self.width() - beside - 40
        )
        row_height, ticks = self.view.height() / len(heat.shades), list[tuple[float, str]]()
        for code, start, end in heat.bands:
            if not ticks or ((start + end) / 2 - ticks[-1][0]) * row_height >= line - 3:
                ticks.append(((start + end) / 2, str(code + 1) if code >= 0 else "None"))
        every = math.ceil(line / max(row_height, 1e-3))
        ticks += [(row + 0.5, name) for row, name in enumerate(names)][::every]
        self.getAxis("left").name_ticks(ticks)
        fits = row_height >= line and self.view.width() > 2.2 * line * len(shown)
        self._writing.cells = {}
        if heat.write and fits and len(shown) * len(heat.shades) <= _MOST_WRITTEN:
            cells = product(range(len(heat.shades)), shown)
            self._writing.cells = {cell: heat.write(*cell) for cell in cells}
        self._writing.update()


class _Writing(Overlay):
    def __init__(self, canvas: HeatMap) -> None:
        super().__init__(canvas)
        self.cells: dict[tuple[int, int], str] = {}

    def draw(self, painter: QPainter, room: QRectF) -> None:
        view = self.canvas.view
        corner = view.mapViewToScene(QPointF())
        size = view.mapViewToScene(QPointF(1, 1)) - corner
        painter.setClipRect(view.sceneBoundingRect())
        for (row, column), text in self.cells.items():
            left, top = corner.x() + column * size.x(), corner.y() + row * size.y()
            cell = QRectF(left, top, size.x(), size.y()).adjusted(-4, -4, 4, 4)
            write(painter, cell, text, self.canvas.theme.text, CENTER)
