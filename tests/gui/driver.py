"""Works the window as a user would, by what its widgets say."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QTabBar, QWidget

from workbench.gui.jobs import Runner

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.answer, self.suggested_name = None, None

    @property
    def desk(self):
        return self.window.desk

    @property
    def project(self):
        return self.desk.workspace.project

    @property
    def error(self):
        return self.desk.tab.error.sentence.text() if self.desk.tab.error.isVisible() else ""

    @property
    def notes(self):
        return [note.kind for note in self.desk.tab.note_bar.notes]

    def answer_dialog(self, dialog):
        self.suggested_name = Path((dialog.selectedFiles() or [""])[0]).name
        dialog.selectedFiles = lambda: [str(self.answer)]
        return self.answer is not None

    def wait(self):
        def idle():
            busy = any(each.busy for each in self.window.findChildren(Runner))
            return self.desk and not busy and not self.window.restyler.isActive()

        for _ in range(2):
            self.qtbot.wait(5)
            self.qtbot.waitUntil(lambda: bool(idle()), timeout=120_000)

    def find(self, name, kind=QWidget):
        shown = [
            widget
            for widget in self.window.findChildren(kind)
            if widget.isVisible()
            and widget.accessibleName() == name
            and not isinstance(widget, QLabel)
        ]
        assert shown, f"nothing called {name} is showing"
        return shown[0]

    def texts(self):
        return [label.text() for label in self.window.findChildren(QLabel) if label.isVisible()]

    def click(self, name, answer=None):
        self.answer = answer
        button = self.find(name, QAbstractButton)
        self.click_at(button, QPoint(8, button.height() // 2))

    def click_at(self, widget, place, modifier=PLAIN):
        self.qtbot.mouseClick(widget, LEFT, modifier, place)
        self.wait()

    def click_cell(self, table, row, column=0, modifier=PLAIN):
        self.click_at(
            table.viewport(), table.visualRect(table.model().index(row, column)).center(), modifier
        )

    def click_heading(self, table, column):
        header = table.horizontalHeader()
        self.click_at(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 10))

    def go(self, title):
        for bar in self.window.findChildren(QTabBar):
            for index in range(bar.count()):
                if bar.isVisible() and bar.isTabVisible(index) and bar.tabText(index) == title:
                    return self.click_at(bar, bar.tabRect(index).center())
        raise AssertionError(f"no tab {title} is showing")

    def type(self, name, text):
        editor = self.find(name)
        editor.setFocus()
        editor.selectAll()
        self.qtbot.keyClicks(editor, str(text))

    def choose(self, name, text):
        combo = self.find(name, QComboBox)
        assert combo.findText(text) >= 0
        combo.setCurrentText(text)
        combo.activated.emit(combo.currentIndex())
        self.wait()

    def press(self, key, modifier=PLAIN, answer=None):
        self.answer = answer
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key, modifier)
        self.wait()

    def execute(self):
        self.press(Qt.Key.Key_F2)

    def export(self, path):
        self.press(Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier, path)

    def trigger(self, text, answer=None, within=None):
        self.answer = answer
        actions = within.actions() if within else self.window.menuBar().findChildren(QAction)
        next(each for each in actions if each.text().replace("&", "") == text).trigger()
        self.wait()

    def open(self, path):
        self.click("Open", path)

    def cluster(self, path, k):
        self.open(path)
        self.go("Cluster")
        self.type("Clusters", k)
        self.execute()

    def place(self, plot, x, y):
        return plot.mapFromScene(plot.view.mapViewToScene(QPointF(x, y)))

    def hover(self, plot, x, y):
        place, none = QPointF(self.place(plot, x, y)), Qt.MouseButton.NoButton
        QApplication.sendEvent(
            plot.viewport(),
            QMouseEvent(QEvent.Type.MouseMove, place, plot.mapToGlobal(place), none, none, PLAIN),
        )

    def drag(self, plot, start, end):
        start, end = self.place(plot, *start), self.place(plot, *end)
        self.qtbot.mousePress(plot.viewport(), LEFT, PLAIN, start)
        for place in ((start + end) / 2, end):
            self.qtbot.wait(25)  # pyqtgraph drops moves that come faster
            self.qtbot.mouseMove(plot.viewport(), place)
        self.qtbot.mouseRelease(plot.viewport(), LEFT, PLAIN, end)
        self.wait()


def shown(table):
    """The text of every cell."""
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]
