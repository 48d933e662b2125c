"""A plot that can be panned and zoomed from the keyboard, and reset."""

from PySide6.QtGui import QKeyEvent, QMouseEvent, Qt

from workbench.plots.canvas import Canvas
from workbench.plots.cloud import Box


class MovableCanvas(Canvas):
    def go_home(self) -> None:
        raise NotImplementedError

    def visible_box(self) -> Box:
        across, up = self.view.viewRange()
        return Box(*across, *up)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.go_home()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        box, key = self.visible_box(), Qt.Key(event.key())
        steps = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Down: (0, -1),
            Qt.Key.Key_Up: (0, 1),
        }
        zooms = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
        along_x, along_y = self.view.mouseEnabled()
        if key in steps:
            across, up = steps[key]
            up *= -1 if self.view.yInverted() else 1
            self.view.translateBy(
                x=along_x * across * (box.right - box.left) / 10,
                y=along_y * up * (box.top - box.bottom) / 10,
            )
        elif key in zooms:
            self.view.scaleBy((zooms[key] ** along_x, zooms[key] ** along_y))
        elif key == Qt.Key.Key_Home:
            self.go_home()
        else:
            event.ignore()
