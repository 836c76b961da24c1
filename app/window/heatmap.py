"""The joint-by-time map of attention, or of what spoke for an action."""

from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from app.session.explainer import Attention, Heat
from app.session.session import Session
from app.window.text import plain_label
from app.window.theme import DARK, Theme, current_theme, faded, heat_colours, scaled_font
from gcnformer.model.config import ModelSpec
from gcnformer.results.result import one_line
from gcnformer.skeleton.layout import Floats, Joint

_ARM = ("SHOULDER", "ELBOW", "WRIST", "HAND", "HAND_TIP", "THUMB")
_LEG = ("HIP", "KNEE", "ANKLE", "FOOT")
_LIMBS = [
    [Joint.HEAD, Joint.NECK, Joint.SPINE_SHOULDER, Joint.SPINE_MID, Joint.SPINE_BASE],
    *([Joint[f"{side}_{part}"] for part in limb] for limb in (_ARM, _LEG) for side in ("LEFT", "RIGHT")),
]
ROWS = [joint for limb in _LIMBS for joint in limb]
_GAP, _SCALE = 5, 8  # pixels
_NAME = Qt.AlignmentFlag.AlignRight.value | Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextDontClip.value


class HeatChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Heat map of joints over time")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFont(scaled_font(self, 0.85))
        self.heat: Heat | None = None
        self._span = (-1.0, 0.0)
        self._theme: Theme | None = None

    def show_heat(self, heat: Heat | None, start: float, end: float) -> None:
        """The map reaches from `start` to `end`, in seconds from the frame on show."""
        if ((start, end), current_theme()) != (self._span, self._theme):
            self.update()
        elif heat is not self.heat:
            cells = self.cells()
            self.update(QRect(cells.topLeft(), QPoint(self.width(), cells.bottom())))  # the names stay as they are
        self.heat, self._span, self._theme = heat, (start, end), current_theme()

    def cells(self) -> QRect:
        metrics = self.fontMetrics()
        left = metrics.horizontalAdvance(max((joint.label for joint in ROWS), key=len)) + 2 * _GAP
        return self.rect().adjusted(
            left, 0, -metrics.horizontalAdvance("0.00") - _SCALE - 2 * _GAP, -metrics.height() - 2
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, cells = current_theme(), self.cells()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.panel))
            painter.setPen(QColor(theme.muted))
            if event.rect().left() < cells.left() or event.rect().bottom() > cells.bottom():
                self._draw_axes(painter, cells)
            painter.fillRect(cells, QColor(DARK.line))  # in both themes: on a light ground, unseen would look hot
            if self.heat:
                low, high = self.heat.levels
                _draw_levels(painter, cells, (self.heat.values[:, ROWS].T - low) / (high - low))
                self._draw_scale(painter, cells, low, high)
            for row in accumulate(map(len, _LIMBS[:-1])):
                painter.fillRect(
                    cells.left(), round(row / len(ROWS) * cells.height()) - 1, cells.width(), 2, theme.panel
                )
            if self._span[1] > 0:
                painter.setPen(QPen(faded("white", 0.65), 1, Qt.PenStyle.DashLine))
                painter.drawLine(self._x_of(0, cells), cells.top(), self._x_of(0, cells), cells.bottom())

    def _x_of(self, second: float, cells: QRect) -> int:
        start, end = self._span
        return cells.left() + round((second - start) / (end - start) * cells.width())

    def _draw_axes(self, painter: QPainter, cells: QRect) -> None:
        for second in range(int(self._span[0] + 0.1), 1):
            box = QRect(self._x_of(second, cells) - 40, cells.bottom() + 3, 80, self.fontMetrics().height())
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{second} s" if second else "now")
        height, font = cells.height() / len(ROWS), painter.font()
        if height < painter.fontInfo().pixelSize():
            font.setPixelSize(max(6, round(height)))
        painter.save()
        painter.setFont(font)
        for row, joint in enumerate(ROWS):
            painter.drawText(QRectF(0, row * height, cells.left() - _GAP, height), _NAME, joint.label)
        painter.restore()

    def _draw_scale(self, painter: QPainter, cells: QRect, low: float, high: float) -> None:
        bar = QRect(cells.right() + _GAP, cells.top(), _SCALE, cells.height())
        _draw_levels(painter, bar, np.linspace(1, 0, 128)[:, None])
        beside, Flag = QRect(bar.right() + _GAP, bar.top(), self.width(), bar.height()), Qt.AlignmentFlag
        for mark, place in ((high, Flag.AlignTop), ((low + high) / 2, Flag.AlignVCenter), (low, Flag.AlignBottom)):
            painter.drawText(beside, place, f"{mark:.{(high < 3) + (high < 20)}f}")


def _draw_levels(painter: QPainter, area: QRect, levels: Floats) -> None:
    """(rows, columns), from 0 to 1."""
    pixels = np.ascontiguousarray(heat_colours(levels))
    painter.drawImage(
        area, QImage(pixels.data, levels.shape[1], len(levels), QImage.Format.Format_ARGB32_Premultiplied)
    )


class ExplanationPanel(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.chart = HeatChart()
        self.stream, self.block, self.head = self._choices = QComboBox(), QComboBox(), QComboBox()
        self.heading = plain_label(style="heading")
        self.back = QToolButton()
        self.back.setText("Show attention")
        self.back.setObjectName("switch")
        self.back.clicked.connect(self._show_attention)
        self._legend = plain_label(style="muted")
        self._legend.setFont(scaled_font(self, 0.85))
        for label in (self.heading, self._legend):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._spec: ModelSpec | None = None

        controls = QHBoxLayout()
        for choice, name in zip(self._choices, ("Stream", "Block", "Head"), strict=True):
            choice.setAccessibleName(name)
            choice.setPlaceholderText(name)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self._show_attention)
            controls.addWidget(choice, 5 if choice is self.stream else 4)
        controls.addWidget(self.heading, 1)
        controls.addWidget(self.back)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 6)
        layout.setSpacing(4)
        layout.addLayout(controls)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self._legend)

    def _show_attention(self) -> None:
        if self._spec:
            stream = self._spec.streams[self.stream.currentIndex()]
            self.session.attention = Attention(stream, self.block.currentIndex(), self.head.currentData())
        self.session.why = None
        self.changed.emit()

    def _offer(self, spec: ModelSpec) -> None:
        self._spec = spec
        for choice in self._choices:
            choice.clear()
        self.stream.addItems([stream.replace("-", " ").capitalize() for stream in spec.streams])
        self.block.addItems([f"Block {block + 1}" for block in range(len(spec.architecture.widths))])
        self.head.addItem("All heads", None)
        for head in range(spec.architecture.heads):
            self.head.addItem(f"Head {head + 1}", head)

    def refresh(self) -> None:
        session, attention, why = self.session, self.session.attention, self.session.why
        if session.model and (spec := session.model.spec):
            if spec is not self._spec:
                self._offer(spec)
            self.stream.setCurrentIndex(spec.streams.index(attention.stream))
            self.block.setCurrentIndex(attention.block)
            self.head.setCurrentIndex(0 if attention.head is None else attention.head + 1)
        for choice in self._choices:
            choice.setVisible(not why)
        self.heading.setVisible(bool(why))
        self.back.setVisible(bool(why))
        self.heading.setText(f"Why “{one_line(why or '')}”?")
        self._legend.setText(
            "Bright joints and moments speak for this action" if why else "Attention, as a multiple of an even share"
        )
        lead = session.answers.lead if session.answers else 0.0
        self.chart.show_heat(session.heat, lead - (self._spec or ModelSpec()).preprocessing.seconds, lead)
