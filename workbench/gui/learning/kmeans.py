"""The lesson on k-means."""

import random
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtWidgets import QSpinBox

from workbench.core.arrays import Floats
from workbench.gui.forms import add_row
from workbench.gui.learning.lesson import PointsLesson
from workbench.gui.widgets import button, explain, holder, row
from workbench.lessons import kmeans
from workbench.lessons.points import FOR_KMEANS, Points
from workbench.plots.boards.kmeans import KMeansBoard
from workbench.project import Project

_GLIDE_MS = 450


class KMeansLesson(PointsLesson):
    title = "K-means"
    hint = "click adds a point, Shift a center; drag moves; right click removes"
    examples, most_points = FOR_KMEANS, kmeans.MOST_POINTS
    board: KMeansBoard

    def __init__(self, project: Project) -> None:
        super().__init__(project, KMeansBoard())
        self.start = np.zeros((0, 2))  # where Reset puts the centers
        self.clusters = QSpinBox(minimum=1, maximum=kmeans.MOST_CENTERS, value=2)
        explain(self.clusters, "Clusters", "How many centers to start with.")
        self.clusters.valueChanged.connect(lambda: self._draw_a_start(True))
        add_row(self.grid, "Clusters", self.clusters)
        starts = (
            button("Random", partial(self._draw_a_start, False), help="Starts at random points."),
            button(
                "K-means++", partial(self._draw_a_start, True), help="Starts at points far apart."
            ),
        )
        add_row(self.grid, "New start", holder(row(*starts, gap=4)))
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._place_centers)
        self._from = self.start

    def take(self, points: Points) -> None:
        self.points = points
        self.board.frame_around(
            points.xy if points.centers is None else np.vstack([points.xy, points.centers])
        )
        if points.centers is None:
            self._draw_a_start(False, 42)
        else:
            self._begin_at(points.centers)

    def reset(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._begin_at(self.start)

    def edited(self) -> None:
        """It goes on from where the centers are. Before the first step, they become the start."""
        centers = self.board.centers
        self.start = centers if self.place == 0 or len(centers) != len(self.start) else self.start
        self._run(centers)

    def hold(self) -> None:
        self._glide.stop()
        self.runner.stop()
        self.frames, board = (), self.board
        board.points, board.frame = self.points, kmeans.Frame("", "", (board.centers,))
        board.repaint_board()

    def draw(self, glides: bool) -> None:
        self._glide.stop()
        self._from, self.board.frame = self.board.centers, self.frames[self.place]
        if glides:
            self._glide.start()
        else:
            self._place_centers(1.0)

    def _place_centers(self, done: float) -> None:
        to = self.board.frame.centers
        self.board.centers = to if done == 1 else self._from + done * (to - self._from)
        self.board.repaint_board()

    def _begin_at(self, centers: Floats) -> None:
        self.start = self.board.centers = centers
        self.hold()
        self._run(centers)

    def _run(self, centers: Floats) -> None:
        def show(frames: list[kmeans.Frame]) -> None:
            self.frames, self.about = frames, points.about
            self.board.scales = kmeans.scales_of(points, rescales)
            self.board.all_errors = frames[-1].errors
            self.go_to(0)

        points, rescales = self.points, self.rescale.isChecked()
        self.clusters.blockSignals(True)
        self.clusters.setValue(len(centers) or self.clusters.value())
        self.clusters.blockSignals(False)
        self.runner.start(lambda _: kmeans.frames_of(points, centers, rescales), show)

    def _draw_a_start(self, spreads: bool, seed: int | None = None) -> None:
        how = (
            self.clusters.value(),
            spreads,
            self.rescale.isChecked(),
            seed or random.getrandbits(32),
        )
        points = self.points
        self.hold()
        self.runner.start(lambda _: kmeans.start_for(points, *how), self._begin_at)

    def _drag(self, is_center: bool, place: int, to: Floats) -> None:
        if not is_center:
            super()._drag(is_center, place, to)
            return
        self.board.centers = self.board.centers.copy()
        self.board.centers[place] = to
        self.hold()

    def _add(self, is_center: bool, at: Floats) -> None:
        if not is_center:
            super()._add(is_center, at)
        elif len(self.board.centers) >= kmeans.MOST_CENTERS:
            self.failed.emit(f"This lesson takes up to {kmeans.MOST_CENTERS} centers.")
        else:
            self._begin_at(np.vstack([self.board.centers, at]))

    def _remove(self, is_center: bool, place: int) -> None:
        if is_center:
            self._begin_at(np.delete(self.board.centers, place, 0))
        else:
            super()._remove(is_center, place)
