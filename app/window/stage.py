"""The picture, with everyone's skeleton and action over it."""

import math
from operator import itemgetter

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QWidget

from app.session.explainer import Heat
from app.session.figures import Figure
from app.session.session import Session
from app.session.source import Shot
from app.session.tutor import RECORDING, Take
from app.window.text import clock
from app.window.theme import current_theme, faded, heat_colours, ink_on, scaled_font
from gcnformer.model.config import IDLE
from gcnformer.results.palette import person_colour
from gcnformer.results.result import caption, one_line
from gcnformer.skeleton.layout import BONES, Floats, Joint

_GROUND = "#232933"  # behind skeletons that have no picture
_SHADE = QColor(11, 13, 17, 200)
_FINGERS = {Joint.LEFT_HAND_TIP, Joint.LEFT_THUMB, Joint.RIGHT_HAND_TIP, Joint.RIGHT_THUMB}
_SIDES = {Joint.LEFT_ELBOW: "L", Joint.RIGHT_ELBOW: "R"}
_HOT = 0.6  # of the colour scale
_CLICK_MARGIN = 30  # pixels around a figure


class Stage(QWidget):
    person_clicked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.frames_shown = 0
        self.labels: dict[int, QRectF] = {}  # where each person's label was last drawn
        self._last_shot: Shot | None = None
        self.setMinimumSize(320, 200)
        self.setAccessibleName("Picture")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def picture_area(self, shot: Shot) -> QRectF:
        area = QRectF(QPointF(), QSizeF(*shot.size).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(QRectF(self.rect()).center())
        return area

    def places(self, figure: Figure, area: QRectF) -> Floats:
        """The figure's joints in this widget's pixels: (25, 2)."""
        points = (1, 0) + figure.points * (-1, 1) if self.session.mirrored else figure.points
        return np.asarray(points * (area.width(), area.height()) + (area.left(), area.top()))

    def label_text(self, person: int) -> str:
        scene = self.session.scene
        if event := scene.events.get(person):
            return caption(event)
        return IDLE if person in scene.scored else "…"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        scene, click = self.session.scene, event.position()
        distances = {person: 0.0 for person, label in self.labels.items() if label.contains(click)}
        for figure in scene.figures:
            if scene.shot and figure.visible.any():
                offsets = self.places(figure, self.picture_area(scene.shot))[figure.visible] - (click.x(), click.y())
                if (offsets.min(axis=0) < _CLICK_MARGIN).all() and (offsets.max(axis=0) > -_CLICK_MARGIN).all():
                    distances.setdefault(figure.person, float(np.linalg.norm(offsets, axis=1).min()))
        if distances:
            self.person_clicked.emit(min(distances, key=distances.__getitem__))

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self.session.scene
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(current_theme().ground))
            if not scene.shot:
                return
            self.frames_shown += scene.shot is not self._last_shot and not (
                self.session.live and self.session.live.problem
            )
            self._last_shot = scene.shot
            area = self.picture_area(scene.shot)
            self._draw_picture(painter, scene.shot, area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.labels = {}
            shown = [(figure, self.places(figure, area)) for figure in scene.figures if figure.visible.any()]
            for figure, places in shown if self.session.settings.skeleton or scene.shot.image is None else ():
                self._draw_skeleton(painter, figure, places)
            for figure, places in () if self.session.tutor.take else shown:
                self._draw_label(painter, figure.person, places)
            if scene.hint:
                self._draw_note(painter, scene.hint, QPointF(area.center().x(), area.bottom() - 28), _SHADE)
            if self.session.live and (recorder := self.session.live.recorder):
                corner = QPointF(area.right() - 62, area.top() + 24)
                self._draw_note(painter, f"● REC {clock(recorder.seconds, 0)}", corner, QColor("#cc3311"))
            if take := self.session.tutor.take:
                self._draw_take(painter, take, area)

    def _draw_take(self, painter: QPainter, take: Take, area: QRectF) -> None:
        """Large enough to follow from across a room."""
        name, top = one_line(take.action.name), QPointF(area.center().x(), area.top() + 36)
        if take.elapsed < 0:
            self._draw_note(painter, f"Get ready for “{name}”", top, _SHADE)
            self._draw_note(painter, str(math.ceil(-take.elapsed)), area.center(), _SHADE, size=8)
        else:
            self._draw_note(painter, f"Do “{name}” about five times, or hold it", top, QColor("#cc3311"))
            done = min(1.0, take.elapsed / RECORDING)
            painter.fillRect(QRectF(area.left(), area.top(), area.width(), 12), _SHADE)
            painter.fillRect(QRectF(area.left(), area.top(), area.width() * done, 12), QColor("#cc3311"))

    def _draw_picture(self, painter: QPainter, shot: Shot, area: QRectF) -> None:
        if shot.image is None:
            painter.fillRect(area, QColor(_GROUND))
            return
        pixels = np.ascontiguousarray(shot.image)
        painter.save()
        if self.session.mirrored:
            painter.translate(self.width(), 0)
            painter.scale(-1, 1)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        picture = QImage(pixels.data, *shot.size, pixels.strides[0], QImage.Format.Format_RGB888)
        painter.drawImage(area, picture.convertToFormat(QImage.Format.Format_RGB32))  # which Qt scales far faster
        painter.restore()

    def _draw_skeleton(self, painter: QPainter, figure: Figure, places: Floats) -> None:
        points = [QPointF(x, y) for x, y in places.tolist()]
        unit = float(np.clip(np.ptp(places[figure.visible], axis=0).max() / 90, 1.6, 4.0))
        visible = figure.visible.tolist()
        bones = [QLineF(points[a], points[b]) for a, b in BONES if visible[a] and visible[b]]
        for colour, width in ((faded("black", 0.45), unit + 2.5), (QColor(person_colour(figure.person)), unit)):
            painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))  # joints cap them
            painter.drawLines(bones)

        heat = self.session.heat
        dots = _dots(heat if heat and heat.question.person == figure.person else None)
        for joint, level, colour, outline in (dot for dot in dots if visible[dot[0]]):
            radius = unit * (0.9 + 0.9 * level) * (0.65 if joint in _FINGERS else 1)
            if level > _HOT:
                glow = QRadialGradient(points[joint], 2.6 * radius)
                glow.setStops([(0.0, faded(colour, 0.7 * level)), (1.0, faded(colour, 0.0))])
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(glow)
                painter.drawEllipse(points[joint], 2.6 * radius, 2.6 * radius)
            painter.setPen(outline)
            painter.setBrush(colour)
            painter.drawEllipse(points[joint], radius, radius)

        # The person's own left and right, which a mirrored picture would leave in doubt.
        painter.setFont(scaled_font(self, 0.8, bold=True))
        for joint, side in _SIDES.items():
            if figure.visible[joint]:
                outward = np.sign(places[joint, 0] - places[Joint.SPINE_SHOULDER, 0]) * (3 * unit + 11)
                tag = QRectF(-7.5, -7.5, 15, 15).translated(points[joint] + QPointF(outward, 0))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(_SHADE, 0.55))
                painter.drawEllipse(tag)
                painter.setPen(QColor("white"))
                painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, side)

    def _draw_label(self, painter: QPainter, person: int, places: Floats) -> None:
        scene, colour = self.session.scene, person_colour(person)
        painter.setFont(scaled_font(self, 1.45, bold=True))
        metrics = QFontMetricsF(painter.font())
        text = metrics.elidedText(self.label_text(person), Qt.TextElideMode.ElideRight, self.width() / 2)
        height = metrics.height() + 10
        box = QRectF(0, 0, height + metrics.horizontalAdvance(text) + 16, height)
        # Placed by the trunk, with room for raised hands: a label that followed the hands would never rest.
        neck, hips = places[Joint.SPINE_SHOULDER], places[Joint.SPINE_BASE]
        box.moveCenter(QPointF(neck[0], min(neck[1], hips[1]) - 1.25 * float(np.linalg.norm(neck - hips)) - height / 2))
        box.moveLeft(min(max(box.left(), 6), self.width() - box.width() - 6))
        box.moveTop(min(max(box.top(), 6), self.height() - height))
        for other in sorted(self.labels.values(), key=QRectF.top):
            if box.intersects(other):
                box.moveTop(other.bottom() + 4)
        self.labels[person] = box

        is_chosen = person == scene.person and len(scene.figures) > 1
        painter.setPen(QPen(QColor(colour), 2) if is_chosen else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(_SHADE)
        painter.drawRoundedRect(box, height / 2, height / 2)
        painter.setPen(QColor("white" if person in scene.events else "#aab3c2"))
        painter.drawText(box.adjusted(height, 0, -10, 0), Qt.AlignmentFlag.AlignCenter, text)
        painter.setFont(scaled_font(self, 1.1, bold=True))
        draw_badge(painter, QRectF(box.topLeft(), QSizeF(height, height)).adjusted(5, 5, -5, -5), person)

    def _draw_note(self, painter: QPainter, text: str, centre: QPointF, ground: QColor, size: float = 1.1) -> None:
        painter.setFont(scaled_font(self, size))
        metrics = QFontMetricsF(painter.font())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 40)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 24, metrics.height() + 10)
        box.moveCenter(centre)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ground)
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _dots(heat: Heat | None) -> list[tuple[Joint, float, QColor, QColor]]:
    """Each joint with its warmth from 0 to 1, its colour and its outline's, the hottest last."""
    white = QColor("white")
    if heat is None:
        return [(joint, 0.0, white, _SHADE) for joint in Joint]
    dots = zip(Joint, heat.by_joint.tolist(), heat_colours(heat.by_joint).tolist(), strict=True)
    return [
        (joint, level, QColor(colour), _SHADE if level > _HOT else white)
        for joint, level, colour in sorted(dots, key=itemgetter(1))
    ]


def draw_badge(painter: QPainter, box: QRectF, person: int) -> None:
    """A person's number on their colour."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(person_colour(person)))
    painter.drawEllipse(box)
    painter.setPen(ink_on(person_colour(person)))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(person))
