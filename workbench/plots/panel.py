"""Painting one column's distribution: a histogram, boxes, or bars for a category."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontInfo, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.core.words import count, decimals_for, figure, percent, shorten
from workbench.exploring.distributions import Box, Distribution
from workbench.plots.axis import compact, round_values, ticks_under
from workbench.plots.cloud import DIMMED
from workbench.plots.overlay import CENTER, RIGHT, write
from workbench.plots.theme import Theme, cluster_color, see_through

_MOST_TOLD = 15  # groups in a tooltip


@dataclass(frozen=True, eq=False)
class Panel:
    shown: Distribution
    caption: str | None = None  # a second line
    is_faint: bool = False
    focus: int | None = None  # one group's code, to draw its shares over those of all the rows
    corner: str = ""


@dataclass(frozen=True, eq=False)
class Target:
    """A part of the picture that the mouse can point at."""

    room: QRectF
    text: Callable[[], str]
    bar: tuple[Distribution, int] | None = None


@dataclass(eq=False)
class PanelPainter:
    painter: QPainter
    theme: Theme
    panel: Panel
    targets: list[Target] = field(default_factory=list)

    def paint(self, room: QRectF) -> list[Target]:
        shown, metrics = self.panel.shown, self.painter.fontMetrics()
        line = metrics.height()
        head = QRectF(room.left(), room.top(), room.width(), line)
        caption = self.panel.corner or (f"{shown.blanks:,} blank" if shown.blanks else "")
        taken = metrics.horizontalAdvance(caption) + 8 if caption else 0
        write(
            self.painter,
            head.adjusted(0, 0, -taken, 0),
            shown.title,
            self.theme.text,
            cut=Qt.TextElideMode.ElideMiddle,
        )
        write(self.painter, head, caption, self.theme.faint, RIGHT)
        self.targets.append(Target(head, lambda: f"{shorten(shown.title, 200)}\n{caption}".strip()))
        body = room.adjusted(0, line + 4, 0, 0)
        if self.panel.caption is not None:
            write(self.painter, head.translated(0, line), self.panel.caption, self.theme.faint)
            body = body.adjusted(0, line, 0, 0)
        if not shown.counts.any():
            write(self.painter, body, "no values", self.theme.faint, CENTER)
        elif shown.names:
            self._categories(body)
        elif shown.boxes:
            self._boxes(body.adjusted(0, 4, 0, -4))
        else:
            self._histogram(body.adjusted(0, 0, 0, -line - 2))
        return self.targets

    def _color(self, code: int) -> QColor:
        if not self.panel.shown.grouping.is_whole:
            return cluster_color(code)
        return QColor(self.theme.disabled if self.panel.is_faint else self.theme.accent)

    def _stack(self, bar: int, part: Callable[[float, float], QRectF], pixels: float) -> None:
        """`part` gives the piece of the bar between two lengths. A lone row still shows."""
        shown = self.panel.shown
        counts = shown.counts[:, bar]
        if (focus := self.panel.focus) is not None:
            self._pair(bar, focus, part, pixels)
            return
        scale = max(pixels / shown.counts.sum(axis=0).max(), 1.5 / max(counts.sum(), 1))
        start = 0.0
        for group in sorted(np.flatnonzero(counts).tolist(), key=lambda group: not group):
            color, end = self._color(group - 1), start + counts[group] * scale
            self.painter.fillRect(
                part(start, end), see_through(color, 0.9 if shown.lit is None else 1.5 * DIMMED)
            )
            if shown.lit is not None and (lit := shown.lit[group, bar]):
                self.painter.fillRect(part(start, start + max(lit * scale, 1.5)), color)
            start = end

    def _pair(
        self, bar: int, focus: int, part: Callable[[float, float], QRectF], pixels: float
    ) -> None:
        shares = self._shares(focus)
        whole, own = (
            part(0, max(pixels * share / shares.max(), 1.5 if share else 0))
            for share in shares[:, bar]
        )
        if self.panel.shown.names:
            own.setBottom(own.center().y())
            whole.setTop(whole.center().y())
        self.painter.fillRect(whole, see_through(self.theme.disabled, 0.55))
        self.painter.fillRect(
            own, see_through(cluster_color(focus), 0.9 if self.panel.shown.names else 0.7)
        )

    def _shares(self, focus: int) -> Floats:
        counts = np.array([self.panel.shown.counts.sum(axis=0), self.panel.shown.counts[focus + 1]])
        return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))

    def _histogram(self, room: QRectF) -> None:
        shown = self.panel.shown
        width = room.width() / max(shown.counts.shape[1], 3)
        room = QRectF(room.left(), room.top(), width * shown.counts.shape[1], room.height())
        for bar in range(shown.counts.shape[1]):
            slot = QRectF(room.left() + bar * width, room.top(), width, room.height())
            gap = max(0.1 * width, 0.7)

            def part(start: float, end: float, slot: QRectF = slot, gap: float = gap) -> QRectF:
                return QRectF(
                    slot.left() + gap / 2, slot.bottom() - end, slot.width() - gap, end - start
                )

            self._stack(bar, part, room.height())
            self._point_at(slot, bar)
        self.painter.fillRect(
            QRectF(room.left(), room.bottom(), room.width(), 1), self.theme.border
        )
        metrics, (low, high) = self.painter.fontMetrics(), shown.edges[[0, -1]].tolist()
        taken = room.left() - 8
        for value, text in _ticks(shown, low, high, room.width() / 42):
            wide, at = (
                metrics.horizontalAdvance(text),
                room.left() + _share(value, low, high) * room.width(),
            )
            left = min(max(at - wide / 2, room.left() - 4), room.right() + 6 - wide)
            if left >= taken:
                self.painter.fillRect(QRectF(at - 0.5, room.bottom(), 1, 4), self.theme.border)
                write(
                    self.painter,
                    QRectF(left, room.bottom() + 3, wide + 2, metrics.height()),
                    text,
                    self.theme.faint,
                )
                taken = left + wide + 7

    def _categories(self, room: QRectF) -> None:
        shown, metrics = self.panel.shown, self.painter.fontMetrics()
        height = min(room.height() / len(shown.names), 1.7 * metrics.height())
        font = self.painter.font()
        small = self.painter.font()
        small.setPixelSize(
            round(QFontInfo(font).pixelSize() * min(1, max(height / (metrics.height() - 2), 0.6)))
        )
        self.painter.setFont(small)
        advance = self.painter.fontMetrics().horizontalAdvance
        names = min(max(advance(shorten(name)) for name in shown.names) + 8, 0.58 * room.width())
        totals = shown.counts.sum(axis=0)
        ends, texts = totals / totals.max(), [f"{total:,}" for total in totals.tolist()]
        if self.panel.focus is not None:
            shares = self._shares(self.panel.focus)
            ends, texts = shares.max(axis=0) / shares.max(), [f"{share:.0%}" for share in shares[1]]
        length = room.width() - names - max(map(advance, texts)) - 6
        for bar, name in enumerate(shown.names):
            slot = QRectF(room.left(), room.top() + bar * height, room.width(), height)

            def part(start: float, end: float, slot: QRectF = slot) -> QRectF:
                return QRectF(
                    slot.left() + names + start,
                    slot.top() + 0.12 * height,
                    end - start,
                    0.76 * height,
                )

            self._stack(bar, part, length)
            end = names + max(length * ends[bar], 1.5) + 4
            write(
                self.painter,
                QRectF(slot.left(), slot.top() - 3, names - 6, height + 6),
                name,
                self.theme.faint,
                RIGHT,
            )
            write(self.painter, slot.adjusted(end, -3, 4, 3), texts[bar], self.theme.faint)
            self._point_at(slot, bar)
        self.painter.setFont(font)

    def _boxes(self, room: QRectF) -> None:
        shown, metrics = self.panel.shown, self.painter.fontMetrics()
        low, high = shown.edges[[0, -1]].tolist()
        ticks = _ticks(shown, low, high, room.height() / (1.3 * metrics.height()))
        gutter = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0) + 6

        def up(value: float) -> float:
            return room.bottom() - _share(value, low, high) * room.height()

        for value, text in ticks:
            self.painter.fillRect(
                QRectF(room.left() + gutter, up(value), room.width() - gutter, 1), self.theme.grid
            )
            write(
                self.painter,
                QRectF(room.left(), up(value) - 10, gutter - 5, 20),
                text,
                self.theme.faint,
                RIGHT,
            )
        width = (room.width() - gutter) / len(shown.boxes)
        for place, box in enumerate(shown.boxes):
            slot = QRectF(room.left() + gutter + place * width, room.top(), width, room.height())
            self._box(box, slot.center().x(), min(0.35 * width, 24), up)
            self.targets.append(Target(slot, partial(_box_in_words, shown, box)))

    def _box(self, box: Box, middle: float, half: float, up: Callable[[float], float]) -> None:
        color, painter = self._color(box.code), self.painter
        lowest, lower, median, upper, highest = map(up, box.marks.tolist())
        painter.setPen(QPen(color, 1))
        painter.setBrush(see_through(color, 0.3))
        painter.drawRect(QRectF(middle - half, upper, 2 * half, lower - upper))
        for start, end in ((lowest, lower), (highest, upper)):
            painter.drawLines(
                [
                    QLineF(middle, start, middle, end),
                    QLineF(middle - half / 2, start, middle + half / 2, start),
                ]
            )
        painter.fillRect(QRectF(middle - half, median - 1, 2 * half, 2), color)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(see_through(color, 0.55))
        for value in box.outliers.tolist():
            painter.drawEllipse(QPointF(middle, up(value)), 1.8, 1.8)

    def _point_at(self, room: QRectF, bar: int) -> None:
        shown = self.panel.shown
        self.targets.append(Target(room, lambda: _bar_in_words(shown, bar), (shown, bar)))


def _share(value: float, low: float, high: float) -> float:
    return (value / 2 - low / 2) / (high / 2 - low / 2)


def _ticks(shown: Distribution, low: float, high: float, most: float) -> list[tuple[float, str]]:
    if shown.is_dates:
        return [
            (day, _written(shown, day)) for day in dict.fromkeys([np.ceil(low), np.floor(high)])
        ]
    if shown.power:
        return [
            (at, compact(value, abs(value) or 1))
            for at, value in ticks_under(shown.power, low, high, max(most, 2))
        ]
    values, step = round_values(low, high, min(most, high - low) if shown.is_whole else most)
    return [(value, compact(value, step)) for value in values]


def _written(shown: Distribution, value: float) -> str:
    if shown.is_dates:
        return str(np.datetime64(round(value), "D"))
    if shown.power:
        return figure(float(shown.power.undone(np.array([value]))[0]))
    is_exact = shown.is_whole and float(value).is_integer()
    return figure(value, 0 if is_exact else decimals_for(shown.edges[1] - shown.edges[0], 2))


def _bar_in_words(shown: Distribution, bar: int) -> str:
    if shown.names:
        what = shorten(shown.names[bar], 80)
    else:
        ends = shown.edges[bar : bar + 2] + np.array([0.5, -0.5]) * shown.is_whole
        what = " to ".join(dict.fromkeys(_written(shown, end) for end in ends.tolist()))
    if shown.is_cut and bar in (0, len(shown.edges) - 2):
        what += " and beyond"
    counts = shown.counts[:, bar]
    parts = [
        f"{shorten(name)}: {counts[code + 1]:,}"
        for code, name in shown.grouping.key
        if counts[code + 1]
    ]
    rows = f"{count(int(counts.sum()), 'row')} ({percent(counts.sum() / shown.counts.sum())})"
    if len(parts) > _MOST_TOLD:
        parts[_MOST_TOLD:] = ["…"]
    return "\n".join([what, rows, *parts])


def _box_in_words(shown: Distribution, box: Box) -> str:
    name = dict(shown.grouping.key).get(box.code, "All")
    lower, median, upper = (
        _written(shown, each) if shown.is_dates else figure(each)
        for each in box.marks[1:4].tolist()
    )
    return (
        f"{shorten(name)}: {count(box.rows, 'row')}\nMedian {median}\nMiddle half {lower} to "
        f"{upper}"
    )
