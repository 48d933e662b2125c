"""A drop-down list in which each choice has a line that describes it."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate

from workbench.gui.widgets import Index
from workbench.plots.theme import current_theme

_LINE = Qt.ItemDataRole.UserRole
_ACROSS, _DOWN = 10, 5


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
