"""The Transform tab's form: the kind of step, and its options."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.words import shorten
from workbench.data.loading import load
from workbench.data.staging import Step
from workbench.data.table import Table
from workbench.gui.described import describe_items
from workbench.gui.dialogs import TABLES_IN, ask_to_open
from workbench.gui.forms import Field, Form, add_row, form_grid
from workbench.gui.formula_edit import FormulaEdit
from workbench.gui.jobs import Runner
from workbench.gui.widgets import ElidedLabel, button, column, combo_box, holder, label, row
from workbench.project import Project
from workbench.results.clustering import Clustering
from workbench.results.labeling import ClustersOf, steps_to_keep
from workbench.results.model import Model
from workbench.results.steps_file import ALL_STEPS
from workbench.steps.columnwise import Columnwise
from workbench.steps.customers import Customers
from workbench.steps.formulas import Formula
from workbench.steps.joining import Join
from workbench.steps.keeping import Keep

Wanted = Callable[[Table], Sequence[Step]]
"""Makes the steps that a form asks for, on a worker."""


class StepForm(QWidget):
    edited = Signal()
    entered = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.table: Table | None = None  # the one that the step is to start from
        self.editing: Step | None = None
        self.other: Table | None = None
        self.reader = Runner(self)
        self.choice = combo_box("Step", "What to do to the table.")
        for kind in ALL_STEPS:
            self.choice.addItem(kind.title, kind.purpose)
        describe_items(self.choice)
        self.choice.setMaxVisibleItems(12)
        self.choice.currentIndexChanged.connect(self._choose)
        self.purpose = label(kind="faint", wrap=True)
        self.file_name = ElidedLabel("No file", "strong")
        browse = row(
            self.file_name,
            button("Choose…", self._browse, help="Picks the file to add columns from."),
        )
        browse.setStretch(0, 1)
        self.file = holder(browse)
        grid = form_grid()
        add_row(grid, "Step", self.choice)
        self.forms: dict[type[Step], Form] = {}
        self.editors: dict[type[Step], FormulaEdit] = {}
        self._column = column(grid, self.purpose, self.file, gap=7)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._show_kind()

    @property
    def kind(self) -> type[Step]:
        return ALL_STEPS[self.choice.currentIndex()]

    @property
    def form(self) -> Form:
        if self.kind not in self.forms:
            self.forms[self.kind] = form = self._new_form(self.kind)
            self._column.addWidget(form)
        return self.forms[self.kind]

    def start_from(self, table: Table, editing: Step | None = None) -> None:
        if self.table is not None and self.table.source.name != table.source.name:
            is_regrouped = self.table.history[0].source is table.history[0].source
            self._clear_names(Columnwise if is_regrouped else Step)
        self.table, is_other = table, editing is not None and editing is not self.editing
        self.editing = editing
        if editing and is_other:
            self.choice.blockSignals(True)
            self.choice.setCurrentIndex(ALL_STEPS.index(type(editing)))
            self.choice.blockSignals(False)
            self.other = editing.other if isinstance(editing, Join) else self.other
            self.form.set_values(editing.values())
        self._show_kind()

    def clear_formula(self) -> None:
        if self.kind in self.editors:
            self.form.set_values({"name": "", "formula": ""})

    def wanted(self, trial: bool = False) -> Wanted:
        """Raises the error of an option that is wrong or missing."""
        kind, values = self.kind, self.form.values()
        values = {name: values[name] for name in kind.relevant(values)}
        if trial and kind is Formula and not values["name"].strip():
            values["name"] = "the new column"
        latest = self.project.latest(Model)
        model = (
            self.editing.model if isinstance(self.editing, ClustersOf) else latest and latest.model
        )
        if kind is Keep and not isinstance(self.editing, Keep):
            if (rows := self._selected()) is not None:
                return partial(
                    steps_to_keep,
                    rows=rows,
                    result=model if isinstance(model, Clustering) else None,
                )
            raise WorkbenchError(
                "No rows are selected. Drag over a plot, or click a cluster's bar."
            )
        leading: dict[type, list[Any]] = {Join: [self.other], ClustersOf: [model]}
        given = leading.get(kind, [])
        step = self.editing if kind is Keep and self.editing else kind(*given, **values)
        return lambda _: [step]

    def _selected(self) -> Mask | None:
        return self.project.selected_in(self.table.source) if self.table is not None else None

    def _new_form(self, kind: type[Step]) -> Form:
        options, editors = kind.options(), {}
        if "formula" in options:
            self.editors[kind] = editor = FormulaEdit(options["formula"])
            names = button(
                "Columns and functions",
                editor.offer,
                "link",
                "Lists what a formula can hold (Ctrl+Space).",
            )
            names.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab goes from the name to the formula
            block = holder(column(row(label(options["formula"].label), None, names), editor, gap=3))
            editors["formula"] = Field(None, block, editor.toPlainText, editor.setPlainText)
        form = Form(options, editors=editors)
        form.edited.connect(self._edited)
        if editors:
            editor.textChanged.connect(lambda: form.edited.emit("formula"))
            editor.entered.connect(self.entered)
        return form

    def _choose(self) -> None:
        self._show_kind()
        self.edited.emit()

    def _edited(self) -> None:
        self._follow_values()
        self.edited.emit()

    def _show_kind(self) -> None:
        kind, form, table = self.kind, self.form, self.table
        for each in self.forms.values():
            each.setVisible(each is form and bool(each.fields))
        self.purpose.setText(kind.purpose)
        self.file.setVisible(kind is Join)
        self.file_name.setText("No file" if self.other is None else self.other.source.title)
        if table is not None:
            values = form.values()
            for name, option in kind.options().items():
                if option.column or option.default == ():
                    own = self.other if kind is Join and name != "by" else table
                    names = [] if own is None else [each.name for each in kind.offers(name, own)]
                    form.offer(name, names)
                    form.set_values({name: values[name]})
            if editor := self.editors.get(kind):
                editor.columns = list(table.by_name)
        self._follow_values()

    def _follow_values(self) -> None:
        values = self.form.values()
        self.form.show_only(self.kind.relevant(values))
        if self.kind is Customers and self.table is not None:
            guessed = Customers(**values | {"as_of": None}).guessed(self.table)
            self.form.explain_auto(
                {name: shorten(each or "none", 16) for name, each in guessed.items()}
            )

    def _clear_names(self, among: type[Step]) -> None:
        for kind, form in (each for each in self.forms.items() if issubclass(each[0], among)):
            named = {
                name: each
                for name, each in kind.options().items()
                if each.column or each.default == ()
            }
            form.set_values({name: each.default for name, each in named.items()})

    def _browse(self) -> None:
        def done(other: Table) -> None:
            self.other = other
            self.form.set_values({"other_by": (), "columns": ()})
            self._choose()

        if path := ask_to_open(self, "Choose a file to add columns from", TABLES_IN):
            self.reader.start(lambda progress: load(path, progress=progress), done)
