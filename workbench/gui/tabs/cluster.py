"""The Cluster tab."""

from PySide6.QtCore import Qt

from workbench.algorithms.methods import METHODS
from workbench.core.notes import Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count, figure, percent
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.tabs.results import ResultsTab
from workbench.gui.views.iterate import IterateView
from workbench.gui.views.members import MembersView
from workbench.gui.views.overview import Overview
from workbench.gui.views.points import MatrixView, ScatterView
from workbench.gui.widgets import ElidedLabel, check_box, combo_box, explain, holder, tooltip
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.clustering import Clustering
from workbench.results.measures import HELP
from workbench.results.model import Model


class ClusterTab(ResultsTab):
    manual_page = "cluster.md"
    kind = Model

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._keep_k: int | None = None  # through a run that a note's remedy asked for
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
        self.measures = {name: ElidedLabel() for name in ("explained", "silhouette", "within_ss")}
        for name, shown in self.measures.items():
            explain(shown, name.replace("_", " "), HELP[name])
        self.iterate_view = IterateView(workspace)
        views = [
            Overview(workspace),
            ScatterView(workspace),
            MatrixView(workspace),
            self.iterate_view,
            MembersView(workspace),
        ]
        self.lay_out_views([holder(choice), self.form], views, *self.measures.values())
        self.refresh()

    def apply_settings(self, remedy: Remedy) -> None:
        """Run the shown result again with the change."""
        assert self.result and isinstance(self.result.model, Model)
        model, sweep = self.result.model, self.result.sweep
        tried = {"clusters": max(sweep.models)} if sweep else {}
        self.form.set_values({**model.settings, **tried, **remedy.changes})
        self.iterate.setChecked(sweep is not None)
        self._keep_k = None if "clusters" in remedy.changes else model.k
        self.execute()

    def run(self) -> None:
        table, iterate = self.project.data, self.iterate.isChecked()
        assert table is not None
        keep_k, self._keep_k = self._keep_k, None
        method = list(METHODS.values())[self.method.currentIndex()](**self.form.values())

        def work(progress: Progress) -> Result:
            if iterate:
                sweep = method.iterate(table, progress)
                k = keep_k if keep_k and keep_k in sweep.models else sweep.suggestions[0].clusters
                return Result(sweep.model(k), sweep)
            model = method.fit(table, part(progress, 0, 0.9))
            model.shown_silhouette(part(progress, 0.9, 1))
            return Result(model)

        self.runner.start(work, self._finish)

    def refresh(self) -> None:
        result = self.result
        model = result and result.model
        shown = [view for view in self.views if result and view.can_show(result)]
        self.offer_views(shown)
        for view in self.views:
            view.set_result(result if view in shown else None)
        if result and isinstance(model, Clustering):
            self._show_measures(model)
            self.show_content(
                [*self.staleness(), *(result.sweep.notes if result.sweep else ()), *model.notes]
            )
        elif result:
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

    def _finish(self, result: Result) -> None:
        if result.sweep:  # first, or the view that is being left would be drawn too
            self.iterate_view.set_result(None)
            self.show_view(self.iterate_view)
        self.workspace.show(result)
        model = result.model
        assert isinstance(model, Clustering)
        noun = "training row" if model.data.partition.partition else "row"
        rows, inputs = model.prepared.points.shape
        self.workspace.told.emit(f"Clustered {count(rows, noun)} on {count(inputs, 'input')}.")

    def _show_measures(self, model: Clustering) -> None:
        sampled = f" (from {model.silhouette_sample:,} rows)" if model.silhouette_sample else ""
        silhouette = f"Silhouette {figure(model.shown_silhouette(), 2)}{sampled}"
        self.measures["explained"].setText(f"{percent(model.explained)} explained")
        self.measures["silhouette"].setText(silhouette if model.k > 1 else "")
        self.measures["within_ss"].setText(f"Within SS {figure(model.within_ss)}")
