"""The controls above the table of rules."""

import math

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.evaluation.rule_measures import MEASURES, USUAL
from workbench.gui.widgets import check_box, combo_box, explain, row
from workbench.results.rule_query import RuleQuery

_TYPING_PAUSE_MS = 150


class RuleFilters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.query = RuleQuery()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        several = "part of an item's name; part several with commas."
        self.left = self._line("If contains", f"Keeps the rules whose left side has {several}")
        self.right = self._line("Then contains", f"Keeps the rules whose right side has {several}")
        self.measure = combo_box("Range of", "The measure that the two boxes beside it limit.", 9)
        for name in USUAL:
            self.measure.addItem(MEASURES[name].label, name)
        self.measure.setCurrentIndex(list(USUAL).index("lift"))
        self.measure.activated.connect(self._show_range)
        self.limits = [
            self._line(name, f"The {end} value to keep, in the units of the table.")
            for name, end in (("from", "lowest"), ("to", "highest"))
        ]
        for limit in self.limits:
            limit.setFixedWidth(58)
        self.hide_redundant = check_box(
            "Hide redundant",
            "Hides a rule when a shorter one with the same right side is as confident.",
            self._read,
        )
        self.fold = check_box(
            "Fold families",
            "Shows one rule for each family of rules about mostly the same items.",
            self._read,
        )
        self.setLayout(
            row(
                self.left,
                self.right,
                self.measure,
                *self.limits,
                self.hide_redundant,
                self.fold,
                gap=6,
            )
        )

    def set_query(self, query: RuleQuery) -> None:
        self.query = query
        for box, ticked in ((self.hide_redundant, query.hide_redundant), (self.fold, query.fold)):
            box.blockSignals(True)
            box.setChecked(ticked)
            box.blockSignals(False)
        self.left.setText(query.left)
        self.right.setText(query.right)
        self._show_range()
        self.changed.emit()

    def _line(self, name: str, help: str) -> QLineEdit:
        line = QLineEdit(placeholderText=name)
        explain(line, name, help)
        line.textEdited.connect(lambda: self._pause.start())
        line.returnPressed.connect(self._read)
        return line

    @property
    def _unit(self) -> float:
        return 100 if MEASURES[self.measure.currentData()].is_share else 1

    def _show_range(self) -> None:
        limits = self.query.ranges.get(self.measure.currentData(), (-math.inf, math.inf))
        mark = "%" if self._unit > 1 else ""
        for line, limit in zip(self.limits, limits, strict=True):
            line.setText(f"{limit * self._unit:.4g}{mark}" if math.isfinite(limit) else "")

    def _read(self) -> None:
        self._pause.stop()
        name, ranges = self.measure.currentData(), dict(self.query.ranges)
        if any(line.isModified() for line in self.limits):
            low, high = (
                _number(line.text(), end) / self._unit
                for line, end in zip(self.limits, (-math.inf, math.inf), strict=True)
            )
            ranges[name] = (low, high)
            if math.isinf(low) and math.isinf(high):
                del ranges[name]
        ticks = self.hide_redundant.isChecked(), self.fold.isChecked()
        self.query = RuleQuery(self.left.text(), self.right.text(), ranges, *ticks)
        self.changed.emit()


def _number(text: str, otherwise: float) -> float:
    decimal = (
        ","
        if "," in text and "." not in text and len(text.rstrip("% ").rpartition(",")[2]) != 3
        else "."
    )
    try:
        return float(text.replace(",", "." if decimal == "," else "").rstrip("% "))
    except ValueError:
        return otherwise
