"""The Graph view."""

import numpy as np
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from workbench.gui.views.rules import RulesView, RuleView
from workbench.gui.widgets import Card, explain, label
from workbench.gui.workspace import Workspace
from workbench.plots.rule_graph import RuleGraph


class GraphView(RuleView):
    title = "Graph"

    def __init__(self, workspace: Workspace, table: RulesView) -> None:
        super().__init__(workspace)
        self._table = table
        self._asked: object = None

    def build(self) -> QWidget:
        self.graph = self.exportable(RuleGraph())
        self.top = QSpinBox(minimum=1, maximum=100, value=20)
        self.top.setKeyboardTracking(False)
        explain(
            self.top,
            "Rules to draw",
            "How many rules to draw, from the top of the table as it is filtered and sorted.",
        )
        self.top.valueChanged.connect(self.draw)
        hint = "a dot is a rule, and larger with more baskets; drag anything to move it"
        return Card(self.title, self.graph, hint, label("Top", "faint"), self.top)

    def draw(self) -> None:
        rules, sheet = self.rules, self._table.shown_order(self.rules)
        top = slice(self.top.value())
        places = np.arange(*top.indices(len(rules))) if sheet is None else sheet.row_numbers(top)
        size = (self.width() - 24, self.height() - 90)
        if (asked := (rules, places.tolist(), size)) != self._asked:
            self._asked = asked
            network = self.graph.network(rules, places)
            self.work_out(lambda _: network.laid_out(*size), self.graph.show_network)

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def export(self) -> None:
        self.save_picture(self.graph)
