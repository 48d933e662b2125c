"""Asking for a file, in the folder that was used last."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.data.formats import FORMATS

_ENDINGS = [*(suffix for each in FORMATS for suffix in each.suffixes), ".RData"]
TABLES_IN = [f"Tables ({' '.join(f'*{each}' for each in _ENDINGS)})", "All files (*)"]
TABLES_OUT = ["CSV (*.csv)", "Excel workbook (*.xlsx)", "Parquet (*.parquet)"]
PICTURES = ["PNG picture (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"]
STEP_LISTS = ["Steps (*.json)"]
REPORTS = ["Web page (*.html)", "PDF document (*.pdf)"]
MODELS = ["Models (*.json)"]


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
