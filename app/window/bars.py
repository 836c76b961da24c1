"""The strips around the picture: tools, notices, playback and status."""

from collections import deque
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QProgressBar,
    QSizePolicy,
    QStatusBar,
    QToolBar,
    QToolButton,
    QWidget,
)

from app.session.replay import SPEEDS
from app.session.session import Notice, Session
from app.window.commands import Commands
from app.window.text import clock, plain_label
from app.window.theme import current_theme, icon, scaled_font
from gcnformer.results.result import one_line

_RATE_SECONDS = 2.0  # over which the frame rate is measured


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(18, 18))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


class Tools(QToolBar):
    def __init__(self, commands: Commands) -> None:
        super().__init__("Tools")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        cameras, export = commands.cameras.menuAction(), commands.export.menuAction()
        self._buttons: list[QToolButton] = []
        for action in (commands.open, cameras, commands.mirror, None, commands.record, commands.teach, export):
            if action:
                self._buttons.append(_button(action))
                self.addWidget(self._buttons[-1])
            else:
                self.addSeparator()
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        self.addWidget(plain_label("Streams ", "muted"))
        self.switches = {stream: _button(action) for stream, action in commands.streams.items()}
        for switch in self.switches.values():
            switch.setObjectName("switch")
            self.addWidget(switch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the buttons lose their words, so that no switch is pushed out."""
        if event.size().width() != event.oldSize().width():
            for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
                for button in self._buttons:
                    button.setToolButtonStyle(style)
                if self.sizeHint().width() <= self.width():
                    break
        super().resizeEvent(event)


class Banner(QWidget):
    """The latest notice, until it is closed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setObjectName("banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.label = plain_label()
        self.label.setWordWrap(True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._close = QToolButton()
        self._close.setAccessibleName("Close the notice")
        self._close.setShortcut(Qt.Key.Key_Escape)
        self._close.clicked.connect(self._dismiss)
        self._shown: tuple[Notice | None, object] | None = None
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 3, 6, 3)
        layout.addWidget(self.label, 1)
        layout.addWidget(self._close)

    def _dismiss(self) -> None:
        self.session.notice = None
        self.refresh()

    def refresh(self) -> None:
        notice, theme = self.session.notice, current_theme()
        if (notice, theme) != self._shown:
            self._shown = (notice, theme)
            self.setVisible(notice is not None)
            if notice:
                self.label.setText(one_line(notice.text))
                self._close.setIcon(icon("close", theme.muted))
                self.setStyleSheet(f"#banner {{ border-color: {theme.alert if notice.is_problem else theme.accent}; }}")


class Transport(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self.session = session
        self.time = plain_label()
        self.time.setFont(scaled_font(self, 1.1))
        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.addItems([f"{speed:g}\N{MULTIPLICATION SIGN}" for speed in SPEEDS])
        self.speed.activated.connect(self._set_speed)
        self.play = _button(commands.play)
        back, forward, loop = map(_button, (commands.back, commands.forward, commands.loop))
        self._replay_only = (back, forward, loop, self.speed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 4, 14, 0)
        layout.setSpacing(2)
        for button in (back, self.play, forward):
            layout.addWidget(button)
        layout.addSpacing(10)
        layout.addWidget(self.time, 1)
        layout.addWidget(loop)
        layout.addSpacing(6)
        layout.addWidget(self.speed)

    def _set_speed(self, index: int) -> None:
        if self.session.replay:
            self.session.replay.speed = SPEEDS[index]

    def refresh(self) -> None:
        source, replay = self.session.source, self.session.replay
        for control in self._replay_only:
            control.setVisible(replay is not None)
        if replay:
            self.time.setText(f"{clock(replay.playhead, 2)} / {clock(replay.duration, 2)}")
            self.speed.setCurrentIndex(SPEEDS.index(replay.speed))
        elif source:
            self.time.setText(f"{'Live' if source.playing else 'Paused'}  {clock(source.position, 0)}")


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setSizeGripEnabled(False)
        self.activity, self.rate, self.model = plain_label(), plain_label(), plain_label()
        self._progress = QProgressBar()
        self._progress.setTextVisible(False)
        self.cancel = QToolButton()
        self.cancel.setText("Cancel")
        self.cancel.clicked.connect(lambda: session.export.stop() if session.export else None)
        self.cancel.setStyleSheet("padding: 0 8px")
        self._counts: deque[tuple[float, int]] = deque()
        for widget in (self.activity, self._progress, self.cancel):
            self.addWidget(widget)
        self.addPermanentWidget(self.rate)
        self.addPermanentWidget(self.model)

    def refresh(self, frames_shown: int) -> None:
        session, model = self.session, self.session.model
        text, share = self._activity()
        self.activity.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() // 2))
        self._progress.setVisible(share is not None)
        self._progress.setValue(round(100 * (share or 0)))
        self.cancel.setVisible(session.export is not None)
        self.rate.setText(self._frame_rate(frames_shown))
        if session.loading_model or not model:
            self.model.setText("Loading the model…" if session.loading_model else "No model")
        else:
            name = (session.model_path or Path("Default model")).stem
            self.model.setText(f"{one_line(name)[:40]} on {str(model.device).upper()}")

    def _activity(self) -> tuple[str, float | None]:
        session = self.session
        if session.export:
            return f"Writing {session.export.path.name}", session.export.progress
        if session.model and session.tutor.learner.busy:
            return "Learning the taught actions…", None
        if session.opening:
            return f"Opening {session.opening.title}…", None
        if (replay := session.replay) and replay.reader and not replay.analysis.complete:
            done = replay.analysis.reached if session.answers else replay.poses.end
            if session.model or not replay.reader.finished:
                return f"Analysing {replay.title}", min(max(done / max(replay.duration, 0.1), 0), 1)
        return one_line(session.source.title) if session.source else "", None

    def _frame_rate(self, frames_shown: int) -> str:
        now, counts = monotonic(), self._counts
        if not (self.session.source and self.session.source.playing):
            counts.clear()
            return ""
        counts.append((now, frames_shown))
        while counts[0][0] < now - _RATE_SECONDS:
            counts.popleft()
        then, shown_then = counts[0]
        return f"{(frames_shown - shown_then) / (now - then):.0f} fps" if now - then > 0.5 else ""
