"""The axes of plots."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from workbench.core.words import decimals_for, figure, shorten
from workbench.data.powers import Power

Ticks = Sequence[tuple[float, str]]


def round_step(rough: float) -> float:
    """The first of 1, 2, 5, 10, 20 and their like that is no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * step for step in (1, 2, 5, 10, 20) if power * step >= rough)


def compact(value: float, step: float) -> str:
    """A tick in few letters, such as 20k."""
    unit, mark = next((each for each in ((1e6, "M"), (1e3, "k")) if step >= each[0]), (1, ""))
    return figure(value / unit, decimals_for(step / unit, 1)) + (mark if value else "")


def round_values(low: float, high: float, most: float) -> tuple[list[float], float]:
    """About `most` round values from `low` to `high`, and the step between them."""
    step = round_step(max((high / 2 - low / 2) / max(most, 1) * 2, 1e-300))
    return [step * each for each in range(math.ceil(low / step), math.floor(high / step) + 1)], step


def ticks_under(power: Power, low: float, high: float, most: float) -> list[tuple[float, float]]:
    """Round numbers in original units, each after its place on an axis raised to `power`."""
    ends = np.nan_to_num(power.undone(np.array([low, high])), nan=np.inf)
    first, last = np.clip(np.copysign(ends, [low, high]), -1e15, 1e15).tolist()
    tens = power.unit * 10.0 ** np.arange(16 - math.floor(math.log10(power.unit)))
    rounds: list[Any] = [[0], tens, 3 * tens, round_values(first, last, most)[0]]
    ticks: list[tuple[float, float]] = []
    for values in rounds if power.power < 0.5 else rounds[-1:]:
        signed = np.outer(values, [1.0, -1.0]).ravel()
        for place, value in zip(power.of(signed).tolist(), signed.tolist(), strict=True):
            if low <= place <= high and all(
                abs(place - at) > (high - low) / most for at, _ in ticks
            ):
                ticks.append((place, value))
        if len(ticks) >= min(most, 4):
            break
    return sorted(ticks)


class NumberAxis(pg.AxisItem):
    """Ticks with thousands marks, on an axis that is as wide as they need."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.groups_thousands = True
        self.whole_numbers = False
        self.zero_name = ""
        self.power: Power | None = None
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
            self.setHeight(max(longest + 8, 2 * metrics.height() + 10 if ticks else 0))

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

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.power is None or not high > low:
            return super().tickValues(low, high, size)
        most = max(size / (30 if self.orientation == "left" else 70), 2)
        return [(1, [place for place, _ in ticks_under(self.power, low, high, most)])]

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
        if self.power:
            return [f"{value:z,.10g}" for value in self.power.undone(np.array(values, float))]
        texts = [
            (not value and self.zero_name) or figure(float(value), decimals_for(spacing, 1))
            for value in values
        ]
        return texts if self.groups_thousands else [text.replace(",", "") for text in texts]
