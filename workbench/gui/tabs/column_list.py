"""The Data tab's list of columns, where types and roles are set."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate

from workbench.core.notes import Remedy
from workbench.data.columns import Column, Role, Type
from workbench.data.sheet import columns_sheet
from workbench.data.surveys import levels_to_order
from workbench.data.table import Table
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.column_dialogs import OrderDialog, WeightDialog
from workbench.gui.widgets import Index, action
from workbench.gui.workspace import Workspace
from workbench.plots.theme import current_theme, see_through

TYPE, ROLE, WEIGHT, VALUES = 1, 2, 3, 6
ROLE_HELP = {
    Role.INPUT: "The methods use this column.",
    Role.IDENT: "This column names the rows, and goes into scored files with the scores.",
    Role.TARGET: "This column is a known class, and is not clustered on.",
    Role.IGNORE: "The methods leave this column out.",
}
_HELP = {
    0: "The column's heading.",
    TYPE: "How the cells are read; click a type to change it, or to put categories in order (O).",
    ROLE: "What the column is for; click a role, or select several columns and press I, D, T or G.",
    WEIGHT: "How many columns an input counts as in a distance; click it or press W to change it.",
    4: "How many cells have no value.",
    5: "How many different values there are.",
    VALUES: "A histogram with the range and the mean, or the commonest values.",
}
_KEYS = {"i": Role.INPUT, "d": Role.IDENT, "t": Role.TARGET, "g": Role.IGNORE}
_BARS_WIDTH = 72


class ColumnList(SheetView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "columns")
        self.table: Table | None = None
        self._reader = Runner(self)
        self._reader.failed.connect(workspace.failed)
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 16)
        self.horizontalHeader().setStretchLastSection(True)

    def lists_the_columns_of(self, table: Table) -> bool:
        if self.table is None or self.table.source is not table.source:
            return False
        return list(self.table.by_name) == list(table.by_name)

    def show_table(self, table: Table) -> None:
        same_rows = self.lists_the_columns_of(table)
        self.table, sheet = table, columns_sheet(table)
        if same_rows and self.cells.sheet is not None:
            # The selection, the order and the scroll position stay as the user left them.
            self.unsorted, self.cells.sheet = sheet, replace(sheet, rows=self.cells.sheet.rows)
            self.viewport().update()
        else:
            self.show_sheet(sheet, Look(help=_HELP))
        self.setColumnHidden(WEIGHT, all(column.weight == 1 for column in table.columns))
        self.measure_columns()

    def natural_widths(self) -> list[int]:
        widths = super().natural_widths()
        measure = self.fontMetrics().horizontalAdvance
        widths[TYPE], widths[ROLE] = measure("Categorical") + 40, 4 * (measure("Ignore") + 20) + 12
        widths[0] = min(widths[0], 170)
        if self.isColumnHidden(WEIGHT):
            widths[WEIGHT] = 0
        widths[VALUES] += _BARS_WIDTH + 24
        return widths

    def column_at(self, place: int) -> Column:
        assert self.table is not None
        return self.table.columns[self.cells.source_row(place)]

    def assign(self, choice: Role | Type) -> None:
        changes = {column.name: choice for column in self._chosen_columns()}
        if choice is Type.CATEGORICAL:
            self.workspace.apply(Remedy("", "orders", dict.fromkeys(changes, ())))
        elif changes:
            self.workspace.apply(
                Remedy("", "roles" if isinstance(choice, Role) else "types", changes)
            )

    def type_menu(self) -> QMenu:
        menu = QMenu(self)
        for each in Type:
            action(menu, each.title(), partial(self.assign, each))
            if each is Type.CATEGORICAL:
                action(menu, "Ordered…", self.ask_for_order)
        return menu

    def ask_for_order(self) -> None:
        def ask(levels: list[str]) -> None:
            OrderDialog(self.window(), columns, levels, self.workspace.apply).open()

        if (columns := self._chosen_columns()) and (table := self.table) is not None:
            self._reader.start(lambda _: levels_to_order(columns, table.source.spelling), ask)

    def ask_for_weight(self) -> None:
        if columns := self._chosen_columns():
            WeightDialog(self.window(), columns, self.workspace.apply).open()

    def _chosen_columns(self) -> list[Column]:
        return [self.column_at(place) for place in np.flatnonzero(self.chosen_places()).tolist()]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a role, type or weight sets it for the selected columns, if its own is one."""
        index = self.indexAt(event.position().toPoint())
        plain_click = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not (plain_click and index.column() in (TYPE, ROLE, WEIGHT)):
            super().mousePressEvent(event)
            return
        if not self.chosen_places()[index.row()]:
            self.selectRow(index.row())
        cell = self.visualRect(index)
        if index.column() == TYPE:
            menu = self.type_menu()
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.viewport().mapToGlobal(cell.bottomLeft()))
        elif index.column() == WEIGHT:
            self.ask_for_weight()
        for role, box in role_boxes(cell).items() if index.column() == ROLE else ():
            if box.left() <= event.position().x() <= box.right():
                self.assign(role)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if role := _KEYS.get(event.text().lower()):
            self.assign(role)
        elif ask := {"o": self.ask_for_order, "w": self.ask_for_weight}.get(event.text().lower()):
            ask()
        else:
            super().keyPressEvent(event)


def role_boxes(cell: QRect) -> dict[Role, QRectF]:
    inner = QRectF(cell).adjusted(6, 4, -6, -4)
    width = min(inner.width() / len(Role), 5.0 * inner.height())
    return {
        role: QRectF(inner.left() + place * width, inner.top(), width, inner.height())
        for place, role in enumerate(Role)
    }


class _Painter(QStyledItemDelegate):
    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self.view = view

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        column, theme, cell = self.view.column_at(index.row()), current_theme(), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, theme.note)
        painter.fillRect(cell.adjusted(0, cell.height() - 1, 0, 0), theme.grid)
        text = index.data()
        if index.column() == ROLE:
            _paint_roles(painter, cell, column.role)
            text = ""
        elif index.column() == TYPE:
            text = f"{'Ordered' if column.values.order else text.title()}  ▾"
        elif index.column() == WEIGHT:
            text = f"{column.weight:g}"
        elif index.column() == VALUES:
            _paint_bars(
                painter,
                QRectF(cell.left() + 18, cell.top() + 5, _BARS_WIDTH, cell.height() - 10),
                column,
            )
            cell = cell.adjusted(_BARS_WIDTH + 24, 0, 0, 0)
        quiet = (
            column.role is Role.IGNORE
            or index.column() == VALUES
            or text == ("1" if index.column() == WEIGHT else "0")
        )
        painter.setPen(QColor(theme.faint if quiet else theme.text))
        room = cell.adjusted(6, 0, -6, 0)
        if index.column() == VALUES and option.fontMetrics.horizontalAdvance(text) > room.width():
            text = text.partition(", mean ")[0]  # rather than a number that is cut short
        elided = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, index.data(Qt.ItemDataRole.TextAlignmentRole), elided)
        painter.restore()


def _paint_roles(painter: QPainter, cell: QRect, chosen: Role) -> None:
    theme, boxes = current_theme(), role_boxes(cell)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.grid))
    painter.drawRoundedRect(boxes[Role.INPUT].united(boxes[Role.IGNORE]), 6, 6)
    painter.setBrush(QColor(theme.accent if chosen is Role.INPUT else theme.faint))
    painter.drawRoundedRect(boxes[chosen], 6, 6)
    for role, box in boxes.items():
        painter.setPen(QColor(theme.on_accent if role is chosen else theme.faint))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, role.title())


def _paint_bars(painter: QPainter, box: QRectF, column: Column) -> None:
    bars, theme = column.summary.bars, current_theme()
    color = see_through(theme.accent if column.role is Role.INPUT else theme.disabled, 0.8)
    for place, count in enumerate(bars.tolist()):
        width = min(box.width() / len(bars), 16)
        height = max(box.height() * count / int(bars.max()), 1.5) if count else 0
        painter.fillRect(
            QRectF(box.left() + place * width, box.bottom() - height, width - 0.8, height), color
        )
