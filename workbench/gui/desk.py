"""The tabs, and what reaches across them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStackedWidget

from workbench.core.errors import WorkbenchError
from workbench.core.words import count, shorten
from workbench.data.addresses import Address
from workbench.data.columns import Role
from workbench.data.reading import Reading
from workbench.gui.asking import DatabaseDialog
from workbench.gui.dialogs import MODELS, STEP_LISTS, ask_to_open
from workbench.gui.exporting import export_pmml, export_sql
from workbench.gui.guiding import open_guide
from workbench.gui.manual import Manual
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.associate import AssociateTab
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.cluster import ClusterTab
from workbench.gui.tabs.data import DataTab
from workbench.gui.tabs.evaluate import EvaluateTab
from workbench.gui.tabs.explore import ExploreTab
from workbench.gui.tabs.learn import LearnTab
from workbench.gui.tabs.log import LogTab
from workbench.gui.tabs.transform import TransformTab
from workbench.gui.views.base import View
from workbench.gui.workspace import Workspace
from workbench.lessons.guides import GUIDES
from workbench.plots.canvas import Canvas
from workbench.project import Project, Result
from workbench.results import tables
from workbench.results.clustering import Clustering
from workbench.results.labeling import ClustersOf
from workbench.results.model_file import load_model
from workbench.results.steps_file import holds_steps, load_steps
from workbench.steps.keeping import Keep


class Desk(QStackedWidget):
    tab_wanted = Signal(int)
    guide_shown = Signal(str)
    summary_changed = Signal(str)
    selection_told = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.workspace = Workspace(self, project)
        self.data_tab = DataTab(self.workspace)
        self.explore_tab = ExploreTab(self.workspace)
        self.transform_tab = TransformTab(self.workspace)
        self.cluster_tab = ClusterTab(self.workspace)
        self.associate_tab = AssociateTab(self.workspace)
        self.evaluate_tab = EvaluateTab(self.workspace)
        self.tabs: dict[str, Tab] = {
            "data": self.data_tab,
            "explore": self.explore_tab,
            "transform": self.transform_tab,
            "cluster": self.cluster_tab,
            "associate": self.associate_tab,
            "evaluate": self.evaluate_tab,
            "log": LogTab(self.workspace),
            "learn": LearnTab(self.workspace, self.associate_tab.basket_form.settings),
        }
        for tab in self.tabs.values():
            self.addWidget(tab)
        self.manual: Manual | None = None
        self.workspace.data_changed.connect(self._summarize)
        self.workspace.selection_changed.connect(self._tell_selection)
        self.workspace.failed.connect(lambda sentence: self.tab.show_error(sentence))
        self.workspace.loader.failed.connect(self._show_failed_edit)
        self.workspace.saved.connect(lambda notes: self.tab.show_saved(notes))

    @property
    def tab(self) -> Tab:
        current = self.currentWidget()
        assert isinstance(current, Tab)
        return current

    def commit(self) -> None:
        self.tab.commit()

    def options(self) -> dict[str, Any]:
        shown = next(name for name, tab in self.tabs.items() if tab is self.tab)
        return {"tab": shown, **{name: tab.options() for name, tab in self.tabs.items()}}

    def show_project(self) -> None:
        workspace, options = self.workspace, self.workspace.project.options
        if workspace.project.data is not None:
            workspace.data_changed.emit()
        workspace.results_changed.emit()
        workspace.selection_changed.emit()
        for name in self.tabs.keys() & options:
            # Options that don't fit their form must not cost the work.
            with suppress(WorkbenchError, LookupError, TypeError, ValueError, AttributeError):
                self.tabs[name].restore(options[name])
        self.go_to(self.tabs.get(str(options.get("tab")), self.data_tab))

    def browse_for_database(self, address: Address | None = None) -> None:
        def opened(address: Address, reading: Reading) -> None:
            self.data_tab.open_database(address, reading)
            self.go_to(self.data_tab)

        DatabaseDialog(self, address, opened).open()

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            self.open_steps(path) if holds_steps(path) else self.open_model(path)
        else:
            self.data_tab.open_path(path)
            self.go_to(self.data_tab)

    def open_sample(self, name: str) -> None:
        self.data_tab.open_sample(name)
        self.go_to(self.data_tab)

    def paste(self) -> None:
        """A table that was copied from a spreadsheet, or a file that was copied from a folder."""
        held = QGuiApplication.clipboard().mimeData()
        if held and (files := [url.toLocalFile() for url in held.urls() if url.isLocalFile()]):
            self.open_path(Path(files[0]))
        elif held and len((text := held.text()).strip().splitlines()) > 1:
            self.data_tab.open_text(text)
            self.go_to(self.data_tab)
        else:
            self.workspace.told.emit(
                "The clipboard holds no table. Copy some rows with their headings."
            )

    def save_model(self) -> None:
        self.commit()
        self.workspace.save_model(self, self.tab.result)

    def export_model(self, as_sql: bool) -> None:
        self.commit()
        (export_sql if as_sql else export_pmml)(self.workspace, self, self.tab.result)

    def open_guide(self, title: str) -> None:
        open_guide(self, GUIDES[title])

    def browse_for_model(self) -> None:
        if path := ask_to_open(self, "Open a model", MODELS):
            self.open_model(path)

    def open_model(self, path: Path) -> None:
        self.go_to(self.evaluate_tab)
        self.workspace.transfer(
            lambda _: Result(load_model(path), file_name=path.name), self.workspace.show
        )

    def browse_for_steps(self) -> None:
        if path := ask_to_open(self, "Open a list of steps", STEP_LISTS):
            self.open_steps(path)

    def open_steps(self, path: Path) -> None:
        """They go after the steps that are there."""
        self.go_to(self.transform_tab)
        if self.workspace.project.data is None:
            self.tab.show_error("Steps need a table. Open one first.")
        self.workspace.edit_data(
            lambda table, progress: table.transform(*load_steps(path), progress=progress)
        )

    def keep_selected(self) -> None:
        self.go_to(self.transform_tab)
        self.transform_tab.take(Keep)

    def add_clusters(self) -> None:
        self.go_to(self.transform_tab)
        self.transform_tab.take(ClustersOf)

    def stop(self) -> None:
        """Esc stops what is running, or else clears the selection."""
        if self.workspace.saver.busy:
            self.workspace.saver.stop()
            self.workspace.told.emit("Stopped.")
        elif self.tab.is_busy:
            self.tab.stop()
        else:
            self.workspace.select(None, None)

    def export_selected(self) -> None:
        project = self.workspace.project
        result = project.latest(Clustering)
        model = result and result.model
        if isinstance(model, Clustering) and project.selected_in(model.data.source) is not None:
            sheet = tables.rows(model.data, model)
        elif project.data is not None and project.selected_in(project.data.source) is not None:
            sheet = tables.rows(project.data)
        else:
            self.tab.show_error("No rows are selected. Drag over a plot, or click rows in a table.")
            return
        assert project.selection
        sheet = replace(sheet, rows=np.flatnonzero(project.selection.rows))
        self.workspace.save_sheet(self, sheet, "selected")

    def build_views(self) -> None:
        """One view for each turn of the event loop, so that none is built on the first Execute."""
        if unbuilt := [view for view in self.findChildren(View) if not view.is_built]:
            unbuilt[0].build_once()
            QTimer.singleShot(20, self, self.build_views)

    def restyle(self) -> None:
        for table in self.findChildren(SheetView):
            table.follow_the_font()
        for tab in self.tabs.values():
            tab.follow_the_font()
        for canvas in self.findChildren(Canvas):
            canvas.restyle()

    def show_manual(self) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.show_page(self.tab.manual_page)

    def go_to(self, tab: Tab) -> None:
        self.tab_wanted.emit(self.indexOf(tab))

    def _show_failed_edit(self, sentence: str) -> None:
        """Any tab can change the data, and the one that is showing tells why that failed."""
        for tab in {self.data_tab, self.transform_tab} - {self.tab}:
            if not (tab is self.data_tab and self.data_tab.is_opening):
                tab.error.hide()
        if self.tab.runner is not self.workspace.loader:
            self.tab.show_error(sentence)

    def _summarize(self) -> None:
        if (table := self.workspace.project.data) is not None:
            facts = [shorten(table.source.name), count(len(table), "row")]
            if table.left_out is not None:
                facts[1] = f"{len(table.kept):,} of {facts[1]}"
            if inputs := table.having(Role.INPUT):
                facts.append(count(len(inputs), "input"))
            if table.stage:
                facts.append(count(len(table.steps), "step"))
            self.summary_changed.emit(" · ".join(facts))

    def _tell_selection(self) -> None:
        selection = self.workspace.project.selection
        rows = int(np.count_nonzero(selection.rows)) if selection else 0
        self.selection_told.emit(f"{count(rows, 'row')} selected · Esc clears" if rows else "")
