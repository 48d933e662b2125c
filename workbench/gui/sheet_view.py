"""A virtual table: any number of rows, sorted on a worker, and linked to the one selection."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import (
    QItemSelectionModel,
    Qt,
)
from PySide6.QtGui import QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.arrays import Mask
from workbench.core.words import shorten
from workbench.data.sheet import Sheet
from workbench.data.writing import clipboard_text
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look, SheetModel
from workbench.gui.widgets import action
from workbench.gui.workspace import Workspace

_MEASURED_COLUMNS, _MEASURED_ROWS, _WIDEST, _NARROWEST = 60, 25, 260, 230


class SheetView(QTableView):
    """With `linked`, its rows are a table's own: they are numbered, and share the selection."""

    def __init__(
        self, workspace: Workspace, name: str, linked: bool = False, numbered: bool = False
    ) -> None:
        super().__init__()
        self.workspace, self.name, self.linked = workspace, name, linked
        self.cells = SheetModel()
        self.cells.setParent(self)
        self.unsorted: Sheet | None = None
        self._widths: list[int] = []
        self._selecting = False
        self.exact_text = False
        self._sorter = Runner(self)
        self._sorter.failed.connect(workspace.failed)
        self.setModel(self.cells)
        self.setAccessibleName(name.capitalize())
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        for header in (across, down):
            # Given the real selection, a header would ask about every cell of a column.
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setMinimumSectionSize(10)
        self._line = self.fontMetrics().height()
        down.setDefaultSectionSize(self._line + 8)
        down.setVisible(linked or numbered)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.setSortIndicatorClearable(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.setSortIndicatorShown(True)
        across.sortIndicatorChanged.connect(self._sort)
        copy = action(self, "Copy", self.copy, QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action(self, "Copy Whole Table", lambda: self._copy(self.cells.sheet))
        action(self, "Save as CSV, xlsx or Parquet…", self.save)
        if linked:
            action(self, "Save Selected Rows…", self.save_selected)
            workspace.selection_changed.connect(self._follow_selection)
            self.selectionModel().selectionChanged.connect(self._share_selection)

    def show_sheet(
        self, sheet: Sheet | None, look: Look | None = None, keep_order: bool = False
    ) -> None:
        header, old = self.horizontalHeader(), self.unsorted
        place, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        names = [each.name for each in sheet.columns] if sheet is not None else []
        sorted_by = (
            old.columns[place].name if keep_order and old is not None and place >= 0 else None
        )
        self.unsorted, self._widths = sheet, []
        self.cells.lit = None
        self.cells.set_sheet(sheet, look or Look())
        self._arrange()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if sorted_by in names:
            header.setSortIndicator(names.index(sorted_by), order)
        self.measure_columns()
        if self.linked:
            self._follow_selection()

    def measure_columns(self) -> None:
        self._widths = self.natural_widths()
        self._fit_columns()

    def follow_the_font(self) -> None:
        down, before, self._line = self.verticalHeader(), self._line, self.fontMetrics().height()
        if before != self._line:
            down.setDefaultSectionSize(down.defaultSectionSize() + self._line - before)
            if self.cells.sheet is not None:
                self.measure_columns()

    def light_up(self, rows: Mask | None) -> None:
        self.cells.lit = rows
        self.viewport().update()

    def natural_widths(self) -> list[int]:
        return list(
            map(self._natural_width, range(min(self.cells.columnCount(), _MEASURED_COLUMNS)))
        )

    def _natural_width(self, place: int) -> int:
        sheet, look, measure = (
            self.cells.sheet,
            self.cells.look,
            self.fontMetrics().horizontalAdvance,
        )
        assert sheet is not None
        rows = [*sheet.row_numbers(slice(_MEASURED_ROWS)), *sheet.row_numbers(slice(-1, None))]
        texts = {self.cells.text(int(row), place)[:60] for row in rows}
        swatch = 24 if place == look.cluster_column else 0
        heading = measure(shorten(sheet.columns[place].name, 9 if look.narrow else 40))
        wanted = max([heading, *(measure(text) + swatch for text in texts)]) + 18
        return min(wanted, _WIDEST * (2 if place < look.wide else 1))

    def full_height(self) -> int:
        rows = self.cells.rowCount() * self.verticalHeader().defaultSectionSize()
        scrolls = sum(self._widths) > self.viewport().width()
        return rows + self.horizontalHeader().sizeHint().height() + 2 + 11 * scrolls

    def chosen_places(self) -> Mask:
        """The rows selected in this view, by their places on screen."""
        places = np.zeros(self.cells.rowCount(), bool)
        for span in self.selectionModel().selection():  # type: ignore[attr-defined]
            places[span.top() : span.bottom() + 1] = True
        return places

    def copy(self) -> None:
        self._copy(self._selected_sheet() or self.cells.sheet)

    def save(self) -> None:
        if self.cells.sheet is not None:
            self.workspace.saver.save_sheet(self, self.cells.sheet, self.name, self.exact_text)

    def save_selected(self) -> None:
        if sheet := self._selected_sheet():
            self.workspace.saver.save_sheet(self, sheet, "selected", self.exact_text)
        else:
            self.workspace.failed.emit("No rows of this table are selected.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _arrange(self) -> None:
        header, second = self.horizontalHeader(), self.cells.look.second
        if (moved := header.logicalIndex(1)) > 1:
            header.moveSection(1, moved)
        if second is not None:
            header.moveSection(second, 1)
            self.setColumnWidth(second, self._natural_width(second))

    def _fit_columns(self) -> None:
        spare, wide = self.viewport().width() - sum(self._widths), self.cells.look.wide
        widths = list(self._widths)
        narrowest = _NARROWEST if len(widths) > 6 else _NARROWEST // 2
        left_over = (self.viewport().width() - sum(widths[wide:])) // max(wide, 1)
        if 0.8 * narrowest < left_over < narrowest:
            narrowest = left_over  # which saves a scroll bar
        for place in reversed(range(min(wide, len(widths)))):
            share = spare * widths[place] // sum(widths[: place + 1])
            change = max(share, min(narrowest - widths[place], 0))
            widths[place], spare = widths[place] + change, spare - change
        second = self.cells.look.second
        if second is not None and second < len(widths) and 0 < -spare < widths[second] / 2:
            widths[second] += spare  # which saves a scroll bar
        if widths and not wide and not self.horizontalHeader().stretchLastSection():
            widths = [width + min(max(spare, 0) // len(widths), 120) for width in widths]
        elif widths and not wide:
            widths[-1] = max(widths[-1] + spare, min(widths[-1], _NARROWEST // 2))
        if wide and widths:
            wraps = self._widths[0] > 1.5 * widths[0]
            self.setWordWrap(wraps)
            self.verticalHeader().setDefaultSectionSize(
                (1 + wraps) * self.fontMetrics().height() + 8
            )
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        if self.cells.look.wraps:
            self.setWordWrap(True)
            self.resizeRowsToContents()

    def _selected_sheet(self) -> Sheet | None:
        if (sheet := self.cells.sheet) is None:
            return None
        rows = sheet.row_numbers()
        lit = self.cells.lit if self.linked else None
        return replace(sheet, rows=rows[self.chosen_places() if lit is None else lit[rows]])

    def _copy(self, sheet: Sheet | None) -> None:
        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.workspace.told.emit("Copied.")

        if sheet is not None:
            self.workspace.saver.transfer(lambda progress: clipboard_text(sheet, progress), done)

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        def show(sheet: Sheet) -> None:
            if sheet is not self.cells.sheet:
                self.cells.set_sheet(sheet, self.cells.look)
                self._arrange()
                self._fit_columns()

        self._sorter.stop()
        if (sheet := self.unsorted) is None:
            return
        if place < 0:
            show(sheet)
        else:
            self._sorter.start(
                lambda _: sheet.sorted_by(place, order == Qt.SortOrder.DescendingOrder), show
            )

    def _share_selection(self) -> None:
        if self._selecting or (sheet := self.cells.sheet) is None:
            return
        rows = np.zeros(len(sheet.columns[0].cells), bool)
        rows[sheet.row_numbers()[self.chosen_places()]] = True
        self._selecting = True
        self.workspace.select(sheet.source, rows if rows.any() else None)
        self._selecting = False

    def _follow_selection(self) -> None:
        sheet = self.cells.sheet
        self.light_up(None if sheet is None else self.workspace.project.selected_in(sheet.source))
        if not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
