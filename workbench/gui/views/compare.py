"""The Compare view: two results, or a result and a known class."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.assessing.comparison import Agreement
from workbench.core.progress import Progress
from workbench.core.words import count, percent, shorten
from workbench.data.columns import Role
from workbench.data.sheet import Sheet
from workbench.exploring.distributions import can_group
from workbench.gui.forms import add_row, form_grid
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.result_list import result_title
from workbench.gui.views.evaluating import AssessingView
from workbench.gui.widgets import Card, action, combo_box, holder, label
from workbench.gui.workspace import Workspace
from workbench.plots.heat_map import Heat, HeatMap
from workbench.results.assessment_sheets import cross_sheet, differing_sheet
from workbench.results.centers import NearestCenter
from workbench.results.clustering import Clustering
from workbench.results.model import Model

_FEW = 12


class CompareView(AssessingView):
    title = "Compare"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._others: list[Model | str] = []
        self._chosen: object = None
        self.other = combo_box(
            "Compare with", "Another result, or a column that holds known classes."
        )
        self.other.activated.connect(self._choose)
        grid = form_grid()
        add_row(grid, "Compare with", self.other)
        self.options = holder(grid)
        workspace.results_changed.connect(self.redraw)

    def build(self) -> QWidget:
        self.verdict, self.map = (
            label(kind="strong", wrap=True),
            self.exportable(HeatMap("Cross table")),
        )
        self.map.cell_picked.connect(self._select)
        action(self.map, "Save as CSV, xlsx or Parquet…", self.export)
        self.map_card = Card(
            "Cross table",
            self.map,
            "shaded by the share of each row's cluster; click a cell to select its rows",
        )
        self.map_card.body.insertWidget(1, self.verdict)
        self.table = SheetView(self.workspace, "differing rows", linked=True)
        self.rows_card = Card("Rows that differ", self.table)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False)
        splitter.addWidget(self.map_card)
        splitter.addWidget(self.rows_card)
        splitter.setSizes([3000, 2000])
        return splitter

    def draw(self) -> None:
        model = self.model
        results = [
            each
            for each in self.project.results[::-1]
            if isinstance(each.model, Model)
            and each is not self.result
            and _can_place(each.model, model)
        ]
        columns = [
            each for each in model.data.columns if can_group(each) or each.role is Role.TARGET
        ]
        columns.sort(key=lambda each: each.values.summary.few > _FEW)
        offered: list[tuple[Any, str]] = [
            *((each.name, shorten(each.name)) for each in columns if each.role is Role.TARGET),
            *((each.model, result_title(self.project, each)) for each in results),
            *((each.name, shorten(each.name)) for each in columns if each.role is not Role.TARGET),
        ]
        self._others = [other for other, _ in offered]
        self.other.clear()
        self.other.addItems([title for _, title in offered])
        self.tell(())
        if not offered:
            self.show_message(
                "There is nothing to compare with yet. Make another result, or open a table "
                "with a known class."
            )
            return
        known = list(map(_identity, self._others))
        self.other.setCurrentIndex(known.index(self._chosen) if self._chosen in known else 0)
        other = self._others[self.other.currentIndex()]

        def work(progress: Progress) -> tuple[Agreement, Sheet]:
            found = model.compare(other, progress)
            return found, differing_sheet(model, found, other)

        self.show_message("Comparing…")
        self.runner.start(work, lambda found: self._show(model, other, *found))

    def export(self) -> None:
        self.workspace.saver.save_sheet(self, self._cross, "cross_table")

    def _choose(self, place: int) -> None:
        self._chosen = _identity(self._others[place])
        self.redraw()

    def _show(
        self, model: Clustering, other: Model | str, found: Agreement, differing: Sheet
    ) -> None:
        self._shown, counts = (model, found), found.table.to_numpy()
        self._cross = cross_sheet(model, found).made_by("cross", model, other)
        down = model.captions_of(found.table.index)
        across = (
            other.captions_of(found.table.columns)
            if isinstance(other, Model)
            else [
                each if len(each) > 3 or each.isalpha() else f"{shorten(other, 16)} {each}"
                for each in found.table.columns
            ]
        )
        shares = counts / counts.sum(axis=1, keepdims=True)

        def describe(row: int, place: int) -> str:
            rows = (
                f"{count(int(counts[row, place]), 'row')} ({percent(shares[row, place])} of the "
                "first)"
            )
            return f"{down[row]}\n{shorten(across[place], 80)}\n{rows}"

        self.show_content()
        self.verdict.setText(str(found))
        self.map.show_heat(
            Heat(
                -shares,
                across,
                (),
                describe,
                lambda *cell: f"{counts[cell]:,}" if counts[cell] else "",
                rows=down,
            )
        )
        self.table.show_sheet(differing, Look(cluster_column=0))
        self.rows_card.hint.setText(
            f"{count(len(differing), 'row')} outside the best match of each cluster"
        )
        self.tell(found.notes)

    def _select(self, row: int, place: int) -> None:
        model, found = self._shown
        self.workspace.select_among(
            model.data, found.rows, (found.places[0] == row) & (found.places[1] == place)
        )


def _identity(other: Model | str) -> object:
    """The same for a model that has been renamed."""
    return other if isinstance(other, str) else other.rule


def _can_place(other: Model, model: Clustering) -> bool:
    if (own := other.fitted_table) is not None and own.source is model.data.source:
        return True
    return isinstance(other.rule, NearestCenter) and model.data.has(other.example_row())
