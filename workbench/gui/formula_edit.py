"""A box for a formula, which completes names and underlines an error."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit, QTextEdit

from workbench.core.options import Option
from workbench.gui.widgets import explain
from workbench.plots.theme import current_theme
from workbench.steps.completing import completions

_Key = Qt.Key


class FormulaEdit(QPlainTextEdit):
    entered = Signal()

    def __init__(self, option: Option) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=f"such as {option.example}")
        explain(self, option.label, f"{option.help} Ctrl+Space lists the columns and functions.")
        self.setFixedHeight(4 * self.fontMetrics().height() + 10)
        self.columns: Sequence[str] = ()
        self._offered: dict[str, str] = {}
        self._typed = ""
        self._list = QStringListModel(self)
        self.completer = QCompleter(self._list, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        popup = QListView(uniformItemSizes=True)
        popup.setObjectName("completions")
        self.completer.setPopup(popup)
        self.completer.setMaxVisibleItems(10)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(lambda: self.setExtraSelections([]))

    def offer(self, unasked: bool = False) -> None:
        """List what may stand at the cursor."""
        self.setFocus()
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        self._typed, self._offered = completions(cursor.selectedText(), self.columns)
        popup = self.completer.popup()
        assert popup
        if not self._offered or (
            unasked and (not self._typed or self._typed in self._offered.values())
        ):
            popup.hide()
            return
        self._list.setStringList(list(self._offered))
        room = self.rect()
        room.setWidth(max(room.width(), min(popup.sizeHintForColumn(0) + 24, 520)))
        self.completer.complete(room)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def underline(self, start: int, end: int) -> None:
        text = self.toPlainText()
        start = min(start, len(text.rstrip()) - 1)
        cursor, style = self.textCursor(), QTextCharFormat()
        for place, mode in ((start, cursor.MoveMode.MoveAnchor), (end, cursor.MoveMode.KeepAnchor)):
            cursor.setPosition(_qt_length(text[: max(place, 0)]), mode)
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setForeground(QColor(current_theme().error))
        style.setBackground(QColor(current_theme().error_tint))
        marked = QTextEdit.ExtraSelection()
        marked.cursor, marked.format = cursor, style
        self.setExtraSelections([marked])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, enters = self.completer.popup(), event.key() in (_Key.Key_Return, _Key.Key_Enter)
        if (
            popup
            and popup.isVisible()
            and (enters or event.key() in (_Key.Key_Tab, _Key.Key_Escape))
        ):
            event.ignore()  # the list's own
        elif enters:
            self.entered.emit()
        elif (
            event.key() == _Key.Key_Space
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self.offer()
        else:
            super().keyPressEvent(event)
            if event.text() or (popup and popup.isVisible()):
                self.offer(unasked=True)

    def _complete(self, shown: str) -> None:
        cursor = self.textCursor()
        start = cursor.position() - _qt_length(self._typed)
        while self._typed and self.document().characterAt(cursor.position()).isalnum():
            cursor.movePosition(cursor.MoveOperation.Right)
        cursor.setPosition(start, cursor.MoveMode.KeepAnchor)
        cursor.insertText(self._offered[shown])
        self.setTextCursor(cursor)


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
