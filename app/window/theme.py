"""The light and the dark look, and the icons that follow them."""

from dataclasses import asdict, dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from gcnformer.skeleton.layout import Floats


@dataclass(frozen=True)
class Theme:
    ground: str
    panel: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    chosen: str  # the ground of whatever is switched on or selected
    alert: str


DARK = Theme("#101318", "#181c23", "#242a34", "#2f3643", "#e8ecf2", "#97a1b2", "#56b4e9", "#1f3a4f", "#ff8a65")
LIGHT = Theme("#e9ecf1", "#fbfcfd", "#eceff4", "#d0d6e0", "#1a202b", "#5a6577", "#0072b2", "#d7eaf7", "#b93d00")
THEMES = {"light": LIGHT, "dark": DARK}
# The inferno scale rises evenly in lightness, so it reads without telling hues apart. Its black end would look empty.
_INFERNO = np.array(
    [0x1F0C48, 0x490B6A, 0x6F196E, 0x952667, 0xBA3655, 0xDA4E3C, 0xF1711F, 0xFB9B06, 0xF9C932, 0xF3F586]
)

_STYLE = """
QMainWindow, QSplitter::handle {{ background: {ground}; }}
QTabWidget::pane {{ border: none; }}
#heading {{ font-weight: bold; }}
QMenuBar, QToolBar, QStatusBar, #panel {{ background: {panel}; border: none; }}
QMenuBar::item {{ padding: 4px 9px; background: transparent; }}
QMenuBar::item:selected {{ background: {raised}; }}
QToolBar {{ padding: 3px 6px 5px; spacing: 4px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 6px; }}
QStatusBar::item {{ border: none; }}
QStatusBar QLabel {{ padding: 0 8px; }}
QStatusBar, QStatusBar QLabel, #muted {{ color: {muted}; }}
QToolButton, QPushButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px 8px; }}
QPushButton {{ background: {raised}; border-color: {line}; padding: 7px 16px; }}
QToolButton:hover, QPushButton:hover {{ background: {line}; }}
QToolButton:checked {{ background: {chosen}; }}
QToolButton#switch {{ color: {muted}; border-color: {line}; }}
QToolButton#switch:checked {{ color: {text}; }}
QToolButton:focus, QToolButton#switch:focus, QPushButton:focus {{ border-color: {accent}; }}
QMenu {{ background: {panel}; border: 1px solid {line}; padding: 4px 0; }}
QMenu::item {{ padding: 4px 20px 4px 10px; }}
QMenu::item:selected {{ background: {chosen}; }}
QMenu::indicator {{ margin-left: 8px; }}
QMenu::separator {{ background: {line}; height: 1px; margin: 4px 0; }}
QDialog QToolButton {{ padding: 0; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton#primary {{ background: {accent}; color: {panel}; font-weight: bold; }}
QPushButton#primary:disabled {{ background: {raised}; color: {muted}; }}
QPushButton#primary:focus {{ border-color: {text}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ background: {ground}; color: {muted}; padding: 7px 14px; border: none; font-weight: bold; }}
QTabBar::tab:selected {{ background: {panel}; color: {text}; }}
QTabBar::tab:focus {{ color: {accent}; }}
QTreeView, QScrollArea {{ background: {panel}; border: none; }}
QTreeView::indicator:unchecked {{ width: 10px; height: 10px; margin: 1px; border: 1px solid {muted}; }}
QTreeView::item {{ padding: 3px 0; }}
QHeaderView::section {{ background: {panel}; color: {muted}; border: none; border-bottom: 1px solid {line};
    padding: 4px 3px; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; max-width: 120px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
#banner {{ background: {raised}; border-left: 4px solid {alert}; }}
"""

# Outlines on a grid of 24. Closed ones that are listed in _SOLID are filled too.
_ICONS = {
    "open": "M3 6h6l2 2.5h10V19H3z",
    "camera": "M3 7h12v10H3zM15 11l6-3v8l-6-3",
    "record": "M12 6a6 6 0 1 0 0 12a6 6 0 1 0 0-12z",
    "stop": "M7 7h10v10H7z",
    "export": "M12 15V4M8 8l4-4l4 4M5 14v6h14v-6",
    "play": "M8 5l11 7l-11 7z",
    "pause": "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
    "back": "M18 7l-8 5l8 5zM6 7v10",
    "forward": "M6 7l8 5l-8 5zM18 7v10",
    "loop": "M4 12V10a3 3 0 0 1 3-3h13M17 4l3 3l-3 3M20 12v2a3 3 0 0 1-3 3H4M7 14l-3 3l3 3",
    "mirror": "M12 3v18M8 7L3 17h5zM16 7l5 10h-5z",
    "teach": "M2 9l10-4.5L22 9l-10 4.5zM6.5 11.5V16q5.5 4 11 0v-4.5",
    "close": "M7 7l10 10M17 7L7 17",
}
_SOLID = {"record", "stop", "play", "pause", "back", "forward"}


def apply_theme(window: QWidget, name: str) -> None:
    """The named theme, or else the one that suits the desktop."""
    desktop_is_light = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    theme = THEMES.get(name, LIGHT if desktop_is_light else DARK)
    QApplication.setPalette(_palette(theme))
    window.setStyleSheet(_STYLE.format(**asdict(theme)))


def current_theme() -> Theme:
    return LIGHT if QApplication.palette().base().color().lightnessF() > 0.5 else DARK


def heat_colours(levels: Floats) -> NDArray[np.uint32]:
    """Levels from 0 to 1 as Qt's 0xAARRGGBB. NaN is transparent."""
    return np.where(np.isnan(levels), np.uint32(0), _heat_scale()[(255 * np.fmin(levels, 1).clip(min=0)).astype(int)])


@cache
def _heat_scale() -> NDArray[np.uint32]:
    steps, stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(_INFERNO))
    red, green, blue = (np.interp(steps, stops, _INFERNO >> shift & 0xFF).astype(np.uint32) for shift in (16, 8, 0))
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue)


def _palette(theme: Theme) -> QPalette:
    Role = QPalette.ColorRole
    colours = QPalette(QColor(theme.raised), QColor(theme.panel))
    for colour, roles in {
        theme.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.HighlightedText, Role.ToolTipText),
        theme.panel: (Role.Base,),
        theme.raised: (Role.AlternateBase, Role.ToolTipBase),
        theme.chosen: (Role.Highlight,),
        theme.accent: (Role.Accent, Role.Link),
        theme.muted: (Role.PlaceholderText,),
    }.items():
        for role in roles:
            colours.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, role, faded(theme.muted, 0.55))
    return colours


@cache
def icon(name: str, colour: str) -> QIcon:
    fill = colour if name in _SOLID else "none"
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_ICONS[name]}" fill="{fill}" '
        f'stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    drawn = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
        pixmap = QPixmap(72, 72)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setOpacity(opacity)
            QSvgRenderer(drawing.encode()).render(painter)
        drawn.addPixmap(pixmap, mode)
    return drawn


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def ink_on(colour: str) -> QColor:
    """Black or white, whichever is easier to read on the colour."""
    ground = QColor(colour)
    brightness = 0.299 * ground.redF() + 0.587 * ground.greenF() + 0.114 * ground.blueF()
    return QColor("#0b0d11" if brightness > 0.5 else "#ffffff")


def scaled_font(widget: QWidget, factor: float, *, bold: bool = False) -> QFont:
    font = QFont(widget.font())
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font
