"""The mark that gives a cluster's number in a plot."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsEllipseItem, QGraphicsSimpleTextItem

from workbench.plots.canvas import Canvas
from workbench.plots.theme import cluster_color, see_through

RING = 9


def cluster_mark(code: int, canvas: Canvas) -> QGraphicsEllipseItem:
    """A ring with the cluster's number inside, so that color is not the only key."""
    theme, font = canvas.theme, canvas.font()
    ring = QGraphicsEllipseItem(-RING, -RING, 2 * RING, 2 * RING)
    ring.setPen(canvas.pen(cluster_color(code), 2))
    ring.setBrush(see_through(theme.card, 0.92))
    ring.setFlag(QGraphicsEllipseItem.GraphicsItemFlag.ItemIgnoresTransformations)
    ring.setScale(canvas.enlargement)
    ring.setZValue(1000 - code)
    font.setBold(True)
    font.setPixelSize(11 if code < 9 else 9)
    number = QGraphicsSimpleTextItem(str(code + 1), ring)
    number.setFont(font)
    number.setBrush(QColor(theme.text))
    number.setPos(-number.boundingRect().center())
    return ring
