"""A tab whose Execute makes a result, listed on the left and seen in views on the right."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from workbench.core.notes import Note, Remedy
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.result_list import ResultList
from workbench.gui.views.base import View
from workbench.gui.widgets import Card, column, holder, row
from workbench.project import Result
from workbench.results.scorer import Scorer

_OUT_OF_DATE = Note(
    "out-of-date",
    "Out of date: the rows or inputs have changed. This result still shows and exports its own.",
    Remedy("Run again", "settings", {}),
)


class ResultsTab(Tab):
    kind: ClassVar[type[Scorer]]

    def lay_out_views(
        self, options: Sequence[QWidget], views: Sequence[View], *beside: QWidget
    ) -> None:
        self.views, self._offered = list(views), list[View]()
        self.results = ResultList(self.workspace, self.kind)
        results_card = Card("Results", self.results)
        results_card.setMinimumHeight(110)
        self.results.add_actions()
        self.view_bar, self._view_pages = (
            QTabBar(expanding=False, usesScrollButtons=False),
            QStackedWidget(),
        )
        self.view_bar.setAccessibleName("Views")
        self.view_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view_bar.currentChanged.connect(lambda place: self.show_view(self._offered[place]))
        for view in views:
            self._view_pages.addWidget(view)
        content = column(row(self.view_bar, None, *beside, gap=18), self._view_pages, gap=8)
        self.lay_out(options, [results_card], holder(content))
        self.workspace.results_changed.connect(self.refresh)
        self.workspace.data_changed.connect(self.refresh)

    @property
    def result(self) -> Result | None:
        return self.project.latest(self.kind)

    @property
    def view(self) -> View:
        return self.views[self._view_pages.currentIndex()]

    def refresh(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def execute(self) -> None:
        self.workspace.once_data_settles(self._run_if_there_is_data)

    def export(self) -> None:
        if self.view in self._offered:
            self.view.export()
        else:
            self.show_error("There is nothing to export yet. Press Execute first.")

    def show_view(self, view: View) -> None:
        self._view_pages.setCurrentWidget(view)
        if view in self._offered:
            self.view_bar.setCurrentIndex(self._offered.index(view))

    def offer_views(self, offered: list[View]) -> None:
        """Tabs are added and removed, since Qt leaves holes where they are hidden."""
        if offered != self._offered:
            self._offered = offered
            self.view_bar.blockSignals(True)
            while self.view_bar.count():
                self.view_bar.removeTab(0)
            for view in offered:
                self.view_bar.addTab(view.title)
            self.view_bar.blockSignals(False)
        if offered:
            self.show_view(self.view if self.view in offered else offered[0])

    def staleness(self) -> list[Note]:
        return (
            [_OUT_OF_DATE] if self.result and self.project.is_out_of_date(self.result.model) else []
        )

    def _run_if_there_is_data(self) -> None:
        if self.project.data is None:
            self.show_error("There is no data yet. Open a table first.")
        else:
            self.workspace.told.emit("")
            self.run()
