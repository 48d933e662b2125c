"""Asking for the order of some categories, and for the weight of some inputs."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Remedy
from workbench.core.words import listed, shorten
from workbench.data.columns import Column
from workbench.data.surveys import WEIGHT, likely_order
from workbench.gui.asking import FormDialog
from workbench.gui.widgets import action, button, explain

Apply = Callable[[Remedy], object]
_LEVEL = Qt.ItemDataRole.UserRole


class _ColumnsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, title: str, columns: Sequence[Column], apply: Apply
    ) -> None:
        super().__init__(parent, title)
        self.names, self._apply = [each.name for each in columns], apply
        self.heading = f"{title} of {listed(self.names, 3)}"

    def change(self) -> Remedy:
        raise NotImplementedError

    def take(self) -> None:
        self._apply(self.change())
        self.accept()


class WeightDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, columns: Sequence[Column], apply: Apply) -> None:
        super().__init__(parent, WEIGHT.label, columns, apply)
        self.weight = QLineEdit(f"{columns[0].weight:g}")
        explain(self.weight, WEIGHT.label, WEIGHT.help)
        self.weight.selectAll()
        self.lay_out(
            self.heading,
            "With a weight of 2, a column counts as if it stood in the table twice.",
            self.weight,
        )

    def change(self) -> Remedy:
        return Remedy("", "weights", dict.fromkeys(self.names, WEIGHT.checked(self.weight.text())))


class OrderDialog(_ColumnsDialog):
    def __init__(
        self, parent: QWidget, columns: Sequence[Column], levels: Sequence[str], apply: Apply
    ) -> None:
        super().__init__(parent, "Order", columns, apply)
        self.levels = QListWidget()
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        explain(self.levels, "Values", "The values from the lowest to the highest.")
        given = columns[0].values.order
        order = given or likely_order(levels)
        for level in dict.fromkeys([*order, *levels]):
            item = QListWidgetItem(shorten(level, 80), self.levels)
            item.setData(_LEVEL, level)
            item.setCheckState(Qt.CheckState.Checked if level in order else Qt.CheckState.Unchecked)
        self.levels.setCurrentRow(0)
        self.levels.setMinimumHeight(
            self.levels.sizeHintForRow(0) * min(self.levels.count(), 10) + 6
        )
        moves = []
        for word, step in (("Up", -1), ("Down", 1)):
            move = action(self, word, lambda step=step: self._move(step), f"Ctrl+{word}")  # type: ignore[misc]
            moves.append(
                button(word, move.trigger, help=f"Moves the chosen value; so does Ctrl+{word}.")
            )
        self.lay_out(
            self.heading,
            "Drag the values into order, with the lowest at the top. They then count as "
            "ranks 1, 2, "
            "3 and so on. An unticked value counts as blank.",
            self.levels,
            *moves,
        )

    def change(self) -> Remedy:
        items = map(self.levels.item, range(self.levels.count()))
        order = [item.data(_LEVEL) for item in items if item.checkState() == Qt.CheckState.Checked]
        if len(order) < 2:
            raise WorkbenchError("Tick two values or more.")
        return Remedy("", "orders", dict.fromkeys(self.names, order))

    def _move(self, step: int) -> None:
        place = self.levels.currentRow()
        if 0 <= place + step < self.levels.count():
            self.levels.insertItem(place + step, self.levels.takeItem(place))
            self.levels.setCurrentRow(place + step)
