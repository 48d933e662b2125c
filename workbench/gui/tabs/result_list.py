"""The results so far, for going back and comparing."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.core.words import figure, listed, percent
from workbench.gui.widgets import action, tooltip
from workbench.gui.workspace import Workspace
from workbench.project import Project, Result
from workbench.results.clustering import Clustering
from workbench.results.model import Model
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer


def result_title(project: Project, result: Result) -> str:
    model = result.model
    origin, own = result.file_name, model.fitted_table
    if not origin and project.is_out_of_date(model):
        names = [each.source.name for each in (own, project.data) if each is not None]
        origin = names[0] if len(set(names)) > 1 else "out of date"
    number = project.results.index(result) + 1
    return " · ".join(filter(None, [f"#{number}", model.title, origin]))


class ResultList(QListWidget):
    chosen = Signal(object)

    def __init__(self, workspace: Workspace, kind: type[Scorer]) -> None:
        super().__init__()
        self.workspace, self.project = workspace, workspace.project
        self.kind = kind
        self.setAccessibleName("Results")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(56)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.currentRowChanged.connect(self._choose)
        workspace.results_changed.connect(self._refill)
        workspace.data_changed.connect(self._refill)
        self._refill()

    def add_actions(self) -> None:
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        action(
            self,
            "Save Model…",
            lambda: self.workspace.saver.save_model(self, self.project.latest(self.kind)),
        )
        remove = action(self, "Remove", self._remove, QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _choose(self, place: int) -> None:
        if place >= 0:
            result = self._listed()[place]
            self.chosen.emit(result)
            self.workspace.show(result)

    def _remove(self) -> None:
        if result := self.project.latest(self.kind):
            self.workspace.remove(result)

    def _listed(self) -> list[Result]:
        return [each for each in self.project.results if isinstance(each.model, self.kind)]

    def _refill(self) -> None:
        results = self._listed()
        self.blockSignals(True)
        while self.count() > len(results):
            self.takeItem(self.count() - 1)
        for place, result in enumerate(results):
            item = self.item(place) or QListWidgetItem(self)
            item.setText(f"{result_title(self.project, result)}\n{_quality(result)}")
            item.setToolTip(tooltip(_origin(result)))
            if result is self.project.latest(self.kind):
                self.setCurrentRow(place)
        self.blockSignals(False)


def _quality(result: Result) -> str:
    model = result.model
    if isinstance(model, Rules):
        return f"support {model.support:.4g} · confidence {model.settings['confidence']:.4g}"
    assert isinstance(model, Model)
    explained = f"{percent(model.explained)} explained"
    if isinstance(model, Clustering) and (rest := model.measures().get("rest")):
        return rest
    if isinstance(model, Clustering) and model.k > 1:
        return f"{explained} · silhouette {figure(model.shown_silhouette(), 2)}"
    return explained


def _origin(result: Result) -> str:
    model = result.model
    table = model.fitted_table
    settings = ", ".join(
        f"{name.replace('_', ' ').strip()} {value}"
        for name, value in model.settings.items()
        if value not in (None, (), False)
    )
    source = result.file_name if table is None else table.source.name
    inputs = f"\nInputs: {listed(model.preparation.inputs, 12)}" if isinstance(model, Model) else ""
    return f"{source}{inputs}\n{settings}"
