"""What the Evaluate tab's views share: each brings its own options and notes."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.notes import Note
from workbench.core.words import count
from workbench.data.table import Table
from workbench.gui.views.base import View
from workbench.gui.views.clusters import ClusterView
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.clustering import Clustering


class EvaluateView(View):
    noted = Signal()
    failed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.project = workspace.project
        self.notes: Sequence[Note] = ()
        self.options: QWidget | None = None  # above Execute
        self.buttons: QWidget | None = None  # below it
        self.listing: QWidget | None = None  # takes the height that is left
        self._basis: tuple[Result | None, Table | None] = (None, None)

    def set_result(self, result: Result | None) -> None:
        """A change of the table can add columns that describe a result."""
        self.result = result
        if self._basis != (result, self.project.data):
            self._basis = (result, self.project.data)
        self.set_subject(result and self._basis)

    def commit(self) -> None:
        """Take what is still being typed."""

    def execute(self) -> None:
        self.commit()
        self.redraw()

    def tell(self, notes: Sequence[Note]) -> None:
        self.notes = notes
        self.noted.emit()


class AssessingView(EvaluateView, ClusterView):
    _described: tuple[object, Clustering] | None = None

    @property
    def model(self) -> Clustering:
        if self._described is None or self._described[0] is not self._basis:
            self._described = (self._basis, self.project.described(super().model))
        return self._described[1]

    def held_out_notes(self) -> list[Note]:
        table = self.model.data
        if not (held := len(table.kept) - len(table.training)):
            return []
        text = f"These are the training rows. Score has the {count(held, 'row')} held out as well."
        return [Note("partition", text)]
