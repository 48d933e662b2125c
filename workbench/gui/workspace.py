"""The open project as the tabs see it: they change it here, and hear of changes here."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from workbench.core.arrays import Mask, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Remedy
from workbench.core.progress import Progress
from workbench.data.loading import reread
from workbench.data.plans import Plan, plan_of, remedied, replanned
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.gui.jobs import Runner
from workbench.gui.saver import Saver
from workbench.project import Draft, Project, Result, Selection
from workbench.results.model import Model

Edit = Callable[[Table, Progress], Table]


class Workspace(QObject):
    data_changed = Signal()
    results_changed = Signal()
    selection_changed = Signal()
    cut_asked = Signal(int)
    renamed = Signal()
    told = Signal(str)  # for the status bar
    failed = Signal(str)  # for the tab that is showing

    def __init__(self, parent: QObject, project: Project) -> None:
        super().__init__(parent)
        self.project = project
        self.loader, self.cutter, self.saver = Runner(self), Runner(self), Saver(self, project)
        self.saver.told.connect(self.told)
        self.cutter.failed.connect(self.failed)
        self.saver.failed.connect(self.failed)
        self.loader.busy_changed.connect(self._forget_edits)
        self._edits: list[Callable[[Draft, Progress], Draft]] = []
        self._opening: Callable[[Progress], Table] | None = None
        self._then: Callable[[], object] | None = None
        self._due: Callable[[], object] | None = None  # `_then`, for a job that has just ended

    def open_data(
        self, read: Callable[[Progress], Table], then: Callable[[], object] | None = None
    ) -> None:
        self._opening, self._edits, self._then = read, [], then
        self._run_edits()

    def edit_data(self, edit: Edit) -> None:
        self._edit(lambda draft, progress: draft.edited(edit(draft.table, progress)))

    def edit_steps(self, edit: Callable[[Plan], Plan]) -> None:
        self.edit_data(lambda table, progress: replanned(table, edit(plan_of(table)), progress))

    def undo(self) -> None:
        self._edit(Draft.undone)

    def redo(self) -> None:
        self._edit(Draft.redone)

    def once_data_settles(self, then: Callable[[], object]) -> None:
        if not self.loader.busy:
            then()
            return
        earlier = self._then
        self._then = lambda: (earlier and earlier(), then())

    def apply(self, remedy: Remedy) -> None:
        changes = remedy.changes
        edits: dict[str, Edit] = {
            "roles": lambda table, _: table.with_roles(changes),
            "types": lambda table, _: table.with_types(changes),
            "orders": lambda table, _: table.with_orders(changes),
            "merges": lambda table, _: table.with_merges(changes),
            "weights": lambda table, _: table.with_weights(changes),
            "steps": lambda table, progress: replanned(
                table, remedied(plan_of(table), **changes), progress
            ),
            "reading": lambda table, progress: reread(
                table, replace(table.source.reading, **changes), progress
            ),
        }
        self.edit_data(edits[remedy.target])

    def show(self, result: Result) -> None:
        self.project.show(result)
        self.results_changed.emit()

    def rename(self, result: Result, number: int, name: str) -> None:
        assert isinstance(result.model, Model)
        named = result.model.with_names({number: name})
        self.project.replace(result, replace(result, model=named))
        if named.naming.count(named.naming[number - 1]) > 1:
            self.told.emit("Two clusters now share that name. Only their numbers tell them apart.")
        self.renamed.emit()
        self.results_changed.emit()

    def cut(self, result: Result, k: int) -> None:
        """Put another cut of a result's tree in its place in the list."""

        def done(cut: Result) -> None:
            self.project.replace(result, cut)
            self.results_changed.emit()

        self.cutter.start(partial(result.cut, k), done)
        self.cut_asked.emit(k)

    def remove(self, result: Result) -> None:
        self.project.remove(result)
        self.results_changed.emit()

    def select(self, source: Source | None, rows: Mask | None) -> None:
        self.share(None if source is None or rows is None else Selection(source, rows))

    def share(self, selection: Selection | None) -> None:
        self.project.selection = selection
        self.selection_changed.emit()

    def select_among(
        self, table: Table, rows: Rows, picked: Mask | None, adds: bool = False
    ) -> None:
        """`picked` says for each of some `rows` whether it is to be selected."""
        old = self.project.selected_in(table.source) if adds else None
        chosen = np.zeros(len(table), bool) if old is None else old.copy()
        chosen[rows[:0] if picked is None else rows[picked]] = True
        self.select(table.source, chosen if chosen.any() else None)

    def _edit(self, edit: Callable[[Draft, Progress], Draft]) -> None:
        """Edits that come while others are being applied are applied after them."""
        if self.project.draft and self._opening is None:
            self._edits.append(edit)
            self._run_edits()

    def _run_edits(self) -> None:
        opening, base, edits = self._opening, self.project.draft, tuple(self._edits)

        def work(progress: Progress) -> tuple[Draft, WorkbenchError | None]:
            draft, failure = Draft.opened(opening(progress), base) if opening else base, None
            assert draft
            for edit in edits:
                try:
                    draft = edit(draft, progress)
                except WorkbenchError as error:
                    if len(edits) == 1:
                        raise
                    failure = error  # which must not cost the others
            draft.table.summarized()
            return draft, failure

        self.loader.start(work, lambda found: self._set_data(*found))

    def _forget_edits(self, busy: bool) -> None:
        if not busy:
            self._opening, self._edits = None, []
            self._due, self._then = self._then, None

    def _set_data(self, draft: Draft, failure: WorkbenchError | None) -> None:
        old, self.project.draft, table = self.project.data, draft, draft.table
        if old is not None and old.steps != table.steps and old.history[0] is table.history[0]:
            self.told.emit(_steps_in_words(table))
        if self.project.selection and self.project.selected_in(table.source) is None:
            self.select(None, None)
        self.data_changed.emit()
        if failure:
            self.loader.failed.emit(str(failure))
        elif self._due:
            self._due()
        if (
            old is not None
            and old.steps
            and draft.past
            and not table.steps
            and old.history[0] is not table
        ):
            self.told.emit(
                "This table starts with no steps. Edit > Undo Step brings back the last table's."
            )


def _steps_in_words(table: Table) -> str:
    titles = [step.title for step in table.steps]
    return f"Steps: {', '.join(titles)}." if titles else "There are no steps now."
