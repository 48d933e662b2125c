"""K-means at work, beside its falling within SS."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from workbench.core.arrays import Floats
from workbench.lessons.kmeans import Frame, number
from workbench.plots.boards.board import Plane, PointsBoard
from workbench.plots.overlay import CENTER, write
from workbench.plots.theme import LIGHT, cluster_color, see_through


class KMeansBoard(PointsBoard):
    def __init__(self) -> None:
        super().__init__("K-means")
        self.frame = Frame("", "", (self.centers,))
        self.scales, self.all_errors = np.ones(2), tuple[float, ...]()

    def paint_board(self, painter: QPainter, room: QRectF) -> None:
        side = min(0.27 * room.width(), 15 * self.em)
        plane, frame = (
            self.paint_plane(painter, room.adjusted(0, 0, -side - self.em, 0)),
            self.frame,
        )
        labels = np.full(len(self.points), -1) if frame.labels is None else frame.labels
        painter.save()
        painter.setClipRect(plane.room)
        painter.setPen(Qt.PenStyle.NoPen)
        for code in range(len(self.centers)):
            painter.setBrush(see_through(cluster_color(code), 0.11))
            painter.drawPolygon(plane.polygon(self._region(plane, code)))
        for xy, code in zip(self.points.xy, labels.tolist(), strict=True):
            if code >= 0:
                painter.setPen(self.stroke(see_through(cluster_color(code), 0.45)))
                painter.drawLine(plane.point(xy), plane.point(self.centers[code]))
        self._trails(painter, plane)
        self.paint_points(painter, plane, [cluster_color(code) for code in labels.tolist()])
        painter.setPen(self.stroke(self.theme.text, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for xy in () if frame.changed is None else self.points.xy[frame.changed]:
            painter.drawEllipse(plane.point(xy), 0.68 * self.em, 0.68 * self.em)
        self._centers(painter, plane)
        painter.restore()
        self._errors(painter, QRectF(room.right() - side, room.top(), side, room.height()))

    def _region(self, plane: Plane, code: int) -> Floats:
        """The plane, less the half that each other center is nearer to."""
        (left, bottom), (right, top) = plane.low / self.scales, plane.high / self.scales
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        centers = self.centers / self.scales
        for other, center in enumerate(centers):
            if other < code and (center == centers[code]).all():
                return corners[:0]
            beyond, kept = (corners - (center + centers[code]) / 2) @ (center - centers[code]), []
            for place, (corner, own) in enumerate(zip(corners, beyond, strict=True)):
                if (own > 0) != (beyond[place - 1] > 0):
                    kept.append(
                        corner + (corners[place - 1] - corner) * own / (own - beyond[place - 1])
                    )
                if own <= 0:
                    kept.append(corner)
            corners = np.array(kept).reshape(-1, 2)
        return np.asarray(corners * self.scales)

    def _trails(self, painter: QPainter, plane: Plane) -> None:
        for code, path in enumerate(np.stack([*self.frame.trail[:-1], self.centers], axis=1)):
            painter.setPen(self.stroke(cluster_color(code), 2, dashed=True))
            painter.drawPolyline(plane.polygon(path))
            painter.setPen(self.stroke(cluster_color(code), 1.5))
            painter.setBrush(self.theme.card)
            for xy in path[:-1]:
                painter.drawPolygon(self._diamond(plane.point(xy), 0.35))

    def _centers(self, painter: QPainter, plane: Plane) -> None:
        for code, at in enumerate(map(plane.point, self.centers)):
            color = cluster_color(code)
            painter.setPen(self.stroke(self.theme.text, 1.5))
            painter.setBrush(color)
            painter.drawPolygon(self._diamond(at, 0.85))
            box = QRectF(at.x() - self.em, at.y() - self.em, 2 * self.em, 2 * self.em)
            write(
                painter,
                box,
                str(code + 1),
                LIGHT.text if color.lightness() > 110 else LIGHT.card,
                CENTER,
            )

    def _diamond(self, at: QPointF, size: float) -> QPolygonF:
        corners = ((1, 0), (0, 1), (-1, 0), (0, -1))
        return QPolygonF([at + QPointF(*each) * size * self.em for each in corners])

    def _errors(self, painter: QPainter, room: QRectF) -> None:
        errors, em = self.frame.errors, self.em
        room = self.heading(
            painter, room, f"Within SS: {number(errors[-1])}" if errors else "Within SS"
        )
        if not self.all_errors:
            return
        ends = np.array([len(self.all_errors) + 0.5, 1.05 * max(self.all_errors) or 1])
        plane = Plane(room.adjusted(2.8 * em, 0, 0, -2.2 * em), np.array([0.5, 0]), ends)
        self.axes(painter, plane, across=False)
        below = QRectF(plane.room.left(), plane.room.bottom() + 2, plane.room.width(), em)
        write(painter, below, "step by step", self.theme.faint, CENTER)
        path = np.column_stack([np.arange(1, len(errors) + 1), errors])
        painter.setPen(self.stroke(self.theme.accent, 2))
        painter.setBrush(self.theme.accent)
        painter.drawPolyline(plane.polygon(path))
        for xy in path:
            painter.drawEllipse(plane.point(xy), 0.17 * em, 0.17 * em)
