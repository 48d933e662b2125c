"""The report's pictures: the window's own plots, drawn light and off the screen."""

import base64
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QFont

from workbench.plots.canvas import Canvas, png_of
from workbench.plots.theme import LIGHT
from workbench.report.markup import Html, tag

C = TypeVar("C", bound=Canvas)
WIDTH = 660


def picture(
    canvas: C, draw: Callable[[C], object], height: int, told: str, width: int = WIDTH
) -> Html:
    """`told` is for a reader who can't see it."""
    font = QFont(canvas.font())
    font.setPixelSize(12)
    canvas.setFont(font)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    canvas.wear(LIGHT)
    canvas.resize(width, height)
    canvas.show()
    draw(canvas)
    canvas.image(1)  # which tells the axes how much room their numbers take
    canvas.plotItem.layout.activate()
    QCoreApplication.sendPostedEvents(canvas.plotItem)
    content = png_of(canvas.image())
    canvas.hide()
    canvas.deleteLater()
    source = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    return tag("img", src=source, width=width, height=height, alt=told)
