"""Each cluster's average of some columns, as a small bar chart a column."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, Qt
from PySide6.QtWidgets import QToolTip

from workbench.core.arrays import Floats
from workbench.core.words import shorten
from workbench.plots.axis import compact
from workbench.plots.canvas import Canvas
from workbench.plots.cloud import DIMMED
from workbench.plots.overlay import CENTER, Overlay, write
from workbench.plots.theme import cluster_color, see_through


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    values: Floats  # NaN for a cluster with no rows
    write: Callable[[float], str]


class Averages(Canvas):
    picked = Signal(int, bool)  # a cluster's code, and whether it adds

    def __init__(self) -> None:
        super().__init__("Averages")
        self.charts: Sequence[Bars] = ()
        self.captions: Sequence[str] = ()
        self.lit: Collection[int] = ()
        self.targets: list[tuple[QRectF, Bars, int]] = []
        self.plotItem.hide()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._painter = _Painter(self)

    def show_averages(
        self, charts: Sequence[Bars], captions: Sequence[str], lit: Collection[int]
    ) -> None:
        """With no clusters `lit`, all are."""
        self.charts, self.captions, self.lit, self.targets = charts, captions, lit, []
        self._painter.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = ""
        for chart, code in self._under(event):
            text = (
                f"{self.captions[code]}\n{shorten(chart.title)}: "
                f"{chart.write(chart.values[code]) or 'no rows'}"
            )
        QToolTip.showText(
            event.globalPosition().toPoint(), Qt.convertFromPlainText(text) if text else "", self
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for _, code in self._under(event) if event.button() == Qt.MouseButton.LeftButton else ():
            self.picked.emit(code, bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def _under(self, event: QMouseEvent) -> list[tuple[Bars, int]]:
        return [
            (chart, code) for room, chart, code in self.targets if room.contains(event.position())
        ][:1]


class _Painter(Overlay):
    def draw(self, painter: QPainter, room: QRectF) -> None:
        canvas, number = self.canvas, len(self.canvas.charts)
        canvas.targets = []
        if not number:
            return
        wide = max(len(canvas.captions) / 4, 1.2)
        across = max(
            range(1, number + 1),
            key=lambda each: min(
                room.width() / each / wide, room.height() / math.ceil(number / each)
            ),
        )
        width, height = (
            (room.width() + 14) / across,
            (room.height() + 4) / math.ceil(number / across),
        )
        for place, chart in enumerate(canvas.charts):
            down, over = divmod(place, across)
            self._chart(
                painter, chart, QRectF(over * width + 2, down * height, width - 18, height - 6)
            )

    def _chart(self, painter: QPainter, chart: Bars, room: QRectF) -> None:
        canvas, metrics, theme = self.canvas, painter.fontMetrics(), self.canvas.theme
        line, width = metrics.height(), room.width() / len(chart.values)
        texts, known = list(map(chart.write, chart.values.tolist())), np.nan_to_num(chart.values)
        if max(map(metrics.horizontalAdvance, texts)) + 2 >= width and np.abs(known).max() >= 1000:
            texts = [
                text and compact(value, abs(value) or 1)
                for text, value in zip(texts, known.tolist(), strict=True)
            ]
        labeled = max(map(metrics.horizontalAdvance, texts)) + 2 < width
        numbered = (
            metrics.horizontalAdvance(str(len(texts))) + 2 < width and room.height() > 4.5 * line
        )
        head = QRectF(room.left(), room.top(), room.width(), line)
        write(painter, head, chart.title, theme.text, cut=Qt.TextElideMode.ElideMiddle)
        body = room.adjusted(0, 2 * line + 3, 0, -line * numbered)
        low, high = min(known.min(), 0), max(known.max(), 0)
        scale = body.height() / ((high - low) or 1)
        zero = body.bottom() + low * scale
        painter.fillRect(QRectF(body.left(), zero, body.width(), 1), theme.border)
        for code, value in enumerate(known.tolist()):
            left, end = body.left() + code * width, zero - value * scale
            color = see_through(
                cluster_color(code), 1 if code in canvas.lit or not canvas.lit else 2 * DIMMED
            )
            painter.fillRect(
                QRectF(left + 0.14 * width, end, 0.72 * width, zero - end).normalized(), color
            )
            if labeled or code == np.abs(known).argmax():
                wide = max(width, metrics.horizontalAdvance(texts[code]) + 2)
                start = min(max(left + (width - wide) / 2, room.left()), room.right() - wide)
                write(
                    painter,
                    QRectF(start, min(end, zero) - line, wide, line),
                    texts[code],
                    theme.faint,
                    CENTER,
                )
            if numbered:
                write(
                    painter,
                    QRectF(left, body.bottom() + 1, width, line),
                    str(code + 1),
                    theme.faint,
                    CENTER,
                )
            canvas.targets.append(
                (QRectF(left, room.top() + line, width, room.height() - line), chart, code)
            )
