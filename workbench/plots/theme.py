"""The colors of the window and of its pictures."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QGuiApplication


@dataclass(frozen=True)
class Theme:
    page: str
    card: str
    border: str
    grid: str
    text: str
    faint: str
    dim: str
    disabled: str
    accent: str
    on_accent: str
    tint: str
    note: str
    note_border: str
    error: str
    error_tint: str
    above: str
    below: str


LIGHT = Theme(
    page="#f5f6f8",
    card="#ffffff",
    border="#d5dae1",
    grid="#eceff3",
    text="#1c2128",
    faint="#59636e",
    dim="#737d89",
    disabled="#9aa3ad",
    accent="#0b62d6",
    on_accent="#ffffff",
    tint="#dbe9fd",
    note="#eef5ff",
    note_border="#c3dafb",
    error="#b42318",
    error_tint="#fef0ee",
    above="#f0a055",
    below="#74a9f0",
)
DARK = Theme(
    page="#15181d",
    card="#1e2229",
    border="#39404b",
    grid="#2a2f38",
    text="#e6e9ee",
    faint="#a0a9b6",
    dim="#8590a0",
    disabled="#646d7a",
    accent="#62a4ff",
    on_accent="#0b1627",
    tint="#253c5e",
    note="#1b2738",
    note_border="#2d4568",
    error="#ff8f85",
    error_tint="#38201f",
    above="#9c5817",
    below="#275ca8",
)

# Okabe and Ito's colors, then some of Paul Tol's: both sets are made for color-blind readers.
_CLUSTER_COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#7f63c9", "#b5ad2a", "#a8325e", "#ee99aa", "#6fcdb8", "#8c5f33"),
)


_NO_CLUSTER = "#a3a8b0"


def current_theme() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def zoom() -> float:
    """How much presentation mode enlarges text, markers and lines."""
    application = QGuiApplication.instance()
    return float((application and application.property("zoom")) or 1)


def cluster_color(code: int) -> QColor:
    """The same in both themes. Past twelve clusters, the colors return lighter and darker."""
    if code < 0:
        return QColor(_NO_CLUSTER)
    round_, place = divmod(code, len(_CLUSTER_COLORS))
    return QColor(_CLUSTER_COLORS[place]).lighter((100, 135, 72)[round_ % 3])


def see_through(color: QColor | str, opacity: float) -> QColor:
    faded = QColor(color)
    faded.setAlphaF(opacity)
    return faded
