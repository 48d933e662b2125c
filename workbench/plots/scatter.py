"""The clusters on two axes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.progress import Progress, silent
from workbench.core.words import shorten
from workbench.plots.cloud import Box, Cloud, extent
from workbench.plots.marks import RING, cluster_mark
from workbench.plots.points import Defer, PannableCanvas, at_once, painted
from workbench.plots.theme import cluster_color, see_through
from workbench.results.axes import Axis, ellipses, mark_places
from workbench.results.clustering import Clustering

_MOST_LABELS = 120
_MOST_SPOKES = 2_000
_ALWAYS_MARKED = 12  # with more clusters, a mark gives way to that of a larger one


@dataclass(frozen=True, eq=False)
class Scene:
    """All that a scatter shows, worked out before the window's thread is asked to draw."""

    across: Axis
    up: Axis
    cloud: Cloud
    box: Box
    codes: Codes
    marks: Floats
    outlines: list[Floats]  # each cluster's hull, or its ellipse
    unplaced: int

    @classmethod
    def of(
        cls,
        result: Clustering,
        across: Axis,
        up: Axis,
        hulls: bool = False,
        progress: Progress = silent,
    ) -> "Scene":
        codes, shares = result.codes, result.top_shares(result.prepared.points, progress)
        cloud = Cloud(across.values, up.values, *painted(codes, result.k, shares))
        paths = cloud.outlines(codes, result.k, progress) if hulls else ellipses(result, across, up)
        box = Box(*extent(cloud.x), *extent(cloud.y)).grown(0.05 if hulls or not paths else 0.1)
        return cls(
            across,
            up,
            cloud,
            box,
            codes,
            mark_places(result, across, up),
            paths,
            int(np.isnan(cloud.x + cloud.y).sum()),
        )


class Scatter(PannableCanvas):
    def __init__(self, defer: Defer = at_once, name: str = "Scatter") -> None:
        self.shown: Scene | None = None
        super().__init__(name, defer)
        self.spokes = False
        self.label_of: Callable[[int], str] | None = None
        self._extras: list[Any] = []
        self._marks: list[QGraphicsItem] = []

    def show_scene(self, scene: Scene) -> None:
        same_place = self.shown is not None and self.shown.box == scene.box
        self.shown, self.home, self._extras = scene, scene.box, []
        self.set_titles(scene.across.label, scene.up.label)
        for side, axis in (("bottom", scene.across), ("left", scene.up)):
            names = [(place, shorten(name, 16)) for place, name in enumerate(axis.categories)]
            self.getAxis(side).setTicks([names] if names else None)
            self.getAxis(side).groups_thousands = not axis.is_years
            self.getAxis(side).power, self.getAxis(side).picture = axis.power, None
        self.set_clouds([scene.cloud], 7)
        for code, hull in enumerate(scene.outlines):
            self._add_path(pg.arrayToQPath(*hull.T), code, 0.8).setBrush(
                see_through(cluster_color(code), 0.08)
            )
        self._marks = []
        for code in np.flatnonzero(~np.isnan(scene.marks.sum(axis=1))).tolist():
            mark = cluster_mark(code, self)
            mark.setPos(*scene.marks[code])
            self.view.addItem(mark, ignoreBounds=True)
            self._marks.append(mark)
        if not same_place:
            self.go_home()
        self.draw_points()

    def restyle(self) -> None:
        super().restyle()
        if self.shown:
            self.show_scene(self.shown)

    def points_drawn(self) -> None:
        while self._extras:
            self.view.removeItem(self._extras.pop())
        if len(self._marks) > _ALWAYS_MARKED:
            self._thin_the_marks()
        if self.shown is None or not (self.spokes or self.label_of):
            return
        cloud, markers = self.shown.cloud, self.layers[0].frame.markers
        visible = markers[self.visible_box().holds(cloud.x[markers], cloud.y[markers])]
        if self.spokes:
            self._draw_spokes(self.shown, visible[:: 1 + len(visible) // _MOST_SPOKES])
        if self.label_of:
            self._draw_labels(self.shown, visible, self.label_of)

    def _thin_the_marks(self) -> None:
        pixel = np.array(self.view.viewPixelSize())
        places = np.array([mark.pos().toTuple() for mark in self._marks]) / pixel
        is_covered = np.zeros(len(places), bool)
        for code, mark in enumerate(self._marks):
            mark.setVisible(not is_covered[code])
            if not is_covered[code]:
                is_covered |= np.hypot(*(places - places[code]).T) < 2 * RING * self.enlargement

    def _add_path(self, path: QPainterPath, code: int, opacity: float) -> QGraphicsPathItem:
        item = QGraphicsPathItem(path)
        item.setPen(self.pen(see_through(cluster_color(code), opacity)))
        self.view.addItem(item, ignoreBounds=True)
        item.setZValue(-1)
        return item

    def _draw_spokes(self, scene: Scene, points: Rows) -> None:
        for code in np.setdiff1d(scene.codes[points], -1):
            members = points[scene.codes[points] == code]
            x, y = (
                np.column_stack(
                    [axis.values[members], np.full(len(members), axis.centers[code])]
                ).ravel()
                for axis in (scene.across, scene.up)
            )
            self._extras.append(self._add_path(pg.arrayToQPath(x, y, connect="pairs"), code, 0.3))

    def _draw_labels(self, scene: Scene, points: Rows, label_of: Callable[[int], str]) -> None:
        """As many as fit beside their rows, from the edge of the cloud inward."""
        if not len(points):
            return
        (across, up), box, metrics = (
            self.view.viewPixelSize(),
            self.visible_box(),
            self.fontMetrics(),
        )
        x, y = scene.cloud.x[points] / across, scene.cloud.y[points] / up
        frame = QRectF(box.left / across, box.bottom / up, self.view.width(), self.view.height())
        centers = scene.marks / (across, up)
        taken = [QRectF(cx - RING, cy - RING, 2 * RING, 2 * RING) for cx, cy in centers]
        for place in np.argsort(-np.hypot(x - x.mean(), y - y.mean()))[:_MOST_LABELS]:
            text = shorten(label_of(int(points[place])), 24)
            room = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height() - 3)
            for gap, (right, above) in product((3, RING + 1), ((1, 0), (-1, 0), (0, 1), (0, -1))):
                reach = QPointF(right * (gap + room.width() / 2), above * (gap + room.height() / 2))
                room.moveCenter(QPointF(x[place], y[place]) + reach)
                if frame.contains(room) and not any(map(room.intersects, taken)):
                    taken.append(room)
                    item = pg.TextItem(text, self.theme.text, anchor=(0.5, 0.5))
                    item.setPos(room.center().x() * across, room.center().y() * up)
                    self.view.addItem(item, ignoreBounds=True)
                    self._extras.append(item)
                    break
