"""Measures against the number of clusters. A click or an arrow key picks a number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from workbench.plots.canvas import Canvas
from workbench.plots.cloud import extent
from workbench.plots.theme import see_through


@dataclass(frozen=True)
class Line:
    column: str  # of a sweep's table
    name: str
    color: str  # a field of the theme
    dashed: bool = False


ELBOW = (
    Line("within_ss", "Within SS", "accent"),
    Line("drop", "Drop from the previous k", "error", dashed=True),
)
COST = (Line("cost", "Cost", "accent"), ELBOW[1])
BIC = (Line("bic", "BIC", "accent"),)
SILHOUETTE = (
    Line("silhouette", "Silhouette", "accent"),
    Line("lead", "Lead", "faint", dashed=True),
)
HEIGHTS = (Line("height", "Height", "accent"),)
CALINSKI_HARABASZ = (Line("calinski_harabasz", "Calinski-Harabasz", "accent"),)


class Curves(Canvas):
    picked = Signal(int)

    def __init__(self, name: str, lines: Sequence[Line]) -> None:
        self.table: pd.DataFrame | None = None
        super().__init__(name)
        self.lines, self.chosen = lines, 0
        self.legend = self.plotItem.addLegend(offset=(-1, 1), verSpacing=-6)
        self.legend.setEnabled(False)
        self.view.setMouseEnabled(False, False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_titles("Number of clusters", "")
        self.show_grid(False, True)
        self.getAxis("bottom").whole_numbers = True

    def show_table(self, table: pd.DataFrame, chosen: int) -> None:
        self.table, self.chosen = table, chosen
        self.plotItem.clear()
        self.legend.setLabelTextColor(self.theme.faint)
        band = pg.LinearRegionItem(
            (chosen - 0.35, chosen + 0.35), movable=False, pen=pg.mkPen(None)
        )
        band.setBrush(see_through(self.theme.accent, 0.16))
        self.addItem(band)
        lines = [line for line in self.lines if line.column in table]
        for line in lines:
            values, color = table[line.column].dropna(), getattr(self.theme, line.color)
            self.plot(
                values.index.to_numpy(),
                values.to_numpy(),
                name=line.name if len(lines) > 1 else None,
                pen=self.pen(color, 2, line.dashed),
                symbol="x" if line.dashed else "o",
                symbolSize=7,
                symbolBrush=color,
                symbolPen=None,
                antialias=True,
            )
        drawn = table[[line.column for line in lines]].dropna(how="all")
        first = int(drawn.index[0]) if len(drawn) else 2
        top = float(np.nanmax(drawn.to_numpy(), initial=0)) or 1
        # The elbow falls away from its legend; other lines need room kept for theirs.
        room = 1.4 if self.lines is SILHOUETTE and len(lines) > 1 else 1.08
        heights = (1.2 * float(np.nanmin(drawn.to_numpy(), initial=0)), top * room)
        if self.lines is BIC:  # only its differences mean anything
            low, high = extent(drawn.to_numpy().ravel())
            heights = (low - 0.08 * (high - low), high + 0.08 * (high - low))
        self.view.setRange(
            xRange=(first - 0.5, table.index[-1] + 0.5),
            yRange=heights,
            padding=0,
        )

    def restyle(self) -> None:
        super().restyle()
        if self.table is not None:
            self.show_table(self.table, self.chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.mapToScene(event.position().toPoint())
        if (
            event.button() == Qt.MouseButton.LeftButton
            and self.view.sceneBoundingRect().left() < place.x()
        ):
            self._pick(round(self.view.mapSceneToView(place).x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self._pick(self.chosen + step)
        else:
            event.ignore()

    def _pick(self, k: int) -> None:
        if self.table is not None and 2 <= k <= self.table.index[-1]:
            self.picked.emit(k)
