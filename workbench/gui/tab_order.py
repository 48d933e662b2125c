"""The order in which the Tab key goes through the controls."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QScrollArea, QSplitter, QWidget


def follow_the_layout(page: QWidget | None) -> None:
    """Qt's own order is that of making, which puts all that is built on demand last."""
    for first, second in pairwise(_controls(page)):
        QWidget.setTabOrder(first, second)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if part is None or (isinstance(part, QWidget) and not part.isVisible()):
        return
    if isinstance(part, QWidget) and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    for each in _parts_of(part):
        yield from _controls(each)


def _parts_of(whole: QWidget | QLayout) -> list[QWidget | QLayout | None]:
    if isinstance(whole, QScrollArea):
        return [whole.widget()]
    if isinstance(whole, QSplitter):
        return [whole.widget(place) for place in range(whole.count())]
    if isinstance(whole, QWidget):
        return [whole.layout()]
    # Not by `itemAt`, whose wrappers PySide keeps after Qt has deleted the items.
    near = [*whole.children(), *cast(QWidget, whole.parentWidget()).children()]
    places = {whole.indexOf(each): each for each in near if isinstance(each, QWidget | QLayout)}
    by_row = whole.getItemPosition if isinstance(whole, QGridLayout) else int
    return [places[place] for place in sorted(places.keys() - {-1}, key=cast(Any, by_row))]
