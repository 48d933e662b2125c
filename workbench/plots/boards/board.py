"""A picture that is painted whole, in sizes that follow the font, and planes within it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from workbench.core.arrays import Floats
from workbench.lessons.points import Points
from workbench.plots.axis import compact, round_values
from workbench.plots.canvas import Canvas
from workbench.plots.overlay import CENTER, LEFT, RIGHT, Overlay, write

_MOST_STRETCHED = 30


@dataclass(frozen=True, eq=False)
class Plane:
    room: QRectF
    low: Floats
    high: Floats

    def pixels(self, xy: Floats) -> Floats:
        share, room = (xy - self.low) / (self.high - self.low), self.room
        return np.asarray(share * [room.width(), -room.height()] + [room.left(), room.bottom()])

    def point(self, xy: Floats) -> QPointF:
        return QPointF(*self.pixels(xy))

    def values(self, at: QPointF) -> Floats:
        room = self.room
        share = [(at.x() - room.left()) / room.width(), (room.bottom() - at.y()) / room.height()]
        return np.asarray(self.low + np.clip(share, 0, 1) * (self.high - self.low))

    def polygon(self, xy: Floats) -> QPolygonF:
        return QPolygonF([QPointF(*each) for each in self.pixels(xy).tolist()])


class Board(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.plotItem.hide()
        self._overlay = _Painter(self)

    @property
    def em(self) -> float:
        return float(self.fontMetrics().height())

    def repaint_board(self) -> None:
        self._overlay.update()

    def paint_board(self, painter: QPainter, room: QRectF) -> None:
        raise NotImplementedError

    def stroke(self, color: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(QColor(color), width * self.em / 15, style, Qt.PenCapStyle.RoundCap)

    def heading(self, painter: QPainter, room: QRectF, text: str) -> QRectF:
        """Returns the room below it."""
        write(
            painter,
            QRectF(room.left(), room.top(), room.width(), self.em),
            text,
            self.theme.text,
            LEFT,
        )
        return room.adjusted(0, 1.6 * self.em, 0, 0)

    def axes(self, painter: QPainter, plane: Plane, across: bool = True) -> None:
        room, em, theme = plane.room, self.em, self.theme
        for axis in (0, 1) if across else (1,):
            most = room.height() / (2.6 * em) if axis else room.width() / (4 * em)
            values, step = round_values(plane.low[axis], plane.high[axis], most)
            for value in values:
                x, y = plane.pixels(np.full(2, value))
                painter.setPen(self.stroke(theme.grid))
                painter.drawLine(
                    QLineF(room.left(), y, room.right(), y)
                    if axis
                    else QLineF(x, room.top(), x, room.bottom())
                )
                box = (
                    QRectF(room.left() - 4.3 * em, y - em / 2, 4 * em, em)
                    if axis
                    else QRectF(x - 2 * em, room.bottom() + 2, 4 * em, em)
                )
                write(painter, box, compact(value, step), theme.faint, RIGHT if axis else CENTER)


class _Painter(Overlay):
    def draw(self, painter: QPainter, room: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.canvas.paint_board(painter, room.adjusted(2, 2, -6, -2))


class PointsBoard(Board):
    """Its points and centers can be dragged, added with a click and removed with a right click."""

    moved = Signal(bool, int, object)  # whether it is a center, its place, and where to
    dropped = Signal()
    added = Signal(bool, object)
    removed = Signal(bool, int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.points = Points.of([], "")
        self.centers = np.zeros((0, 2))
        self.plane: Plane | None = None
        self._box = (np.zeros(2), np.full(2, 10.0))
        self._held: tuple[bool, int] | None = None
        self._has_moved = False
        self.setCursor(Qt.CursorShape.CrossCursor)

    def frame_around(self, xy: Floats) -> None:
        """It stays so while points are edited, or they would slip from under the mouse."""
        low, high = (xy.min(axis=0), xy.max(axis=0)) if len(xy) else (np.ones(2), np.full(2, 9.0))
        spans = np.where(high > low, high - low, (high - low).max() / 4 or max(abs(high).max(), 1))
        middle = low / 2 + high / 2
        self._box = (middle - 0.62 * spans, middle + 0.62 * spans)

    def paint_plane(self, painter: QPainter, room: QRectF) -> Plane:
        """Both axes have one unit, so that distances look true, unless that can't be read."""
        em, (low, high) = self.em, self._box
        inner = room.adjusted(2.6 * em, 1.3 * em, 0, -2.2 * em)
        units = (high - low) / [inner.width(), inner.height()]
        if units.max() < _MOST_STRETCHED * units.min():
            reach = units.max() * np.array([inner.width(), inner.height()]) / 2
            low, high = (low + high) / 2 - reach, (low + high) / 2 + reach
        self.plane = Plane(inner, low, high)
        self.axes(painter, self.plane)
        across, up = self.points.titles
        write(
            painter,
            QRectF(inner.left(), room.bottom() - em, inner.width(), em),
            across,
            self.theme.faint,
            CENTER,
        )
        write(
            painter, QRectF(room.left(), room.top(), room.width(), em), up, self.theme.faint, LEFT
        )
        return self.plane

    def paint_points(self, painter: QPainter, plane: Plane, colors: Sequence[QColor]) -> None:
        em, points = self.em, self.points
        radius = em * (0.42 if len(points) <= 26 else 0.3 if len(points) < 100 else 0.22)
        for place, (at, color) in enumerate(zip(map(plane.point, points.xy), colors, strict=True)):
            painter.setPen(self.stroke(self.theme.card))
            painter.setBrush(color)
            painter.drawEllipse(at, radius, radius)
            if points.is_lettered:
                box = QRectF(at.x() - em, at.y() - 1.75 * em, 2 * em, em)
                write(painter, box, points.letters[place], self.theme.text, CENTER)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self.plane is None or not self.plane.room.contains(event.position()):
            return
        self._held, self._has_moved = self._under(event.position()), False
        if event.button() == Qt.MouseButton.RightButton:
            held, self._held = self._held, None
            if held:
                self.removed.emit(*held)
        elif self._held is None:
            is_center = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.added.emit(is_center, self.plane.values(event.position()))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and self.plane:
            self._has_moved = True
            self.moved.emit(*self._held, self.plane.values(event.position()))
        else:
            is_over = self._under(event.position()) is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_over else Qt.CursorShape.CrossCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held and self._has_moved:
            self.dropped.emit()

    def _under(self, at: QPointF) -> tuple[bool, int] | None:
        for is_center, xy in ((True, self.centers), (False, self.points.xy)) if self.plane else ():
            assert self.plane
            apart = np.hypot(*(self.plane.pixels(xy) - [at.x(), at.y()]).T)
            if len(apart) and apart.min() < self.em * (0.85 if is_center else 0.6):
                return is_center, int(apart.argmin())
        return None
