"""The part of the Associate tab's form that says how the table holds its baskets."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.core.words import shorten
from workbench.data.basket_recipes import TableBaskets
from workbench.data.basketing import LAYOUTS, Basketing
from workbench.data.table import Table
from workbench.gui.forms import Field, Form, add_row, form_grid
from workbench.gui.widgets import check_box, column, combo_box, label

LINES = "lines"
_LAYOUTS = LAYOUTS | {LINES: "One basket a line"}
_SHOWN = {
    "long": {"basket", "item", "quantity"},
    "list": {"item", "item_separator"},
    "off": {"bins"},
}


class BasketForm(QWidget):
    """It shows what the baskets were read with. Only what the user changes is kept as a setting."""

    changed = Signal()
    shape_wanted = Signal(str)  # the file must be read again, as lines or as a table

    def __init__(self) -> None:
        super().__init__()
        self.asked: dict[str, Any] = {}
        self._columns: list[str] = []
        self._is_lines = False
        options = Basketing.options()
        self.ticked = check_box("Baskets", options["baskets"].help)
        self.layouts = combo_box("Layout", options["baskets"].help)
        self.layouts.addItems(list(_LAYOUTS.values()))
        self.ticked.clicked.connect(self._layout_chosen)
        self.layouts.activated.connect(self._layout_chosen)
        editors = {name: self._column_choice(name) for name in ("item", "quantity")}
        self.form = Form(
            {name: each for name, each in options.items() if name != "baskets"}, editors=editors
        )
        self.form.edited.connect(self._edited)
        grid = form_grid()
        add_row(grid, self.ticked, self.layouts)
        self.setLayout(column(grid, self.form, gap=7))
        self._show_layout("off")

    def settings(self) -> Basketing:
        return Basketing(**self.asked)

    def ask(self, values: dict[str, Any]) -> None:
        self.asked = {name: value for name, value in values.items() if name in Basketing.options()}
        self.form.set_values(self.settings().values())

    def offer_columns(self, table: Table) -> None:
        self._columns, self._is_lines = [each.name for each in table.columns], table.source.is_lines
        self.form.offer("basket", self._columns)
        for name, first in (("item", []), ("quantity", ["None"])):
            combo = self.form.fields[name].editor
            assert isinstance(combo, QComboBox)
            combo.clear()
            combo.addItems([*first, *map(shorten, self._columns)])

    def show_reading(self, read: TableBaskets, names: list[str]) -> None:
        recipe = read.recipe
        found = {"basket": recipe.basket, "item": recipe.columns[0], "quantity": recipe.quantity}
        self.form.set_values(found | {"item_separator": recipe.separator})
        self.form.offer("leave_out", names)
        self._show_layout(LINES if self._is_lines and recipe.layout == "long" else recipe.layout)

    def show_asked(self) -> None:
        layout = self.settings().baskets
        self._show_layout("off" if layout == "auto" else layout)

    def _column_choice(self, name: str) -> Field:
        option, skip = Basketing.options()[name], int(name == "quantity")
        combo = combo_box(option.label, option.help)
        combo.activated.connect(lambda: self._edited(name))
        return Field(
            label(option.label),
            combo,
            lambda: ([""] * skip + self._columns)[combo.currentIndex()] if self._columns else None,
            lambda value: combo.setCurrentIndex(
                self._columns.index(value) + skip if value in self._columns else 0
            ),
        )

    def _show_layout(self, layout: str) -> None:
        self.ticked.setChecked(layout != "off")
        self.layouts.setEnabled(layout != "off")
        if layout != "off":
            self.layouts.setCurrentIndex(list(_LAYOUTS).index(layout))
        merging = {"merge_case"} if self.asked.get("merge_case") else set()
        self.form.show_only({*_SHOWN.get(layout, ()), "leave_out", *merging})

    def _layout_chosen(self) -> None:
        layout = list(_LAYOUTS)[self.layouts.currentIndex()] if self.ticked.isChecked() else "off"
        self.ask({"baskets": "long" if layout == LINES else layout})
        self._show_layout(layout)
        if (layout == LINES) != self._is_lines:
            self.shape_wanted.emit(LINES if layout == LINES else "table")
        else:
            self.changed.emit()

    def _edited(self, name: str) -> None:
        value = self.form.fields[name].get()
        if value != self.asked.get(name, Basketing.options()[name].default):
            shown = (
                list(_LAYOUTS)[self.layouts.currentIndex()] if self.ticked.isChecked() else "off"
            )
            self.asked |= {"baskets": "long" if shown == LINES else shown, name: value}
            self.changed.emit()
