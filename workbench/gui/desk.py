"""The tabs, and what reaches across them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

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
from workbench.gui.jobs import Runner
from workbench.gui.manual import Manual
from workbench.gui.tabs import TABS
from workbench.gui.tabs.associate import AssociateTab
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.cluster import ClusterTab
from workbench.gui.tabs.data import DataTab
from workbench.gui.tabs.evaluate import EvaluateTab
from workbench.gui.tabs.explore import ExploreTab
from workbench.gui.tabs.learn import LearnTab
from workbench.gui.tabs.log import LogTab
from workbench.gui.tabs.transform import TransformTab
from workbench.gui.workspace import Workspace
from workbench.lessons.guides import GUIDES
from workbench.project import Project, Result
from workbench.results import tables
from workbench.results.clustering import Clustering
from workbench.results.labeling import ClustersOf
from workbench.results.model_file import load_model
from workbench.results.steps_file import holds_steps, load_steps
from workbench.steps.keeping import Keep

_IDLE_MS = 100
_KINDS: dict[str, Callable[[Workspace], Tab]] = {
    "data": DataTab,
    "explore": ExploreTab,
    "transform": TransformTab,
    "cluster": ClusterTab,
    "associate": AssociateTab,
    "evaluate": EvaluateTab,
    "log": LogTab,
}


class Desk(QStackedWidget):
    """Tabs are built one by one, since all at once would hold the window too long."""

    tab_wanted = Signal(str)
    guide_shown = Signal(str)
    summary_changed = Signal(str)
    selection_told = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.workspace = Workspace(self, project)
        self._tabs: dict[str, Tab] = {}
        self.workspace.data_changed.connect(self._summarize)
        self.workspace.selection_changed.connect(self._tell_selection)
        self.workspace.failed.connect(lambda sentence: self.tab.show_error(sentence))
        self.workspace.loader.failed.connect(lambda sentence: self.tab.show_error(sentence))
        self.workspace.saver.saved.connect(lambda notes: self.tab.show_saved(notes))

    @property
    def tab(self) -> Tab:
        current = self.currentWidget()
        return current if isinstance(current, Tab) else self.data_tab

    @property
    def data_tab(self) -> DataTab:
        return cast(DataTab, self.tab_named("data"))

    @property
    def transform_tab(self) -> TransformTab:
        return cast(TransformTab, self.tab_named("transform"))

    @property
    def cluster_tab(self) -> ClusterTab:
        return cast(ClusterTab, self.tab_named("cluster"))

    @property
    def associate_tab(self) -> AssociateTab:
        return cast(AssociateTab, self.tab_named("associate"))

    @property
    def evaluate_tab(self) -> EvaluateTab:
        return cast(EvaluateTab, self.tab_named("evaluate"))

    def tab_named(self, name: str) -> Tab:
        if name not in self._tabs:
            self._tabs[name] = tab = self._new_tab(name)
            # Options that don't fit their form must not cost the work.
            with suppress(WorkbenchError, LookupError, TypeError, ValueError, AttributeError):
                tab.restore(self.workspace.project.options[name])
            tab.restyle()
            self.addWidget(tab)
        return self._tabs[name]

    def build_ahead(self, names: Sequence[str] = TABS) -> None:
        """In idle moments, so that a first click on a tab is as quick as the next."""
        if names and not self.signalsBlocked():
            is_new, tab = names[0] not in self._tabs, self.tab_named(names[0])
            if not is_new:
                tab.build_ahead()
            QTimer.singleShot(_IDLE_MS, self, lambda: self.build_ahead(names[not is_new :]))

    def show_tab(self, name: str) -> None:
        (tab := self.tab_named(name)).restyle()
        self.setCurrentWidget(tab)

    def go_to(self, name: str) -> None:
        self.tab_wanted.emit(name)

    def commit(self) -> None:
        self.tab.commit()

    def options(self) -> dict[str, Any]:
        """A tab that was never looked at keeps those that the project came with."""
        shown, kept = self.tab, self.workspace.project.options
        own = kept | {name: tab.options() for name, tab in self._tabs.items()}
        return {
            "tab": next(name for name, tab in self._tabs.items() if tab is shown),
            **{name: own[name] for name in TABS if name in own},
        }

    def show_project(self) -> None:
        self._summarize()
        self._tell_selection()
        shown = str(self.workspace.project.options.get("tab"))
        self.go_to(shown if shown in TABS else "data")

    def take_down(self) -> None:
        """A tab for each turn of the event loop."""
        for each in (self, self.workspace, self.workspace.loader, self.workspace.saver):
            each.blockSignals(True)
        for runner in self.findChildren(Runner):
            runner.stop()
        if self._tabs:
            self._tabs.popitem()[1].deleteLater()
            QTimer.singleShot(30, self, self.take_down)
        else:
            self.deleteLater()

    def browse_for_database(self, address: Address | None = None) -> None:
        def opened(address: Address, reading: Reading) -> None:
            self.data_tab.open_database(address, reading)
            self.go_to("data")

        DatabaseDialog(self.window(), address, opened).open()

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            if holds_steps(path):
                self.open_steps(path)
            else:
                self.open_model(path)
        else:
            self.data_tab.open_path(path)
            self.go_to("data")

    def open_sample(self, name: str) -> None:
        self.data_tab.open_sample(name)
        self.go_to("data")

    def paste(self) -> None:
        """A table that was copied from a spreadsheet, or a file that was copied from a folder."""
        held = QGuiApplication.clipboard().mimeData()
        if held and (files := [url.toLocalFile() for url in held.urls() if url.isLocalFile()]):
            self.open_path(Path(files[0]))
        elif held and len((text := held.text()).strip().splitlines()) > 1:
            self.data_tab.open_text(text)
            self.go_to("data")
        else:
            self.workspace.told.emit(
                "The clipboard holds no table. Copy some rows with their headings."
            )

    def save_model(self) -> None:
        self.commit()
        self.workspace.saver.save_model(self.tab, self.tab.result)

    def export_model(self, as_sql: bool) -> None:
        self.commit()
        (export_sql if as_sql else export_pmml)(self.workspace, self.tab, self.tab.result)

    def open_guide(self, title: str) -> None:
        open_guide(self, GUIDES[title])

    def browse_for_model(self) -> None:
        if path := ask_to_open(self.tab, "Open a model", MODELS):
            self.open_model(path)

    def open_model(self, path: Path) -> None:
        self.go_to("evaluate")
        self.workspace.saver.transfer(
            lambda _: Result(load_model(path), file_name=path.name), self.workspace.show
        )

    def browse_for_steps(self) -> None:
        if path := ask_to_open(self.tab, "Open a list of steps", STEP_LISTS):
            self.open_steps(path)

    def open_steps(self, path: Path) -> None:
        """They go after the steps that are there."""
        self.go_to("transform")
        if self.workspace.project.data is None:
            self.tab.show_error("Steps need a table. Open one first.")
        self.workspace.edit_data(
            lambda table, progress: table.transform(*load_steps(path), progress=progress)
        )

    def keep_selected(self) -> None:
        self.go_to("transform")
        self.transform_tab.take(Keep)

    def add_clusters(self) -> None:
        self.go_to("transform")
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
        self.workspace.saver.save_sheet(self.tab, sheet, "selected")

    def show_manual(self) -> None:
        manual = self.window().findChild(Manual) or Manual(self.window())
        manual.show_page(self.tab.manual_page)

    def _new_tab(self, name: str) -> Tab:
        if name == "learn":
            return LearnTab(self.workspace, lambda: self.associate_tab.basket_form.settings())
        return _KINDS[name](self.workspace)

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
