"""A tab whose right side is a row of views."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QStackedWidget, QTabBar, QWidget

from workbench.gui.jobs import Runner
from workbench.gui.tabs.base import Tab
from workbench.gui.views.base import View
from workbench.gui.widgets import column, holder, row


class ViewingTab(Tab):
    _watched: Sequence[Runner] = ()

    def watch_views(self, *runners: Runner) -> None:
        """Show their jobs as the tab's own, for views that do the tab's work."""
        self._watched = runners
        for runner in runners:
            self.show_progress_of(runner)

    @property
    def is_busy(self) -> bool:
        return super().is_busy or any(each.busy for each in self._watched)

    def stop(self) -> None:
        super().stop()
        for view in self.views:
            if view.runner in self._watched and view.runner.busy:
                view.show_stopped()
        for runner in self._watched:
            runner.stop()

    def pages_of(self, views: Sequence[View], beside: QWidget | None = None) -> QWidget:
        self.views, self._offered = list(views), list[View]()
        self.view_bar, self._view_pages = (
            QTabBar(expanding=False, usesScrollButtons=False),
            QStackedWidget(),
        )
        self.view_bar.setAccessibleName("Views")
        self.view_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view_bar.currentChanged.connect(lambda place: self.show_view(self._offered[place]))
        for view in views:
            self._view_pages.addWidget(view)
        if isinstance(beside, QLabel):
            beside.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        head = row(self.view_bar, beside, gap=18)
        head.setStretch(1, 1)
        return holder(column(head, self._view_pages, gap=8))

    @property
    def view(self) -> View:
        return self.views[self._view_pages.currentIndex()]

    def build_ahead(self) -> None:
        self.views[0].build_once()

    def options(self) -> dict[str, Any]:
        return {"view": self.view.title}

    def restore(self, options: Mapping[str, Any]) -> None:
        self.show_view(
            next((each for each in self.views if each.title == options["view"]), self.view)
        )

    def export(self) -> None:
        if self.view in self._offered and not self.view.has_content:
            self.show_error("This view has nothing to export.")
        elif self.view in self._offered:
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
