"""Small building blocks. Their text is always plain, whatever a user's file holds."""

from collections.abc import Callable
from typing import TypeVar

from PySide6 import QtGui
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

L = TypeVar("L", bound=QBoxLayout)
Index = QModelIndex | QPersistentModelIndex
Shortcut = str | QKeySequence.StandardKey
GAP = 10


def tooltip(text: str) -> str:
    return QtGui.Qt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal) if text else ""


def without_shortcuts(text: str) -> str:
    """For a menu or a button, where a lone ampersand would vanish."""
    return text.replace("&", "&&")


def explain(widget: QWidget, name: str, help: str) -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help))


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(kind)
    return made


class ElidedLabel(QLabel):
    """A line that gives way when there is no room, and is whole in its tooltip."""

    def __init__(self, text: str = "", kind: str = "faint") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(kind)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def clear(self) -> None:
        self.setText("")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        QPainter(self).drawText(self.rect(), self.alignment(), text)


def button(text: str, clicked: Callable[[], object], kind: str = "", help: str = "") -> QPushButton:
    made = QPushButton(without_shortcuts(text))
    made.setObjectName(kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    explain(made, text, help)
    return made


def check_box(text: str, help: str, toggled: Callable[[], object] | None = None) -> QCheckBox:
    made = QCheckBox(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(made, text, help)
    if toggled:
        made.toggled.connect(lambda: toggled())
    return made


class _ComboBox(QComboBox):
    """Qt's own cuts a long name off in the middle of a letter."""

    def paintEvent(self, event: QPaintEvent) -> None:
        look, painter = QStyleOptionComboBox(), QStylePainter(self)
        self.initStyleOption(look)
        whole, text = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, look, text, self)
        look.currentText = self.fontMetrics().elidedText(
            look.currentText or self.placeholderText(), Qt.TextElideMode.ElideRight, room.width()
        )
        painter.setPen(self.palette().text().color())
        painter.drawComplexControl(whole, look)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)


def combo_box(name: str, help: str, letters: int = 8) -> QComboBox:
    made = _ComboBox(minimumContentsLength=letters, maxVisibleItems=16)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    explain(made, name, help)
    return made


def action(
    parent: QWidget, text: str, triggered: Callable[[], object], shortcut: Shortcut = ""
) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: triggered())
    if shortcut:
        made.setShortcut(shortcut)
    parent.addAction(made)
    return made


def _filled(layout: L, items: tuple[QWidget | QLayout | None, ...], gap: int) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: QWidget | QLayout | None, gap: int = GAP) -> QHBoxLayout:
    """Side by side. None is a stretch."""
    return _filled(QHBoxLayout(), items, gap)


def column(*items: QWidget | QLayout | None, gap: int = GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


class Card(QFrame):
    """A titled table or plot. The content's actions appear in its Export menu."""

    def __init__(self, title: str, content: QWidget, hint: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.content, self.title, self.hint = content, label(title, "strong"), ElidedLabel(hint)
        head = row(self.title, self.hint, *controls)
        head.setStretch(1, 1)
        if content.actions():
            content.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            export = QPushButton("Export…")
            export.setObjectName("quiet")
            explain(
                export, f"Export {content.accessibleName()}", "Copy this, or save it as a file."
            )
            menu = QMenu(export)
            menu.addActions(content.actions())
            export.setMenu(menu)
            head.addWidget(export)
        self.body = column(head, content, gap=6)
        self.body.setStretch(1, 1)
        self.body.setContentsMargins(12, 8, 8, 8)
        self.setLayout(self.body)


class Disclosure(QWidget):
    """Options that stay folded until they are wanted."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.title, self.content = title, content
        self.toggle = button(
            title, lambda: self.set_open(content.isHidden()), "quiet", "Shows or hides them."
        )
        self.setLayout(column(row(self.toggle, None), content, gap=6))
        self.set_open(False)

    def set_open(self, opened: bool) -> None:
        self.content.setVisible(opened)
        self.toggle.setText(f"{'▾' if opened else '▸'}  {self.title}")
