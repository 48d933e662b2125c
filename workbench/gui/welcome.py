"""The opening screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from workbench.core.words import shorten
from workbench.data.samples import SAMPLES, Sample
from workbench.gui.recent import recent_files
from workbench.gui.style import icon
from workbench.gui.widgets import button, column, holder, label, row

_WIDTH, _TILES = 880, 6


class Welcome(QWidget):
    def __init__(
        self,
        browse: Callable[[], object],
        open_path: Callable[[Path], object],
        open_sample: Callable[[str], object],
    ) -> None:
        super().__init__()
        picture = QLabel()
        picture.setPixmap(icon().pixmap(60, 60))
        names = column(
            label("Mining Workbench", "headline"),
            label(
                "Find the groups in a table, and the items that go together in baskets.", "faint"
            ),
            gap=2,
        )
        opening = row(
            button("Open a file…", browse, "primary", "Opens a table of your own."),
            label(
                "CSV, Excel, Parquet, SPSS and more. Or drop one here, or paste a table.", "faint"
            ),
            None,
        )
        page = column(row(picture, names, None, gap=16), opening, gap=22)
        if recent := recent_files()[:4]:
            links = (
                button(shorten(path.name, 28), partial(open_path, path), "link", str(path))
                for path in recent
            )
            page.addLayout(column(label("Recent files", "strong"), row(*links, None), gap=6))
        tiles = QGridLayout()
        tiles.setSpacing(12)
        for place, (name, sample) in enumerate(list(SAMPLES.items())[:_TILES]):
            tiles.addWidget(_tile(sample, partial(open_sample, name)), *divmod(place, 3))
        page.addLayout(column(label("Samples", "strong"), tiles))
        middle = holder(page)
        middle.setMaximumWidth(_WIDTH + 300)
        middle.setMinimumWidth(_WIDTH)
        self.setLayout(column(None, row(None, middle, None), None))


def _tile(sample: Sample, opened: Callable[[], object]) -> QPushButton:
    tile = button("", opened, "tile")
    tile.setAccessibleName(sample.title)
    tile.setAccessibleDescription(sample.try_this)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    lines = column(
        label(sample.title, "strong"), label(sample.try_this, "faint", wrap=True), None, gap=4
    )
    lines.setContentsMargins(14, 12, 14, 8)
    tile.setLayout(lines)
    tile.setMinimumHeight(4 * tile.fontMetrics().height() + 32)
    return tile
