"""What the views of a clustering share. A view is drawn only when it is looked at."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

import numpy as np
from PySide6.QtGui import QGuiApplication, QKeySequence, QShowEvent, Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.gui.dialogs import PICTURES, ask_to_save
from workbench.gui.jobs import Runner
from workbench.gui.widgets import action, label
from workbench.gui.workspace import Workspace
from workbench.plots.canvas import Canvas
from workbench.project import Result
from workbench.results.clustering import Clustering

T = TypeVar("T")
C = TypeVar("C", bound=Canvas)


class View(QWidget):
    title: ClassVar[str]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.result: Result | None = None
        self._drawn: Result | None = None
        self._selection_is_stale = False
        self.runner = Runner(self)
        self.runner.failed.connect(self.show_failure)
        self.failure = label(kind="faint", wrap=True)
        self.failure.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.failure)
        workspace.selection_changed.connect(self._selection_changed)

    def can_show(self, result: Result) -> bool:
        return True

    def build(self) -> QWidget:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def draw_selection(self) -> None:
        """Light up the selected rows."""

    def export(self) -> None:
        raise NotImplementedError

    @property
    def model(self) -> Clustering:
        assert self.result and isinstance(self.result.model, Clustering)
        return self.result.model

    @property
    def is_built(self) -> bool:
        return self._pages.count() > 1

    def build_once(self) -> None:
        if not self.is_built:
            self._pages.addWidget(self.build())
            self.ensurePolished()

    def set_result(self, result: Result | None) -> None:
        if result is not self.result:
            self.runner.stop()
            self.result, self._drawn = result, None
        self._catch_up()

    def work_out(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        self._pages.setCurrentIndex(1)
        self.runner.start(work, done)

    def show_failure(self, sentence: str) -> None:
        self.failure.setText(f"This view can't be drawn. {sentence}")
        self._pages.setCurrentIndex(0)

    def selected_points(self) -> Mask | None:
        """The selection, among the fitted rows."""
        rows = self.workspace.project.selected_in(self.model.data.source)
        return None if rows is None else rows[self.model.prepared.rows]

    def select_points(self, points: Mask | None) -> None:
        rows = None
        if points is not None:
            if len(points) != len(self.model.codes):
                return  # picked in the last result's picture, while this one's is being made
            rows = np.zeros(len(self.model.data), bool)
            rows[self.model.prepared.rows[points]] = True
        self.workspace.select(self.model.data.source, rows)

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

    def save_picture(self, canvas: Canvas) -> None:
        name = canvas.accessibleName().lower().replace(" ", "_")
        if path := ask_to_save(self, "Save the picture", f"{name}.png", PICTURES):
            try:
                canvas.save_picture(path)
            except WorkbenchError as error:
                self.workspace.failed.emit(str(error))
            else:
                self.workspace.saved.emit(())
                self.workspace.told.emit(f"Saved {path}")

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _selection_changed(self) -> None:
        self._selection_is_stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        if self.result is None or not self.isVisible():
            return
        self.build_once()
        stale, self._selection_is_stale = self._selection_is_stale, False
        if self._drawn is not self.result:
            self._drawn = self.result
            self._pages.setCurrentIndex(1)
            self.draw()
        elif stale:
            self.draw_selection()
