"""Saving files, one at a time, each with its line in the Log."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.calls import Call
from workbench.core.errors import WorkbenchError
from workbench.core.files import refuse_to_replace, write_whole
from workbench.core.notes import Note
from workbench.core.progress import Progress
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.data.writing import write_sheet
from workbench.gui.dialogs import MODELS, PROJECT_SUFFIX, STEP_LISTS, TABLES_OUT, ask_to_save
from workbench.gui.jobs import Runner
from workbench.project import Project, Result
from workbench.results.scorer import Scorer
from workbench.results.scores import Scores
from workbench.results.steps_file import save_steps
from workbench.results.streaming import score_file

T = TypeVar("T")


class Saver(Runner):
    told = Signal(str)
    saved = Signal(object)  # the notes on a file that was written
    log_changed = Signal()

    def __init__(self, parent: QObject, project: Project) -> None:
        super().__init__(parent)
        self.project = project
        self.save_again_exactly: Callable[[], object] = lambda: None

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
        if self.busy:
            self.failed.emit(
                "The last save, copy or opening is still under way. Wait for it, or press Esc."
            )
        else:
            self.told.emit("")
            self.start(work, done)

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
