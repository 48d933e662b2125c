"""The Score view: the rows with their scores, as they will be saved."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QSplitter, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress, part
from workbench.core.words import count, shorten
from workbench.data.loading import load
from workbench.data.pieces import first_piece
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_IN, TABLES_OUT, ask_to_open, ask_to_save
from workbench.gui.exporting import export_pmml, export_sql
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.reading_form import ReadingForm
from workbench.gui.tabs.typed_rows import TypedRows
from workbench.gui.views.evaluating import EvaluateView
from workbench.gui.views.new_data import NewData
from workbench.gui.widgets import (
    Card,
    Disclosure,
    button,
    check_box,
    column,
    explain,
    holder,
    label,
    row,
)
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.basket_scores import Recommending
from workbench.results.model import Model
from workbench.results.scorer import Scorer
from workbench.results.scores import PARTS, Output, Scores, Scoring
from workbench.results.streaming import can_stream

LARGE_FILE = 200 * 2**20
_SOURCES = {
    "full": "Every row of the table.",
    "train": "The rows that the partition gave to the fit.",
    "validate": "The rows that the partition held out for validation.",
    "test": "The rows that the partition held out for testing.",
    "file": "A file with the same input columns, in any order.",
    "typed": "Rows that you type in.",
}
_TITLES = PARTS | {"file": "Another file", "typed": "Rows typed in"}


class ScoreView(EvaluateView):
    title = "Score"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scores: Scores | None = None
        self._path: Path | None = None
        self._file: Table | None = None
        self._is_piece = False  # the file is large, and `_file` is only its start
        self._save_when_scored = False
        self.runner.failed.connect(self.failed)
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
            form.edited.connect(self.redraw)
        self.forms[Recommending].hide()
        self.reading_options.hide()
        save_scores = button(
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
        self.typed.edited.connect(self.redraw)
        self.typed_card = Card(
            "Rows to score", self.typed, "type over the example, and add rows below"
        )
        self.preview = SheetView(workspace, "scores", linked=True)
        self.far_only = check_box(
            "Far rows only",
            "Shows just the rows that are far from every center, the farthest first.",
            self._show_rows,
        )
        self.preview_card = Card("Scores", self.preview, "", self.far_only)
        self.new_data = NewData(workspace)
        self.new_data.found.connect(self._offer_far_rows)
        self.options = holder(column(grid, self.reading_options, *self.forms.values(), gap=7))
        exports = (
            button(
                "Export SQL…",
                lambda: export_sql(workspace, self, self.result),
                help="Saves one query that scores a table inside a database.",
            ),
            button(
                "Export PMML…",
                lambda: export_pmml(workspace, self, self.result),
                help="Saves the model for other scoring tools.",
            ),
        )
        self.buttons = holder(
            column(row(save_scores, save_model, gap=7), row(*exports, gap=7), gap=7)
        )

    def can_show(self, result: Result) -> bool:
        return True

    def set_result(self, result: Result | None) -> None:
        self.scores = self.scores if result else None
        super().set_result(result)

    def show_failure(self, sentence: str) -> None:
        """Rows that are typed in stay, to be mended."""
        if self.source != "typed":
            name = self._path.name if self._path and self.source == "file" else "The table"
            self.show_message(f"{name} can't be scored. {sentence}")

    def build(self) -> QWidget:
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False)
        for each in (self.typed_card, self.new_data, self.preview_card):
            splitter.addWidget(each)
        splitter.setSizes([2000, 3300, 3000])
        return splitter

    @property
    def source(self) -> str:
        return next(name for name, choice in self.sources.items() if choice.isChecked())

    @property
    def _large(self) -> Path | None:
        return self._path if self._is_piece and self.source == "file" else None

    def commit(self) -> None:
        self.typed.commit()

    def execute(self) -> None:
        self.commit()
        self._file = None  # it may have changed on disk
        self.redraw()

    def export(self) -> None:
        self.commit()
        if self.runner.busy:
            self._save_when_scored = True
        elif (scores := self.scores) is None:
            self.failed.emit("There are no scores to save yet.")
        elif self.far_only.isChecked() and self.new_data.drift:
            self.workspace.save_sheet(
                self, self._shown(scores), "far_rows", scores.scoring.exact_text
            )
        elif path := ask_to_save(self, "Save the scores", scores.file_name, TABLES_OUT):
            assert self.result
            self.workspace.write_scores(
                self.result.model, scores, self._large or self._scored, path
            )

    def read_again(self, changes: Mapping[str, object]) -> None:
        self.reading.set_values(changes)
        self.execute()

    def offer_choice(self, option: str) -> None:
        self.reading_options.set_open(True)
        QTimer.singleShot(0, self, lambda: self.reading.drop_down(option))  # once it has its place

    def _source_chosen(self) -> None:
        self._browse() if self.source == "file" and self._path is None else self.redraw()

    def _browse(self) -> None:
        if path := ask_to_open(self, "Choose a file to score", TABLES_IN):
            self._path, self._file = path, None
            self.reading.show_unread(Reading(), path.suffix)
            self.sources["file"].setChecked(True)
        self.redraw()

    def draw(self) -> None:
        assert self.result
        self.runner.stop()
        self.scores, self._save_when_scored, model = None, False, self.result.model
        self.new_data.compare(None, None)
        self._offer_far_rows()
        self._offer_parts(self.project.table_for(model))
        for kind, form in self.forms.items():
            form.setVisible(kind is model.scoring)
        self.reading_options.setVisible(self.source == "file")
        self.typed_card.setVisible(self.source == "typed")
        self.tell(())
        self.preview.show_sheet(None)
        self.preview_card.hint.clear()
        if (read := self._reader(model)) is None:
            self.show_message("Choose a file to score, or type in some rows.")
            return
        form = self.forms[model.scoring]
        scoring = model.scoring(
            rows=self.source if self.source in PARTS else "full", **form.values()
        )

        def work(progress: Progress) -> tuple[Table, Scores]:
            table = read(part(progress, 0, 0.7))
            scores = model.scores(table, scoring, part(progress, 0.7, 1))
            scores.sheet.summarized()
            return table, scores

        self.runner.start(work, lambda found: self._show_scores(*found))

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
        elif path is not None:
            was_piece, self._is_piece = self._is_piece, False
            with suppress(WorkbenchError):  # reading it will say why
                self._is_piece = can_stream(model, path, LARGE_FILE)
            table = table if was_piece == self._is_piece else None
        if table is not None:
            return lambda _: table
        if path is not None and self._is_piece:
            return lambda progress: first_piece(path, Reading(**reading), progress)
        return None if path is None else partial(model.load_to_score, path, **reading)

    def _show_scores(self, table: Table, scores: Scores) -> None:
        assert self.result
        model, self._scored = self.result.model, table
        origin = scores.sheet.made_by("scores", model, table, **scores.scoring.changed())
        self.scores = replace(scores, sheet=origin)
        if self.source == "file":
            self._file = table
            self.reading.show_source(table.source, self.reading.chosen())
            self.new_data.compare(self.result, table, not self._is_piece)
        self._show_rows()
        notes = [] if self.source in PARTS else model.reading_notes(table)
        if self._large:
            text = (
                f"This file is large, so these are its first {len(table):,} rows. Save scores "
                "goes through all of it."
            )
            notes.insert(0, Note("sampled", text))
        self.tell([*notes, *scores.notes])
        if self._save_when_scored:
            self._save_when_scored = False
            self.export()

    def _offer_far_rows(self) -> None:
        drift = self.new_data.drift
        self.far_only.setVisible(bool(drift and len(drift.far_rows)))
        self.far_only.setText(f"Only the {count(len(drift.far_rows), 'far row')}" if drift else "")
        if drift and self.far_only.isChecked():
            self.far_only.setChecked(bool(len(drift.far_rows)))
            self._show_rows()

    def _shown(self, scores: Scores) -> Sheet:
        drift = self.far_only.isChecked() and self.new_data.drift
        return replace(scores.sheet, rows=drift.far_rows) if drift else scores.sheet

    def _show_rows(self) -> None:
        if (scores := self.scores) is None or self.result is None:
            return
        model, sheet, table = self.result.model, self._shown(scores), scores.table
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
        if sheet is not scores.sheet:
            self.preview_card.hint.setText(
                "farther from their centers than 99% of the fit's rows were"
            )


def _typed_table(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise WorkbenchError("Type in a row to score.")
    table = load(frame, inputs=frame.columns)
    notes = tuple(replace(note, remedy=None) for note in table.source.notes)
    return replace(table, source=replace(table.source, notes=notes))
