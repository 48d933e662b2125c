"""Points that merge, beside their growing dendrogram and their distances."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.lessons.kmeans import number
from workbench.lessons.merging import MOST_IN_A_TABLE, Frame
from workbench.plots.boards.board import Plane, PointsBoard
from workbench.plots.overlay import CENTER, RIGHT, write
from workbench.plots.theme import cluster_color, see_through
from workbench.results.tree import Tree


class MergingBoard(PointsBoard):
    def __init__(self) -> None:
        super().__init__("Hierarchical")
        self.frame = Frame("", "", {})
        self.tree: Tree | None = None

    def paint_board(self, painter: QPainter, room: QRectF) -> None:
        em, frame, points = self.em, self.frame, self.points
        left = QRectF(room.left(), room.top(), 0.56 * room.width(), room.height())
        if points.is_lettered and len(points) <= MOST_IN_A_TABLE and self.tree:
            below = min(1.25 * em * len(points) + 1.8 * em, 0.55 * room.height())
            left.setBottom(room.bottom() - below - 0.3 * em)
            if frame.table is not None:
                self._table(
                    painter,
                    QRectF(left.left(), room.bottom() - below, left.width(), below),
                    frame.table,
                )
        plane, colors = self.paint_plane(painter, left), [cluster_color(-1)] * len(points)
        for node, members in frame.groups.items():
            for point in members.tolist():
                colors[point] = self._color(node)
        if frame.links is not None:
            many = len(frame.links) > 1
            opacity = max(min(3 / len(frame.links), 0.6), 0.08) if many else 1
            for link in frame.links:
                painter.setPen(
                    self.stroke(see_through(self.theme.text, opacity), 1 if many else 2.5)
                )
                painter.setBrush(self.theme.card)
                painter.drawPolyline(plane.polygon(link))
                for end in () if many else link:
                    painter.drawEllipse(plane.point(end), 0.2 * em, 0.2 * em)
        self.paint_points(painter, plane, colors)
        if self.tree:
            self._dendrogram(painter, room.adjusted(0.56 * room.width() + em, 0, 0, 0), self.tree)

    def _color(self, node: int) -> QColor:
        """A cluster keeps the color of its larger part, and a lone point has none."""
        tree = self.tree
        if tree is None or node < tree.leaves:
            return cluster_color(-1)
        pairs = np.flatnonzero((tree.children < tree.leaves).all(axis=1)).tolist()
        while node - tree.leaves not in pairs:
            node = max(tree.children[node - tree.leaves].tolist(), key=tree.widths.__getitem__)
        return cluster_color(pairs.index(node - tree.leaves))

    def _dendrogram(self, painter: QPainter, room: QRectF, tree: Tree) -> None:
        em, frame = self.em, self.frame
        room = self.heading(painter, room, "Height of each merge")
        top = np.array([tree.leaves, 1.05 * tree.heights.max() or 1])
        plane = Plane(room.adjusted(2.4 * em, 0, 0, -2.2 * em), np.zeros(2), top)
        self.axes(painter, plane, across=False)
        heights = np.append(np.zeros(tree.leaves), tree.heights)
        owners = {
            int(place): node for node, each in frame.groups.items() for place in tree.places[each]
        }
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for merge, (first, second) in enumerate(tree.children[: frame.merges].tolist()):
            xs, height = tree.middles[[first, first, second, second]], tree.heights[merge]
            path = np.column_stack([xs, [heights[first], height, height, heights[second]]])
            color = self._color(owners[int(tree.starts[first])])
            painter.setPen(self.stroke(color, 4 if merge == frame.merges - 1 else 2))
            painter.drawPolyline(plane.polygon(path))
        radius = min(0.3 * em, 0.45 * plane.room.width() / tree.leaves)
        for point, place in enumerate(tree.places.tolist()):
            at = plane.point(np.array([place + 0.5, 0]))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._color(owners[place]))
            painter.drawEllipse(at, radius, radius)
            if self.points.is_lettered:
                box = QRectF(at.x() - em, at.y() + 0.4 * em, 2 * em, em)
                write(painter, box, self.points.letters[point], self.theme.text, CENTER)

    def _table(self, painter: QPainter, room: QRectF, table: pd.DataFrame) -> None:
        room = self.heading(painter, room, "Distances (the shaded pair merges next)").adjusted(
            0, -0.4 * self.em, 0, 0
        )
        table, theme = table.iloc[1:, :-1], self.theme
        width = min(room.width() / (table.shape[1] + 1), 5.5 * self.em)
        height, least = room.height() / len(self.points), np.nanmin(table.to_numpy())

        def cell(row: int, column: int) -> QRectF:
            return QRectF(
                room.left() + column * width, room.top() + row * height, width - 3, height
            )

        for column, name in enumerate(table.columns, 1):
            write(painter, cell(0, column), name, theme.faint, RIGHT)
        for row, (label, values) in enumerate(table.iterrows(), 1):
            write(painter, cell(row, 0), str(label), theme.faint, RIGHT)
            for column, value in enumerate(values.dropna().tolist(), 1):
                if np.isclose(value, least, 1e-9, 0):
                    painter.fillRect(cell(row, column).adjusted(4, 0, 3, 0), theme.tint)
                write(painter, cell(row, column), number(value), theme.text, RIGHT)
