"""The Explore tab."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent

from workbench.core.arrays import Rows
from workbench.core.notes import Note
from workbench.core.words import count, shorten
from workbench.data.columns import Column
from workbench.data.keys import labels_of
from workbench.data.table import Table
from workbench.exploring.distributions import Grouping, can_group
from workbench.exploring.exploration import Exploration, explore
from workbench.gui.checklist import Checklist
from workbench.gui.forms import add_row, form_grid
from workbench.gui.jobs import Runner
from workbench.gui.tabs.result_list import result_title
from workbench.gui.tabs.viewing import ViewingTab
from workbench.gui.views.exploring import BlanksView, ExploreView, Looking, SummaryView
from workbench.gui.views.glance import BoxesView, HistogramsView
from workbench.gui.views.relations import ComponentsView, CorrelationsView, PairsView
from workbench.gui.widgets import Card, ElidedLabel, check_box, combo_box, holder, label
from workbench.gui.workspace import Workspace
from workbench.results.clustering import Clustering

_VIEWS = (
    HistogramsView,
    BoxesView,
    SummaryView,
    BlanksView,
    PairsView,
    CorrelationsView,
    ComponentsView,
)


_HARMLESS = (
    "Nothing in the inputs calls for a step: no skew that one would mend, and no far outliers, "
    "near duplicates, rare values or many blanks."
)


class ExploreTab(ViewingTab):
    manual_page = "explore.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._table: Table | None = None  # the one that the options and the notes are for
        self._looking: Looking | None = None
        self._groupings: dict[object, Callable[[Table, Rows], Grouping]] = {}
        self.noter = Runner(self)
        self.noter.failed.connect(self.show_error)
        self.columns = Checklist("Columns")
        self.columns.changed.connect(self._look)
        self.group_by = combo_box(
            "Group by", "Colors the rows by a category, or by a result's clusters."
        )
        self.group_by.activated.connect(lambda: self._look(same_columns=True))
        self.original = check_box(
            "Original units",
            "Shows the columns as they came in, and not as the steps changed them.",
            self._look,
        )
        grid = form_grid()
        add_row(grid, "Group by", self.group_by)
        add_row(grid, None, self.original)
        self.verdict, self.rows = label(_HARMLESS, "faint", wrap=True), ElidedLabel()
        self.explore_views: list[ExploreView] = [kind(workspace) for kind in _VIEWS]
        self.lay_out(
            [holder(grid)],
            [self.verdict, Card("Columns", self.columns, "all, or those that you tick")],
            self.pages_of(self.explore_views, self.rows),
        )
        self.watch_views(*(view.runner for view in self.views))
        self.original.hide()
        self.verdict.hide()
        self.show_advice("Open a table on the Data tab first.")
        workspace.data_changed.connect(self._follow_project)
        workspace.results_changed.connect(self._follow_project)

    def restore(self, options: Mapping[str, Any]) -> None:
        is_blanks = options["view"] == "Missing"  # its title in projects from 0.3
        super().restore({"view": BlanksView.title} if is_blanks else options)

    def execute(self) -> None:
        """The views follow the options by themselves. This draws them again, as after Stop."""
        if self.project.data is None:
            self.show_error("There is no data yet. Open a table first.")
        self._table = None
        self._follow_project()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_project()

    def _follow_project(self) -> None:
        if (table := self.project.data) is None:
            return
        if not self.isVisible():
            if table is not self._table:
                self._show(None)
            return
        chosen = self._chosen_grouping()
        self._offer_groupings(table, chosen)
        if table is self._table:
            if isinstance(chosen, int):
                self._look(same_columns=True)
            return
        self._table = table
        self.columns.offer(list(table.by_name))
        self.columns.choose(name for name in self.columns.chosen if name in table.by_name)
        self.original.setVisible(any(each.change for each in table.columns))
        self.verdict.hide()
        self.offer_views(self.views)
        self.show_content(self._notes if self._looking else ())
        self.note_bar.setEnabled(False)
        self.noter.start(Exploration(table).notes, self._show_harms)
        self._look()

    def _chosen_grouping(self) -> object:
        return [*self._groupings, None][self.group_by.currentIndex()]

    def _offer_groupings(self, table: Table, chosen: object) -> None:
        titles, self._groupings = ["None"], {None: lambda _, rows: Grouping.whole(rows)}
        for place, result in enumerate(self.project.results):
            if isinstance(model := result.model, Clustering) and model.data.source is table.source:
                titles.append(result_title(self.project, result))
                self._groupings[place] = partial(_by_clusters, model)
        for each in table.columns:
            if can_group(each):
                titles.append(shorten(each.name))
                self._groupings[each.name] = partial(_by_column, each)
        self.group_by.clear()
        self.group_by.addItems(titles)
        self.group_by.setCurrentIndex(
            list(self._groupings).index(chosen if chosen in self._groupings else None)
        )

    def _look(self, same_columns: bool = False) -> None:
        if (table := self._table) is None:
            return
        original = self.original.isChecked() and not self.original.isHidden()
        exploration = explore(table, self.columns.chosen, original)
        if same_columns and self._looking and not self.runner.busy:
            exploration = self._looking.exploration
        group, table = self._groupings[self._chosen_grouping()], exploration.table
        self.runner.start(lambda _: Looking(exploration, group(table, table.kept)), self._show)

    def _show(self, looking: Looking | None) -> None:
        self._looking = looking
        for view in self.explore_views:
            view.look_at(looking)
        if looking:
            table = looking.exploration.table
            kept = "" if table.left_out is None else f"{len(table.kept):,} of "
            self.rows.setText(kept + count(len(table), "row"))

    def _show_harms(self, notes: list[Note]) -> None:
        self.note_bar.setEnabled(True)
        self.show_content(notes)
        self.verdict.setVisible(not notes)


def _by_clusters(model: Clustering, table: Table, rows: Rows) -> Grouping:
    return Grouping.of_clusters(model.label_column.values.array, model.captions, rows)


def _by_column(column: Column, table: Table, rows: Rows) -> Grouping:
    return Grouping.by(labels_of(column.prepared, table), rows, column.name)
