"""What all views share. A view is drawn only when it is looked at."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from PySide6.QtGui import QGuiApplication, QKeySequence, QShowEvent, Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.files import write_whole
from workbench.core.progress import Progress
from workbench.gui.dialogs import PICTURES, ask_to_save
from workbench.gui.jobs import Runner, fault_details
from workbench.gui.widgets import action, label
from workbench.gui.workspace import Workspace
from workbench.plots.canvas import Canvas
from workbench.plots.points import Defer
from workbench.project import Result

T = TypeVar("T")
C = TypeVar("C", bound=Canvas)


class View(QWidget):
    title: ClassVar[str]
    leads: ClassVar[bool] = False  # it comes to the front for a new result that it can show

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.result: Result | None = None
        self._subject: object = None
        self._is_drawn = False
        self._selection_is_stale = False
        self.runner = Runner(self)
        self.runner.failed.connect(self.show_failure)
        self.message = label(kind="faint", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.message)
        workspace.selection_changed.connect(self._selection_changed)

    def can_show(self, result: Result) -> bool:
        raise NotImplementedError

    def build(self) -> QWidget:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def draw_selection(self) -> None:
        """Light up the selected rows."""

    def export(self) -> None:
        raise NotImplementedError

    @property
    def is_built(self) -> bool:
        return self._pages.count() > 1

    @property
    def has_content(self) -> bool:
        return self._pages.currentIndex() == 1

    def build_once(self) -> None:
        if not self.is_built:
            self._pages.addWidget(self.build())
            self.ensurePolished()

    def set_result(self, result: Result | None) -> None:
        self.result = result
        self.set_subject(result)

    def set_subject(self, subject: object) -> None:
        if subject is not self._subject:
            self.runner.stop()
            self._subject, self._is_drawn = subject, False
        self._catch_up()

    def redraw(self) -> None:
        self._is_drawn = False
        self._catch_up()

    def in_turn(self, *steps: Callable[[], object]) -> None:
        """Take the steps in separate turns of the event loop, for as long as the subject stays."""

        def take(_: None) -> None:
            steps[0]()
            self.in_turn(*steps[1:])

        if steps:
            self.runner.start(lambda _: None, take)

    def work_out(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        self.show_content()
        self.runner.start(work, done)

    def worker(self) -> Defer:
        """For a picture's own jobs, which run beside the view's."""
        runner = Runner(self)
        runner.failed.connect(self.show_failure)
        return runner.start

    def show_failure(self, sentence: str) -> None:
        self.show_message(f"This view can't be drawn. {sentence}")
        if sentence in fault_details:
            self.workspace.failed.emit(sentence)

    def show_content(self) -> None:
        self._pages.setCurrentIndex(1)

    def show_stopped(self) -> None:
        self.show_message("Stopped. Press Execute to draw this view.")

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self._pages.setCurrentIndex(0)

    def exportable(self, canvas: C) -> C:
        copy = action(
            canvas,
            "Copy",
            lambda: QGuiApplication.clipboard().setImage(canvas.image()),
            QKeySequence.StandardKey.Copy,
        )
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action(canvas, "Save as PNG, SVG or PDF…", lambda: self.save_picture(canvas))
        return canvas

    def save_picture(self, canvas: Canvas, which: str = "") -> None:
        name = canvas.accessibleName().lower().replace(" ", "_")
        if path := ask_to_save(self, "Save the picture", f"{name}.png", PICTURES):
            try:
                content = canvas.picture(path.suffix)
            except WorkbenchError as error:
                self.workspace.failed.emit(str(error))
            else:
                self.workspace.saver.save(
                    path, lambda _: write_whole(path, content()), "A picture was saved as", which
                )

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _selection_changed(self) -> None:
        self._selection_is_stale = True
        self._catch_up()

    def _build_and_draw(self, _: None) -> None:
        """Each in its own turn of the event loop."""
        self.build_once()
        self.in_turn(self._catch_up)

    def _catch_up(self) -> None:
        if self._subject is None or not self.isVisible():
            return
        if not self.is_built:
            self.runner.start(lambda _: None, self._build_and_draw)
            return
        stale, self._selection_is_stale = self._selection_is_stale, False
        if not self._is_drawn:
            self._is_drawn = True
            self.show_content()
            self.draw()
        elif stale:
            self.draw_selection()
