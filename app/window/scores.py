"""Every action's probability as a bar, with each stream's own vote beside it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from app.session.session import Session
from app.window.stage import draw_badge
from app.window.text import tool_tip
from app.window.theme import current_theme, faded, scaled_font
from gcnformer.recognition.fusion import softmax
from gcnformer.results.palette import action_colour
from gcnformer.results.result import one_line
from gcnformer.skeleton.streams import Stream

_MARGIN = 10
_HEADER = 34
_VOTE = 20  # the width of a stream's column
_INITIALS = {Stream.JOINT: "J", Stream.BONE: "B", Stream.JOINT_MOTION: "JM", Stream.BONE_MOTION: "BM"}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ScoreBars(QWidget):
    """The rows keep the model's order, so that they stay under the pointer."""

    action_chosen = Signal(object)  # a name, or None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._drawn_for: object = None
        self.setMinimumWidth(250)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Probabilities. The up and down keys choose an action to explain")

    @property
    def names(self) -> tuple[str, ...]:
        return self.session.answers.spec.actions if self.session.answers else ()

    def refresh(self) -> None:
        session, moment = self.session, self.session.scene.moment
        scores = moment and (moment.time, moment.probabilities.tobytes())
        choices = (session.scene.person, session.why, session.streams, current_theme())
        if (state := (session.answers, session.loading_model, scores, choices)) != self._drawn_for:
            self._drawn_for = state
            self.setMinimumHeight(_HEADER + len(self.names) * (self.fontMetrics().height() + 3) + 6)
            self.update()

    def row(self, index: int) -> QRectF:
        height = min((self.height() - _HEADER - 6) / max(1, len(self.names)), 30)
        return QRectF(_MARGIN, _HEADER + index * height, self.width() - 2 * _MARGIN, height)

    def _index_at(self, point: QPointF) -> int | None:
        return next((index for index in range(len(self.names)) if self.row(index).contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event.position())) is not None:
            self.action_chosen.emit(None if self.names[index] == self.session.why else self.names[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if step and (names := self.names):
            index = names.index(self.session.why) + step if self.session.why in names else 0
            self.action_chosen.emit(names[index % len(names)])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        moment, index = self.session.scene.moment, self._index_at(QPointF(event.pos()))
        text = "Each stream's own vote: joint, bone, joint motion, bone motion"
        if moment and index is not None:
            votes = (f"{stream}: {softmax(logits)[index]:.0%}" for stream, logits in moment.logits.items())
            text = "\n".join([f"{self.names[index]}: {moment.probabilities[index]:.0%}", *votes, "Click to see why"])
        QToolTip.showText(event.globalPos(), tool_tip(text), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, session = current_theme(), self.session
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            streams = session.answers.spec.streams if session.answers else ()
            self._draw_header(painter, streams)
            if not self.names:
                painter.setPen(QColor(theme.muted))
                waiting = "Loading the model…" if session.loading_model or session.model else "No model is loaded"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, waiting)
            moment = session.scene.moment
            votes = {stream: softmax(logits) for stream, logits in moment.logits.items()} if moment else {}
            for index, name in enumerate(self.names):
                row = self.row(index).adjusted(0, 1.5, 0, -1.5)
                bar = row.adjusted(0, 0, -len(streams) * _VOTE - 4, 0)
                self._draw_bar(painter, bar, name, float(moment.probabilities[index]) if moment else 0.0)
                for column, stream in enumerate(streams):
                    centre = QPointF(row.right() - (len(streams) - column - 0.5) * _VOTE, row.center().y())
                    self._draw_vote(painter, centre, stream, float(votes[stream][index]) if stream in votes else 0.0)

    def _draw_header(self, painter: QPainter, streams: tuple[Stream, ...]) -> None:
        theme, person = current_theme(), self.session.scene.person
        area = QRectF(_MARGIN, 0, self.width() - 2 * _MARGIN, _HEADER - 2)
        painter.setFont(scaled_font(self, 1, bold=True))
        if person:
            draw_badge(painter, QRectF(_MARGIN, area.center().y() - 9, 18, 18), person)
        painter.setPen(QColor(theme.accent if self.hasFocus() else theme.text))
        painter.drawText(area.adjusted(25 if person else 0, 0, 0, 0), _LEFT, "Actions")
        painter.setFont(scaled_font(self, 0.8))
        for column, stream in enumerate(streams):
            cell = QRectF(area.right() - (len(streams) - column) * _VOTE, 0, _VOTE, area.height())
            painter.setPen(faded(theme.muted, 1 if stream in self.session.streams else 0.35))
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, _INITIALS[stream])
        painter.setFont(self.font())

    def _draw_bar(self, painter: QPainter, bar: QRectF, name: str, probability: float) -> None:
        theme, colour = current_theme(), action_colour(name)
        painter.setPen(QColor(theme.accent) if name == self.session.why else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(QColor(theme.raised))
        painter.drawRoundedRect(bar, 3, 3)
        painter.setPen(Qt.PenStyle.NoPen)
        for width, opacity in ((probability * bar.width(), 0.5), (4, 1.0)):
            painter.setBrush(faded(colour, opacity))
            painter.drawRoundedRect(QRectF(bar.left(), bar.top(), width, bar.height()), 2, 2)
        painter.setFont(scaled_font(self, 1, bold=probability >= 0.5))
        painter.setPen(QColor(theme.text if probability >= 0.05 else theme.muted))
        text = painter.fontMetrics().elidedText(one_line(name), Qt.TextElideMode.ElideRight, int(bar.width()) - 50)
        painter.drawText(bar.adjusted(10, 0, 0, 0), _LEFT, text)
        if probability >= 0.005:
            painter.drawText(bar.adjusted(0, 0, -5, 0), _RIGHT, f"{probability:.0%}")

    def _draw_vote(self, painter: QPainter, centre: QPointF, stream: Stream, probability: float) -> None:
        """A disc whose area is the probability."""
        theme = current_theme()
        radius = 7 * probability**0.5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.accent if stream in self.session.streams and radius > 1.2 else theme.line))
        painter.drawEllipse(centre, max(radius, 1.2), max(radius, 1.2))
