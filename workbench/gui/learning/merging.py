"""The lesson on hierarchical clustering."""

from workbench.core.progress import Progress
from workbench.gui.forms import add_row
from workbench.gui.learning.lesson import PointsLesson
from workbench.gui.widgets import combo_box
from workbench.lessons import merging
from workbench.lessons.points import FOR_TREES, Points
from workbench.plots.boards.merging import MergingBoard
from workbench.project import Project
from workbench.results.tree import Tree


class MergingLesson(PointsLesson):
    title = "Hierarchical"
    hint = "click adds a point; drag moves; right click removes"
    examples, most_points = FOR_TREES, merging.MOST_POINTS
    board: MergingBoard

    def __init__(self, project: Project) -> None:
        super().__init__(project, MergingBoard())
        self.linkage = combo_box("Linkage", "How the distance between two clusters is measured.")
        self.linkage.addItems([name.capitalize() for name in merging.LINKAGES])
        self.linkage.activated.connect(self.restart)
        add_row(self.grid, "Linkage", self.linkage)

    def take(self, points: Points) -> None:
        self.place = 0
        super().take(points)

    def hold(self) -> None:
        self.runner.stop()
        self.frames, board = (), self.board
        board.points, board.frame, board.tree = self.points, merging.Frame("", "", {}), None
        board.repaint_board()

    def restart(self) -> None:
        """It stays at the same merge, so that two linkages can be compared there."""
        points, how = self.points, (self.linkage.currentText().lower(), self.rescale.isChecked())

        def work(progress: Progress) -> tuple[Tree | None, list[merging.Frame]]:
            tree = merging.tree_of(points, *how)
            return tree, merging.frames_of(points, tree, *how)

        def show(found: tuple[Tree | None, list[merging.Frame]]) -> None:
            (self.board.tree, self.frames), self.about = found, points.about
            self.go_to(self.place)

        self.runner.start(work, show)

    def draw(self, glides: bool) -> None:
        self.board.frame = self.frames[self.place]
