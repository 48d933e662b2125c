"""Lists in which each name has a line that describes it."""

from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QListWidget, QStyle, QStyledItemDelegate

from workbench.core.words import breakable
from workbench.gui.widgets import Index
from workbench.plots.theme import cluster_color, current_theme

_LINE = Qt.ItemDataRole.UserRole
_ACROSS, _DOWN = 10, 5
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


def describe_items(combo: QComboBox) -> None:
    """Show each item's data, which is its line, below its name."""
    lines = [combo.itemData(place) for place in range(combo.count())]
    for place, line in enumerate(lines):
        combo.setItemData(place, line, Qt.ItemDataRole.AccessibleDescriptionRole)
    combo.setItemDelegate(_TwoLines(combo))
    widest = max(map(combo.fontMetrics().horizontalAdvance, lines))
    combo.view().setMinimumWidth(widest + 3 * _ACROSS)


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 2 * _DOWN)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        theme, room = current_theme(), option.rect.adjusted(_ACROSS, _DOWN, 0, -_DOWN)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.tint)
        painter.setPen(QColor(theme.faint))
        painter.drawText(room, Qt.AlignmentFlag.AlignBottom, index.data(_LINE))
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(room, Qt.AlignmentFlag.AlignTop, index.data())
        painter.restore()


class SegmentLines(QStyledItemDelegate):
    """For a list with an item a cluster: its first line is the name, and the rest is wrapped."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self.view = view

    def sizeHint(self, option: Any, index: Index) -> QSize:
        room = QRect(0, 0, self.view.width() - 5 * _ACROSS, 0)
        lines = option.fontMetrics.boundingRect(
            room, _WRAPPED, breakable(index.data().partition("\n")[2])
        )
        return QSize(0, option.fontMetrics.height() + lines.height() + 2 * _DOWN + 2)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        theme, (name, _, lines) = current_theme(), index.data().partition("\n")
        room, line = (
            option.rect.adjusted(3 * _ACROSS - _DOWN, _DOWN, -_ACROSS, 0),
            option.fontMetrics.height(),
        )
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.tint)
        painter.fillRect(
            option.rect.left() + 6, room.top() + line // 2 - 6, 12, 12, cluster_color(index.row())
        )
        painter.setPen(QColor(theme.faint))
        painter.drawText(room.adjusted(0, line + 2, 0, 0), _WRAPPED, breakable(lines))
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(
            room,
            0,
            painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room.width()),
        )
        painter.restore()
