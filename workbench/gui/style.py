"""Light and dark looks for the whole program."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from workbench.plots.theme import DARK, LIGHT
from workbench.plots.theme import zoom as current_zoom

LOOKS = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
_SIZES = {"large": 11, "headline": 22}
_RESOURCES = Path(str(files("workbench.resources")))


def icon() -> QIcon:
    return QIcon(str(_RESOURCES / "icon.svg"))


def apply_look(look: str, zoom: float = 1) -> None:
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
        theme.disabled: (role.PlaceholderText,),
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
    if text != app.styleSheet():
        font = app.font()
        font.setPointSizeF(font.pointSizeF() * zoom / current_zoom())
        app.setFont(font)
        app.setProperty("zoom", zoom)
        if not app.styleSheet():
            app.setStyle("Fusion")
        app.setPalette(palette)
        app.setStyleSheet(text)
