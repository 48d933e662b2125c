"""Forms, made from the declarations of settings."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from workbench.core.options import Option
from workbench.gui.widgets import (
    Disclosure,
    button,
    check_box,
    column,
    combo_box,
    explain,
    holder,
    label,
    row,
)

_LABEL_WIDTH = 92


@dataclass(frozen=True)
class Field:
    caption: QWidget | None
    editor: QWidget
    get: Callable[[], Any]
    set: Callable[[Any], object]


def form_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(7)
    grid.setColumnMinimumWidth(0, _LABEL_WIDTH)
    grid.setColumnStretch(1, 1)
    return grid


def add_row(grid: QGridLayout, caption: QWidget | str | None, editor: QWidget) -> None:
    place = grid.rowCount()
    if caption is None:
        grid.addWidget(editor, place, 0, 1, 2)
        return
    if isinstance(caption, str):
        caption = label(caption)
        caption.setToolTip(editor.toolTip())
    grid.addWidget(caption, place, 0)
    grid.addWidget(editor, place, 1)


class Form(QWidget):
    changed = Signal()

    def __init__(
        self, options: Mapping[str, Option], after: Mapping[str, QWidget] | None = None
    ) -> None:
        """`after` places a widget of the caller's below the field of that name."""
        super().__init__()
        self.fields = {name: self._field(option) for name, option in options.items()}
        plain, advanced = form_grid(), form_grid()
        for name, field in self.fields.items():
            grid = advanced if options[name].advanced else plain
            add_row(grid, field.caption, field.editor)
            if after and name in after:
                add_row(grid, None, after[name])
            field.set(options[name].default)
        layout = column(plain, gap=7)
        if advanced.count():
            layout.addWidget(Disclosure("More options", holder(advanced)))
        self.setLayout(layout)

    def values(self) -> dict[str, Any]:
        return {name: field.get() for name, field in self.fields.items()}

    def set_values(self, values: Mapping[str, Any]) -> None:
        blocked = self.blockSignals(True)
        for name in self.fields.keys() & values.keys():
            self.fields[name].set(values[name])
        self.blockSignals(blocked)

    def explain_auto(self, found: Mapping[str, str]) -> None:
        """Say in each "Auto" choice what it came to. The rest go back to plain "Auto"."""
        for name, field in self.fields.items():
            if isinstance(field.editor, QComboBox) and field.editor.itemText(0).startswith("Auto"):
                shown = name in found and field.editor.currentIndex() == 0
                field.editor.setItemText(0, f"Auto: {found[name]}" if shown else "Auto")

    def _field(self, option: Option) -> Field:
        if isinstance(option.default, bool):
            box = check_box(option.label, option.help, self.changed.emit)
            return Field(None, box, box.isChecked, box.setChecked)
        caption = label(option.label)
        explain(caption, option.label, option.help)
        if option.choices:
            return self._choice(option, option.choices, caption)
        if option.range:
            return self._whole_number(option, option.range, caption)
        line = QLineEdit()
        explain(line, option.label, option.help)
        line.editingFinished.connect(self.changed)
        # Semicolons part the codes, since a code may hold a decimal comma.
        return Field(
            caption,
            line,
            lambda: tuple(
                code.strip() for code in line.text().replace(", ", ";").split(";") if code.strip()
            ),
            lambda codes: line.setText("; ".join(codes)),
        )

    def _whole_number(self, option: Option, limits: tuple[int, int], caption: QWidget) -> Field:
        spin = QSpinBox(minimum=limits[0], maximum=limits[1])
        spin.setKeyboardTracking(False)
        spin.setMinimumWidth(70)
        explain(spin, option.label, option.help)
        spin.valueChanged.connect(self.changed)
        editor: QWidget = spin
        if option.drawable:
            draw = button(
                "Draw",
                lambda: spin.setValue(random.randrange(1_000_000)),
                help="Picks a seed at random.",
            )
            editor = holder(row(spin, draw, gap=6))

        def typed() -> int:
            spin.interpretText()  # F2 doesn't move the focus, so the text may be newer
            return spin.value()

        return Field(caption, editor, typed, spin.setValue)

    def _choice(self, option: Option, choices: Mapping[Any, str], caption: QWidget) -> Field:
        combo = combo_box(option.label, option.help)
        values = [value for value in choices if option.off is None or value != option.off]
        combo.addItems([choices[value] for value in values])
        combo.currentIndexChanged.connect(self.changed)

        def choose(value: Any) -> None:
            if value not in values:
                values.append(value)
                combo.addItem(str(value))
            combo.setCurrentIndex(values.index(value))

        if option.off is None:
            return Field(caption, combo, lambda: values[combo.currentIndex()], choose)
        box = check_box(option.label, option.help, self.changed.emit)
        box.toggled.connect(combo.setEnabled)

        def choose_or_untick(value: Any) -> None:
            box.setChecked(value != option.off)
            if value != option.off:
                choose(value)

        return Field(
            box,
            combo,
            lambda: values[combo.currentIndex()] if box.isChecked() else option.off,
            choose_or_untick,
        )
