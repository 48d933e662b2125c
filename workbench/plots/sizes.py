"""The rows in each cluster, as bars. A click selects a cluster's rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, Qt
from PySide6.QtWidgets import QToolTip

from workbench.core.arrays import Mask, Rows
from workbench.core.words import count
from workbench.plots.canvas import Canvas
from workbench.plots.cloud import DIMMED
from workbench.plots.theme import cluster_color, see_through
from workbench.results.clustering import Clustering


class Sizes(Canvas):
    picked = Signal(int)  # a cluster's code

    def __init__(self) -> None:
        self.sizes: Rows = np.arange(0)  # of the rows in no cluster, and then of each cluster
        self.rest = ""
        self.captions: Sequence[str] = ()
        super().__init__("Sizes")
        self.selected: Rows | None = None
        self.view.setMouseEnabled(False, False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_titles("Cluster", "Rows")
        self.show_grid(False, True)
        for side in ("bottom", "left"):
            self.getAxis(side).whole_numbers = True

    def show_sizes(self, result: Clustering, points: Mask | None) -> None:
        """With the share of each bar that the selected `points` have."""
        self.captions, self.rest = result.captions, result.rest_name if result.rest else ""
        self.sizes = np.append(result.rest, result.clusters.sizes)
        self.selected = None
        if points is not None:
            self.selected = np.bincount(result.codes[points] + 1, minlength=result.k + 1)
        self._draw()

    def _draw(self) -> None:
        sizes, selected = self.sizes, self.selected
        self.plotItem.clear()
        self.getAxis("bottom").zero_name = self.rest
        numbers = np.arange(0 if self.rest else 1, len(sizes))
        sizes, selected = sizes[numbers], (sizes if selected is None else selected)[numbers]
        for heights, opacity in ((sizes, 2 * DIMMED), (selected, 1)):
            brushes = [see_through(cluster_color(each - 1), opacity) for each in numbers.tolist()]
            self.addItem(
                pg.BarGraphItem(
                    x=numbers, height=heights, width=0.7, brushes=brushes, pen=pg.mkPen(None)
                )
            )
        if (
            len(sizes) * (self.fontMetrics().horizontalAdvance(f"{sizes.max():,}") + 6)
            < self.width() - 90
        ):
            for number, lit in zip(numbers, selected, strict=True):
                color = self.theme.faint if self.selected is None else self.theme.text
                label = pg.TextItem(f"{lit:,}", color, anchor=(0.5, 0.9))
                label.setPos(number, lit)
                self.addItem(label)
        self.view.setRange(
            xRange=(numbers[0] - 0.6, numbers[-1] + 0.6), yRange=(0, sizes.max() * 1.18), padding=0
        )

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event and len(self.sizes) and event.size().width() != event.oldSize().width():
            self._draw()

    def restyle(self) -> None:
        super().restyle()
        if len(self.sizes):
            self._draw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number, text = round(self.place_of(event).x()), ""
        if 1 <= number <= len(self.captions):
            lit = "" if self.selected is None else f"{self.selected[number]:,} of "
            text = f"{self.captions[number - 1]}\n{lit}{count(self.sizes[number], 'row')}"
        QToolTip.showText(
            event.globalPosition().toPoint(), Qt.convertFromPlainText(text) if text else "", self
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = round(self.place_of(event).x())
        if event.button() == Qt.MouseButton.LeftButton and (not self.rest) <= number < len(
            self.sizes
        ):
            self.picked.emit(number - 1)
