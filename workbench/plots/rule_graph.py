"""Rules as a graph: arrows run from the left side's items, through a dot, to the right side's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath, QPolygonF, Qt
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem

from workbench.core.arrays import Rows
from workbench.core.words import shorten
from workbench.plots.canvas import Canvas
from workbench.plots.lift_scale import LiftScale
from workbench.plots.network import Network
from workbench.plots.theme import see_through
from workbench.results.rule_groups import LEFT
from workbench.results.rules import Rules

_Flag = QGraphicsItem.GraphicsItemFlag


class Node(QGraphicsPathItem):
    def __init__(self, width: float, height: float, moved: Callable[[], None]) -> None:
        super().__init__()
        self.moved = moved
        self.box = QRectF(-width / 2, -height / 2, width, height)
        outline = QPainterPath()
        outline.addRoundedRect(self.box, height / 2, height / 2)
        self.setPath(outline)
        self.setFlags(_Flag.ItemIsMovable)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseMoveEvent(self, event: Any) -> None:
        super().mouseMoveEvent(event)
        self.moved()

    def rim(self, toward: QPointF) -> QPointF:
        """Where a line from the middle leaves the box."""
        way = toward - self.pos()
        reach = max(
            abs(way.x()) / (self.box.right() + 2), abs(way.y()) / (self.box.bottom() + 2), 1
        )
        return self.pos() + way / reach


class RuleGraph(Canvas):
    def __init__(self) -> None:
        self.shown: Network | None = None
        super().__init__("Rule graph")
        self.nodes: list[Node] = []
        self.view.setMouseEnabled(False, False)
        self.view.invertY()
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self.view.sigResized.connect(self._use_pixels)

    def network(self, rules: Rules, places: Rows) -> Network:
        sides = [
            [rules.sets.names_of(node) for node in nodes]
            for nodes in rules.nodes[places, LEFT:].tolist()
        ]
        items = {
            name: node
            for node, name in enumerate(
                dict.fromkeys(name for rule in sides for side in rule for name in side)
            )
        }
        edges = []
        for rule, (left, right) in enumerate(sides, len(items)):
            edges += [(items[name], rule) for name in left] + [
                (rule, items[name]) for name in right
            ]
        metrics, counts = self.fontMetrics(), rules.counts.both[places]
        labels = [shorten(name, 36) for name in items]
        boxes = [(metrics.horizontalAdvance(text) + 16, metrics.height() + 7) for text in labels]
        dots = [(size, size) for size in 9 + 11 * np.sqrt(counts / counts.max(initial=1))]
        tips = [*items, *map(rules.arrow_form, places.tolist())]
        return Network(
            labels, tips, np.array(boxes + dots, float), edges, rules.measure("lift")[places]
        )

    def show_network(self, network: Network) -> None:
        assert network.places is not None
        self.shown, theme = network, self.theme
        self.clear_view()
        self.nodes = [
            Node(width, height, self._draw_edges) for width, height in network.sizes.tolist()
        ]
        self._lines, self._heads = QGraphicsPathItem(), QGraphicsPathItem()
        self._lines.setPen(self.pen(see_through(theme.faint, 0.5)))
        self._heads.setPen(Qt.PenStyle.NoPen)
        self._heads.setBrush(QColor(theme.faint))
        for item in (self._lines, self._heads, *self.nodes):
            self.view.addItem(item, ignoreBounds=True)
        for node, place, tip in zip(self.nodes, network.places.tolist(), network.tips, strict=True):
            node.setPos(*place)
            node.setZValue(1)
            node.setToolTip(Qt.convertFromPlainText(tip))
        for node, name in zip(self.nodes, network.labels, strict=False):
            node.setPen(self.pen(theme.note_border))
            node.setBrush(QColor(theme.note))
            text = QGraphicsSimpleTextItem(name, node)
            text.setBrush(QColor(theme.text))
            text.setPos(-text.boundingRect().center())
        if network.edges:
            scale = LiftScale.of(network.lifts)
            scale.add_legend(self)
            for node, code in zip(
                self.nodes[len(network.labels) :], scale.codes(network.lifts), strict=True
            ):
                node.setPen(self.pen(theme.card))
                node.setBrush(scale.colors[code])
        self._use_pixels()
        self._draw_edges()

    def restyle(self) -> None:
        super().restyle()
        if self.shown:
            self.show_network(self.shown)

    def _use_pixels(self) -> None:
        self.view.setRange(xRange=(0, self.view.width()), yRange=(0, self.view.height()), padding=0)

    def _draw_edges(self) -> None:
        assert self.shown
        lines, heads = QPainterPath(), QPainterPath()
        heads.setFillRule(Qt.FillRule.WindingFill)
        for first, second in self.shown.edges:
            start, end = self.nodes[first], self.nodes[second]
            tip = end.rim(start.pos())
            lines.moveTo(start.pos())
            lines.lineTo(tip)
            if second < len(self.shown.labels):
                back = QLineF(tip, start.pos()).angle()
                wings = [tip + QLineF.fromPolar(10, back + turn).p2() for turn in (-20, 20)]
                heads.addPolygon(QPolygonF([tip, *wings, tip]))
        self._lines.setPath(lines)
        self._heads.setPath(heads)
