"""Many columns at a glance. A click on a bar selects its rows."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, Qt
from PySide6.QtWidgets import QToolTip

from workbench.plots.canvas import Canvas
from workbench.plots.overlay import Overlay
from workbench.plots.panel import Panel, PanelPainter, Target

_ACROSS, _DOWN = 11.5, 8.5  # the least room for a panel, in lines of text
_WIDEST, _GAP = 30, 22


class Panels(Canvas):
    picked = Signal(object, int, bool)  # a distribution, its bar, and whether it adds

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.panels: Sequence[Panel | None] = ()
        self.across = 0
        self.targets: list[Target] = []
        self.plotItem.hide()
        self._painter = _Painter(self)

    def capacity(self) -> tuple[int, int]:
        """How many panels fit across, and how many down."""
        line = self.fontMetrics().height()
        return max(int(self.width() / (_ACROSS * line)), 2), max(
            int(self.height() / (_DOWN * line)), 1
        )

    def show_panels(self, panels: Sequence[Panel | None], across: int = 0) -> None:
        """None leaves a place empty. With no number `across`, the panels fill the picture."""
        self.panels, self.across, self.targets = panels, across, []
        first = next(filter(None, panels), None)
        self.set_key(first.shown.grouping.key if first and first.focus is None else [])
        self._painter.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event)
        text = Qt.convertFromPlainText(target.text()) if target else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (target := self._target_at(event))
            and target.bar
        ):
            self.picked.emit(
                *target.bar, bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            )

    def _target_at(self, event: QMouseEvent) -> Target | None:
        return next((each for each in self.targets if each.room.contains(event.position())), None)


class _Painter(Overlay):
    def draw(self, painter: QPainter, room: QRectF) -> None:
        canvas, number, line = self.canvas, len(self.canvas.panels), painter.fontMetrics().height()
        if not number:
            return
        room = room.adjusted(4, canvas.key_height + 2, _GAP - 10, 8)
        across = canvas.across or max(
            range(1, number + 1),
            key=lambda each: min(
                room.width() / each / _ACROSS, room.height() / math.ceil(number / each) / _DOWN
            ),
        )
        width = min(room.width() / across, _WIDEST * line)
        height = min(room.height() / math.ceil(number / across), 0.75 * _WIDEST * line)
        canvas.targets = []
        for place, panel in enumerate(canvas.panels):
            down, over = divmod(place, across)
            own = QRectF(
                room.left() + over * width, room.top() + down * height, width - _GAP, height - 12
            )
            canvas.targets += PanelPainter(painter, canvas.theme, panel).paint(own) if panel else []
