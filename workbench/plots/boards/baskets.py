"""Baskets as a grid of items, beside the sets or the fractions that are counted from them."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.lessons.apriori import Frame, Items
from workbench.plots.boards.board import Board
from workbench.plots.overlay import CENTER, LEFT, RIGHT, write
from workbench.plots.theme import cluster_color, see_through


class BasketsBoard(Board):
    def __init__(self) -> None:
        super().__init__("Baskets and rules")
        self.frame = Frame("", "")
        self.contents: Sequence[Items] = ()
        self.items: Sequence[str] = ()

    def paint_board(self, painter: QPainter, room: QRectF) -> None:
        if self.contents:
            width = min(0.4 * room.width(), self.em * (2 + 2.2 * len(self.items)))
            self._grid(painter, QRectF(room.left(), room.top(), width, room.height()))
            self._lines(painter, room.adjusted(width + 1.5 * self.em, 0, 0, 0))

    def _grid(self, painter: QPainter, room: QRectF) -> None:
        em, frame, theme = self.em, self.frame, self.theme
        head = min(
            max(map(painter.fontMetrics().horizontalAdvance, self.items)) + 6, 0.3 * room.height()
        )
        width = (room.width() - 1.6 * em) / len(self.items)
        height = min((room.height() - head - 1.6 * em) / len(self.contents), 2.3 * em)
        left, top = room.left() + 1.6 * em, room.top() + head + 4
        for column, item in enumerate(self.items):
            painter.save()
            painter.translate(left + (column + 0.5) * width, top - 4)
            painter.rotate(-90)
            color = theme.text if item in frame.items or not frame.items else theme.disabled
            write(painter, QRectF(0, -em / 2, head, em), item, color, LEFT)
            painter.restore()
        for row, basket in enumerate(self.contents):
            line = QRectF(room.left(), top + row * height, room.width(), height).adjusted(
                1, 1, -1, -1
            )
            is_among = frame.among is None or frame.among[row]
            is_lit = frame.counted is not None and frame.counted[row]
            painter.setBrush(theme.tint if is_lit else Qt.BrushStyle.NoBrush)
            painter.setPen(
                self.stroke(theme.accent if is_among and frame.among is not None else theme.grid)
            )
            painter.drawRoundedRect(line, 4, 4)
            write(
                painter,
                QRectF(line.left(), line.top(), 1.6 * em, line.height()),
                str(row + 1),
                theme.faint,
                CENTER,
            )
            for item in basket:
                column = self.items.index(item)
                matters = is_among and (item in frame.items or not frame.items)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(see_through(cluster_color(column), 1 if matters else 0.25))
                radius = min(0.45 * em, 0.36 * height, 0.4 * width)
                painter.drawEllipse(
                    QPointF(left + (column + 0.5) * width, line.center().y()), radius, radius
                )
        if frame.among is not None:
            key = QRectF(room.left(), top + len(self.contents) * height + 4, 2 * room.width(), em)
            write(painter, key, "Shaded baskets, out of the outlined", theme.faint, LEFT)

    def _lines(self, painter: QPainter, room: QRectF) -> None:
        lines, theme, em = self.frame.lines, self.theme, self.em
        if self.frame.counted is not None:
            font = painter.font()
            font.setPointSizeF(1.25 * font.pointSizeF())
            painter.setFont(font)
            em *= 1.5
        room = (
            self.heading(painter, room, lines[0].subject)
            if self.frame.counted is not None
            else room
        )
        lines = lines[self.frame.counted is not None :]
        fitting, advance = (
            max(int(room.height() / (1.15 * em)), 2),
            painter.fontMetrics().horizontalAdvance,
        )
        if len(lines) > fitting:
            lines = sorted(lines, key=lambda each: not each.stays)
        shown = lines[: fitting - 1] if len(lines) > fitting else lines
        height = min(room.height() / max(min(len(lines), fitting), 1), 1.7 * em)
        subjects, figures, remarks = (
            max((advance(getattr(each, part)) + 0.8 * em for each in shown), default=0)
            for part in ("subject", "figure", "remark")
        )
        subjects = min(subjects, max(room.width() - figures - remarks, 0.4 * room.width()))
        for place, line in enumerate(shown):
            top, color = room.top() + place * height, theme.text if line.stays else theme.dim
            write(painter, QRectF(room.left(), top, subjects, height), line.subject, color, LEFT)
            write(
                painter,
                QRectF(room.left() + subjects, top, figures - 0.6 * em, height),
                line.figure,
                color,
                RIGHT,
            )
            rest = QRectF(
                room.left() + subjects + figures, top, room.width() - subjects - figures, height
            )
            write(painter, rest, line.remark, theme.accent if line.stays else theme.dim, LEFT)
            if not line.stays:
                painter.setPen(self.stroke(see_through(theme.dim, 0.6)))
                end = room.left() + min(advance(line.subject), subjects)
                painter.drawLine(QLineF(room.left(), top + height / 2, end, top + height / 2))
        if more := len(lines) - len(shown):
            box = QRectF(room.left(), room.top() + len(shown) * height, room.width(), height)
            write(painter, box, f"and {more} more", theme.faint, LEFT)
