"""The Cluster tab."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.algorithms.methods import METHODS
from workbench.core.notes import Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count
from workbench.gui.tabs.measure_row import MeasureRow
from workbench.gui.tabs.method_form import MethodForm
from workbench.gui.tabs.results import ResultsTab
from workbench.gui.views.cluster_views import CLUSTER_VIEWS
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Hierarchy
from workbench.results.model import Model
from workbench.results.sweep import Sweep


class ClusterTab(ResultsTab):
    manual_page = "cluster.md"
    kind = Model

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._keep_k: int | None = None  # through a run that a note's remedy asked for
        # What an error's remedy changed is changed back when another table is opened.
        self._for_this_table: tuple[object, dict[str, object]] | None = None
        self.form = MethodForm()
        self.form.clusters_edited.connect(self._move_the_cut)
        workspace.cut_asked.connect(self._follow_the_cut)
        self.measures = MeasureRow()
        self.lay_out_views([self.form], [kind(workspace) for kind in CLUSTER_VIEWS], self.measures)
        self.refresh()

    def options(self) -> dict[str, Any]:
        form = {"method": self.form.kind.__name__, **self.form.values()}
        return super().options() | {"form": form, "iterate": self.form.iterate.isChecked()}

    def restore(self, options: Mapping[str, Any]) -> None:
        self.form.set_values(options["form"])
        self.form.iterate.setChecked(options["iterate"])
        super().restore(options)

    def start_with(self, options: Mapping[str, Any]) -> None:
        self.form.iterate.setChecked(False)
        self.form.from_tree.setChecked(False)
        self.form.set_values({**METHODS[options["method"]]().values(), **options})

    def take_options_of(self, result: Result) -> None:
        tried = {"clusters": max(result.sweep.models)} if result.sweep else {}
        self.form.set_values({**result.model.settings, **tried, "method": result.model.method})
        self.form.iterate.setChecked(result.sweep is not None)

    def apply(self, remedy: Remedy) -> None:
        super().apply(remedy)
        if remedy.target == "steps":
            self.apply_settings(Remedy(remedy.label, "settings", {}))

    def apply_settings(self, remedy: Remedy) -> None:
        """Run the shown result again with the change."""
        result = self.result
        # An error's remedy mends the run that failed, whose options are still in the form.
        if result and isinstance(result.model, Model) and remedy is not self.error.remedy:
            self.take_options_of(result)
            self._keep_k = (
                None if remedy.changes.keys() & {"clusters", "method"} else result.model.k
            )
        elif remedy is self.error.remedy:
            before = {
                name: each for name, each in self.form.values().items() if name in remedy.changes
            }
            self._for_this_table = (self._source(), before)
        self.form.set_values(remedy.changes)
        self.execute()

    def run(self) -> None:
        table, iterates, tree = (
            self.project.data,
            self.form.iterates,
            self.project.latest(Hierarchy),
        )
        assert table is not None
        keep_k, self._keep_k = self._keep_k, None
        method = self.form.method(tree and tree.model)

        def work(progress: Progress) -> Result:
            if iterates:
                sweep: Sweep = method.iterate(table, progress)  # type: ignore[attr-defined]
                k = keep_k if keep_k and keep_k in sweep.models else sweep.suggestions[0].clusters
                return Result(sweep.model(k), sweep)
            model = method.fit(table, part(progress, 0, 0.9))
            return Result(model.summarized(part(progress, 0.9, 1)))

        self.runner.start(work, self._finish)

    def refresh(self) -> None:
        result = self.result
        model = result and result.model
        shown = [view for view in self.views if result and view.can_show(result)]
        self.offer_views(shown)
        latest = self.project.latest(Hierarchy)
        tree = latest and latest.model
        is_current = isinstance(tree, Hierarchy) and not self.project.is_out_of_date(tree)
        self.form.offer_tree(tree.k if isinstance(tree, Hierarchy) and is_current else None)
        if self._for_this_table and self._for_this_table[0] is not self._source():
            self.form.set_values(self._for_this_table[1])
            self._for_this_table = None
        if isinstance(model, Hierarchy) and not self.workspace.cutter.busy:
            self._follow_the_cut(model.k)
        for view in self.views:
            view.set_result(result if view in shown else None)
        if result and isinstance(model, Clustering):
            self.measures.show_measures(model)
            notes = [*(result.sweep.notes if result.sweep else ()), *model.notes]
            if self.project.is_out_of_date(model):
                # A step for its table would be taken on another.
                notes = [
                    replace(each, remedy=None)
                    if each.remedy and each.remedy.target == "steps"
                    else each
                    for each in notes
                ]
            self.show_content([*self.staleness(), *notes])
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

    def _source(self) -> object:
        return self.project.data.source if self.project.data is not None else None

    def _tree_in_hand(self) -> Hierarchy | None:
        """The shown result, if it is a tree and the form isn't being set up for another."""
        model = self.result and self.result.model
        if not isinstance(model, Hierarchy) or self.staleness():
            return None
        return model if self.form.values() | {"clusters": model.k} == dict(model.settings) else None

    def _move_the_cut(self, k: int) -> None:
        if self.result and (tree := self._tree_in_hand()):
            self.workspace.cut(self.result, min(k, tree.growth.most_clusters))

    def _follow_the_cut(self, k: int) -> None:
        if self._tree_in_hand():
            self.form.set_values({"clusters": k})

    def _finish(self, result: Result) -> None:
        # First, or the view that is being left would be drawn too.
        for view in self.views:
            if view.leads and view.can_show(result):
                view.set_result(None)
                self.show_view(view)
        self.show_result(result)
        model = result.model
        assert isinstance(model, Clustering)
        noun = "training row" if model.data.partition.partition else "row"
        rows, inputs = len(model.codes), len(model.preparation.sources)
        self.workspace.told.emit(f"Clustered {count(rows, noun)} on {count(inputs, 'input')}.")
