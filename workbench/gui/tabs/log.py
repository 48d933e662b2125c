"""The Log tab: the work as a script, and each result as a command."""

import re

from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QGuiApplication,
    QShowEvent,
    QSyntaxHighlighter,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit

from workbench.core.errors import WorkbenchError
from workbench.export.command_line import command_line
from workbench.gui.dialogs import SCRIPTS, ask_to_save
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.result_list import result_title
from workbench.gui.widgets import Card, button, column, combo_box, holder, label, row
from workbench.gui.workspace import Workspace

_LONGEST_LINE = 2000  # of those on the screen, since Qt lays a long one out slowly
_WORDS = re.compile(r"""(?P<text>"(\\.|[^"\\])*"|'(\\.|[^'\\])*')|(?P<remark>#.*)|\bwb\.[\w.]+""")


class _Colors(QSyntaxHighlighter):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor.document())
        self.editor = editor

    def highlightBlock(self, text: str) -> None:
        is_dark = self.editor.palette().text().color().lightness() > 128
        colors = {"text": ("#9a4a00", "#f0b273"), "remark": ("#667085", "#98a2b3")}
        for found in _WORDS.finditer(text):
            color = colors.get(found.lastgroup or "", ("#1d5fc4", "#8ab8ff"))[is_dark]
            self.setFormat(found.start(), len(found[0]), QColor(color))


class LogTab(Tab):
    manual_page = "projects.md"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.script, self.command = _code_box("Script"), _code_box("Command line")
        self.script.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.command.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.command.setFixedHeight(5 * self.command.fontMetrics().height() + 14)
        self._colors = _Colors(self.script)
        self.results = combo_box("Result", "The result whose command is shown.", 26)
        self.results.activated.connect(lambda place: workspace.show(self.project.results[place]))
        copy_script = button(
            "Copy", lambda: self._copy(self.project.script), help="Copies the script."
        )
        self.copy_command = button(
            "Copy command", lambda: self._copy(self._command), "link", "Copies the command."
        )
        save = button("Save script…", self.export, "primary", "Saves it as a Python file.")
        self.command_card = Card("Command line", self.command, "", self.results, self.copy_command)
        page = column(Card("Script", self.script, "Python"), self.command_card, gap=8)
        page.setStretch(0, 1)
        about = label(
            "What you click is kept as a script. Run it from a shell, and it writes the same files "
            "again.\n\nRoles and steps that you took back leave no line.",
            "faint",
            wrap=True,
        )
        self.lay_out([about, holder(row(save, copy_script, gap=7))], [None], holder(page))
        self.execute_button.hide()
        for signal in (
            workspace.data_changed,
            workspace.results_changed,
            workspace.saver.log_changed,
        ):
            signal.connect(self.execute)

    def showEvent(self, event: QShowEvent) -> None:
        self.execute()

    def execute(self) -> None:
        if not self.isVisible():
            return
        project = self.project
        if project.data is None and not project.results:
            self.show_advice("Open a table, and its first line will stand here.")
            return
        lines = project.script.splitlines()
        shown = (f"{each[:_LONGEST_LINE]} …" if each[_LONGEST_LINE:] else each for each in lines)
        self.script.setPlainText("\n".join(shown))
        self.script.verticalScrollBar().setValue(len(lines))
        self.show_content(())
        self.command_card.setVisible(project.current is not None)
        if project.current:
            self.results.clear()
            self.results.addItems([result_title(project, each) for each in project.results])
            self.results.setCurrentIndex(project.results.index(project.current))
            try:
                self._command = text = command_line(project.current.model)
            except WorkbenchError as error:
                self._command, text = "", str(error)
            self.command.setPlainText(text[: 10 * _LONGEST_LINE])
            self.copy_command.setVisible(bool(self._command))

    def export(self) -> None:
        stem = (self.project.data and self.project.data.source.stem) or "workbench"
        if path := ask_to_save(self, "Save the script", f"{stem}_script.py", SCRIPTS):
            self.workspace.saver.write_file(path, self.project.script.encode(), None)

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.workspace.told.emit("Copied.")


def _code_box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    box.setAccessibleName(name)
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(box.font().pointSizeF())
    box.setFont(font)
    return box
