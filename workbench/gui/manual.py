"""The manual, from the installed copy."""

from importlib.resources import files

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from workbench.gui.widgets import column


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mining Workbench manual")
        self.browser = QTextBrowser()
        self.browser.document().setDocumentMargin(24)
        self.setLayout(column(self.browser))
        self.resize(820, 640)

    def show_page(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(str(files("workbench.docs") / name)))
        self.show()
        self.raise_()
