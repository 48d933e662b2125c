"""A virtual table: any number of rows, sorted on a worker, and linked to the one selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.arrays import Floats, Mask
from workbench.core.words import percent, shorten
from workbench.data.columns import Type
from workbench.data.sheet import Sheet
from workbench.data.writing import clipboard_text
from workbench.gui.jobs import Runner
from workbench.gui.widgets import action, tooltip
from workbench.gui.workspace import Workspace
from workbench.plots.theme import cluster_color, current_theme, see_through

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_DISPLAY, _ALIGN, _TIP = _Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole
_BACKGROUND, _DECORATION = _Role.BackgroundRole, _Role.DecorationRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MEASURED_COLUMNS, _MEASURED_ROWS, _WIDEST = 60, 25, 260


@dataclass(frozen=True)
class Look:
    """Columns are given by their places in the sheet."""

    cluster_column: int | None = None
    percent_column: int | None = None
    shades: Mapping[int, Floats] = field(default_factory=dict)  # from -1 to 1 for each row
    help: Mapping[int, str] = field(default_factory=dict)


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.look = Look()
        self.lit: Mask | None = None
        self._shape = (0, 0)

    def set_sheet(self, sheet: Sheet | None, look: Look) -> None:
        self.beginResetModel()
        self.sheet, self.look = sheet, look
        self._shape = (0, 0) if sheet is None else (len(sheet), len(sheet.columns))
        self.endResetModel()

    def source_row(self, place: int) -> int:
        return (
            place if self.sheet is None or self.sheet.rows is None else int(self.sheet.rows[place])
        )

    def rowCount(self, parent: Index | None = None) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._shape[1]

    def text(self, row: int, place: int) -> str:
        assert self.sheet is not None
        column = self.sheet.columns[place]
        return (
            percent(column.values.array[row])
            if place == self.look.percent_column
            else column.shown(row)
        )

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGN, _BACKGROUND, _DECORATION, _TIP) or self.sheet is None:
            return None
        row, place = self.source_row(index.row()), index.column()
        if role == _DISPLAY:
            return shorten(self.text(row, place), 200)
        if role == _ALIGN:
            return self._alignment(place)
        if role == _BACKGROUND:
            return self._background(row, place)
        if role == _TIP:
            return tooltip(text[:1000]) if len(text := self.text(row, place)) > 30 else None
        if (
            place == self.look.cluster_column
            and (number := self.text(row, place).replace(",", "")).isdecimal()
        ):
            return cluster_color(int(number) - 1)
        return None

    def headerData(self, place: int, side: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if self.sheet is None:
            return None
        if side == Qt.Orientation.Vertical:
            return (
                f"{self.source_row(place) + 1:,}"
                if role == _DISPLAY
                else _RIGHT
                if role == _ALIGN
                else None
            )
        name = self.sheet.columns[place].name
        if role == _TIP:
            return tooltip(self.look.help.get(place, name))
        return (
            shorten(name)
            if role == _DISPLAY
            else self._alignment(place)
            if role == _ALIGN
            else None
        )

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        assert self.sheet is not None
        numeric = self.sheet.columns[place].type is Type.NUMERIC
        return _RIGHT if numeric and place != self.look.cluster_column else _LEFT

    def _background(self, row: int, place: int) -> QColor | None:
        if place in self.look.shades:
            shade, theme = float(self.look.shades[place][row]), current_theme()
            return see_through(theme.above if shade > 0 else theme.below, 0.85 * abs(shade))
        return QColor(current_theme().tint) if self.lit is not None and self.lit[row] else None


class SheetView(QTableView):
    """With `linked`, its rows are a table's own: they are numbered, and share the selection."""

    def __init__(self, workspace: Workspace, name: str, linked: bool = False) -> None:
        super().__init__()
        self.workspace, self.name, self.linked = workspace, name, linked
        self.cells = SheetModel()
        self.cells.setParent(self)
        self.unsorted: Sheet | None = None
        self._widths: list[int] = []
        self._selecting = False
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
        down.setDefaultSectionSize(self.fontMetrics().height() + 8)
        down.setVisible(linked)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.setSortIndicatorClearable(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.setSortIndicatorShown(True)
        across.sortIndicatorChanged.connect(self._sort)
        copy = action(self, "Copy", self.copy, QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action(self, "Copy Whole Table", lambda: self._copy(self.cells.sheet))
        action(self, "Save as CSV or xlsx…", self.save)
        if linked:
            action(self, "Save Selected Rows…", self.save_selected)
            workspace.selection_changed.connect(self._follow_selection)
            self.selectionModel().selectionChanged.connect(self._share_selection)

    def show_sheet(self, sheet: Sheet | None, look: Look | None = None) -> None:
        self.unsorted = sheet
        self.cells.lit = None
        self.cells.set_sheet(sheet, look or Look())
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._widths = self.natural_widths()
        self._fit_columns()
        if self.linked:
            self._follow_selection()

    def light_up(self, rows: Mask | None) -> None:
        self.cells.lit = rows
        self.viewport().update()

    def natural_widths(self) -> list[int]:
        if (sheet := self.cells.sheet) is None:
            return []
        measure = self.fontMetrics().horizontalAdvance
        rows = [*sheet.row_numbers(slice(_MEASURED_ROWS)), *sheet.row_numbers(slice(-1, None))]

        def width(place: int) -> int:
            texts = [self.cells.text(int(row), place)[:60] for row in rows]
            swatch = 24 * (place == self.cells.look.cluster_column)
            return min(
                max(
                    [
                        measure(shorten(sheet.columns[place].name)) + 18,
                        *(measure(text) + 18 + swatch for text in texts),
                    ]
                ),
                _WIDEST,
            )

        return [width(place) for place in range(min(len(sheet.columns), _MEASURED_COLUMNS))]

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
            self.workspace.save_sheet(self, self.cells.sheet, self.name)

    def save_selected(self) -> None:
        if sheet := self._selected_sheet():
            self.workspace.save_sheet(self, sheet, "selected")
        else:
            self.workspace.failed.emit("No rows of this table are selected.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        spare = max(0, self.viewport().width() - sum(self._widths))
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + min(spare // len(self._widths), 120))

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

        if sheet is not None and not self.workspace.saver.busy:
            self.workspace.saver.start(lambda progress: clipboard_text(sheet, progress), done)

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        def show(sheet: Sheet) -> None:
            if sheet is not self.cells.sheet:
                self.cells.set_sheet(sheet, self.cells.look)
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
