"""The rhythm of every tab: options on the left, Execute below them, results on the right."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QProgressBar, QScrollArea, QStackedWidget, QWidget

from workbench.core.notes import Note, Remedy
from workbench.gui.forms import fit_captions
from workbench.gui.jobs import Runner
from workbench.gui.notes import ErrorBox, NoteBar
from workbench.gui.sheet_view import SheetView
from workbench.gui.style import dress
from workbench.gui.widgets import button, column, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.plots.canvas import Canvas
from workbench.project import Result

_SIDE_WIDTH = 300
# A job that ends sooner than this doesn't make the button flicker.
_BUSY_AFTER_MS = 80


class Tab(QWidget):
    manual_page: ClassVar[str]

    def __init__(self, workspace: Workspace, runner: Runner | None = None) -> None:
        super().__init__()
        self.workspace, self.project = workspace, workspace.project
        self.runner = runner or Runner(self)
        self.execute_button = button(
            "Execute", self._press, "primary", "Runs this tab with the options above."
        )
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.error = ErrorBox()
        self.error.remedy_chosen.connect(self.apply)
        self.runner.remedied.connect(self.error.offer)
        self.note_bar = NoteBar()
        self.note_bar.remedy_chosen.connect(self.apply)
        self.advice = label(kind="faint", wrap=True)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.advice)
        self._notes: Sequence[Note] = ()
        self._what_next = ""
        self._slow = QTimer(self, singleShot=True, interval=_BUSY_AFTER_MS)
        self._slow.timeout.connect(self._show_busy)
        self.show_progress_of(self.runner)
        if runner is None:  # any tab can change the data, and the one in view tells why that failed
            self.runner.failed.connect(self.show_error)

    def show_progress_of(self, runner: Runner) -> None:
        runner.busy_changed.connect(self._follow_runner)
        runner.progressed.connect(lambda done: self.progress.setValue(int(100 * done)))

    def lay_out(
        self, options: Sequence[QWidget], below: Sequence[QWidget | None], content: QWidget
    ) -> None:
        keep_room = self.progress.sizePolicy()
        keep_room.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(keep_room)
        running = column(self.execute_button, self.progress, gap=3)
        self._side = side = QScrollArea(widgetResizable=True)
        side.setWidget(holder(column(*options, running, self.error, *below, gap=7)))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pages.addWidget(content)
        layout = row(side, column(self.note_bar, self._pages, gap=6), gap=14)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.error.hide()
        self._show_busy()

    def restyle(self) -> None:
        """Take up the current look and size of text."""
        if dress(self):
            self._side.setFixedWidth(
                max(_SIDE_WIDTH, 19 * QFontMetrics(QApplication.font()).height())
            )
            fit_captions(self)
            for table in self.findChildren(SheetView):
                table.follow_the_font()
            for canvas in self.findChildren(Canvas):
                canvas.restyle_when_shown()

    @property
    def result(self) -> Result | None:
        return self.project.current

    @property
    def is_busy(self) -> bool:
        return self.runner.busy

    def execute(self) -> None:
        raise NotImplementedError

    def export(self) -> None:
        raise NotImplementedError

    def build_ahead(self) -> None:
        """Make what the first result will need."""

    def commit(self) -> None:
        """Take what is still being typed."""

    def options(self) -> dict[str, Any]:
        """What a project keeps of the tab."""
        return {}

    def restore(self, options: Mapping[str, Any]) -> None:
        """Go back to what `options` gave."""

    def apply(self, remedy: Remedy) -> None:
        if "exact_text" in remedy.changes:
            self.workspace.saver.save_again_exactly()
        elif remedy.target == "settings":
            self.apply_settings(remedy)
        elif remedy.target == "choice":
            self.offer_choice(*remedy.changes)
        else:
            self.workspace.apply(remedy)

    def apply_settings(self, remedy: Remedy) -> None:
        raise NotImplementedError

    def offer_choice(self, option: str) -> None:
        """Open the list of a reading option."""
        raise NotImplementedError

    def stop(self) -> None:
        self.runner.stop()
        self.workspace.told.emit("Stopped.")

    def show_advice(self, what_next: str) -> None:
        self._what_next = what_next
        self.advice.setText(what_next)
        self._pages.setCurrentIndex(0)
        self.show_notes(())

    def show_content(self, notes: Sequence[Note]) -> None:
        self._pages.setCurrentIndex(1)
        self.show_notes(notes)

    def show_notes(self, notes: Sequence[Note]) -> None:
        self._notes = notes
        self.note_bar.set_notes(notes)

    def show_saved(self, notes: Sequence[Note]) -> None:
        self.error.hide()
        self.note_bar.set_notes([*notes, *self._notes])

    def show_error(self, sentence: str) -> None:
        self.error.show_sentence(sentence)
        QTimer.singleShot(0, self, lambda: self._side.ensureWidgetVisible(self.error, 0, 0))

    def _press(self) -> None:
        if self.progress.isVisible():
            self.stop()
        else:
            self.execute()

    def _follow_runner(self, busy: bool) -> None:
        if busy:
            self.error.hide()
            self.progress.setValue(0)
            self._slow.start()
        else:
            self._show_busy()

    def _show_busy(self) -> None:
        busy, shown = self.is_busy, self.execute_button
        self.progress.setVisible(busy)
        self.advice.setText("Working…" if busy else self._what_next)
        shown.setText("Stop   Esc" if busy else "Execute   F2")
        shown.setAccessibleName("Stop" if busy else "Execute")
        shown.setObjectName("stop" if busy else "primary")
        shown.style().polish(shown)
