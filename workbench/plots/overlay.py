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
_SWATCH, _LETTERS_A_LINE = 10, 120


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

    def places(self, width: float) -> list[QRectF]:
        """In columns, over as many lines as the names need."""
        metrics, lines = self.canvas.fontMetrics(), self.lines
        widths = [
            metrics.horizontalAdvance(shorten(name)) + _SWATCH + 18 for _, name in self.groups
        ]
        each, places = -(-len(widths) // lines), []
        columns = [max(widths[place::each]) for place in range(each)]
        shrink = min(1, (width - 4) / max(sum(columns), 1))
        for place in range(len(widths)):
            down, over = divmod(place, each)
            places.append(
                QRectF(
                    4 + shrink * sum(columns[:over]),
                    2 + down * metrics.height(),
                    shrink * columns[over],
                    metrics.height(),
                )
            )
        return places

    @property
    def lines(self) -> int:
        letters = sum(len(shorten(name)) + 5 for _, name in self.groups)
        return min(-(-letters // _LETTERS_A_LINE), 4)

    def draw(self, painter: QPainter, room: QRectF) -> None:
        for (code, name), line in zip(
            self.groups, self.places(room.width()) if self.groups else [], strict=True
        ):
            swatch = QRectF(
                line.left(),
                line.center().y() - _SWATCH / 2,
                min(_SWATCH, line.width() - 1),
                _SWATCH,
            )
            painter.fillRect(swatch, cluster_color(code))
            write(painter, line.adjusted(_SWATCH + 4, 0, -4, 0), name, self.canvas.theme.faint)


def write(
    painter: QPainter,
    room: QRectF,
    text: str,
    color: str,
    side: Qt.AlignmentFlag = LEFT,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """One line, cut to fit."""
    painter.setPen(QColor(color))
    fitted = painter.fontMetrics().elidedText(shorten(text, 200), cut, int(room.width()) + 1)
    painter.drawText(room, side, fitted)
