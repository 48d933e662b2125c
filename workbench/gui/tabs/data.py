"""The Data tab."""

from collections.abc import Callable
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QPushButton, QSplitter

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Remedy
from workbench.core.words import count, shorten
from workbench.data.addresses import Address
from workbench.data.formats import DATABASE
from workbench.data.loading import load, reread
from workbench.data.partition import DEFAULT_SHARES, Partition
from workbench.data.reading import Reading
from workbench.data.samples import SAMPLES, load_sample
from workbench.data.surveys import WEIGHT
from workbench.data.table import Table
from workbench.gui.dialogs import TABLES_IN, ask_to_open
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.recent import remember
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.column_list import ROLE_HELP, ColumnList
from workbench.gui.tabs.reading_form import ReadingForm
from workbench.gui.widgets import (
    Card,
    ElidedLabel,
    button,
    check_box,
    explain,
    holder,
    label,
    row,
)
from workbench.gui.workspace import Workspace
from workbench.results import tables


class DataTab(Tab):
    manual_page = "data.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.loader)
        self.has_begun = self.project.data is not None
        # Tries again to open what was chosen, for as long as that has not worked.
        self._unread: Callable[[Reading], None] | None = None
        self.file_name = ElidedLabel("No file", "strong")
        self.reading = ReadingForm()
        self.reading.edited.connect(self._reading_changed)
        shares, seed = Partition.options().values()
        self.partition_box = check_box(shares.label, shares.help, self._partition_changed)
        self.shares = QLineEdit("/".join(map(str, DEFAULT_SHARES)))
        explain(self.shares, "Shares", shares.help)
        self.shares.editingFinished.connect(self._partition_changed)
        self.seed = Form({"partition_seed": seed})
        self.seed.edited.connect(self._partition_changed)
        self.split = label(kind="faint", wrap=True)
        partition = form_grid()
        add_row(partition, self.partition_box, self.shares)

        self.columns, self.rows = ColumnList(workspace), SheetView(workspace, "rows", linked=True)
        self.setters = [
            button(role.title(), partial(self.columns.assign, role), help=help)
            for role, help in ROLE_HELP.items()
        ]
        types = QPushButton("Type")
        types.setObjectName("menu")
        types.setMenu(self.columns.type_menu())
        explain(types, "Type", "Changes how the selected columns are read.")
        self.setters += [types, button("Weight…", self.columns.ask_for_weight, help=WEIGHT.help)]
        self.columns.selectionModel().selectionChanged.connect(self._follow_chosen_columns)
        self.columns_card = Card("Columns", self.columns, "", holder(row(*self.setters, gap=4)))
        self.splitter = QSplitter(
            Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False
        )
        self.splitter.addWidget(self.columns_card)
        self.splitter.addWidget(
            Card("Rows", self.rows, "as they stand in the file; click a heading to sort")
        )

        file = row(self.file_name, button("Open…", self.browse, help="Opens another table."))
        file.setStretch(0, 1)
        options = [
            holder(file),
            self.reading,
            holder(partition),
            self.seed,
            self.split,
        ]
        self.lay_out(options, [None], self.splitter)
        self.show_advice("Open a file, paste a table, or take a sample from the File menu.")
        self._show_partition()
        workspace.data_changed.connect(self._show_data)
        self.runner.failed.connect(self._show_failure)
        if self.project.data is not None:
            self._show_data()

    def browse(self) -> None:
        if path := ask_to_open(self, "Open a table", TABLES_IN):
            self.open_path(path)

    def open_path(self, path: Path, reading: Reading | None = None) -> None:
        reading = reading or Reading()
        self._begin(path.name, reading, path.suffix)
        self._unread = partial(self.open_path, path)
        self.workspace.open_data(
            lambda progress: load(path, progress=progress, **reading.values()),
            partial(remember, path),
        )

    def open_database(self, address: Address, reading: Reading) -> None:
        self._begin(address.shown, reading, DATABASE.suffixes[0])
        self._unread = partial(self.open_database, address)
        self.workspace.open_data(
            lambda progress: load(address, progress=progress, **reading.values())
        )

    def open_text(self, text: str, reading: Reading | None = None) -> None:
        reading = reading or Reading()
        self._begin("Pasted table", reading)
        self._unread = partial(self.open_text, text)
        self.workspace.open_data(
            lambda progress: load(StringIO(text), progress=progress, **reading.values())
        )

    def open_sample(self, name: str) -> None:
        self._begin(SAMPLES[name].title, Reading())
        self.workspace.open_data(
            partial(load_sample, name), partial(self.workspace.told.emit, SAMPLES[name].try_this)
        )

    def execute(self) -> None:
        """Read the file again. Roles, types and the partition need no Execute."""
        reading = self.reading.chosen()
        if self._unread:
            self._unread(reading)
        elif self.project.data is None:
            self.browse()
        else:
            self.workspace.edit_data(lambda table, progress: reread(table, reading, progress))

    def export(self) -> None:
        if self.project.data is None:
            self.show_error("There is nothing to export yet. Open a table first.")
        else:
            self.rows.save()

    def apply_settings(self, remedy: Remedy) -> None:
        """The one such remedy here is to give up on a file that can't be read."""
        self.error.hide()
        self._show_data()

    def offer_choice(self, option: str) -> None:
        self.reading.drop_down(option)

    def stop(self) -> None:
        super().stop()
        self._show_unread()

    def _show_failure(self, sentence: str) -> None:
        if self._unread and self.error.isHidden():
            self.show_error(sentence)
        self._show_unread()

    def _show_unread(self) -> None:
        if self._unread:
            self.show_advice("This file is not open. Change how it is read, or open another.")
        if (table := self.project.data) is None:
            return
        if self._unread and not self.error.isHidden():
            self.error.offer(Remedy(f"Back to {shorten(table.source.name, 24)}", "settings", {}))
        else:
            self._show_data()

    def _begin(self, name: str, reading: Reading, suffix: str = "") -> None:
        self.has_begun, self._unread = True, None
        self.file_name.setText(name)
        self.reading.show_unread(reading, suffix)
        self.workspace.told.emit("")

    def _reading_changed(self) -> None:
        table = self.project.data
        if self._unread or (table is not None and self.reading.chosen() != table.source.reading):
            self.execute()
        else:
            self.error.hide()

    def _partition_changed(self) -> None:
        self._show_partition()
        try:
            shares = self.shares.text() if self.partition_box.isChecked() else None
            partition = Partition(shares, **self.seed.values())  # type: ignore[arg-type]
        except WorkbenchError as error:
            self.show_error(str(error))
            return
        self.workspace.edit_data(lambda table, progress: table.with_partition(partition, progress))

    def _show_partition(self) -> None:
        on = self.partition_box.isChecked()
        self.shares.setEnabled(on)
        self.seed.setVisible(on)
        self.split.setVisible(on)

    def _show_data(self) -> None:
        table = self.project.data
        assert table is not None
        self._unread = None
        self._show_options(table)
        is_new = not self.columns.lists_the_columns_of(table)
        self.columns.show_table(table)
        shown = self.rows.unsorted
        if (
            is_new
            or shown is None
            or [each.values for each in shown.columns] != [each.values for each in table.columns]
        ):
            self.rows.show_sheet(tables.rows(table))
        self.show_content(table.reading_notes)
        self._follow_chosen_columns()
        if self.isVisible() and self.note_bar.isAncestorOf(self.focusWidget()):
            self.columns.setFocus()  # or a stray key would press a note's button
        if is_new:
            QTimer.singleShot(0, self, self._share_the_height)

    def _share_the_height(self) -> None:
        wanted = min(self.columns.full_height() + 56, int(0.6 * self.height()))
        self.splitter.setSizes([wanted, self.splitter.height() - wanted - 10])

    def _show_options(self, table: Table) -> None:
        source = table.source
        self.file_name.setText(shorten(source.name, 80))
        self.reading.show_source(source)
        self.partition_box.blockSignals(True)
        self.partition_box.setChecked(table.partition.partition is not None)
        self.partition_box.blockSignals(False)
        if shares := table.partition.partition:
            self.shares.setText("/".join(map(str, shares)))
            self.seed.set_values(table.partition.values())
        self._show_partition()
        train, validate, test = table.part_sizes
        self.split.setText(
            f"{train:,} rows to train on, {validate:,} to validate and {test:,} to test"
        )

    def _follow_chosen_columns(self) -> None:
        chosen = int(np.count_nonzero(self.columns.chosen_places()))
        for setter in self.setters:
            setter.setEnabled(chosen > 0)
        hint = (
            f"{count(chosen, 'column')} selected"
            if chosen > 1
            else "select several to change them at once"
        )
        self.columns_card.hint.setText(hint)
