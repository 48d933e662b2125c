"""The dendrogram: branches in the clusters' colors, a cut to drag, and a heat map of the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, Qt
from PySide6.QtWidgets import QToolTip

from workbench.core.arrays import Array, Mask
from workbench.core.words import count, decimals_for, figure, precise, shorten
from workbench.plots.axis import round_step
from workbench.plots.branches import Branches, Sight
from workbench.plots.marks import RING, cluster_mark
from workbench.plots.movable import MovableCanvas
from workbench.plots.points import Defer, at_once, cluster_colors, color_table
from workbench.plots.strokes import Strokes
from workbench.plots.theme import cluster_color

_REACH_PIXELS = 7
_STRIP = 0.025  # of the tree's height, for the band of the clusters' colors under it
_MARGIN = 0.005
_MOST_NUMBERED = 30
_FULL_HEAT = 2.5


class Dendrogram(MovableCanvas):
    cut_moved = Signal(int)
    picked = Signal(object)  # a mask over the fitted rows, or None

    def __init__(self, defer: Defer = at_once) -> None:
        self.branches: Branches | None = None
        super().__init__("Dendrogram")
        self.defer, self.k, self.sideways, self.heat = defer, 1, False, False
        self.selected: Mask | None = None
        self.sight: Sight | None = None
        self.label_of: Callable[[int], str] = str
        self._items: list[Any] = []
        self._span: tuple[float, ...] = ()
        self._drawing = self._stale = False
        self.cut = pg.InfiniteLine(movable=True, label="", labelOpts={"position": 0.0})
        self.cut.setZValue(10)
        self.cut.sigDragged.connect(self._follow_cut)
        self.cut.sigPositionChangeFinished.connect(self._place_cut)
        self.view.addItem(self.cut, ignoreBounds=True)
        self.view.sigRangeChanged.connect(self._follow_view)
        self.view.sigResized.connect(self.draw)
        self.scene().sigMouseClicked.connect(self._select)

    def show_tree(self, branches: Branches, k: int) -> None:
        is_new, self.branches, self.k = branches is not self.branches, branches, k
        self._drawing &= not is_new  # the last tree's picture may have failed, and never come
        if is_new:
            self.turn(self.sideways)
        else:
            self.draw()

    def turn(self, sideways: bool) -> None:
        assert self.branches
        self.sideways, self.sight, leaves = sideways, None, self.branches.growth.tree.leaves
        along, up = ("y", "x") if sideways else ("x", "y")
        free = dict.fromkeys((f"{up}Min", f"{up}Max", f"min{up.upper()}Range"))
        self.view.setLimits(
            **free,
            **{
                f"{along}Min": -_MARGIN * leaves,
                f"{along}Max": (1 + _MARGIN) * leaves,
                f"min{along.upper()}Range": min(leaves, 4),
            },
        )
        self.view.setMouseEnabled(not sideways, sideways)
        self.view.invertY(sideways)
        self.cut.setAngle(90 if sideways else 0)
        self.cut.label.anchors = [(1, 0), (0, 0)] if sideways else [(0, 1), (0, 1)]
        self.cut.label.setPosition(0.005)
        self.cut.setCursor(Qt.CursorShape.SplitHCursor if sideways else Qt.CursorShape.SplitVCursor)
        self.set_titles(*self._turned("", "Height"))
        self.go_home()
        self.draw()

    def go_home(self) -> None:
        if self.branches:
            leaves = self.branches.growth.tree.leaves
            self._set_range(0, (-_MARGIN * leaves, (1 + _MARGIN) * leaves))

    def restyle(self) -> None:
        super().restyle()
        self.draw()

    def draw(self) -> None:
        """One picture at a time, so that a drag gets a stream of them and not just the last."""
        if self.branches is None:
            return
        self._stale = self._drawing
        if self._drawing:
            return
        self._drawing, branches, sideways = True, self.branches, self.sideways
        self._span = span = tuple(self.view.viewRange()[sideways])
        along, up = (
            max(8, int(side * self.devicePixelRatioF()))
            for side in self._turned(self.view.width(), self.view.height())
        )
        asked = (self.k, span, (along, up), self.selected, self.heat)

        def show(sight: Sight) -> None:
            self._drawing = False
            if branches is self.branches and sideways == self.sideways:
                self._show(sight)
            if self._stale:
                self.draw()

        self.defer(lambda _: branches.sight(*asked), show)

    @property
    def is_up_to_date(self) -> bool:
        return not self._drawing

    def node_near(self, place: QPointF) -> int | None:
        """The node whose bar, or whose line up to its parent, is at a point of the view."""
        if not (self.sight and self.branches):
            return None
        tree, pixel = self.branches.growth.tree, np.array(self._turned(*self.view.viewPixelSize()))
        point, corners = np.array(self._turned(place.x(), place.y())), self.sight.corners
        if point[1] < 0:
            spot = min(max(int(point[0]), 0), tree.leaves - 1)
            return int(np.flatnonzero(tree.starts[: tree.leaves] == spot)[0])
        low, high = (
            np.minimum(corners[:, :3], corners[:, 1:]),
            np.maximum(corners[:, :3], corners[:, 1:]),
        )
        apart = np.abs((np.clip(point, low, high) - point) / pixel).max(axis=2)
        if not apart.size or apart.min() > _REACH_PIXELS:
            return None
        line, stroke = np.unravel_index(apart.argmin(), apart.shape)
        merge = self.sight.merges[line]
        return int(tree.leaves + merge if stroke == 1 else tree.children[merge, stroke // 2])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        node = None if event.buttons() else self.node_near(self.place_of(event))
        QToolTip.showText(
            event.globalPosition().toPoint(),
            "" if node is None else Qt.convertFromPlainText(self._told(node)),
            self,
        )

    def _told(self, node: int) -> str:
        assert self.branches
        tree = self.branches.growth.tree
        rows = count(int(tree.rows_under(node)), "row")
        if node >= tree.leaves:
            return f"{rows}, joined at height {precise(tree.heights[node - tree.leaves])}"
        return self._leaf_label(int(tree.starts[node]))

    def _leaf_label(self, place: int) -> str:
        assert self.branches
        rows = int(np.diff(self.branches.growth.tree.rows_before[place : place + 2])[0])
        return (
            shorten(self.label_of(int(self.branches.point_at[place])), 22)
            if rows == 1
            else count(rows, "row")
        )

    def _turned(self, along: Any, up: Any) -> tuple[Any, Any]:
        return (up, along) if self.sideways else (along, up)

    def _set_range(self, axis: int, limits: tuple[float, float]) -> None:
        """Axis 0 runs along the leaves, and axis 1 up the tree."""
        (self.view.setYRange if axis != self.sideways else self.view.setXRange)(*limits, padding=0)

    def _follow_view(self) -> None:
        if tuple(self.view.viewRange()[self.sideways]) != self._span:
            self.draw()

    def _follow_cut(self) -> None:
        assert self.branches
        growth = self.branches.growth
        if (k := min(growth.tree.clusters_at(self.cut.value()), growth.most_clusters)) != self.k:
            self.k = k
            self.draw()
            self.cut_moved.emit(k)

    def _place_cut(self) -> None:
        assert self.branches
        if not self.cut.moving:
            self.cut.setValue(self.branches.growth.tree.cut_height(self.k))
        self.cut.label.setFormat(count(self.k, "cluster"))

    def _select(self, event: Any) -> None:
        if self.branches and event.button() == Qt.MouseButton.LeftButton and not event.double():
            node = self.node_near(self.view.mapSceneToView(event.scenePos()))
            points = None if node is None else self.branches.growth.tree.points_under(node)
            adds = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if adds and points is not None and self.selected is not None:
                points |= self.selected
            self.picked.emit(points)

    def _show(self, sight: Sight) -> None:
        self.sight, theme = sight, self.theme
        while self._items:
            self.view.removeItem(self._items.pop())
        colors = cluster_colors(int(sight.column_codes.max()) + 1)[sight.column_codes]
        strip = -_STRIP * sight.top
        bottom = strip if sight.heat is None else strip - sight.top * min(0.09 * len(sight.heat), 1)
        if sight.selected is not None:
            self._add_image(
                color_table([QColor(theme.accent)]), 50.0 * sight.selected[None], 0, sight.top
            )
        if sight.fine is not None:
            self._add_image(colors, 255.0 * sight.fine, 0, sight.top)
        self._add_image(colors, np.full((1, len(colors)), 255.0), 0.85 * strip, 0.15 * strip)
        if sight.heat is not None:
            tints = color_table([QColor(theme.below), QColor(theme.above)])[
                (sight.heat[::-1] > 0).astype(int)
            ]
            self._add_image(
                tints,
                255 * np.minimum(np.abs(sight.heat[::-1]) / _FULL_HEAT, 1) ** 0.7,
                bottom,
                strip,
            )
        self._draw_branches(sight)
        self.cut.setPen(self.pen(theme.text, 1.5, dashed=True))
        self.cut.setHoverPen(self.pen(theme.accent, 2.5))
        self.cut.label.setColor(theme.text)
        self.cut.label.fill = pg.mkBrush(theme.card)
        self._set_range(1, (bottom, sight.top))
        self._place_cut()
        self._label_axes(sight, strip, bottom)

    def _draw_branches(self, sight: Sight) -> None:
        """With each cluster's stem up to the cut in its color, and its number if there is room."""
        order = slice(None, None, -1 if self.sideways else 1)
        size = self._turned(sight.right - sight.left, sight.top)
        self._add(strokes := Strokes(QRectF(*self._turned(sight.left, 0), *size)))
        for code in np.unique(sight.codes).tolist():
            color = QColor(self.theme.faint) if code < 0 else cluster_color(code)
            strokes.add(
                sight.corners[sight.codes == code][..., order], color, 1 + (len(sight.merges) < 150)
            )
        along, last = self._turned(*self.view.viewPixelSize())[0], -np.inf
        for code, place, height in sight.roots:
            stem = np.array([[(place, height), (place, max(height, sight.cut))]])
            strokes.add(stem[..., order], cluster_color(code), 2)
            if place - last > 2 * RING * along and len(sight.roots) <= _MOST_NUMBERED:
                self._add(mark := cluster_mark(code, self))
                mark.setPos(*self._turned(place, height or min(sight.cut, sight.top) / 2))
                last = place

    def _add(self, item: Any) -> None:
        self.view.addItem(item, ignoreBounds=True)
        self._items.append(item)

    def _add_image(self, colors: Array, opacity: Array, bottom: float, top: float) -> None:
        assert self.sight
        shown = np.flatnonzero(opacity.any(axis=1))  # most of the fine branches' image is empty
        rows = shown[-1] + 1 if len(shown) else 1
        top = bottom + (top - bottom) * rows / len(opacity)
        pixels = np.empty((rows, opacity.shape[1], 4), np.uint8)
        pixels[..., :3], pixels[..., 3] = (
            colors[:rows] if colors.ndim == 3 else colors,
            opacity[:rows],
        )
        image = pg.ImageItem(
            pixels, axisOrder="col-major" if self.sideways else "row-major", autoLevels=False
        )
        corner, size = (
            self._turned(self.sight.left, bottom),
            self._turned(self.sight.right - self.sight.left, top - bottom),
        )
        image.setRect(QRectF(*corner, *size))
        self._add(image)

    def _label_axes(self, sight: Sight, strip: float, bottom: float) -> None:
        assert self.branches
        along, up = self._turned(self.view.width(), self.view.height())
        line = self.fontMetrics().height() - 1
        low, high = self._span
        places = (
            range(max(round(low), 0), min(round(high), int(sight.right)))
            if (high - low) * line <= along
            else range(0)
        )
        leaves = [(place + 0.5, self._leaf_label(place)) for place in places]
        step = round_step(sight.top / (8 if sight.heat is None else 5))
        heights = [
            (value, figure(value, decimals_for(step, 1)))
            for value in np.arange(0, sight.top, step).tolist()
        ]
        columns = []
        if sight.heat is not None:
            each = (strip - bottom) / len(sight.heat)
            skip = int(np.ceil(line * (sight.top - bottom) / (each * up)))
            names = self.branches.growth.task.prepared.preparation.inputs[: len(sight.heat)]
            columns = [
                (strip - each * (place + 0.5), shorten(name, 18))
                for place, name in enumerate(names)
            ][::skip]
        self.getAxis("left").name_ticks(leaves if self.sideways else heights + columns)
        self.getAxis("bottom").name_ticks(*((heights, columns) if self.sideways else ([], leaves)))
