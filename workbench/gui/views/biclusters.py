"""The list of biclusters, and the pictures of the chosen one."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from workbench.core.words import count
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.clusters import ClusterView
from workbench.gui.views.points import SCALED_HELP
from workbench.gui.widgets import Card, check_box, column, holder, row
from workbench.plots.blocks import Block, Profiles
from workbench.plots.heat_map import HeatMap
from workbench.project import Result
from workbench.results.cluster_sheets import biclusters_sheet
from workbench.results.clustering import Clustering
from workbench.results.measures import MEASURES

_HELP = {
    0: "Biclusters are numbered from the one with the most rows down.",
    1: "How many rows the bicluster has.",
    2: "Over how many of the inputs its rows rise and fall together.",
    3: MEASURES["residue"].help,
}


class BiclustersView(ClusterView):
    title = "Biclusters"
    leads = True
    _chosen = 0

    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Clustering) and result.model.biclusters is not None

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "biclusters")
        self.table.setSelectionMode(SheetView.SelectionMode.NoSelection)
        self.table.selectionModel().currentRowChanged.connect(self._choose_row)
        self.table.clicked.connect(self._choose_row)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.heat_map = self.exportable(HeatMap("Heat map"))
        self.heat_map.picked.connect(self._choose)
        self.profiles = self.exportable(Profiles())
        self.scaled = check_box("Scaled", SCALED_HELP)
        self.scaled.clicked.connect(lambda: self._choose(self._chosen))
        self.profiles_card = Card("Profiles", self.profiles, "", self.scaled)
        left = column(Card(self.title, self.table, "click one to draw it"), self.profiles_card)
        left.setStretch(0, 4)
        left.setStretch(1, 5)
        page = row(
            left, Card("Heat map", self.heat_map, "orange is high; faded outside the blocks")
        )
        page.setStretch(0, 1)
        page.setStretch(1, 1)
        return holder(page)

    def draw(self) -> None:
        biclusters = self.model.biclusters
        assert biclusters is not None
        self.table.show_sheet(biclusters_sheet(self.model, biclusters), Look(0, help=_HELP))
        # The pattern is one of the values that the method saw.
        self.scaled.setChecked(self.model.settings["rescale"] != "none")
        self._choose(0)

    def draw_selection(self) -> None:
        if self.profiles.block and not self.runner.busy:
            self.profiles.show_block(self.profiles.block, self.selected_points())

    def export(self) -> None:
        self.table.save()

    def _choose_row(self, index: QModelIndex) -> None:
        if index.isValid() and self.result:  # the focus can come before a new result does
            self._choose(self.table.cells.source_row(index.row()))

    def _choose(self, code: int) -> None:
        if 0 <= code < (model := self.model).k:
            self._chosen, scaled = code, self.scaled.isChecked()
            self.table.light_up(np.arange(model.k) == code)
            self.work_out(lambda _: Block.of(model, code, scaled), self._show)

    def _show(self, block: Block) -> None:
        self.heat_map.show_heat(block.heat)
        self.profiles.show_block(block, self.selected_points())
        drawn, size = len(block.points), int(self.model.clusters.sizes[block.code])
        some = f"{drawn:,} of " if drawn < size else ""
        self.profiles_card.hint.setText(f"{some}{count(size, 'row')}, and their mean")
