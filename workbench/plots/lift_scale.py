"""Colors for lift: a few classes that hold about as many rules each."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from workbench.core.arrays import Codes, Floats, spread_rows
from workbench.plots.canvas import Canvas

# From the middle of the plasma scale, whose ends vanish on a light or a dark page.
_COLORS = ("#f5b73a", "#ee7b50", "#cb4679", "#8f3fc4")


@dataclass(frozen=True, eq=False)
class LiftScale:
    starts: Floats  # of each class, rounded as the legend shows them

    @classmethod
    def of(cls, lifts: Floats) -> "LiftScale":
        shares = np.arange(len(_COLORS)) / len(_COLORS)
        starts = np.quantile(lifts[spread_rows(len(lifts), 10_000)], shares, method="lower")
        starts[0] = lifts.min()
        steps = 10.0 ** (np.floor(np.log10(starts)) - (2 if starts[-1] < 2 * starts[0] else 1))
        return cls(np.unique(np.floor(starts / steps + 1e-9) * steps))

    @property
    def colors(self) -> list[QColor]:
        return [QColor(name) for name in _COLORS[-len(self.starts) :]]

    def codes(self, lifts: Floats) -> Codes:
        return np.searchsorted(self.starts[1:] * (1 - 1e-9), lifts, side="right").astype(np.int32)

    def add_legend(self, canvas: Canvas) -> None:
        """In the place of the plot's title, where it hides no point."""
        dots = (
            f'<span style="color: {color.name()}">●</span> {start:.4g}'
            for color, start in zip(self.colors, self.starts.tolist(), strict=True)
        )
        canvas.setTitle(
            f"Lift from &nbsp;{' &nbsp; '.join(dots)}",
            color=canvas.theme.faint,
            justify="right",
            size=f"{canvas.font().pointSizeF()}pt",
        )
        canvas.plotItem.titleLabel.setMaximumHeight(18)
        canvas.plotItem.layout.setRowFixedHeight(0, 22)
