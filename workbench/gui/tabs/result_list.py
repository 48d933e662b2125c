"""The results so far, for going back and comparing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.core.words import figure, listed, percent
from workbench.gui.widgets import action, tooltip
from workbench.gui.workspace import Workspace
from workbench.project import Project, Result
from workbench.results.clustering import Clustering


def result_title(project: Project, result: Result) -> str:
    model = result.model
    origin = result.file_name or ("out of date" if project.is_out_of_date(model) else "")
    number = project.results.index(result) + 1
    return " · ".join(filter(None, [f"{number}. {model.title}", origin]))


class ResultList(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.project = workspace, workspace.project
        self.setAccessibleName("Results")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(56)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.currentRowChanged.connect(self._choose)
        workspace.results_changed.connect(self._refill)
        workspace.data_changed.connect(self._refill)

    def add_actions(self) -> None:
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        action(self, "Save Model…", lambda: self.workspace.save_model(self))
        remove = action(self, "Remove", self._remove, QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _choose(self, place: int) -> None:
        if place >= 0:
            self.workspace.show(self.project.results[place])

    def _remove(self) -> None:
        if self.project.current:
            self.workspace.remove(self.project.current)

    def _refill(self) -> None:
        results = self.project.results
        self.blockSignals(True)
        while self.count() > len(results):
            self.takeItem(self.count() - 1)
        for place, result in enumerate(results):
            item = self.item(place) or QListWidgetItem(self)
            item.setText(f"{result_title(self.project, result)}\n{_quality(result)}")
            item.setToolTip(tooltip(_origin(result)))
            if result is self.project.current:
                self.setCurrentRow(place)
        self.blockSignals(False)


def _quality(result: Result) -> str:
    model = result.model
    explained = f"{percent(model.explained)} explained"
    if isinstance(model, Clustering) and model.k > 1:
        return f"{explained} · silhouette {figure(model.shown_silhouette(), 2)}"
    return explained


def _origin(result: Result) -> str:
    model = result.model
    table = model.fitted_table
    settings = ", ".join(
        f"{name.replace('_', ' ')} {value}" for name, value in model.settings.items()
    )
    source = result.file_name if table is None else table.source.name
    return f"{source}\nInputs: {listed(model.preparation.inputs, 12)}\n{settings}"
