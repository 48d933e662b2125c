"""Every rule by its support and confidence, colored by its lift."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal

from workbench.plots.cloud import Box, Cloud, extent
from workbench.plots.lift_scale import LiftScale
from workbench.plots.points import Defer, PannableCanvas, at_once, color_table
from workbench.results.rules import Rules


@dataclass(frozen=True, eq=False)
class RuleCloud:
    rules: Rules
    cloud: Cloud  # in percent
    box: Box
    scale: LiftScale

    @classmethod
    def of(cls, rules: Rules) -> "RuleCloud":
        lifts = rules.measure("lift")
        scale = LiftScale.of(lifts)
        x, y = (100 * rules.measure(name) for name in ("support", "confidence"))
        cloud = Cloud(x, y, scale.codes(lifts), color_table(scale.colors))
        return cls(rules, cloud, Box(*extent(x), *extent(y)).grown(0.06), scale)


class RuleScatter(PannableCanvas):
    boxed = Signal(object)  # a box in percent, or None for a click on nothing
    rule_clicked = Signal(int)

    def __init__(self, defer: Defer = at_once) -> None:
        self.shown: RuleCloud | None = None
        super().__init__("Support and confidence", defer)
        self._marked: int | None = None
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        self._ring.setZValue(10)
        self.set_titles("Support (%)", "Confidence (%)")

    def show_rules(self, shown: RuleCloud) -> None:
        self.shown, self.home = shown, shown.box
        self.describe = shown.rules.arrow_form
        self.set_clouds([shown.cloud], 7)
        self.view.addItem(self._ring, ignoreBounds=True)
        shown.scale.add_legend(self)
        self.go_home()
        self.draw_points()
        self.mark(self._marked)

    def clear_rules(self) -> None:
        self.shown, self.selected, self._marked = None, None, None
        self.set_clouds([], 7)

    def mark(self, rule: int | None) -> None:
        self._marked = rule
        if self.shown:
            chosen = [] if rule is None else [rule]
            self._ring.setData(
                self.shown.cloud.x[chosen],
                self.shown.cloud.y[chosen],
                pen=pg.mkPen(self.theme.text, width=2),
            )

    def restyle(self) -> None:
        super().restyle()
        if self.shown:
            self.show_rules(self.shown)

    def select_box(self, box: Box, start: QPointF, adds: bool) -> None:
        self.boxed.emit(box)

    def select_point(self, place: QPointF, adds: bool) -> None:
        rule = self.point_near(place)
        if rule is None:
            self.boxed.emit(None)
        else:
            self.rule_clicked.emit(rule)
