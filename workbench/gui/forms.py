"""Forms, made from the declarations of settings."""

import random
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from workbench.core.options import Option
from workbench.core.words import shorten
from workbench.gui.checklist import ChecklistButton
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
from workbench.plots.theme import zoom

_LABEL_WIDTH = 100


@dataclass(frozen=True)
class Field:
    caption: QWidget | None
    editor: QWidget
    get: Callable[[], Any]
    set: Callable[[Any], object]
    allow: Callable[[Collection[str]], None] | None = None
    offer: Callable[[Sequence[str]], None] | None = None  # names that come from the data


def form_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setObjectName("form")
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(7)
    grid.setColumnMinimumWidth(0, round(_LABEL_WIDTH * zoom()))
    grid.setColumnStretch(1, 1)
    return grid


def fit_captions(parent: QWidget) -> None:
    """Keep the forms' editors in line at another size of text."""
    for grid in parent.findChildren(QGridLayout, "form"):
        grid.setColumnMinimumWidth(0, round(_LABEL_WIDTH * zoom()))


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
    edited = Signal(str)  # the option's name

    def __init__(
        self,
        options: Mapping[str, Option],
        after: Mapping[str, QWidget] | None = None,
        editors: Mapping[str, Field] | None = None,
    ) -> None:
        """`after` places a widget of the caller's below a field, and `editors` replaces fields."""
        super().__init__()
        self.fields = {
            name: (editors or {}).get(name) or _field(option, partial(self._tell, name))
            for name, option in options.items()
        }
        self.after = after or {}
        self._displaced: dict[str, tuple[Any, Any]] = {}
        plain, advanced = form_grid(), form_grid()
        for name, field in self.fields.items():
            grid = advanced if options[name].advanced else plain
            add_row(grid, field.caption, field.editor)
            if name in self.after:
                add_row(grid, None, self.after[name])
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

    def offer(self, name: str, names: Sequence[str]) -> None:
        """Give a list the names to choose from."""
        offer, blocked = self.fields[name].offer, self.blockSignals(True)
        assert offer
        offer(names)
        self.blockSignals(blocked)

    def drop_down(self, name: str) -> None:
        if isinstance(editor := self.fields[name].editor, QComboBox):
            editor.setFocus()
            editor.showPopup()

    def restrict(self, allowed: Mapping[str, Collection[str]]) -> None:
        """Gray out the other choices. One that has to give way returns when it is allowed again."""
        wished = self.wishes()
        for name, choices in allowed.items():
            value = wished[name] if wished[name] in choices else next(iter(choices))
            self.set_values({name: value})
            self._displaced[name] = (wished[name], value)
            if allow := self.fields[name].allow:
                allow(choices)

    def wishes(self) -> dict[str, Any]:
        """The values as the user would have them, with no restriction."""
        values = self.values()
        displaced = self._displaced.items()
        return values | {name: own for name, (own, forced) in displaced if values[name] == forced}

    def show_only(self, names: Collection[str]) -> None:
        for name, field in self.fields.items():
            for widget in filter(None, (field.caption, field.editor)):
                widget.setVisible(name in names)

    def _tell(self, name: str, *_: object) -> None:
        self.edited.emit(name)

    def explain_auto(self, found: Mapping[str, str]) -> None:
        """Say in each "Auto" choice what it came to. The rest go back to plain "Auto"."""
        for name, field in self.fields.items():
            if isinstance(field.editor, QComboBox) and field.editor.itemText(0).startswith("Auto"):
                shown = name in found and field.editor.currentIndex() == 0
                field.editor.setItemText(0, f"Auto: {found[name]}" if shown else "Auto")


def _field(option: Option, changed: Callable[..., None]) -> Field:
    if isinstance(option.default, bool):
        box = check_box(option.label, option.help, changed)
        return Field(None, box, box.isChecked, box.setChecked)
    caption = label(option.label)
    explain(caption, option.label, option.help)
    if option.choices:
        return _choice(option, changed, option.choices, caption)
    if option.range:
        return _whole_number(option, changed, option.range, caption)
    if option.default == () and not option.example:
        chooser = ChecklistButton(option.label, option.help, option.zero or "None")
        chooser.checklist.changed.connect(changed)
        return Field(
            caption,
            chooser,
            lambda: chooser.checklist.chosen,
            chooser.choose,
            offer=chooser.checklist.offer,
        )
    return _typed(option, changed, caption)


def _typed(option: Option, changed: Callable[..., None], caption: QWidget) -> Field:
    """Text, which the option's own parser reads. An empty box means the default."""
    line = QLineEdit(placeholderText=option.example or ("Auto" if option.default is None else ""))
    explain(line, option.label, option.help)
    if option.default == ():
        line.editingFinished.connect(changed)
        return Field(
            caption,
            line,
            lambda: tuple(filter(None, map(str.strip, re.split("[,;]", line.text())))),
            lambda codes: line.setText("; ".join(codes)),
        )
    line.textEdited.connect(changed)

    def show(value: Any) -> None:
        text = f"{value:.10g}" if isinstance(value, int | float) else value or ""
        if not (line.hasFocus() and line.isModified() and isinstance(value, str)):
            line.setText(text)

    return Field(caption, line, lambda: line.text() or option.default, show)


def _whole_number(
    option: Option, changed: Callable[..., None], limits: tuple[int, int], caption: QWidget
) -> Field:
    spin = QSpinBox(minimum=limits[0], maximum=limits[1])
    spin.setKeyboardTracking(False)
    spin.setMinimumWidth(70)
    spin.setSpecialValueText(option.zero)
    spin.setGroupSeparatorShown(not option.drawable)
    explain(spin, option.label, option.help)
    spin.valueChanged.connect(changed)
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


def _choice(
    option: Option, changed: Callable[..., None], choices: Mapping[Any, str], caption: QWidget
) -> Field:
    combo = combo_box(option.label, option.help)
    values = [value for value in choices if option.off is None or value != option.off]
    combo.addItems([choices[value] for value in values])
    combo.currentIndexChanged.connect(changed)

    def choose(value: Any) -> None:
        value = values[0] if value is None else value
        if value not in values:
            values.append(value)
            combo.addItem(str(value))
        combo.setCurrentIndex(values.index(value))

    def allow(allowed: Collection[str]) -> None:
        items = combo.model()
        assert isinstance(items, QStandardItemModel)
        for place, value in enumerate(values):
            items.item(place).setEnabled(value in allowed)
        if option.off is not None:
            box.setEnabled(len(allowed) > 1)

    def offer(names: Sequence[str]) -> None:
        while combo.count() > len(choices):
            combo.removeItem(combo.count() - 1)
        values[len(choices) :] = names
        combo.addItems([shorten(name) for name in names])

    if option.off is None:
        return Field(caption, combo, lambda: values[combo.currentIndex()], choose, allow, offer)
    box = check_box(option.label, option.help, changed)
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
        allow,
    )
