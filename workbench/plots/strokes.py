"""Many level and upright lines in many colors, as one item that is quick to replace."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem

from workbench.core.arrays import Floats
from workbench.plots.theme import zoom


class Strokes(QGraphicsItem):
    def __init__(self, bounds: QRectF) -> None:
        super().__init__()
        self._bounds = bounds
        self._paths: list[tuple[QPainterPath, QColor, int]] = []

    def add(self, lines: Floats, color: QColor, width: int) -> None:
        """`lines` has the same number of points, each an x and a y, for every line."""
        joined = np.tile(np.arange(lines.shape[1])[::-1] > 0, len(lines))
        self._paths.append((pg.arrayToQPath(*lines.reshape(-1, 2).T, joined), color, width))

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for path, color, width in self._paths:
            painter.setPen(
                pg.mkPen(
                    color, width=math.ceil(width * zoom()) * painter.device().devicePixelRatioF()
                )
            )
            painter.drawPath(path)
