"""The Transform tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import count, figure
from workbench.data.plans import Entry, plan_of, replanned, with_entries
from workbench.data.sheet import Sheet, prepared_sheet
from workbench.data.staging import Step
from workbench.data.table import Table
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.step_form import StepForm
from workbench.gui.tabs.step_list import StepList
from workbench.gui.views.preview import Preview
from workbench.gui.widgets import Card, button, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.results.steps_file import ALL_STEPS
from workbench.steps.customers import Customers
from workbench.steps.grouping import Group
from workbench.steps.keeping import Keep
from workbench.steps.language import FormulaError
from workbench.steps.ordering import natural_place, with_new_steps

_TYPING_MS = 200


@dataclass(frozen=True, eq=False)
class _Trial:
    start: Table
    steps: Sequence[Step]
    after: Table


class TransformTab(Tab):
    manual_page = "transform.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.loader)
        self._table: Table | None = None  # the one that is shown
        self._trial: _Trial | None = None
        self._is_fresh = False  # the form has not been touched since its step was taken
        self._edits, self._is_touched = 0, False
        self._newest = 0  # the number of the step that was taken last
        self.trier, self.lister = Runner(self), Runner(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._try)
        self.steps, self.form = StepList(workspace), StepForm(self.project)
        self.steps.chosen.connect(self._choose_step)
        self.form.edited.connect(self._edited)
        self.form.entered.connect(self.execute)
        for runner in (self.trier, self.lister, self.form.reader):
            runner.failed.connect(self.show_error)
        self.heading = label("New step", "strong")
        self.new = button(
            "New step",
            self.steps.list.clearSelection,
            "link",
            "Leaves this step as it is, and starts another.",
        )
        self.preview, self.rows = Preview(workspace), SheetView(workspace, "prepared", linked=True)
        self.rows_card = Card("Prepared table", self.rows)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False)
        splitter.addWidget(self.preview)
        splitter.addWidget(self.rows_card)
        splitter.setSizes([3000, 2000])
        self.lay_out([holder(row(self.heading, None, self.new)), self.form], [self.steps], splitter)
        self.new.hide()
        self.show_advice("Open a table on the Data tab first.")
        workspace.data_changed.connect(self._follow_data)
        workspace.selection_changed.connect(self._follow_selection)

    def take(self, kind: type[Step]) -> None:
        """Add a step that needs no options."""
        self.steps.list.clearSelection()
        self.form.choice.setCurrentIndex(ALL_STEPS.index(kind))
        self.execute()

    def execute(self) -> None:
        editing, trial = self.form.editing, self._trial
        try:
            if self.project.data is None:
                raise WorkbenchError("There is no data yet. Open a table first.")
            wanted = self.form.wanted()
        except WorkbenchError as error:
            self.show_error(str(error))
            return

        def edit(table: Table, progress: Progress) -> Table:
            plan = plan_of(table)
            place = next((at for at, entry in enumerate(plan) if entry.step is editing), len(plan))
            steps = wanted(table.history[place])
            if place < len(plan):
                entries = [Entry(step, plan[place].marks) for step in steps]
                return replanned(table, with_entries(plan, place, place + 1, entries), progress)
            if _ends_with(table, steps):
                raise WorkbenchError(
                    "That is the last step already. Change the options, or choose another step."
                )
            if trial and trial.start is table and trial.steps == steps:
                return trial.after
            return replanned(table, with_new_steps(table, steps), progress)

        self._typing.stop()
        self.workspace.edit_data(edit)
        self.workspace.once_data_settles(partial(self._finish, self._edits))
        if not self.trier.busy and trial is None:
            self._try()  # which underlines an error in a formula

    def export(self) -> None:
        if self.project.data is None:
            self.show_error("There is nothing to export yet. Open a table first.")
        else:
            self.workspace.saver.save_sheet(self, prepared_sheet(self.project.data), "prepared")

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._follow_data()

    def _finish(self, edits: int) -> None:
        if edits != self._edits:
            return  # the form is already being filled in for another
        self.form.clear_formula()
        self.steps.list.clearSelection()
        if self.form.kind in (Group, Customers):
            self.form.choice.setCurrentIndex(0)  # its columns are those of the table before
        self._is_fresh, self._is_touched = True, False
        self._try()

    def _follow_data(self) -> None:
        if (table := self.project.data) is None or not self.isVisible():
            self._trial = None
            return
        if table is not self._table:
            old = set(map(id, () if self._table is None else self._table.steps))
            new = [number for number, step in enumerate(table.steps, 1) if id(step) not in old]
            self._is_fresh, self._newest = (
                bool(table.stage) and not self._is_touched,
                max(new, default=len(table.steps)),
            )
            self._table = table
            self.steps.refill()
            self.lister.start(lambda _: prepared_sheet(table).summarized(), self._show_rows)
        self._start_form()

    def _follow_selection(self) -> None:
        if self.isVisible() and self.form.kind is Keep and self.project.selection:
            self._edited()

    def _choose_step(self) -> None:
        if self.steps.place is None:
            self.form.clear_formula()
        self._is_fresh = self.steps.place is None
        self.error.hide()
        self._start_form()

    def _start_form(self) -> None:
        table, place = self._table, self.steps.place
        assert table is not None
        self.heading.setText("New step" if place is None else f"Editing step {place + 1}")
        self.new.setVisible(place is not None)
        if place is None:
            self.form.start_from(table)
        else:
            self.form.start_from(table.history[place], table.steps[place])
        self._try()

    def _edited(self) -> None:
        self._is_fresh, self._is_touched, self._trial = False, True, None
        self._edits += 1
        self.error.hide()
        self._typing.start()

    def _try(self) -> None:
        """Show what the form's step would do or, if it is no new one, what it did."""
        self._typing.stop()
        self.trier.stop()
        self._trial = None
        table, start, place = self._table, self.form.table, self.steps.place
        if table is None or start is None:
            return
        if self._is_fresh and place is None and table.stage:
            self._show_taken(self._newest)
            return
        try:
            wanted = self.form.wanted(trial=True)
        except WorkbenchError as error:
            self._show_failure(error)
            return

        def work(progress: Progress) -> _Trial | WorkbenchError | int:
            try:
                steps = wanted(start)
                if place is not None and list(steps) == [table.steps[place]]:
                    return place + 1
                if place is None and _ends_with(table, steps):
                    return len(table.steps)
                before = (
                    start if place is not None else table.history[natural_place(table, steps[0])]
                )
                return _Trial(before, steps, before.transform(*steps, progress=progress))
            except WorkbenchError as error:
                return error

        if self.preview.is_built:
            self.preview.card.hint.setText("working out the next preview…")
        self.trier.start(work, self._show_trial)

    def _show_trial(self, found: _Trial | WorkbenchError | int) -> None:
        if isinstance(found, WorkbenchError):
            self._show_failure(found)
        elif isinstance(found, int):
            self._show_taken(found)
        else:
            self._trial, stage = found, found.after.stage
            assert stage
            does = "adds it" if self.steps.place is None else "makes the change"
            if (
                self._table is not None
                and self.steps.place is None
                and found.start is not self._table
            ):
                later = self._table.steps[len(found.start.steps)]
                does = f"puts it before {later.title}, to read the original units"
            self.preview.show_stage(
                found.after,
                f"Preview: {stage.step.title}",
                f"gray before, blue after; Execute {does}",
            )
            self.show_content(stage.notes)

    def _show_taken(self, number: int) -> None:
        assert self._table is not None
        after = self._table.history[number]
        assert after.stage
        self.preview.show_stage(
            after, f"Step {number}: {after.stage.step.title}", "gray before, blue after"
        )
        others = (stage for stage in reversed(self._table.stages) if stage is not after.stage)
        self.show_content(
            [*after.stage.notes, *(note for stage in others for note in stage.notes if note.remedy)]
        )

    def _show_failure(self, error: WorkbenchError) -> None:
        editor = self.form.editors.get(self.form.kind)
        if editor and isinstance(error, FormulaError):
            editor.underline(error.start, error.end)
        self.preview.say(str(error))
        self.show_content(())

    def _show_rows(self, sheet: Sheet) -> None:
        assert self._table is not None
        columns = self._table.columns
        helps = {place: each.label for place, each in enumerate(columns) if each.change}
        unitless = (
            place
            for place, each in enumerate(sheet.columns)
            if 0 < each.decimals < 2 and each.is_computed
        )
        self.rows.show_sheet(
            sheet, Look(formats=dict.fromkeys(unitless, partial(figure, decimals=2)), help=helps)
        )
        steps = len(self._table.steps)
        after = (
            f"after {count(steps, 'step')}, as the methods see them"
            if steps
            else "with no steps yet"
        )
        self.rows_card.hint.setText(f"{count(len(sheet), 'row')} {after}")


def _ends_with(table: Table, steps: Sequence[Step]) -> bool:
    return list(table.steps[-len(steps) :]) == list(steps)
