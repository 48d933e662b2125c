"""A tab whose Execute makes a result, listed on the left and seen in views on the right."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.gui.tabs.result_list import ResultList
from workbench.gui.tabs.viewing import ViewingTab
from workbench.gui.views.base import View
from workbench.gui.widgets import Card
from workbench.project import Result
from workbench.results.scorer import Scorer

_OUT_OF_DATE = Note(
    "out-of-date",
    "Out of date: the rows or inputs have changed. This result still shows and exports its own.",
    Remedy("Run again", "settings", {}),
)


class ResultsTab(ViewingTab):
    kind: ClassVar[type[Scorer]]
    _then: Callable[[], object] | None = None

    def lay_out_views(
        self, options: Sequence[QWidget], views: Sequence[View], beside: QWidget
    ) -> None:
        self.results = ResultList(self.workspace, self.kind)
        results_card = Card("Results", self.results)
        results_card.setMinimumHeight(110)
        self.results.add_actions()
        self.results.chosen.connect(self.take_options_of)
        self.lay_out(options, [results_card], self.pages_of(views, beside))
        self.workspace.results_changed.connect(self.refresh)
        self.workspace.data_changed.connect(self.refresh)

    @property
    def result(self) -> Result | None:
        return self.project.latest(self.kind)

    def refresh(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def start_with(self, options: Mapping[str, Any]) -> None:
        """Set these options, and the others to their defaults."""
        raise NotImplementedError

    def take_options_of(self, result: Result) -> None:
        raise NotImplementedError

    def execute(self, then: Callable[[], object] | None = None) -> None:
        self._then = then
        self.workspace.once_data_settles(self._run_if_there_is_data)

    def show_result(self, result: Result) -> None:
        self.workspace.show(self.project.twin_of(result) or result)
        if self._then:
            self._then()

    def staleness(self) -> list[Note]:
        result = self.result
        is_stale = result and not result.file_name and self.project.is_out_of_date(result.model)
        return [_OUT_OF_DATE] if is_stale else []

    def _run_if_there_is_data(self) -> None:
        if self.project.data is None:
            self.show_error("There is no data yet. Open a table first.")
            return
        self.workspace.told.emit("")
        try:
            self.run()
        except WorkbenchError as error:  # in an option that was typed
            self.show_error(str(error))
