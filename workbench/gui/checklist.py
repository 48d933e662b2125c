"""Choosing some of many names: a list with a search box, alone or behind a button."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QPushButton, QWidget, QWidgetAction

from workbench.core.words import shorten
from workbench.gui.widgets import Index, button, column, explain, row, without_shortcuts

_Role = Qt.ItemDataRole


class _Names(QAbstractListModel):
    def __init__(self, checklist: "Checklist") -> None:
        super().__init__(checklist)
        self.checklist = checklist
        self.shown: Sequence[str] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.shown)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        name = self.shown[index.row()]
        if role == _Role.CheckStateRole:
            return (
                Qt.CheckState.Checked if name in self.checklist.chosen else Qt.CheckState.Unchecked
            )
        return shorten(name, 80) if role == _Role.DisplayRole else None


class Checklist(QWidget):
    """A click, Enter or Space ticks a name. Enter in the search box ticks the first match."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.chosen: tuple[str, ...] = ()
        self._model = _Names(self)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        explain(self.search, f"Search {name}", "Shows the names that hold this text.")
        self.search.textChanged.connect(self._refill)
        self.search.returnPressed.connect(lambda: self._toggle(0))
        self.list = _List(self)
        self.list.setModel(self._model)
        self.list.setAccessibleName(name)
        self.list.clicked.connect(lambda index: self._toggle(index.row()))
        clear = button("None", self._clear, "link", "Unticks all.")
        self.setLayout(column(row(self.search, clear, gap=4), self.list, gap=6))

    def offer(self, names: Sequence[str]) -> None:
        self.names = names
        # An open menu keeps its order, or a name would jump from under the mouse as it is ticked.
        if not (self.isVisible() and isinstance(self.window(), QMenu)):
            self._refill()

    def choose(self, names: Iterable[str]) -> None:
        self.chosen = tuple(names)
        self._refill()

    def _refill(self) -> None:
        """The ticked names come first, so that none is out of sight."""
        wanted = self.search.text().strip().casefold()
        names = dict.fromkeys([*self.chosen, *self.names])
        self._model.beginResetModel()
        self._model.shown = [name for name in names if wanted in name.casefold()]
        self._model.endResetModel()

    def _toggle(self, place: int) -> None:
        for name in self._model.shown[place : place + 1]:
            others = tuple(each for each in self.chosen if each != name)
            self.chosen = others if name in self.chosen else (*others, name)
            self.list.viewport().update()
            self.changed.emit()

    def _clear(self) -> None:
        self.choose(())
        self.changed.emit()


class _List(QListView):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__(uniformItemSizes=True, layoutMode=QListView.LayoutMode.Batched)
        self.checklist = checklist
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setBatchSize(5_000)  # nothing is painted until the last batch is laid out
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def keyPressEvent(self, event: Any) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ChecklistButton(QPushButton):
    def __init__(self, name: str, help: str, when_none: str = "None") -> None:
        super().__init__()
        self.when_none = when_none
        self.setObjectName("choice")
        self.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().verticalPolicy())
        explain(self, name, help)
        self.checklist = Checklist(name)
        self.checklist.setFixedSize(320, 340)
        self.checklist.changed.connect(self._name_the_choice)
        menu = QMenu(self)
        held = QWidgetAction(menu)
        held.setDefaultWidget(self.checklist)
        menu.addAction(held)
        menu.aboutToShow.connect(self._open)
        self.setMenu(menu)
        self._name_the_choice()

    def choose(self, names: Iterable[str]) -> None:
        self.checklist.choose(names)
        self._name_the_choice()

    def _open(self) -> None:
        self.checklist.search.clear()
        self.checklist.choose(self.checklist.chosen)
        self.checklist.search.setFocus()

    def _name_the_choice(self) -> None:
        first, *more = self.checklist.chosen or (self.when_none,)
        # A style sheet's left padding has no effect on a button with a menu.
        self.setText(
            "  "
            + without_shortcuts(
                shorten(first, 14) + f" +{len(more)}" if more else shorten(first, 19)
            )
        )
