"""Each person's events, and the probabilities of the one on show, along one axis of time."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from app.session.answers import Answers
from app.session.session import Session
from app.window.stage import draw_badge
from app.window.text import clock, tool_tip
from app.window.theme import DARK, current_theme, faded, ink_on, scaled_font
from gcnformer.model.config import FALL, IDLE
from gcnformer.recognition.events import Event
from gcnformer.results.palette import action_colour
from gcnformer.results.result import caption, one_line

_GUTTER, _END = 48, 14  # pixels left and right of the axis
_RULER = 20
_LANE = 24
_NARROWEST = 3  # pixels of an event
_LIVE_SECONDS = 30.0
_CLOSEST = 2.0  # seconds across, fully zoomed in
_TICKS = (0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400)
_AVERAGED = 32  # scores behind one point of a curve, at most
_NOTABLE = 0.15  # the probability at which an action gets a curve


class Timeline(QWidget):
    event_clicked = Signal(object)
    person_clicked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setMinimumHeight(100)
        self.setAccessibleName("Timeline")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._zoomed: tuple[float, float] | None = None  # start and seconds across
        self.people = [1]  # one lane each
        self._scrubbing = self._marking = False
        self._drawn_for: object = None
        self._tracks = QPixmap()  # everything but the playhead, which moves far more often

    @property
    def span(self) -> tuple[float, float]:
        """The first second on show, and how many there are."""
        source = self.session.source
        if not source or source.live:
            return max(0.0, (source.position if source else 0.0) - _LIVE_SECONDS), _LIVE_SECONDS
        return self._zoomed or (0.0, max(source.duration, 0.1))

    def x_of(self, time: float) -> float:
        start, seconds = self.span
        return _GUTTER + (time - start) / seconds * (self.width() - _GUTTER - _END)

    def time_at(self, x: float) -> float:
        start, seconds = self.span
        return start + (x - _GUTTER) / (self.width() - _GUTTER - _END) * seconds

    def lane(self, index: int) -> QRectF:
        height = min(_LANE, (self.height() - _RULER) * 0.65 / len(self.people))
        return QRectF(_GUTTER, _RULER + index * height, self.width() - _GUTTER - _END, height - 3)

    def boxes(self) -> list[tuple[Event, QRectF]]:
        """An event that would lie under the one before it is left out, but a fall never is, and is drawn on top."""
        (start, seconds), lanes = self.span, {person: self.lane(index) for index, person in enumerate(self.people)}
        scale = (self.width() - _GUTTER - _END) / seconds
        boxes, taken_until = [], dict.fromkeys(lanes, -math.inf)
        for event in self.session.answers.events_during(start, start + seconds) if self.session.answers else ():
            if event.person in lanes and (event.end > taken_until[event.person] or event.action == FALL):
                lane, width = lanes[event.person], max(_NARROWEST, (event.end - event.start) * scale - 1)
                left = _GUTTER + (event.start - start) * scale
                boxes.append((event, QRectF(left, lane.top(), width, lane.height()) & lane))
                taken_until[event.person] = event.start + width / scale
        return sorted(boxes, key=lambda box: box[0].action == FALL)

    def _event_at(self, point: QPointF) -> Event | None:
        return next((event for event, box in reversed(self.boxes()) if box.contains(point)), None)

    def zoom(self, factor: float, about: float | None = None) -> None:
        if replay := self.session.replay:
            (start, seconds), about = self.span, replay.position if about is None else about
            across = max(_CLOSEST, seconds / factor)
            self._show(about - (about - start) * across / seconds, across)

    def _show(self, start: float, seconds: float) -> None:
        spare = self.session.replay.duration - seconds if self.session.replay else 0.0
        self._zoomed = (min(max(start, 0.0), spare), seconds) if spare > 0 else None
        self.refresh()

    def show_all(self) -> None:
        self._zoomed = None
        self.refresh()

    def follow_playhead(self) -> None:
        """Turn the page when the playhead leaves it."""
        if self._zoomed and (replay := self.session.replay) and not (self._scrubbing or self._marking):
            start, seconds = self._zoomed
            if not start <= replay.position <= start + seconds:
                self._show(replay.position - 0.1 * seconds, seconds)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, (start, seconds) = event.angleDelta(), self.span
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self._show(start - (turn.x() + turn.y()) / 1200 * seconds, seconds)
        else:
            self.zoom(1.3 ** (turn.y() / 120), self.time_at(event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        for index, person in enumerate(self.people):
            if self.lane(index).top() <= point.y() <= self.lane(index).bottom():
                self.person_clicked.emit(person)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._marking, self.session.tutor.marks = True, None
            self.mouseMoveEvent(event)
        elif clicked := self._event_at(point):
            self.event_clicked.emit(clicked)
        elif point.x() >= _GUTTER:
            self._scrubbing = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._marking and self.session.source:
            time = min(max(self.time_at(event.position().x()), 0.0), self.session.source.duration)
            marks = self.session.tutor.marks
            self.session.tutor.marks = (marks[0] if marks else time, time)
            self.update()
        if (self._scrubbing or self._marking) and self.session.replay:
            self.session.replay.seek(self.time_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._scrubbing = self._marking = False

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        if found := self._event_at(QPointF(event.pos())):
            text = f"{caption(found)}\n{clock(found.start)} to {clock(found.end)}, {found.confidence:.0%} sure"
            QToolTip.showText(event.globalPos(), tool_tip(text), self)
        else:
            QToolTip.hideText()
        return True

    def refresh(self) -> None:
        session, answers = self.session, self.session.answers
        state = (answers, answers and answers.until, session.scene.person, session.why, current_theme(), self.span)
        if state != self._drawn_for:
            self._drawn_for, self._tracks = state, QPixmap()
            self.people = (answers and answers.people) or [1]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size = current_theme(), self.size() * self.devicePixelRatioF()
        if self._tracks.size() != size:
            self._tracks = QPixmap(size)
            self._tracks.setDevicePixelRatio(self.devicePixelRatioF())
            self._tracks.fill(QColor(theme.panel))
            with QPainter(self._tracks) as painter:
                self._draw_tracks(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._tracks)
            if marks := self.session.tutor.marks:
                left, right = (min(max(self.x_of(time), _GUTTER), self.width() - _END) for time in sorted(marks))
                painter.setPen(QColor(theme.text))
                painter.setBrush(faded(theme.accent, 0.3))
                painter.drawRect(QRectF(left, _RULER, right - left, self.height() - _RULER - 6))
            source = self.session.source
            if source and _GUTTER <= (x := self.x_of(source.playhead)) <= self.width() - _END + 1:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.text), 1.5))
                painter.setBrush(QColor(theme.text))
                painter.drawLine(QLineF(x, 10, x, self.height() - 6))
                painter.drawEllipse(QPointF(x, 10), 4, 4)

    def _draw_tracks(self, painter: QPainter) -> None:
        theme, answers = current_theme(), self.session.answers
        lanes = [self.lane(index) for index in range(len(self.people))]
        chart = QRectF(QPointF(_GUTTER, lanes[-1].bottom() + 4), QPointF(lanes[0].right(), self.height() - 6))
        for track in (*lanes, chart):
            painter.fillRect(track, QColor(theme.raised))
        self._draw_ruler(painter, chart)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        painter.setFont(scaled_font(self, 0.9, bold=True))
        for person, lane in zip(self.people, lanes, strict=True):
            side = min(18, lane.height())
            painter.setOpacity(1 if person == self.session.scene.person else 0.5)
            draw_badge(painter, QRectF(_GUTTER - side - 8, lane.center().y() - side / 2, side, side), person)
        painter.setOpacity(1)
        for event, box in self.boxes():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(action_colour(event.action)))
            painter.drawRoundedRect(box, 3, 3)
            if box.width() >= painter.fontMetrics().horizontalAdvance(caption(event)[:3] + "…") + 7:
                text = painter.fontMetrics().elidedText(
                    caption(event), Qt.TextElideMode.ElideRight, int(box.width()) - 7
                )
                painter.setPen(ink_on(action_colour(event.action)))
                painter.drawText(box.adjusted(5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

        if answers and (person := self.session.scene.person or self.people[0]):
            self._draw_curves(painter, chart.adjusted(0, 2, 0, 0), answers, person)
        if self.session.replay and (analysed := answers.until if answers else 0.0) < math.inf:
            pending = QRectF(QPointF(max(_GUTTER, self.x_of(analysed)), _RULER), chart.bottomRight())
            if pending.width() > 0:
                painter.fillRect(pending, QBrush(faded(theme.muted, 0.3), Qt.BrushStyle.BDiagPattern))

    def _draw_ruler(self, painter: QPainter, chart: QRectF) -> None:
        theme, (start, seconds) = current_theme(), self.span
        step = next((tick for tick in _TICKS if tick / seconds * chart.width() >= 70), seconds)
        painter.setFont(scaled_font(self, 0.85))
        for index in range(math.ceil(start / step), math.floor((start + seconds) / step) + 1):
            x = round(self.x_of(index * step))
            painter.setPen(QColor(theme.line))
            painter.drawLine(QLineF(x, 6, x, chart.bottom()))
            if x < self.width() - 45:
                painter.setPen(QColor(theme.muted))
                painter.drawText(QPointF(x + 5, _RULER - 6), clock(index * step, int(step < 1)))
        painter.setPen(QColor(theme.muted))
        scale = QRectF(0, chart.top(), _GUTTER - 6, chart.height())
        painter.drawText(scale, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, "100%")
        painter.drawText(scale, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, "0%")

    def _draw_curves(self, painter: QPainter, chart: QRectF, answers: Answers, person: int) -> None:
        """One point for each score, or a mean for every third pixel, so the cost does not grow with the file."""
        (start, seconds), spec, why, theme = self.span, answers.spec, self.session.why, current_theme()
        step = spec.events.step * math.ceil(3 * seconds / chart.width() / spec.events.step)
        end = min(start + seconds + step, answers.until - answers.lead)
        times = np.arange(math.floor(start / step), math.floor(end / step) + 1) * step
        if len(times) < 2:
            return
        within = np.linspace(0, step, min(round(step / spec.events.step), _AVERAGED), endpoint=False)
        values = answers.probabilities(person, np.add.outer(times, within - within.mean()).ravel())
        values = values.reshape(len(times), len(within), -1).mean(axis=1)
        xs = chart.left() + (times - start) / seconds * chart.width()
        painter.setClipRect(chart.adjusted(0, -2, 0, 0))
        painter.setFont(scaled_font(self, 0.85))
        names: list[tuple[QRectF, str]] = []
        any_action = values[:, [name != IDLE for name in spec.actions]].sum(axis=1)
        for index in np.argsort(-values.sum(axis=0)):
            name, curve = spec.actions[index], values[:, index]
            if name != why and (name == IDLE or curve.max() < _NOTABLE):
                continue
            ys = chart.bottom() - curve * chart.height()
            line = QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist(), strict=True)))
            colour = QColor(action_colour(name))
            painter.setPen(QPen(colour.lighter(140) if theme is DARK else colour.darker(130), 1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawPolyline(line)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # slow for a jagged area, and under the line
            line.append([QPointF(xs[-1], chart.bottom()), QPointF(xs[0], chart.bottom())])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.65 if name == why else 0.35))
            painter.drawPolygon(line)
            painter.setPen(QColor(theme.text))
            box = painter.boundingRect(chart, one_line(name))
            under_name = np.ones(min(len(xs), math.ceil(box.width() / (xs[1] - xs[0]))))
            own, everyones = (np.convolve(weights, under_name, "same") for weights in (curve, any_action))
            box.moveCenter(QPointF(xs[place := own.argmax()], chart.bottom() - 10))
            is_clear = curve.max() >= _NOTABLE and own[place] > 0.6 * everyones[place]  # not mostly over other curves
            if is_clear and not any(box.adjusted(-4, 0, 4, 0).intersects(other) for other, _ in names):
                names.append((box, one_line(name)))
        for box, name in names:
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
