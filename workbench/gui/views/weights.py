"""The weight that each cluster gives each input."""

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.words import percent, shorten
from workbench.gui.views.clusters import ClusterView
from workbench.gui.widgets import Card, action, check_box
from workbench.plots.heat_map import Heat, HeatMap
from workbench.project import Result
from workbench.results.cluster_sheets import weights_sheet
from workbench.results.clustering import Clustering


class WeightsView(ClusterView):
    title = "Weights"
    leads = True

    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Clustering) and result.model.weights is not None

    def build(self) -> QWidget:
        self.plot = self.exportable(HeatMap("Weights"))
        self.plot.picked.connect(lambda code: self.select_points(self.model.codes == code))
        action(self.plot, "Save as CSV, xlsx or Parquet…", self.export)
        self.grouped = check_box(
            "Group columns",
            "Puts the columns that weigh most in the same cluster side by side, the heaviest "
            "first.",
            self.draw,
        )
        self.card = Card(self.title, self.plot, "", self.grouped)
        return self.card

    def draw(self) -> None:
        table = self.model.weights
        assert table is not None
        if self.grouped.isChecked():
            table = table.iloc[:, np.lexsort((-table.max(), table.idxmax()))]
        weights, names = table.to_numpy(), list(table.columns)

        def describe(row: int, column: int) -> str:
            return (
                f"{self.model.captions[row]}\n{shorten(names[column])}: "
                f"{percent(weights[row, column], 1)}"
            )

        above = weights * len(names) - 1
        shades = np.where(above > 0, above / max(above.max(), 1), 0.3 * above)
        bands = [(code, code, code + 1) for code in range(len(weights))]
        self.plot.show_heat(
            Heat(
                shades,
                names,
                bands,
                describe,
                lambda *cell: f"{weights[cell]:.0%}",
            )
        )
        self.card.hint.setText(
            f"orange is above an equal share of {percent(1 / len(names))}, where a cluster is "
            "tight; "
            "scroll to zoom"
        )

    def export(self) -> None:
        if (weights := self.model.weights) is not None:
            self.workspace.saver.save_sheet(self, weights_sheet(self.model, weights), "weights")
