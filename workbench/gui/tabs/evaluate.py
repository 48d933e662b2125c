"""The Evaluate tab: scoring."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count, shorten
from workbench.data.loading import load
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_IN, TABLES_OUT, ask_to_open, ask_to_save
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.sheet_view import Look, SheetView
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.result_list import result_title
from workbench.gui.tabs.typed_rows import TypedRows
from workbench.gui.widgets import (
    Card,
    button,
    column,
    combo_box,
    explain,
    holder,
    label,
    row,
)
from workbench.gui.workspace import Workspace
from workbench.results.model import Model
from workbench.results.scores import PARTS, Scores, Scoring

_SOURCES = {
    "full": "Every row of the table.",
    "train": "The rows that the partition gave to the fit.",
    "validate": "The rows that the partition held out for validation.",
    "test": "The rows that the partition held out for testing.",
    "file": "A file with the same input columns, in any order.",
    "typed": "Rows that you type in.",
}
_TITLES = PARTS | {"file": "Another file", "typed": "Rows typed in"}


class EvaluateTab(Tab):
    manual_page = "evaluate.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scores: Scores | None = None
        self._path: Path | None = None
        self._reading: dict[str, object] = {}
        self._file: Table | None = None
        self._save_when_scored = False
        self.result = combo_box("Result", "The clustering that gives the rows their clusters.")
        self.result.activated.connect(lambda place: workspace.show(self.project.results[place]))
        self.sources = {name: QRadioButton(_TITLES[name]) for name in _SOURCES}
        group = QButtonGroup(self)
        for name, choice in self.sources.items():
            explain(choice, _TITLES[name], _SOURCES[name])
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            group.addButton(choice)
        self.sources["full"].setChecked(True)
        group.buttonClicked.connect(self._source_chosen)
        self.choose_file = button("Choose…", self._browse, "link", "Picks the file to score.")
        radios = column(
            *(
                row(choice, None, self.choose_file) if name == "file" else choice
                for name, choice in self.sources.items()
            ),
            gap=2,
        )
        grid = form_grid()
        add_row(grid, "Result", self.result)
        caption = label("Data")
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setContentsMargins(0, 2, 0, 0)
        add_row(grid, caption, holder(radios))
        self.form = Form({name: each for name, each in Scoring.options().items() if name != "rows"})
        self.form.changed.connect(self._refresh)
        self.save_button = button(
            "Save scores…", self.export, help="Saves the rows with their clusters, as CSV or xlsx."
        )
        save_model = button(
            "Save model…",
            lambda: workspace.save_model(self),
            help="Saves the result without its rows, to score other files later.",
        )

        self.typed = TypedRows()
        self.typed.edited.connect(self._refresh)
        self.typed_card = Card(
            "Rows to score", self.typed, "type over the averages, and add rows below"
        )
        self.preview = SheetView(workspace, "scores", linked=True)
        self.preview_card = Card("Scores", self.preview)
        content = column(self.typed_card, self.preview_card)
        content.setStretch(0, 2)
        content.setStretch(1, 3)
        self.lay_out(
            [holder(grid), self.form],
            [holder(row(self.save_button, save_model, gap=7)), None],
            holder(content),
        )
        workspace.results_changed.connect(self._refresh)
        workspace.data_changed.connect(self._refresh)

    @property
    def source(self) -> str:
        return next(name for name, choice in self.sources.items() if choice.isChecked())

    def execute(self) -> None:
        self._file = None  # it may have changed on disk
        self._refresh()

    def export(self) -> None:
        if self.runner.busy:
            self._save_when_scored = True
        elif (scores := self.scores) is None:
            self.show_error("There are no scores to save yet.")
        elif path := ask_to_save(self, "Save the scores", scores.file_name, TABLES_OUT):
            self.workspace.write_sheet(scores.sheet, path, scores.scoring.exact_text)

    def apply(self, remedy: Remedy) -> None:
        if remedy.target == "reading":
            self._reading |= remedy.changes
            self.execute()
        else:
            super().apply(remedy)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def _source_chosen(self) -> None:
        self._browse() if self.source == "file" and self._path is None else self._refresh()

    def _browse(self) -> None:
        if path := ask_to_open(self, "Choose a file to score", TABLES_IN):
            self._path, self._reading, self._file = path, {}, None
            self.sources["file"].setChecked(True)
        self._refresh()

    def _refresh(self) -> None:
        self.runner.stop()
        self.scores, self._save_when_scored = None, False
        if not self.isVisible():
            return
        self.error.hide()
        results, current = self.project.results, self.project.current
        self.result.clear()
        self.result.addItems([result_title(self.project, each) for each in results])
        if current is None:
            self.show_advice(
                "Make a clustering on the Cluster tab, or open a model from the File menu."
            )
            return
        self.result.setCurrentIndex(results.index(current))
        model = current.model
        self._offer_parts(self.project.table_for(model))
        self.typed_card.setVisible(self.source == "typed")
        self.preview.show_sheet(None)
        self.preview_card.hint.clear()
        if (read := self._reader(model)) is None:
            self.show_advice("Choose a file to score, or type in some rows.")
            return
        self.show_content(())
        scoring = Scoring(
            rows=self.source if self.source in PARTS else "full", **self.form.values()
        )

        def work(progress: Progress) -> tuple[Scores, Sheet]:
            scores = model.scores(read(part(progress, 0, 0.7)), scoring, part(progress, 0.7, 1))
            for added in scores.added:
                _ = added.decimals
            return scores, scores.sheet

        self.runner.start(work, self._show_scores)

    def _offer_parts(self, table: Table | None) -> None:
        sizes = [0, 0, 0] if table is None or not table.partition.partition else table.part_sizes
        for name, size in zip(list(PARTS)[1:], sizes, strict=True):
            self.sources[name].setEnabled(size > 0)
        if not self.sources[self.source].isEnabled():
            self.sources["full"].setChecked(True)

    def _reader(self, model: Model) -> Callable[[Progress], Table] | None:
        if self.source == "typed":
            self.typed.ask_for(model)
            frame = self.typed.frame()
            return lambda _: _typed_table(frame)
        table, path, reading = self._file, self._path, dict(self._reading)
        if self.source != "file":
            table, path = self.project.table_for(model), None
        if table is not None:
            return lambda _: table
        return None if path is None else lambda progress: load(path, progress=progress, **reading)  # type: ignore[arg-type]

    def _show_scores(self, scored: tuple[Scores, Sheet]) -> None:
        scores, sheet = scored
        self.scores, table = scores, scores.table
        if self.source == "file":
            self._file = table
        first = len(sheet.columns) - len(scores.added)
        self.preview.show_sheet(sheet, Look(cluster_column=first))
        self.preview.scrollTo(self.preview.cells.index(0, first))
        name = "" if self.source == "typed" else f" of {shorten(table.source.name)}"
        self.preview_card.hint.setText(f"{count(len(sheet), 'row')}{name}, as they will be saved")
        assert self.project.current
        notes = [] if self.source in PARTS else list(table.source.notes)
        if self.source in PARTS and self.project.is_out_of_date(self.project.current.model):
            notes.append(
                Note(
                    "out-of-date",
                    "The data has changed since this result was made, so these are its own rows.",
                )
            )
        self.show_content([*notes, *scores.notes])
        if self._save_when_scored:
            self._save_when_scored = False
            self.export()


def _typed_table(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise WorkbenchError("Type in a row to score.")
    table = load(frame, numeric=frame.columns, inputs=frame.columns)
    notes = tuple(replace(note, remedy=None) for note in table.source.notes)
    return replace(table, source=replace(table.source, notes=notes))
