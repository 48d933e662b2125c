"""A grid for typing in rows to score."""

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.core.words import shorten
from workbench.results.scorer import Scorer


class TypedRows(QTableWidget):
    """It starts with an example, and always ends in an empty one."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.inputs: tuple[str, ...] = ()
        self.setAccessibleName("Rows to score")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setMinimumSectionSize(90)
        self.itemChanged.connect(self._grow)

    def commit(self) -> None:
        """Take in the cell that is being typed."""
        if self.state() == self.State.EditingState:
            self.setFocus()

    def ask_for(self, model: Scorer) -> None:
        example = model.example_row()
        if tuple(example) == self.inputs:
            return
        self.inputs = tuple(example)
        self.blockSignals(True)
        self.setRowCount(0)
        self.setColumnCount(len(self.inputs))
        self.setRowCount(2)
        self.setHorizontalHeaderLabels([shorten(name) for name in self.inputs])
        for place, text in enumerate(example.values()):
            self.setItem(0, place, QTableWidgetItem(text))
        self.resizeColumnsToContents()
        self.blockSignals(False)

    def frame(self) -> pd.DataFrame:
        rows = [
            [self._text(row, place) for place in range(len(self.inputs))]
            for row in range(self.rowCount())
        ]
        return pd.DataFrame([row for row in rows if any(row)], columns=list(self.inputs))

    def _text(self, row: int, place: int) -> str:
        item = self.item(row, place)
        return item.text().strip() if item else ""

    def _grow(self, item: QTableWidgetItem) -> None:
        if item.row() == self.rowCount() - 1:
            self.setRowCount(self.rowCount() + 1)
        self.edited.emit()
