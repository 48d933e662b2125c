"""The base of every plot: themed axes, plain-text labels, and saving as a picture."""

import html
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QShowEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractGraphicsShapeItem

from workbench.core.errors import WorkbenchError
from workbench.core.words import shorten
from workbench.plots.axis import NumberAxis
from workbench.plots.overlay import Key
from workbench.plots.theme import Theme, current_theme, zoom

_PNG_SCALE = 2
_PNG_HASTE = 65  # what Qt calls quality: every value is lossless, and a higher one packs less


def written_by(write: Callable[[QBuffer], object]) -> bytes:
    """Qt's writers don't report a full disk, so they write into memory."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png_of(image: QImage) -> bytes:
    return written_by(lambda buffer: image.save(buffer, "PNG", _PNG_HASTE))  # type: ignore[call-overload]


class Canvas(pg.PlotWidget):
    _own_theme: Theme | None = None
    _titles, _is_stale = ("", ""), False

    def __init__(self, name: str, view_box: Any = None) -> None:
        axes = {side: NumberAxis(side) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, viewBox=view_box, enableMenu=False)
        self.view = self.plotItem.vb
        self.view.disableAutoRange()
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 8, 20, 5)
        self.setAntialiasing(True)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._key: Key | None = None
        self.restyle()

    def restyle(self) -> None:
        """Take up the current theme. A subclass then draws its own items again."""
        self.theme = self._own_theme or current_theme()
        self.setBackground(self.theme.card)
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.setPen(self.theme.border)
            axis.setTickPen(self.theme.grid)
            axis.setTextPen(self.theme.faint)
            axis.setStyle(tickAlpha=255)
            axis.setZValue(-1000)
        self._write_titles()

    def restyle_when_shown(self) -> None:
        self._is_stale = not self.isVisible()
        if self.isVisible():
            self.restyle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.restyle_when_shown()

    def _write_titles(self) -> None:
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.getAxis(side)
            # pyqtgraph reads every label as HTML.
            room = max(self.width() if side == "bottom" else self.height(), 200) - 70
            fitted = self.fontMetrics().elidedText(
                shorten(title, 60), Qt.TextElideMode.ElideMiddle, room
            )
            axis.label.setFont(self.font())
            axis.setLabel(html.escape(fitted), color=self.theme.faint)
            axis.showLabel(bool(title))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event and any(self._titles) and event.size() != event.oldSize():
            self._write_titles()

    def wear(self, theme: Theme) -> None:
        """For a picture that is not shown in the window."""
        self._own_theme = theme
        self.restyle()

    def set_titles(self, across: str, up: str) -> None:
        self._titles = (across, up)
        Canvas.restyle(self)

    def set_key(self, groups: Sequence[tuple[int, str]]) -> None:
        """A legend above the plot, from each group's code and name."""
        self._key = self._key or Key(self)
        self._key.groups = groups
        self.plotItem.layout.setContentsMargins(2, 8 + self.key_height, 20, 5)
        self._key.update()

    @property
    def key_height(self) -> int:
        return (
            self._key.lines * self.fontMetrics().height() + 8
            if self._key and self._key.groups
            else 0
        )

    def show_grid(self, across: bool, up: bool) -> None:
        self.getAxis("bottom").setGrid(across and 255)
        self.getAxis("left").setGrid(up and 255)

    def clear_view(self) -> None:
        """pyqtgraph's own `clear` leaves items in the scene if they were added with no bounds."""
        for item in self.view.childGroup.childItems():
            self.view.removeItem(item)

    def place_of(self, event: QMouseEvent) -> QPointF:
        """Where the mouse is, in the units of the plot."""
        return QPointF(self.view.mapSceneToView(self.mapToScene(event.position().toPoint())))

    @property
    def enlargement(self) -> float:
        return 1 if self._own_theme else zoom()

    def pen(self, color: QColor | str, width: float = 1, dashed: bool = False) -> Any:
        """Qt counts a plot's line widths in device pixels, which are small on a sharp screen."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return pg.mkPen(
            color, width=width * self.enlargement * self.devicePixelRatioF(), style=style
        )

    def image(self, scale: int = _PNG_SCALE) -> QImage:
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        self._paint(image)
        return image

    def picture(self, suffix: str) -> Callable[[], bytes]:
        """Draw it now. The rest of the work on its file can be left to a worker."""
        if suffix.lower() == ".png":
            return partial(png_of, self.image())
        if (render := {".svg": self._svg, ".pdf": self._pdf}.get(suffix.lower())) is None:
            raise WorkbenchError("Give the picture a name that ends in .png, .svg or .pdf.")
        return partial(bytes, written_by(render))

    def _svg(self, buffer: QBuffer) -> None:
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(self.logicalDpiX())
        generator.setSize(self.size())
        generator.setViewBox(self.rect())
        generator.setTitle(self.accessibleName())
        generator.setDescription("")
        self._paint(generator)

    def _pdf(self, buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setResolution(self.logicalDpiX())
        inches = QSizeF(self.size()) / self.logicalDpiX()
        writer.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        self._paint(writer)

    def _paint(self, device: QPaintDevice) -> None:
        target = QRectF(self.rect())
        with QPainter(device) as painter, self._exporting(device.devicePixelRatio()):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(target, self.theme.card)
            self.scene().render(painter, target, target)

    @contextmanager
    def _exporting(self, pixel_ratio: float) -> Iterator[None]:
        items = self.scene().items()
        pens = {
            item: pg.mkPen(item.opts["pen"] if isinstance(item, pg.PlotCurveItem) else item.pen())
            for item in items
            if isinstance(item, pg.PlotCurveItem | QAbstractGraphicsShapeItem)
        }

        def set_mode(exporting: bool, widen: float) -> None:
            for item in items:
                if hasattr(item, "setExportMode"):
                    item.setExportMode(exporting, {"antialias": True})
            for item, pen in pens.items():
                wider = pg.mkPen(pen)
                wider.setWidthF(pen.widthF() * widen)
                item.setPen(wider)

        set_mode(True, pixel_ratio / self.devicePixelRatioF())
        try:
            yield
        finally:
            set_mode(False, 1)
