"""A clustering's main measures, beside the names of its views."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from workbench.gui.widgets import explain, label, row
from workbench.results.clustering import Clustering
from workbench.results.measures import MEASURES

_MOST, _GAP = 4, 18


class MeasureRow(QWidget):
    """As many as fit whole, since a number that is cut short misleads."""

    def __init__(self) -> None:
        super().__init__()
        self._labels = [label(kind="faint") for _ in range(_MOST)]
        line = row(None, *self._labels, gap=_GAP)
        line.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(line)
        self.setMinimumWidth(1)

    def show_measures(self, model: Clustering) -> None:
        for shown in self._labels:
            shown.clear()
        for shown, (name, text) in zip(self._labels, model.measures().items(), strict=False):
            explain(shown, *MEASURES[name])
            shown.setText(text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        room = self.width() + _GAP
        for shown in self._labels:
            room -= shown.sizeHint().width() + _GAP
            shown.setVisible(bool(shown.text()) and room >= 0)
