"""The silhouette plot: every row's width, cluster by cluster."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsPathItem

from workbench.core.arrays import Floats
from workbench.plots.canvas import Canvas
from workbench.plots.theme import cluster_color

_MOST_STEPS = 200


class Silhouette(Canvas):
    def __init__(self) -> None:
        self.widths: Sequence[Floats] = ()
        self.mean = 0.0
        super().__init__("Silhouette plot")
        self.view.setMouseEnabled(False, False)
        self.view.invertY()
        self.set_titles("Silhouette (the line is the mean)", "Cluster")
        self.getAxis("bottom").setTicks([[(each, f"{each:g}") for each in (-1, -0.5, 0, 0.5, 1)]])
        self.show_grid(True, False)

    def show_widths(self, widths: Sequence[Floats], mean: float) -> None:
        self.widths, self.mean = widths, mean
        self.clear_view()
        total, top, ticks = sum(map(len, widths)), 0.0, list[tuple[float, str]]()
        gap = total * min(0.025, 0.3 / len(widths))
        a_line = total * 0.75 * self.fontMetrics().height() / max(self.height() - 55, 60)
        for code, own in enumerate(widths):
            if not len(own):
                continue
            height, steps = max(len(own), total / 150), min(len(own), _MOST_STEPS)
            across = np.nan_to_num(own[np.linspace(0, len(own) - 1, steps).astype(int)])
            down = np.linspace(top, top + height, steps + 1).repeat(2)
            shape = QGraphicsPathItem(
                pg.arrayToQPath(np.concatenate([[0], across.repeat(2), [0]]), down)
            )
            shape.setPen(self.pen(cluster_color(code)))
            shape.setBrush(cluster_color(code))
            self.view.addItem(shape)
            if not ticks or top + height / 2 - ticks[-1][0] > a_line:
                ticks.append((top + height / 2, str(code + 1)))
            top += height + gap
        if not np.isnan(mean):
            self.view.addItem(
                pg.InfiniteLine(mean, pen=self.pen(self.theme.text, dashed=True)), ignoreBounds=True
            )
        self.getAxis("left").name_ticks(ticks)
        lowest = min(np.nan_to_num(own[-1]) for own in widths if len(own))
        self.view.setRange(xRange=(min(lowest, 0) - 0.03, 1.02), yRange=(-gap, top), padding=0)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event and self.widths:
            self.show_widths(self.widths, self.mean)

    def restyle(self) -> None:
        super().restyle()
        if self.widths:
            self.show_widths(self.widths, self.mean)
