"""What the lessons share: a list of frames, and for two of them, points to choose and edit."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.core.words import shorten
from workbench.data.columns import Role
from workbench.gui.forms import add_row, form_grid
from workbench.gui.jobs import Runner
from workbench.gui.widgets import check_box, column, combo_box, holder
from workbench.lessons.points import BLANK, Points
from workbench.plots.boards.board import Board, PointsBoard
from workbench.project import Project

LOADED = "The open table"


class Lesson(QWidget):
    """The widget is its options. Each frame has a `title` and a `text`."""

    title: ClassVar[str]
    hint: ClassVar[str] = ""
    board: Board
    changed = Signal()
    failed = Signal(str)

    def __init__(self, project: Project, examples: Sequence[str]) -> None:
        super().__init__()
        self.project, self.runner = project, Runner(self)
        self.runner.failed.connect(self.failed)
        self.frames: Sequence[Any] = ()
        self.place, self.about = 0, ""
        self.example = combo_box("Example", "What the lesson runs on.")
        self.example.addItems([*examples, LOADED])
        self._last_example = 0
        self.example.activated.connect(self._choose)
        self.grid: QGridLayout = form_grid()
        add_row(self.grid, "Example", self.example)

    def load(self) -> None:
        """Take up the chosen example afresh."""
        raise NotImplementedError

    def draw(self, glides: bool) -> None:
        raise NotImplementedError

    def go_to(self, place: int, glides: bool = False) -> None:
        if self.frames:
            self.place = min(max(place, 0), len(self.frames) - 1)
            self.draw(glides)
            self.board.repaint_board()
            self.changed.emit()

    def reset(self) -> None:
        self.go_to(0)

    def follow_data(self) -> None:
        if self.example.currentText() == LOADED:
            self.load()

    def _choose(self) -> None:
        self.load()
        self._last_example = self.example.currentIndex()

    def has_a_table(self) -> bool:
        if self.project.data is None:
            self.example.setCurrentIndex(self._last_example)
            self.failed.emit("No table is open. Open one on Data, or choose an example.")
        return self.project.data is not None


class PointsLesson(Lesson):
    board: PointsBoard
    examples: ClassVar[Mapping[str, Points]]
    most_points: ClassVar[int]

    def __init__(self, project: Project, board: PointsBoard) -> None:
        super().__init__(project, [*self.examples, "Draw your own"])
        self.board, self._names = board, list[str]()
        self.points = BLANK
        self.axes = [
            combo_box(name, f"The column to draw {name.lower()}.") for name in ("Across", "Up")
        ]
        columns = form_grid()
        for each in self.axes:
            each.activated.connect(lambda: self.load())
            add_row(columns, each.accessibleName(), each)
        self._columns = holder(columns)
        add_row(self.grid, None, self._columns)
        self.rescale = check_box("Re-Scale", "Measures each axis in its own standard deviations.")
        self.rescale.clicked.connect(self.restart)
        self.setLayout(column(self.grid, self.rescale, gap=7))
        self._columns.hide()
        board.moved.connect(self._drag)
        board.dropped.connect(self.edited)
        board.added.connect(self._add)
        board.removed.connect(self._remove)

    def restart(self) -> None:
        """Work the frames out from the start."""
        raise NotImplementedError

    def edited(self) -> None:
        self.restart()

    def hold(self) -> None:
        """Show just the points, while the frames no longer fit them."""
        raise NotImplementedError

    def take(self, points: Points) -> None:
        self.points = points
        self.board.frame_around(points.xy)
        self.hold()
        self.restart()

    def load(self) -> None:
        name = self.example.currentText()
        self._columns.setVisible(name == LOADED and self.project.data is not None)
        self.rescale.setChecked(name == LOADED)
        if name != LOADED:
            self.take(self.examples.get(name, BLANK))
        elif self.has_a_table() and (work := self._from_the_table()):
            self.runner.start(work, self.take)

    def _from_the_table(self) -> Callable[[Progress], Points] | None:
        table = self.project.data
        assert table is not None
        columns = sorted(table.columns, key=lambda each: each.role is not Role.INPUT)
        if len(names := [each.name for each in columns if each.seen.is_measured]) < 2:
            self.failed.emit("This lesson needs a table with two columns of numbers.")
            return None
        for place, combo in enumerate(self.axes if names != self._names else ()):
            combo.clear()
            combo.addItems([shorten(name) for name in names])
            combo.setCurrentIndex(place)
        self._names = names
        across, up = (names[combo.currentIndex()] for combo in self.axes)
        return lambda _: Points.from_table(table, across, up, self.most_points)

    def _drag(self, is_center: bool, place: int, to: Floats) -> None:
        self.points = self.points.moved(place, to.tolist())
        self.hold()

    def _add(self, is_center: bool, at: Floats) -> None:
        if len(self.points) >= self.most_points:
            self.failed.emit(f"This lesson takes up to {self.most_points} points.")
            return
        self.points = self.points.adding(at.tolist())
        self.hold()
        self.edited()

    def _remove(self, is_center: bool, place: int) -> None:
        self.points = self.points.without(place)
        self.hold()
        self.edited()
