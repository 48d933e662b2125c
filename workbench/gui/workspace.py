"""The open project as the tabs see it: they change it here, and hear of changes here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Mask, Rows
from workbench.core.calls import Call
from workbench.core.errors import WorkbenchError
from workbench.core.files import refuse_to_replace, write_whole
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress
from workbench.data.loading import reread
from workbench.data.plans import Plan, plan_of, remedied, replanned
from workbench.data.sheet import Sheet
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.data.writing import write_sheet
from workbench.gui.dialogs import MODELS, PROJECT_SUFFIX, STEP_LISTS, TABLES_OUT, ask_to_save
from workbench.gui.jobs import Runner
from workbench.project import Draft, Project, Result, Selection
from workbench.results.model import Model
from workbench.results.scorer import Scorer
from workbench.results.scores import Scores
from workbench.results.steps_file import save_steps
from workbench.results.streaming import score_file

T = TypeVar("T")
Edit = Callable[[Table, Progress], Table]


class Workspace(QObject):
    data_changed = Signal()
    results_changed = Signal()
    selection_changed = Signal()
    cut_asked = Signal(int)
    told = Signal(str)  # for the status bar
    failed = Signal(str)  # for the tab that is showing
    saved = Signal(object)  # the notes on a file that was written

    log_changed = Signal()

    def __init__(self, parent: QObject, project: Project) -> None:
        super().__init__(parent)
        self.project = project
        self.loader, self.saver = Runner(self), Runner(self)
        self.cutter = Runner(self)
        self.cutter.failed.connect(self.failed)
        self.saver.failed.connect(self.failed)
        self.loader.busy_changed.connect(self._forget_edits)
        self._edits: list[Callable[[Draft, Progress], Draft]] = []
        self._opening: Callable[[Progress], Table] | None = None
        self._then: Callable[[], object] | None = None
        self._due: Callable[[], object] | None = None  # `_then`, for a job that has just ended
        self.save_again_exactly: Callable[[], object] = lambda: None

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

    def save_sheet(
        self, parent: QWidget, sheet: Sheet, what: str, exact_text: bool = False
    ) -> None:
        stem = f"{sheet.source.stem}_" if sheet.source and sheet.source.stem else ""
        if path := ask_to_save(parent, f"Save {what}", f"{stem}{what}.csv", TABLES_OUT):
            self.write_sheet(sheet, path, exact_text)

    def write_sheet(self, sheet: Sheet, path: Path, exact_text: bool = False) -> None:
        self.save_again_exactly = partial(self.write_sheet, sheet, path, True)
        call = sheet.call and Call(
            "write", (path,), {"exact_text": True} if exact_text else {}, sheet.call
        )
        self.save(path, partial(write_sheet, sheet, path, exact_text), call or "Saved by hand:")

    def write_scores(self, model: Scorer, scores: Scores, data: Table | Path, path: Path) -> None:
        """`data` is the table that was scored, or the file of which `scores` has only the start."""
        scoring, reading = scores.scoring, scores.table.source.reading
        exactly = replace(scores, scoring=replace(scoring, exact_text=True))
        self.save_again_exactly = partial(self.write_scores, model, exactly, data, path)

        def write(progress: Progress) -> list[Note]:
            if isinstance(data, Path):
                return score_file(
                    model, data, path, scoring, reading.changed(), False, progress
                ).notes
            return write_sheet(scores.sheet, path, scoring.exact_text, progress)

        keywords = scoring.changed() | (reading.changed() if isinstance(data, Path) else {})
        given = () if data is model.fitted_table else (data,)
        self.save(path, write, Call("write_scores", (path, *given), keywords, model))

    def write_file(self, path: Path, content: bytes, call: Call | None) -> None:
        self.save(path, lambda _: write_whole(path, content), call)

    def record(self, call: Call | str, path: Path) -> None:
        self.project.record(call, path)
        self.log_changed.emit()

    def save_model(self, parent: QWidget, result: Result | None) -> None:
        if result is None:
            self.failed.emit("There is no model to save yet. Make one on Cluster or Associate.")
            return
        model = result.model
        if path := ask_to_save(parent, "Save the model", f"{model.method.lower()}.json", MODELS):
            self.save(path, lambda _: model.save(path), Call("save", (path,), on=model))

    def save_steps(self, parent: QWidget) -> None:
        if (table := self.project.data) is None or not table.steps:
            self.failed.emit("There are no steps to save yet. Add some on Transform.")
        elif path := ask_to_save(parent, "Save the steps", "steps.json", STEP_LISTS):
            self.save(
                path,
                lambda _: save_steps(table.steps, path),
                Call("save_steps", (table.steps, path)),
            )

    def transfer(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Save, copy or open a model. These take turns, since a new job would stop a save."""
        if self.saver.busy:
            self.failed.emit(
                "The last save, copy or opening is still under way. Wait for it, or press Esc."
            )
        else:
            self.told.emit("")
            self.saver.start(work, done)

    def save(
        self,
        path: Path,
        write: Callable[[Progress], Sequence[Note] | None],
        call: Call | str | None,
        aside: str = "",
    ) -> None:
        """`call` is the same for a script, or else a remark for the Log."""
        inputs = self.project.paths

        def work(progress: Progress) -> Sequence[Note]:
            refuse_to_replace(path, *inputs)
            if path.suffix.lower() == PROJECT_SUFFIX:
                raise WorkbenchError(
                    f"Only a project can end in {PROJECT_SUFFIX}. Choose another name."
                )
            return write(progress) or ()

        def done(notes: Sequence[Note]) -> None:
            self.saved.emit(notes)
            self.told.emit(f"Saved {path}{aside}")
            if call:
                self.record(call, path)

        self.transfer(work, done)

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
