"""Starts the real program on a mock camera, and notes what its window draws and when."""

import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.bench.window_camera import MockCamera, taken_at
from app.cli import main
from app.session.scene import Scene
from app.window import launch
from app.window.main_window import MainWindow
from gcnformer.capture import live

_SIZE = (1440, 840)  # the window's own on any but a small screen
_PULSE = 5  # milliseconds
_PATIENCE = 60.0  # seconds


class Driver(QObject):
    """Takes the place of Qt's event loop, so that a script can act, wait and look."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.window, self.session = window, window.session
        self.drawn: dict[QObject, Scene] = {}  # what each widget last showed
        self.delays: list[float] = []  # seconds from the camera to the screen, for each picture with its poses
        self.longest_stall = 0.0  # seconds that a key or a click would have had to wait, while the pulse is on
        self.pulse = QTimer(self, interval=_PULSE, timerType=Qt.TimerType.PreciseTimer)
        self._alarm = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._last_taken = -math.inf
        for widget in (window, window.stage, window.bars):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.drawn[watched] = self.session.scene
        return False

    @property
    def on_stage(self) -> Scene:
        return self.drawn.get(self.window.stage, Scene())

    def until(self, condition: Callable[[], object]) -> float:
        """Let the window run until the condition holds. Gives that moment."""
        self._run(condition, _PATIENCE)
        if not condition():
            raise TimeoutError(self.session.notice.text if self.session.notice else "the window did not get there")
        return monotonic()

    def wait(self, seconds: float) -> None:
        self._run(lambda: False, seconds)

    def _run(self, condition: Callable[[], object], seconds: float) -> None:
        last = monotonic()
        self._alarm.start(round(1000 * seconds))
        while self._alarm.isActive() and not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            now = monotonic()
            if self.pulse.isActive():
                self.longest_stall = max(self.longest_stall, now - last)
            last = now
            self._note_picture(now)

    def _note_picture(self, now: float) -> None:
        shot, source = self.on_stage.shot, self.session.live
        if not (source and shot and shot.image is not None and source.poses.end >= shot.time):
            return
        if (taken := taken_at(shot.image)) > self._last_taken:
            self._last_taken = taken
            self.delays.append(now - taken)


def drive(script: Callable[[Driver], None], pictures: Path, fps: float) -> None:
    """Run `gcnformer 0` until the script ends. Its settings are kept beside the pictures, not with the user's own."""

    class Driven(QApplication):
        @staticmethod
        def exec() -> int:
            (window,) = (widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
            window.resize(*_SIZE)
            script(Driver(window))
            return 0

    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    vars(live)["Camera"] = lambda _: MockCamera(pictures, fps)
    vars(launch).update(
        QApplication=Driven,
        default_path=lambda: pictures.with_name("settings.json"),
        default_folder=lambda: pictures.with_name("taught"),
    )
    with suppress(SystemExit):
        main(["0"])
