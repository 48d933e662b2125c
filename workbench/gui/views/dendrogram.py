"""The Dendrogram view."""

from PySide6.QtWidgets import QWidget

from workbench.core.words import figure
from workbench.gui.jobs import Runner
from workbench.gui.views.clusters import ClusterView
from workbench.gui.widgets import Card, button, check_box, column, explain, holder, label, row
from workbench.plots.branches import MOST_HEAT_COLUMNS, Branches
from workbench.plots.curves import HEIGHTS, Curves
from workbench.plots.dendrogram import Dendrogram
from workbench.project import Result
from workbench.results.hierarchy import Hierarchy
from workbench.results.measures import MEASURES


class DendrogramView(ClusterView):
    title = "Dendrogram"
    leads = True

    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Hierarchy)

    @property
    def hierarchy(self) -> Hierarchy:
        assert isinstance(self.model, Hierarchy)
        return self.model

    def build(self) -> QWidget:
        frames = Runner(self)
        frames.failed.connect(self.show_failure)
        self.plot = self.exportable(Dendrogram(frames.start))
        self.plot.cut_moved.connect(self._cut)
        self.plot.picked.connect(self.select_points)
        self.sideways = check_box(
            "Sideways",
            "Lays the tree on its side, with the rows down the left.",
            lambda: self.plot.turn(self.sideways.isChecked()),
        )
        self.heat = check_box(
            "Heat map",
            f"Shows up to {MOST_HEAT_COLUMNS} inputs beside the leaves: orange above the "
            "mean, and blue below.",
            self.draw_selection,
        )
        self.heights = self.exportable(Curves("Merge heights", HEIGHTS))
        self.heights.picked.connect(self._cut)
        self.suggestion = button("", lambda: self._cut(self.hierarchy.suggested or 1))
        explain(
            self.suggestion,
            "Use the suggested cut",
            "Cuts the tree at the large jump in height that gives the best silhouette.",
        )
        self.cophenetic = label(wrap=True)
        explain(self.cophenetic, *MEASURES["cophenetic"])
        hint = "drag the cut, click a branch, scroll to zoom"
        facts = Card("This tree", holder(column(self.suggestion, self.cophenetic, None)))
        side = column(Card("Merge heights", self.heights), facts)
        side.setStretch(0, 2)
        side.setStretch(1, 1)
        page = row(Card(self.title, self.plot, hint, self.sideways, self.heat), side)
        page.setStretch(0, 8)
        page.setStretch(1, 3)
        return holder(page)

    def draw(self) -> None:
        model, shown = self.hierarchy, self.plot.branches
        same_tree = shown is not None and shown.growth is model.growth
        self.plot.label_of, self.plot.selected = model.name_point, self.selected_points()
        # While the cut is being dragged, the picture is ahead of the result.
        if not (same_tree and self.plot.cut.moving):
            self.plot.show_tree(shown if shown and same_tree else Branches(model.growth), model.k)
        self.suggestion.setText(
            f"Suggested: {model.suggested} clusters" if model.suggested else "No cut stands out"
        )
        self.suggestion.setEnabled(model.suggested is not None)
        sampled = f" (from {model.cophenetic_sample:,} rows)" if model.cophenetic_sample else ""
        self.cophenetic.setText(
            f"Cophenetic correlation {figure(model.cophenetic, 2) or 'undefined'}{sampled}"
        )
        self.in_turn(lambda: self.heights.show_table(model.growth.cuts, model.k))

    def draw_selection(self) -> None:
        self.plot.selected, self.plot.heat = self.selected_points(), self.heat.isChecked()
        self.plot.draw()

    def export(self) -> None:
        self.save_picture(self.plot)

    def _cut(self, k: int) -> None:
        assert self.result
        self.workspace.cut(self.result, k)
