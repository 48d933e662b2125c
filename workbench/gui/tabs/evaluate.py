"""The Evaluate tab: scoring."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress, part
from workbench.core.words import count, shorten
from workbench.data.loading import load
from workbench.data.reading import Reading
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_IN, TABLES_OUT, ask_to_open, ask_to_save
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.reading_form import ReadingForm
from workbench.gui.tabs.result_list import result_title
from workbench.gui.tabs.typed_rows import TypedRows
from workbench.gui.widgets import (
    Card,
    Disclosure,
    button,
    column,
    combo_box,
    explain,
    holder,
    label,
    row,
)
from workbench.gui.workspace import Workspace
from workbench.results.basket_scores import Recommending
from workbench.results.model import Model
from workbench.results.scorer import Scorer
from workbench.results.scores import PARTS, Output, Scores, Scoring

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
        self._file: Table | None = None
        self._save_when_scored = False
        self.results = combo_box("Result", "The clustering or the rules to score with.")
        self.results.activated.connect(lambda place: workspace.show(self.project.results[place]))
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
        add_row(grid, None, self.results)
        caption = label("Data")
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setContentsMargins(0, 2, 0, 0)
        add_row(grid, caption, holder(radios))
        self.reading = ReadingForm()
        self.reading.edited.connect(self.execute)
        self.reading_options = Disclosure("How to read the file", self.reading)
        self.forms: dict[type[Output], Form] = {
            kind: Form({name: each for name, each in kind.options().items() if name != "rows"})
            for kind in (Scoring, Recommending)
        }
        for form in self.forms.values():
            form.edited.connect(self._refresh)
        self.forms[Recommending].hide()
        self.reading_options.hide()
        self.save_button = button(
            "Save scores…",
            self.export,
            help="Saves the rows with their scores, as CSV, xlsx or Parquet.",
        )
        save_model = button(
            "Save model…",
            lambda: workspace.save_model(self, self.result),
            help="Saves the result without its rows, to score other files later.",
        )

        self.typed = TypedRows()
        self.typed.edited.connect(self._refresh)
        self.typed_card = Card(
            "Rows to score", self.typed, "type over the example, and add rows below"
        )
        self.preview = SheetView(workspace, "scores", linked=True)
        self.preview_card = Card("Scores", self.preview)
        content = column(self.typed_card, self.preview_card)
        content.setStretch(0, 2)
        content.setStretch(1, 3)
        self.lay_out(
            [holder(grid), self.reading_options, *self.forms.values()],
            [holder(row(self.save_button, save_model, gap=7)), None],
            holder(content),
        )
        workspace.results_changed.connect(self._refresh)
        workspace.data_changed.connect(self._refresh)

    @property
    def source(self) -> str:
        return next(name for name, choice in self.sources.items() if choice.isChecked())

    def execute(self) -> None:
        self.typed.commit()
        self._file = None  # it may have changed on disk
        self._refresh()

    def export(self) -> None:
        self.typed.commit()
        if self.runner.busy:
            self._save_when_scored = True
        elif (scores := self.scores) is None:
            self.show_error("There are no scores to save yet.")
        elif path := ask_to_save(self, "Save the scores", scores.file_name, TABLES_OUT):
            self.workspace.write_sheet(scores.sheet, path, scores.scoring.exact_text)

    def apply(self, remedy: Remedy) -> None:
        if remedy.target == "reading":
            self.reading.set_values(remedy.changes)
            self.execute()
        else:
            super().apply(remedy)

    def offer_choice(self, option: str) -> None:
        self.reading_options.set_open(True)
        QTimer.singleShot(0, self, lambda: self.reading.drop_down(option))  # once it has its place

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def _source_chosen(self) -> None:
        self._browse() if self.source == "file" and self._path is None else self._refresh()

    def _browse(self) -> None:
        if path := ask_to_open(self, "Choose a file to score", TABLES_IN):
            self._path, self._file = path, None
            self.reading.show_unread(Reading(), path.suffix)
            self.sources["file"].setChecked(True)
        self._refresh()

    def _refresh(self) -> None:
        self.runner.stop()
        self.scores, self._save_when_scored = None, False
        if not self.isVisible():
            return
        self.error.hide()
        results, current = self.project.results, self.project.current
        self.results.clear()
        self.results.addItems([result_title(self.project, each) for each in results])
        if current is None:
            self.show_advice(
                "Make a result on Cluster or Associate, or open a model from the File menu."
            )
            return
        self.results.setCurrentIndex(results.index(current))
        model = current.model
        self._offer_parts(self.project.table_for(model))
        for kind, form in self.forms.items():
            form.setVisible(kind is model.scoring)
        self.reading_options.setVisible(self.source == "file")
        self.typed_card.setVisible(self.source == "typed")
        self.preview.show_sheet(None)
        self.preview_card.hint.clear()
        if (read := self._reader(model)) is None:
            self.show_advice("Choose a file to score, or type in some rows.")
            return
        self.show_content(())
        form = self.forms[model.scoring]
        scoring = model.scoring(
            rows=self.source if self.source in PARTS else "full", **form.values()
        )

        def work(progress: Progress) -> Scores:
            scores = model.scores(read(part(progress, 0, 0.7)), scoring, part(progress, 0.7, 1))
            scores.sheet.summarized()
            return scores

        self.runner.start(work, self._show_scores)

    def _offer_parts(self, table: Table | None) -> None:
        sizes = [0, 0, 0] if table is None or not table.partition.partition else table.part_sizes
        for name, size in zip(list(PARTS)[1:], sizes, strict=True):
            self.sources[name].setEnabled(size > 0)
        if not self.sources[self.source].isEnabled():
            self.sources["full"].setChecked(True)

    def _reader(self, model: Scorer) -> Callable[[Progress], Table] | None:
        if self.source == "typed":
            self.typed.ask_for(model)
            frame = self.typed.frame()
            return lambda _: _typed_table(frame)
        table, path, reading = self._file, self._path, self.reading.values()
        if self.source != "file":
            table, path = self.project.table_for(model), None
        if table is not None:
            return lambda _: table
        return (
            None
            if path is None
            else lambda progress: model.load_to_score(path, progress, **reading)
        )

    def _show_scores(self, scores: Scores) -> None:
        assert self.result
        model, sheet = self.result.model, scores.sheet
        self.scores, table = scores, scores.table
        if self.source == "file":
            self._file = table
            self.reading.show_source(table.source, self.reading.chosen())
        first = len(sheet.columns) - scores.added
        self.preview.show_sheet(
            sheet, Look(cluster_column=first if isinstance(model, Model) else None)
        )
        self.preview.exact_text = scores.scoring.exact_text
        for place in (len(sheet.columns) - 1, first) if isinstance(model, Model) else (0,):
            self.preview.scrollTo(self.preview.cells.index(0, place))
        name = "" if self.source == "typed" else f" of {shorten(table.source.name)}"
        self.preview_card.hint.setText(
            f"{count(len(sheet), 'row' if isinstance(model, Model) else 'basket')}{name}, as "
            "they will be saved"
        )
        notes = [] if self.source in PARTS else model.reading_notes(table)
        if self.source in PARTS and self.project.is_out_of_date(model):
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
    table = load(frame, inputs=frame.columns)
    notes = tuple(replace(note, remedy=None) for note in table.source.notes)
    return replace(table, source=replace(table.source, notes=notes))
