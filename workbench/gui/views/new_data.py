"""How a scored file differs from the rows of the fit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.algorithms.refitting import refit
from workbench.assessing.drift import CHANGED, SHIFTED, Drift
from workbench.core.progress import Progress, part
from workbench.core.words import figure, percent
from workbench.data.table import Table
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.widgets import Card, button, column, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.assessment_sheets import shares_sheet, shifts_sheet
from workbench.results.centers import NearestCenter
from workbench.results.model import Model

_SHADES = {"steady": 0.0, "shifted": 0.4, "changed": 1.0}
_INDEX_HELP = f"The population stability index: shifted from {SHIFTED}, and changed from {CHANGED}."


class NewData(QWidget):
    found = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.runner = workspace, Runner(self)
        self.runner.failed.connect(workspace.failed)
        self.drift: Drift | None = None
        self.verdict = label(kind="strong", wrap=True)
        self.refit = button(
            "Refit on this file",
            self._refit,
            help="Starts from the old centers, and keeps the clusters' numbers, names and colors.",
        )
        self.shares, self.shifts = SheetView(workspace, "shares"), SheetView(workspace, "shifts")
        head = row(self.verdict, self.refit)
        head.setStretch(0, 1)
        tables = row(
            Card("Shares", self.shares, "of the fit's rows, and of these"),
            Card("Columns", self.shifts, "the most shifted first"),
        )
        tables.setStretch(0, 3)
        tables.setStretch(1, 4)
        self.setLayout(column(Card("New data", holder(head)), tables, gap=8))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.hide()

    def compare(self, result: Result | None, table: Table | None, is_whole: bool = True) -> None:
        self.refit.setVisible(is_whole)
        self.runner.stop()
        self.drift = None
        self.hide()
        model = result and result.model
        if isinstance(model, Model) and isinstance(model.rule, NearestCenter) and table is not None:
            self._compared = model, table
            self.runner.start(lambda progress: model.drift(table, progress), self._show)

    def _show(self, drift: Drift) -> None:
        self.drift, model = drift, self._compared[0]
        self.verdict.setText(str(drift))
        moved = np.clip(5 * (drift.shares["now"] - drift.shares["then"]).to_numpy(), -1, 1)
        self.shares.show_sheet(
            shares_sheet(model, drift).made_by("shares", *self._compared),
            Look(0, {2: percent, 3: percent}, {3: moved}, second=1),
        )
        formats: dict[int, Callable[[float], str]] = {
            2: partial(figure, decimals=2),
            3: figure,
            4: figure,
            5: percent,
            6: percent,
        }
        shades = np.array([_SHADES[each] for each in drift.columns["verdict"]])
        self.shifts.show_sheet(
            shifts_sheet(model, drift).made_by("shifts", *self._compared),
            Look(None, formats, {1: shades}, {2: _INDEX_HELP}, wide=1),
        )
        self.show()
        self.found.emit()

    def _refit(self) -> None:
        model, table = self._compared

        def work(progress: Progress) -> Result:
            fitted = refit(model, table, part(progress, 0, 0.9)).summarized(part(progress, 0.9, 1))
            return Result(fitted, file_name=f"refitted on {table.source.name}")

        def done(result: Result) -> None:
            self.workspace.show(result)
            self.workspace.told.emit(
                " ".join(
                    [
                        "Refitted. The old result is still in the list.",
                        *(note.text for note in result.model.notes if note.kind == "moved"),
                    ]
                )
            )

        self.runner.start(work, done)
