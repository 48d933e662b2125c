"""A grid for typing in rows to score."""

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.core.words import decimals_for, shorten
from workbench.results.model import Model


class TypedRows(QTableWidget):
    """It starts with the average row, and always ends in an empty one."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.inputs: tuple[str, ...] = ()
        self.setAccessibleName("Rows to score")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setMinimumSectionSize(90)
        self.itemChanged.connect(self._grow)

    def ask_for(self, model: Model) -> None:
        if model.preparation.inputs == self.inputs:
            return
        self.inputs = model.preparation.inputs
        self.blockSignals(True)
        self.setRowCount(0)
        self.setColumnCount(len(self.inputs))
        self.setRowCount(2)
        self.setHorizontalHeaderLabels([shorten(name) for name in self.inputs])
        for place, mean in enumerate(model.clusters.overall_means):
            self.setItem(0, place, QTableWidgetItem(f"{mean:.{min(decimals_for(mean), 8)}f}"))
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
