"""The Evaluate tab."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.core.notes import Note, Remedy
from workbench.gui.reporting import save_report
from workbench.gui.tabs.result_list import result_title
from workbench.gui.tabs.viewing import ViewingTab
from workbench.gui.views.base import View
from workbench.gui.views.compare import CompareView
from workbench.gui.views.evaluating import EvaluateView
from workbench.gui.views.profile import ProfileView
from workbench.gui.views.score import ScoreView
from workbench.gui.views.segments import SegmentsView
from workbench.gui.views.trust import TrustView
from workbench.gui.widgets import button, column, combo_box, holder
from workbench.gui.workspace import Workspace
from workbench.results.scores import PARTS

_OWN_ROWS = Note(
    "out-of-date", "The data has changed since this result was made, so these are its own rows."
)


class EvaluateTab(ViewingTab):
    manual_page = "evaluate.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.results = combo_box("Result", "The clustering or the rules to evaluate.")
        self.results.setPlaceholderText("No result yet")
        self.results.activated.connect(lambda place: workspace.show(self.project.results[place]))
        self.score = ScoreView(workspace)
        self.own_views: list[EvaluateView] = [
            self.score,
            *(kind(workspace) for kind in (ProfileView, SegmentsView, TrustView, CompareView)),
        ]
        trust = next(view for view in self.own_views if isinstance(view, TrustView))
        self._forms = [*self.score.forms.values(), trust.form]
        for view in self.own_views:
            view.noted.connect(self._show_view_notes)
            view.failed.connect(self.show_error)
        self.watch_views(self.score.new_data.runner, *(view.runner for view in self.own_views))
        report = button(
            "Save report…",
            self.save_report,
            help="Saves all of this for a reader, as one web page or a PDF.",
        )
        self._spare = QWidget()
        options, buttons, lists = (
            list(filter(None, parts)) for parts in zip(*map(_side_of, self.own_views), strict=True)
        )
        below = column(*buttons, report, *lists, self._spare, gap=7)
        for place in range(len(buttons) + 1, below.count()):
            below.setStretch(place, 1)
        self.lay_out([self.results, *options], [holder(below)], self.pages_of(self.own_views))
        self._follow_view()
        workspace.results_changed.connect(self._refresh)
        workspace.data_changed.connect(self._refresh)

    def execute(self) -> None:
        self.error.hide()
        self.own_views[self.views.index(self.view)].execute()

    def export(self) -> None:
        if self.view is self.score:
            self.score.export()
        else:
            super().export()

    def options(self) -> dict[str, Any]:
        forms = [form.values() for form in self._forms]
        return super().options() | {"forms": forms}

    def restore(self, options: Mapping[str, Any]) -> None:
        for form, values in zip(self._forms, options["forms"], strict=False):
            form.set_values(values)
        super().restore(options)

    def commit(self) -> None:
        for view in self.own_views:
            view.commit()

    def save_report(self) -> None:
        self.commit()
        save_report(self.workspace, self)

    def apply(self, remedy: Remedy) -> None:
        if remedy.target == "reading":
            self.score.source.read_with(remedy.changes)
        else:
            super().apply(remedy)

    def offer_choice(self, option: str) -> None:
        self.score.source.offer_choice(option)

    def show_view(self, view: View) -> None:
        super().show_view(view)
        self._follow_view()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        results, current = self.project.results, self.project.current
        self.results.clear()
        self.results.addItems([result_title(self.project, each) for each in results])
        offered: list[View] = [
            view for view in self.own_views if current and view.can_show(current)
        ]
        for view in self.own_views:
            view.set_result(current if view in offered else None)
        self.offer_views(offered)
        self._show_side()
        if current is None:
            self.show_advice(
                "Make a result on Cluster or Associate, or open a model from the File menu."
            )
        else:
            self.results.setCurrentIndex(results.index(current))

    def _follow_view(self) -> None:
        self.error.hide()
        self._show_side()
        self._show_view_notes()

    def _show_side(self) -> None:
        shown = self.own_views[self.views.index(self.view)] if self.project.current else self.score
        for view in self.own_views:
            for part in filter(None, _side_of(view)):
                part.setVisible(view is shown)
        self._spare.setVisible(shown.listing is None)

    def _show_view_notes(self) -> None:
        if current := self.project.current:
            view = self.own_views[self.views.index(self.view)]
            is_stale = self.project.is_out_of_date(current.model) and not current.file_name
            own_rows = view is not self.score or self.score.source.kind in PARTS
            self.show_content([_OWN_ROWS, *view.notes] if is_stale and own_rows else view.notes)


def _side_of(view: EvaluateView) -> tuple[QWidget | None, ...]:
    return view.options, view.buttons, view.listing
