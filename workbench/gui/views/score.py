"""The Score view: the rows with their scores, as they will be saved."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.core.notes import Note
from workbench.core.progress import Progress, part
from workbench.core.words import count, shorten
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_OUT, ask_to_save
from workbench.gui.exporting import export_pmml, export_sql
from workbench.gui.forms import Form
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.evaluating import EvaluateView
from workbench.gui.views.new_data import NewData
from workbench.gui.views.score_source import ScoreSource
from workbench.gui.widgets import (
    Card,
    button,
    check_box,
    column,
    holder,
    row,
)
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.basket_scores import Recommending
from workbench.results.model import Model
from workbench.results.scores import PARTS, Output, Scores, Scoring


class ScoreView(EvaluateView):
    title = "Score"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scores: Scores | None = None
        self._save_when_scored = False
        self.runner.failed.connect(self.failed)
        self.source = ScoreSource()
        self.source.changed.connect(self.redraw)
        self._follow_data()
        workspace.data_changed.connect(self._follow_data)
        self.forms: dict[type[Output], Form] = {
            kind: Form({name: each for name, each in kind.options().items() if name != "rows"})
            for kind in (Scoring, Recommending)
        }
        for form in self.forms.values():
            form.edited.connect(self.redraw)
        self.forms[Recommending].hide()
        workspace.renamed.connect(lambda: self.forms[Scoring].set_values({"names": True}))
        save_scores = button(
            "Save scores…",
            self.export,
            help="Saves the rows with their scores, as CSV, xlsx or Parquet.",
        )
        save_model = button(
            "Save model…",
            lambda: workspace.saver.save_model(self, self.result),
            help="Saves the result without its rows, to score other files later.",
        )

        self.typed_card = Card(
            "Rows to score", self.source.typed, "type over the example, and add rows below"
        )
        self.preview = SheetView(workspace, "scores", linked=True)
        # It opens at its last column, and half of a number at the left edge would mislead.
        self.preview.setHorizontalScrollMode(SheetView.ScrollMode.ScrollPerItem)
        self.far_only = check_box(
            "Far rows only",
            "Shows just the rows that are far from every center, the farthest first.",
            self._show_rows,
        )
        self.preview_card = Card("Scores", self.preview, "", self.far_only)
        self.new_data = NewData(workspace)
        self.new_data.found.connect(self._offer_far_rows)
        self.options = holder(column(self.source, *self.forms.values(), gap=7))
        self.sql = button(
            "Export SQL…",
            lambda: export_sql(workspace, self, self.result),
            help="Saves one query that scores a table inside a database.",
        )
        pmml = button(
            "Export PMML…",
            lambda: export_pmml(workspace, self, self.result),
            help="Saves the model for other scoring tools.",
        )
        self.buttons = holder(
            column(row(save_scores, save_model, gap=7), row(self.sql, pmml, gap=7), gap=7)
        )

    def can_show(self, result: Result) -> bool:
        return True

    def set_result(self, result: Result | None) -> None:
        self.scores = self.scores if result else None
        super().set_result(result)

    def show_failure(self, sentence: str) -> None:
        """Rows that are typed in stay, to be mended."""
        if self.source.kind != "typed":
            path = self.source.path
            name = path.name if path and self.source.kind == "file" else "The table"
            self.show_message(f"{name} can't be scored. The reason is on the left.")

    def build(self) -> QWidget:
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False)
        for each in (self.typed_card, self.new_data, self.preview_card):
            splitter.addWidget(each)
        splitter.setSizes([2000, 3300, 3000])
        return splitter

    def commit(self) -> None:
        self.source.typed.commit()

    def execute(self) -> None:
        self.commit()
        self.source.read_again()

    def export(self) -> None:
        self.commit()
        if self.runner.busy:
            self._save_when_scored = True
        elif (scores := self.scores) is None:
            self.failed.emit("There are no scores to save yet.")
        elif self.far_only.isChecked() and self.new_data.drift:
            self.workspace.saver.save_sheet(
                self, self._shown(scores), "far_rows", scores.scoring.exact_text
            )
        elif path := ask_to_save(self, "Save the scores", scores.file_name, TABLES_OUT):
            assert self.result
            self.workspace.saver.write_scores(
                self.result.model, scores, self.source.large_file or self._scored, path
            )

    def draw(self) -> None:
        assert self.result
        self.runner.stop()
        self.scores, self._save_when_scored, model = None, False, self.result.model
        self.new_data.compare(None, None)
        self._offer_far_rows()
        own = self.project.table_for(model)
        self.source.offer_parts(own)
        self.sql.setEnabled(isinstance(model, Model))
        for kind, form in self.forms.items():
            form.setVisible(kind is model.scoring)
        self.typed_card.setVisible(self.source.kind == "typed")
        self.tell(())
        self.preview.show_sheet(None)
        self.preview_card.hint.clear()
        if (read := self.source.reader(model, own)) is None:
            self.show_message("Choose a file to score, or type in some rows.")
            return
        form, is_own = self.forms[model.scoring], self.source.kind in PARTS
        scoring = model.scoring(rows=self.source.kind if is_own else "full", **form.values())

        def work(progress: Progress) -> tuple[Table, Scores, Sequence[Note]]:
            table = read(part(progress, 0, 0.7))
            scores = model.scores(table, scoring, part(progress, 0.7, 1))
            scores.sheet.summarized()
            return table, scores, () if is_own else model.reading_notes(table)

        self.runner.start(work, lambda found: self._show_scores(*found))

    def _follow_data(self) -> None:
        kind = self.source.kind
        self.source.follow_data(self.project.data)
        if self.source.kind != kind:
            self.redraw()

    def _show_scores(self, table: Table, scores: Scores, reading_notes: Sequence[Note]) -> None:
        assert self.result
        model, self._scored = self.result.model, table
        origin = scores.sheet.made_by("scores", model, table, **scores.scoring.changed())
        self.scores = replace(scores, sheet=origin)
        if self.source.kind == "file":
            self.source.keep_file(table)
            self.new_data.compare(self.result, table, not self.source.large_file)
        self._show_rows()
        notes = list(reading_notes)
        if self.source.large_file:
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
        name = "" if self.source.kind == "typed" else f" of {shorten(table.source.name)}"
        self.preview_card.hint.setText(
            f"{count(len(sheet), 'row' if isinstance(model, Model) else 'basket')}{name}, as "
            "they will be saved"
        )
        if sheet is not scores.sheet:
            self.preview_card.hint.setText(
                "farther from their centers than 99% of the fit's rows were"
            )
