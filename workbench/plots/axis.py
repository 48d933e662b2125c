"""The axes of plots."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from workbench.core.words import decimals_for, figure, shorten

Ticks = Sequence[tuple[float, str]]


def round_step(rough: float) -> float:
    """The first of 1, 2, 5, 10, 20 and their like that is no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * step for step in (1, 2, 5, 10, 20) if power * step >= rough)


class NumberAxis(pg.AxisItem):
    """Ticks with thousands marks, on an axis that is as wide as they need."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.groups_thousands = True
        self.whole_numbers = False
        self.zero_name = ""
        self._upright: Ticks = ()
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, maxTickLevel=0, tickTextOffset=6, hideOverlappingLabels=False)

    def name_ticks(self, ticks: Ticks, upright: Ticks = ()) -> None:
        """Ticks with given names. On a bottom axis, the `upright` ones are written on end."""
        metrics = QFontMetrics(self.font())
        self._upright = upright
        self.setTicks([list(ticks)])
        if self.orientation == "left":
            longest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            self.setWidth(longest + 12 + metrics.height() * self.label.isVisible())
        else:
            longest = max((metrics.horizontalAdvance(text) for _, text in upright), default=0)
            self.setHeight(max(longest + 8, (2 * metrics.height() + 10) * bool(ticks), 6))

    def name_columns(self, names: Mapping[float, str], room: float) -> None:
        """Level if they fit or nearly, or else on end, and then as many as there is room for."""
        metrics, each = QFontMetrics(self.font()), room / max(len(names), 1)
        ticks = [(place, shorten(name, 18)) for place, name in names.items()]
        if each > 5 * metrics.height() or all(
            metrics.horizontalAdvance(text) + 10 < each for _, text in ticks
        ):
            how = (Qt.TextElideMode.ElideRight, int(each) - 8)
            self.name_ticks(
                [(at, metrics.elidedText(shorten(name), *how)) for at, name in names.items()]
            )
            self.setHeight(metrics.height() + 10)
        else:
            self.name_ticks([], ticks[:: math.ceil((metrics.height() - 2) / max(each, 1e-3))])

    def drawPicture(self, painter: QPainter, *specifications: Any) -> None:
        super().drawPicture(painter, *specifications)
        painter.setPen(self.textPen())
        low, high = self.range
        for value, text in self._upright:
            painter.save()
            painter.setClipping(False)
            painter.translate((value - low) / (high - low) * self.geometry().width(), 5)
            painter.rotate(-90)
            alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(-400, -12, 400, 24), alignment, text)
            painter.restore()

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        if not (span := abs(high - low)):
            return []
        digits = len(figure(max(abs(low), abs(high)), decimals_for(span / 5, 1)))
        wide = 9 * digits + 6 if self.whole_numbers else max(9 * digits + 16, 60)
        room = 30 if self.orientation == "left" else wide
        rough = max(
            span / max(size / room, 4.5 if self.orientation == "left" else 3), self.whole_numbers
        )
        return [(round_step(rough), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        texts = [
            (not value and self.zero_name) or figure(float(value), decimals_for(spacing, 1))
            for value in values
        ]
        return texts if self.groups_thousands else [text.replace(",", "") for text in texts]
