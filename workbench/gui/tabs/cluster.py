"""The Cluster tab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from workbench.algorithms.methods import METHODS
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count, figure, percent
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.result_list import ResultList
from workbench.gui.views.base import View
from workbench.gui.views.iterate import IterateView
from workbench.gui.views.members import MembersView
from workbench.gui.views.overview import Overview
from workbench.gui.views.points import MatrixView, ScatterView
from workbench.gui.widgets import (
    Card,
    ElidedLabel,
    check_box,
    column,
    combo_box,
    explain,
    holder,
    row,
    tooltip,
)
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.clustering import Clustering
from workbench.results.measures import HELP

_OUT_OF_DATE = Note(
    "out-of-date",
    "Out of date: the rows or inputs have changed. This result still shows and exports its own.",
    Remedy("Run again", "settings", {}),
)


class ClusterTab(Tab):
    manual_page = "cluster.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.method = combo_box("Method", "How the clusters are found.")
        self.iterate = check_box(
            "Iterate clusters",
            "Fits every number of clusters from 2 up to Clusters, to help you choose one.",
        )
        for place, method in enumerate(METHODS.values()):
            self.method.addItem(method.__name__)
            self.method.setItemData(
                place, tooltip(method.when_to_choose), Qt.ItemDataRole.ToolTipRole
            )
        self.form = Form(METHODS["kmeans"].options(), after={"clusters": self.iterate})
        choice = form_grid()
        add_row(choice, "Method", self.method)
        self.results = ResultList(workspace)
        results_card = Card("Results", self.results)
        self.results.add_actions()

        self.views: list[View] = [
            kind(workspace)
            for kind in (Overview, ScatterView, MatrixView, IterateView, MembersView)
        ]
        self.view_bar, self.view_pages = QTabBar(expanding=False), QStackedWidget()
        self.view_bar.setAccessibleName("Views")
        self.view_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for view in self.views:
            self.view_bar.addTab(view.title)
            self.view_pages.addWidget(view)
        self.view_bar.currentChanged.connect(self.view_pages.setCurrentIndex)
        self.measures = {name: ElidedLabel() for name in ("explained", "silhouette", "within_ss")}
        for name, shown in self.measures.items():
            explain(shown, name.replace("_", " "), HELP[name])
        content = holder(
            column(
                row(self.view_bar, None, *self.measures.values(), gap=18), self.view_pages, gap=8
            )
        )
        self.lay_out([holder(choice), self.form], [results_card], content)
        workspace.results_changed.connect(self._show_result)
        workspace.data_changed.connect(self._show_result)
        self._show_result()

    def execute(self) -> None:
        self.workspace.once_data_settles(self._fit)

    def export(self) -> None:
        if self.project.current and isinstance(self.project.current.model, Clustering):
            self.views[self.view_pages.currentIndex()].export()
        else:
            self.show_error("There is nothing to export yet. Press Execute first.")

    def apply(self, remedy: Remedy) -> None:
        """Run the shown result again with the change."""
        result = self.project.current
        if remedy.target != "settings" or "exact_text" in remedy.changes or result is None:
            super().apply(remedy)
            return
        tried = {"clusters": max(result.sweep.models)} if result.sweep else {}
        self.form.set_values({**result.model.settings, **tried, **remedy.changes})
        self.iterate.setChecked(result.sweep is not None)
        self.execute()

    def _fit(self) -> None:
        if (table := self.project.data) is None:
            self.show_error("There is no data yet. Open a table first.")
            return
        method = list(METHODS.values())[self.method.currentIndex()](**self.form.values())
        iterate = self.iterate.isChecked()

        def work(progress: Progress) -> Result:
            if iterate:
                sweep = method.iterate(table, progress)
                return Result(sweep.model(sweep.suggestions[0].clusters), sweep)
            model = method.fit(table, part(progress, 0, 0.9))
            model.shown_silhouette(part(progress, 0.9, 1))
            return Result(model)

        self.workspace.told.emit("")
        self.runner.start(work, self._finish)

    def _finish(self, result: Result) -> None:
        if result.sweep:  # first, or the view that is being left would be drawn too
            place = [type(view) for view in self.views].index(IterateView)
            self.views[place].set_result(None)
            self.view_bar.setTabVisible(place, True)
            self.view_bar.setCurrentIndex(place)
        self.workspace.show(result)
        table, model = result.model.fitted_table, result.model
        noun = "training row" if table is not None and table.partition.partition else "row"
        rows, inputs = int(model.clusters.sizes.sum()), len(model.preparation.inputs)
        self.workspace.told.emit(f"Clustered {count(rows, noun)} on {count(inputs, 'input')}.")

    def _show_result(self) -> None:
        result = self.project.current
        if result is None or not isinstance(model := result.model, Clustering):
            if result:
                self.show_advice(
                    "A model from a file holds no rows to show. Score a table with it on Evaluate."
                )
            elif self.project.data is None:
                self.show_advice("Open a table on the Data tab first.")
            else:
                self.show_advice(
                    "Choose a number of clusters and press Execute.\n"
                    "Not sure how many? Tick Iterate clusters."
                )
            for view in self.views:
                view.set_result(None)
            return
        for place, view in enumerate(self.views):
            shown = view.can_show(result)
            if not shown and place == self.view_bar.currentIndex():
                self.view_bar.setCurrentIndex(0)
            self.view_bar.setTabVisible(place, shown)
            view.set_result(result if shown else None)
        sampled = f" (from {model.silhouette_sample:,} rows)" if model.silhouette_sample else ""
        self.measures["explained"].setText(f"{percent(model.explained)} explained")
        self.measures["silhouette"].setText(
            f"Silhouette {figure(model.shown_silhouette(), 2)}{sampled}" if model.k > 1 else ""
        )
        self.measures["within_ss"].setText(f"Within SS {figure(model.within_ss)}")
        stale = [_OUT_OF_DATE] if self.project.is_out_of_date(model) else []
        self.show_content([*stale, *(result.sweep.notes if result.sweep else ()), *model.notes])
