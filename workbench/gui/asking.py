"""Small dialogs with a form: a database to open, and the engine that a query is for."""

from collections.abc import Callable
from typing import ClassVar, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QWidget

from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.progress import Progress
from workbench.data.addresses import Address
from workbench.data.reading import Reading
from workbench.export.targets import Target
from workbench.gui.dialogs import preferences
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.jobs import Runner
from workbench.gui.notes import ErrorBox
from workbench.gui.widgets import button, column, explain, holder, label, row


class FormDialog(QDialog):
    letters: ClassVar[int] = 27

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(self.letters * self.fontMetrics().height())
        self.error = ErrorBox()

    def lay_out(self, heading: str, advice: str, editor: QWidget, *extras: QWidget) -> None:
        self.done_button = button("OK", self._finish, "primary")
        self.done_button.setDefault(True)
        page = column(
            label(heading, "strong", wrap=True),
            label(advice, "faint", wrap=True),
            editor,
            self.error,
            row(*extras, None, button("Cancel", self.reject), self.done_button, gap=6),
        )
        page.setContentsMargins(16, 14, 16, 14)
        self.setLayout(page)
        self.error.hide()
        editor.setFocus()

    def take(self) -> None:
        """Act on the answer and accept, or raise."""
        raise NotImplementedError

    def show_error(self, sentence: str) -> None:
        self.error.show_sentence(sentence)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _finish(self) -> None:
        try:
            self.take()
        except WorkbenchError as error:
            self.show_error(str(error))


class TargetDialog(FormDialog):
    def __init__(self, parent: QWidget, start: Target, then: Callable[[Target], object]) -> None:
        super().__init__(parent, "Export SQL")
        self._then, self.form = then, Form(Target.options())
        self.form.set_values(start.values())
        advice = "One query prepares each row as the fit did, and gives it its cluster."
        self.lay_out("Score inside a database", advice, self.form)

    def take(self) -> None:
        target = Target(**self.form.values())
        self.accept()
        self._then(target)


class DatabaseDialog(FormDialog):
    letters = 34

    def __init__(
        self, parent: QWidget, address: Address | None, then: Callable[[Address, Reading], object]
    ) -> None:
        super().__init__(parent, "Open a database")
        self._then, self.runner = then, Runner(self)
        self.runner.failed.connect(self.show_error)
        self.finished.connect(self.runner.stop)
        self.address = QLineEdit(
            address.shown if address else str(preferences().value("database", ""))
        )
        self.address.setPlaceholderText("postgresql://user@host:5432/database")
        explain(self.address, "Address", "Any SQLAlchemy address.")
        self._given = address
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        explain(self.password, "Password", "It is kept only until the table is closed.")
        self.form = Form({name: Reading.options()[name] for name in ("table", "query", "sample")})
        self._tables = cast(QComboBox, self.form.fields["table"].editor)
        self._tables.setItemText(0, "Connect to list them")
        grid = form_grid()
        add_row(grid, "Address", self.address)
        add_row(grid, "Password", self.password)
        connect = button("Connect", self._connect, help="Lists the database's tables.")
        advice = "Nothing is written to it, and the password is never saved."
        self.lay_out(
            "Read a table or a query", advice, holder(column(grid, self.form, gap=7)), connect
        )
        self.address.setFocus()

    def take(self) -> None:
        address, reading = self._address(), Reading(**self.form.values())
        if not (reading.table or reading.query):
            self._connect()
            return
        preferences().setValue("database", address.shown)
        self.accept()
        self._then(address, reading)

    def _address(self) -> Address:
        address = Address.of(self.address.text(), self.password.text())
        if not address.shown:
            raise SettingError("Give an address, such as postgresql://user@host:5432/database.")
        if address == self._given and not self.password.text() and not address.password:
            return self._given
        self._given = address
        self.address.setText(address.shown)
        return address

    def _connect(self) -> None:
        def work(progress: Progress) -> list[str]:
            from workbench.data.databases import table_names

            return table_names(address)

        def offer(names: list[str]) -> None:
            self.form.offer("table", names)
            self.form.set_values({"table": next(iter(names), None)})
            self._tables.setItemText(0, "Choose one" if names else "There are none")

        self.error.hide()
        try:
            address = self._address()
        except WorkbenchError as error:
            self.show_error(str(error))
        else:
            self.runner.start(work, offer)
