"""Asking a question, or for a file in the folder that was used last."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from workbench.data.formats import FORMATS

_ENDINGS = [*(suffix for each in FORMATS for suffix in each.suffixes), ".RData"]
TABLES_IN = [f"Tables ({' '.join(f'*{each}' for each in _ENDINGS)})", "All files (*)"]
TABLES_OUT = ["CSV (*.csv)", "Excel workbook (*.xlsx)", "Parquet (*.parquet)"]
PICTURES = ["PNG picture (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"]
STEP_LISTS = ["Steps (*.json)"]
REPORTS = ["Web page (*.html)", "PDF document (*.pdf)"]
MODELS = ["Models (*.json)"]
Answers = Mapping[str, Callable[[], object] | None]
PROJECT_SUFFIX = ".mwb"
PROJECTS = [f"Projects (*{PROJECT_SUFFIX})"]
OPENABLE = [
    TABLES_IN[0].replace("Tables (", "Tables and projects (*.mwb "),
    *PROJECTS,
    TABLES_IN[1],
]
QUERIES, PMML, SCRIPTS = ["SQL (*.sql)"], ["PMML (*.pmml)"], ["Python (*.py)"]


def preferences() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mining-workbench", "window"
    )


def ask_to_open(parent: QWidget, title: str, kinds: list[str]) -> Path | None:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kinds: list[str]) -> Path | None:
    dialog = _dialog(parent, title, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def use_suffix_of(kind: str) -> None:
        dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

    use_suffix_of(kinds[0])
    dialog.filterSelected.connect(use_suffix_of)
    dialog.selectFile(re.sub(r'[<>:"/\\|?*]', "_", name))
    return _answer(dialog)


def ask(parent: QWidget, question: str, detail: str, answers: Answers) -> None:
    """Of three answers, the first is the default, the second loses work, and Esc is the last."""
    box, role = QMessageBox(parent), QMessageBox.ButtonRole
    box.setWindowTitle("Mining Workbench")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setInformativeText(detail)
    roles = (role.AcceptRole, role.DestructiveRole, role.RejectRole)
    buttons = {box.addButton(text, own): text for text, own in zip(answers, roles, strict=True)}
    for each, text in buttons.items():
        each.setAccessibleName(text)
    box.setDefaultButton(next(iter(buttons)))

    def answered() -> None:
        box.deleteLater()
        if then := answers[buttons.get(box.clickedButton(), list(answers)[-1])]:  # type: ignore[call-overload]
            then()

    box.finished.connect(answered)
    box.open()


def _dialog(parent: QWidget, title: str, kinds: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))))
    dialog.setNameFilters(kinds)
    return dialog


def _answer(dialog: QFileDialog) -> Path | None:
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        preferences().setValue("folder", str(chosen.parent))
    return chosen
