"""A sheet as Qt's item views see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    Qt,
)
from PySide6.QtGui import QColor

from workbench.core.arrays import Floats, Mask
from workbench.core.words import shorten
from workbench.data.columns import Type
from workbench.data.sheet import Sheet
from workbench.gui.widgets import Index, tooltip
from workbench.plots.theme import cluster_color, current_theme, see_through

_Role = Qt.ItemDataRole
_DISPLAY, _ALIGN, _TIP = _Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole
_BACKGROUND, _DECORATION, _COLOR = _Role.BackgroundRole, _Role.DecorationRole, _Role.ForegroundRole
_ANSWERED = frozenset((_DISPLAY, _ALIGN, _BACKGROUND, _DECORATION, _COLOR, _TIP))
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Look:
    """Columns are given by their places in the sheet."""

    cluster_column: int | None = None
    formats: Mapping[int, Callable[[float], str]] = field(default_factory=dict)
    shades: Mapping[int, Floats] = field(default_factory=dict)  # from -1 to 1 for each row
    help: Mapping[int, str] = field(default_factory=dict)
    wide: int = 0  # so many first columns share whatever room the others leave
    row_help: Sequence[str] = ()
    write: Callable[[int, int], str | None] | None = None  # a cell, where its row has the format
    narrow: bool = False  # columns are as wide as their cells, and cut their headings short
    wraps: bool = False
    second: int | None = None  # a column to show beside the first
    faint: Mask | None = None  # rows


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.look = Look()
        self.lit: Mask | None = None
        self._shape = (0, 0)

    def set_sheet(self, sheet: Sheet | None, look: Look) -> None:
        self.beginResetModel()
        self.sheet, self.look = sheet, look
        self._shape = (0, 0) if sheet is None else (len(sheet), len(sheet.columns))
        self.endResetModel()

    def source_row(self, place: int) -> int:
        return (
            place if self.sheet is None or self.sheet.rows is None else int(self.sheet.rows[place])
        )

    def rowCount(self, parent: Index | None = None) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._shape[1]

    def text(self, row: int, place: int) -> str:
        assert self.sheet is not None
        column = self.sheet.columns[place]
        if self.look.write and (own := self.look.write(row, place)) is not None:
            return own
        write = self.look.formats.get(place)
        return write(float(column.values.array[row])) if write else column.shown(row)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ANSWERED or self.sheet is None:
            return None
        row, place = self.source_row(index.row()), index.column()
        if role == _DISPLAY:
            return shorten(self.text(row, place), 400 if self.look.wraps else 200)
        if role == _ALIGN:
            return self._alignment(place)
        if role == _COLOR:
            return (
                QColor(current_theme().dim)
                if self.look.faint is not None and self.look.faint[row]
                else None
            )
        if role == _BACKGROUND:
            return self._background(row, place)
        if role == _TIP and self.look.row_help:
            return tooltip(self.look.row_help[row])
        if role == _TIP:
            return tooltip(text[:1000]) if len(text := self.text(row, place)) > 18 else None
        if (
            place == self.look.cluster_column
            and (number := self.text(row, place).replace(",", "")).isdecimal()
        ):
            return cluster_color(int(number) - 1)
        return None

    def headerData(self, place: int, side: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if self.sheet is None:
            return None
        is_row = side == Qt.Orientation.Vertical
        if role == _ALIGN:
            return _RIGHT if is_row else self._alignment(place)
        if role == _DISPLAY and is_row:
            return f"{self.source_row(place) + 1:,}"
        if role == _DISPLAY:
            return shorten(self.sheet.columns[place].name)
        if role == _TIP and not is_row:
            return tooltip(self.look.help.get(place, self.sheet.columns[place].name))
        return None

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        assert self.sheet is not None
        numeric = self.sheet.columns[place].type is Type.NUMERIC
        return _RIGHT if numeric and place != self.look.cluster_column else _LEFT

    def _background(self, row: int, place: int) -> QColor | None:
        if place in self.look.shades:
            shade, theme = float(self.look.shades[place][row]), current_theme()
            return see_through(theme.above if shade > 0 else theme.below, 0.85 * abs(shade))
        return QColor(current_theme().tint) if self.lit is not None and self.lit[row] else None
