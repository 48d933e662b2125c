"""Light and dark looks for the whole program."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from workbench.plots.theme import DARK, LIGHT
from workbench.plots.theme import zoom as current_zoom

LOOKS = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
_SIZES = {"large": 11, "headline": 22}
_RESOURCES = Path(str(files("workbench.resources")))


def icon() -> QIcon:
    return QIcon(str(_RESOURCES / "icon.svg"))


def dress(widget: QWidget) -> bool:
    """Give a part of the window the current look, and say whether it had another.

    Each part has its own style sheet, so that a hidden one can wait: all at once take seconds.
    """
    sheet = cast(QApplication, QApplication.instance()).property("sheet")
    if is_stale := widget.styleSheet() != str(sheet):
        widget.setStyleSheet(sheet)
    return is_stale


def choose_look(look: str, zoom: float = 1) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if look not in ("light", "dark"):
        look = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    theme = DARK if look == "dark" else LIGHT
    role = QPalette.ColorRole
    colors = {
        theme.page: (role.Window, role.AlternateBase),
        theme.card: (role.Base, role.Button, role.ToolTipBase),
        theme.text: (
            role.WindowText,
            role.Text,
            role.ButtonText,
            role.ToolTipText,
            role.HighlightedText,
        ),
        theme.tint: (role.Highlight,),
        theme.accent: (role.Link, role.Accent),
        theme.faint: (role.PlaceholderText,),
    }
    palette = QPalette(QColor(theme.card), QColor(theme.page))
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in colors[theme.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.disabled))
    sheet = Template((_RESOURCES / "style.qss").read_text("utf-8"))
    sizes = {name: f"{points * zoom:.1f}pt" for name, points in _SIZES.items()}
    text = sheet.substitute(asdict(theme) | sizes, resources=_RESOURCES.as_posix(), mode=look)
    if text != app.property("sheet"):
        font = app.font()
        font.setPointSizeF(font.pointSizeF() * zoom / current_zoom())
        app.setFont(font)
        app.setProperty("zoom", zoom)
        if app.style().name() != "fusion":
            app.setStyle("Fusion")
        app.setPalette(palette)
        app.setProperty("sheet", text)
