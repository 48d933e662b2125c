"""What is painted in a plot's own pixels, and not in the units of its axes."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.core.words import shorten
from workbench.plots.theme import cluster_color

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter
_SWATCH = 10


class Overlay(pg.GraphicsObject):
    def __init__(self, canvas: Any) -> None:
        super().__init__()
        self.canvas = canvas
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        canvas.scene().addItem(self)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(self.canvas.font())
        self.draw(painter, QRectF(self.canvas.rect()))

    def draw(self, painter: QPainter, room: QRectF) -> None:
        raise NotImplementedError


class Key(Overlay):
    groups: Sequence[tuple[int, str]] = ()

    def draw(self, painter: QPainter, room: QRectF) -> None:
        metrics, left = painter.fontMetrics(), room.left() + 4
        names = [shorten(name, 24) for _, name in self.groups]
        widths = [metrics.horizontalAdvance(name) + _SWATCH + 18 for name in names]
        shrink = min(1, (room.width() - 4) / max(sum(widths), 1))
        for (code, _), name, width in zip(self.groups, names, widths, strict=True):
            line = QRectF(left, room.top() + 2, width * shrink, metrics.height())
            swatch = QRectF(
                left, line.center().y() - _SWATCH / 2, min(_SWATCH, line.width() - 1), _SWATCH
            )
            painter.fillRect(swatch, cluster_color(code))
            write(painter, line.adjusted(_SWATCH + 4, 0, 0, 0), name, self.canvas.theme.faint)
            left = line.right()


def write(
    painter: QPainter, room: QRectF, text: str, color: str, side: Qt.AlignmentFlag = LEFT
) -> None:
    """One line, cut to fit."""
    painter.setPen(QColor(color))
    fitted = painter.fontMetrics().elidedText(
        shorten(text, 120), Qt.TextElideMode.ElideRight, int(room.width()) + 1
    )
    painter.drawText(room, side, fitted)
