"""Which rows the Score view scores: a part of the table, another file, or rows typed in."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.data.loading import load
from workbench.data.pieces import first_piece
from workbench.data.reading import Reading
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_IN, ask_to_open
from workbench.gui.forms import add_row, form_grid
from workbench.gui.tabs.reading_form import ReadingForm
from workbench.gui.tabs.typed_rows import TypedRows
from workbench.gui.widgets import Disclosure, button, column, explain, holder, label, row
from workbench.results.scorer import Scorer
from workbench.results.scores import PARTS
from workbench.results.streaming import can_stream

LARGE_FILE = 200 * 2**20
_HELP = {
    "full": "Every row of the table.",
    "train": "The rows that the partition gave to the fit.",
    "validate": "The rows that the partition held out for validation.",
    "test": "The rows that the partition held out for testing.",
    "file": "A file with the same input columns, in any order.",
    "typed": "Rows that you type in.",
}
_TITLES = PARTS | {"file": "Another file", "typed": "Rows typed in"}


class ScoreSource(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._file: Table | None = None
        self._table_place: tuple[Path | None, str] | None = None
        self._is_piece = False  # the file is large, and `_file` is only its start
        self._choices = {name: QRadioButton(title) for name, title in _TITLES.items()}
        self.choose_file = button("Choose…", self._browse, "link", "Picks the file to score.")
        group, radios = QButtonGroup(self), column(gap=2)
        for name, choice in self._choices.items():
            explain(choice, _TITLES[name], _HELP[name])
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            group.addButton(choice)
            radios.addLayout(row(choice, None, self.choose_file) if name == "file" else row(choice))
        self._choices["full"].setChecked(True)
        group.buttonClicked.connect(self._follow_choice)
        caption, grid = label("Data"), form_grid()
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setContentsMargins(0, 2, 0, 0)
        add_row(grid, caption, holder(radios))
        self._reading = ReadingForm()
        self._reading.edited.connect(self.read_again)
        self._reading_options = Disclosure("How to read the file", self._reading)
        self.setLayout(column(grid, self._reading_options, gap=7))
        self._reading_options.hide()
        self.typed = TypedRows()
        self.typed.edited.connect(self.changed)

    @property
    def kind(self) -> str:
        return next(name for name, choice in self._choices.items() if choice.isChecked())

    @property
    def large_file(self) -> Path | None:
        """The file, if only its start is shown."""
        return self.path if self._is_piece and self.kind == "file" else None

    def read_again(self) -> None:
        self._file = None  # it may have changed on disk
        self.changed.emit()

    def read_with(self, changes: Mapping[str, object]) -> None:
        self._reading.set_values(changes)
        self.read_again()

    def offer_choice(self, option: str) -> None:
        self._reading_options.set_open(True)
        QTimer.singleShot(0, self, lambda: self._reading.drop_down(option))  # once it has its place

    def follow_data(self, table: Table | None) -> None:
        """A table that was just opened is the one to score, whatever was chosen before."""
        if table is not None and (place := table.history[0].source.place) != self._table_place:
            self._table_place = place
            self._choices["full"].setChecked(True)

    def offer_parts(self, table: Table | None) -> None:
        sizes = [0, 0, 0] if table is None or not table.partition.partition else table.part_sizes
        for name, size in zip(list(PARTS)[1:], sizes, strict=True):
            self._choices[name].setEnabled(size > 0)
        if not self._choices[self.kind].isEnabled():
            self._choices["full"].setChecked(True)
        self._reading_options.setVisible(self.kind == "file")

    def reader(self, model: Scorer, own: Table | None) -> Callable[[Progress], Table] | None:
        """A job that gives the rows. `own` is the model's own table."""
        if self.kind == "typed":
            self.typed.ask_for(model)
            frame = self.typed.frame()
            return lambda _: _typed_table(frame)
        if self.kind == "file":
            return self._file_reader(model, self.path) if self.path else None
        return None if own is None else lambda _: own

    def keep_file(self, table: Table) -> None:
        self._file = table
        self._reading.show_source(table.source, self._reading.chosen())

    def _file_reader(self, model: Scorer, path: Path) -> Callable[[Progress], Table]:
        table, reading = self._file, self._reading.values()
        was_piece, self._is_piece = self._is_piece, False
        with suppress(WorkbenchError):  # reading it will say why
            self._is_piece = can_stream(model, path, LARGE_FILE)
        if table is not None and was_piece == self._is_piece:
            return lambda _: table
        if self._is_piece:
            return lambda progress: first_piece(path, Reading(**reading), progress)
        return partial(model.load_to_score, path, **reading)

    def _follow_choice(self) -> None:
        if self.kind == "file" and self.path is None:
            self._browse()
        else:
            self.changed.emit()

    def _browse(self) -> None:
        if path := ask_to_open(self, "Choose a file to score", TABLES_IN):
            self.path, self._file = path, None
            self._reading.show_unread(Reading(), path.suffix)
            self._choices["file"].setChecked(True)
        self.changed.emit()


def _typed_table(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise WorkbenchError("Type in a row to score.")
    table = load(frame, inputs=frame.columns)
    notes = tuple(replace(note, remedy=None) for note in table.source.notes)
    return replace(table, source=replace(table.source, notes=notes))
