"""The commonest items, as bars with their names beside them."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from workbench.core.arrays import Floats
from workbench.core.words import percent, shorten
from workbench.plots.canvas import Canvas


class Frequency(Canvas):
    MOST = 50

    def __init__(self) -> None:
        self.names: list[str] = []
        super().__init__("Item frequency")
        self.shares: Floats = np.zeros(0)
        self.view.setMouseEnabled(False, False)
        self.view.invertY()
        self.set_titles("Share of baskets (%)", "")
        self.show_grid(True, False)

    def show_items(self, names: list[str], shares: Floats) -> None:
        """As many as there is room for."""
        self.names, self.shares = names, shares
        self.plotItem.clear()
        metrics = self.fontMetrics()
        room = max(1, (self.height() - 60) // (metrics.height() + 7))
        labels, widths = [shorten(name, 30) for name in names[:room]], 100 * shares[:room]
        places = np.arange(len(labels))
        self.getAxis("left").setTicks([list(enumerate(labels))])
        beside = max(map(metrics.horizontalAdvance, labels), default=0) + 14
        self.getAxis("left").setWidth(beside)
        across = max(self.width() - beside - 22, 1)
        longest = max(1 - (metrics.horizontalAdvance("88.8%") + 12) / across, 0.2)
        self.addItem(
            pg.BarGraphItem(
                x0=0,
                y=places,
                height=0.7,
                width=widths,
                brush=self.theme.accent,
                pen=pg.mkPen(None),
            )
        )
        for place, width in enumerate(widths):
            text = pg.TextItem(percent(width / 100, 1), self.theme.faint, anchor=(0, 0.5))
            text.setPos(width, place)
            self.addItem(text)
        self.view.setRange(
            xRange=(0, widths.max(initial=0.01) / longest),
            yRange=(-0.6, max(len(labels), 8) - 0.4),
            padding=0,
        )

    def restyle(self) -> None:
        super().restyle()
        if self.names:
            self.show_items(self.names, self.shares)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event and self.names:
            self.show_items(self.names, self.shares)
