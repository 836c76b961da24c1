"""Starts the window."""

import os
import signal
import sys

lazy from PySide6.QtCore import QTimer
lazy from PySide6.QtWidgets import QApplication

from app.options import Options, parse_source
from app.session import loading
from app.session.session import Session
from app.session.settings import default_path
from app.session.tutor import default_folder
from gcnformer import heap
from gcnformer.errors import InputError
from gcnformer.system_libraries import require_window_libraries
lazy from app.window.main_window import MainWindow


def run_window(source: str | None, options: Options) -> int:
    """Show the window until it is closed. Nothing slow is started before it is on the screen."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("there is no display for the window; `gcnformer watch` and `recognize` need none")
    require_window_libraries()  # before Qt is imported
    loading.begin()
    heap.share_between_threads()
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")  # a picture would wait for helpers that queue behind the poses
    session = Session(options, default_path(), default_folder())
    application = QApplication(["gcnformer"])
    application.setApplicationName("GCN-Former")
    application.setStyle("Fusion")
    # Python cannot handle a signal while Qt waits. Recordings and settings are safe against being killed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(session)
    window.show()
    QTimer.singleShot(0, lambda: session.start(None if source is None else parse_source(source)))
    try:
        return application.exec()
    finally:
        session.close()
