"""The manual, from the installed copy."""

import re
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
    QTextTableFormat,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workbench.gui.widgets import action, row
from workbench.plots.theme import current_theme

_FOLDER = Path(str(files("workbench.docs")))
_MARGIN, _PICTURE_WIDTH = 24, 760


def pages() -> dict[str, str]:
    """Each page's title, by the name of its file, in the order of the table of contents."""
    links = re.findall(r"^\| \[(.+?)]\((.+?)\)", (_FOLDER / "README.md").read_text("utf-8"), re.M)
    return {name: title for title, name in links}


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _make_an_anchor(heading: QTextBlock) -> None:
    anchor, text = QTextCharFormat(), QTextCursor(heading)
    anchor.setAnchor(True)
    anchor.setAnchorNames([anchor_of(heading.text())])
    text.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    text.mergeCharFormat(anchor)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mining Workbench manual")
        self._names = list(titles := pages())
        self.contents, self.browser = QListWidget(), _Page()
        self.contents.setAccessibleName("Pages")
        self.contents.addItems(list(titles.values()))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 2 * _MARGIN)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.browser.sourceChanged.connect(self._mark)
        action(self, "Back", self.browser.backward, QKeySequence.StandardKey.Back)
        layout = row(self.contents, self.browser)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        self.resize(1090, 660)

    def show_page(self, name: str) -> None:
        self.show()
        self.browser.setSource(QUrl.fromLocalFile(_FOLDER / name))
        self.browser.setFocus()
        self.raise_()

    def _turn_to(self, place: int) -> None:
        if self._names[place] != self.browser.source().fileName():
            self.browser.setSource(QUrl.fromLocalFile(_FOLDER / self._names[place]))

    def _mark(self, page: QUrl) -> None:
        if page.fileName() in self._names:
            self.contents.setCurrentRow(self._names.index(page.fileName()))


class _Page(QTextBrowser):
    """Qt's own layout of Markdown has no anchors, no room in its cells and no limit on pictures."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(_MARGIN)
        self.sourceChanged.connect(self._lay_out)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        density = self.devicePixelRatio()
        picture = QImage(_FOLDER / QUrl(name).fileName()).scaledToWidth(
            round(_PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(density)
        return picture

    def _lay_out(self) -> None:
        editing = QTextCursor(self.document())
        editing.beginEditBlock()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._rule(frame)
        block = self.document().begin()
        while block.isValid():
            spacing = block.blockFormat()
            spacing.setNonBreakableLines(False)
            if spacing.headingLevel():
                spacing.setTopMargin(20)
                spacing.setBottomMargin(6)
                _make_an_anchor(block)
            QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
        editing.endEditBlock()
        QTimer.singleShot(0, self, lambda: self.scrollToAnchor(self.source().fragment()))

    def _rule(self, table: QTextTable) -> None:
        look = table.format()
        look.setBorder(1)
        look.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
        look.setBorderBrush(QColor(current_theme().disabled))
        look.setBorderCollapse(True)
        look.setCellPadding(5)
        look.setTopMargin(6)
        look.setBottomMargin(10)
        table.setFormat(look)
