"""OpenCV, imported without its side effects. Import it from here."""

import os

from gcnformer.system_libraries import require_libraries

__all__ = ["cv2"]

# On Linux the import points Qt at OpenCV's own Qt 5 plugins and fonts, which PySide6 cannot load.
_qt_settings = {name: os.environ.get(name) for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")}
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")  # seconds that one read of a hung camera waits, not 10
require_libraries("poses")  # MediaPipe's too, which is never imported before this

import cv2  # noqa: E402

for _name, _value in _qt_settings.items():
    if _value is None:
        os.environ.pop(_name, None)
    else:
        os.environ[_name] = _value

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
cv2.setNumThreads(1)  # our images are small, and the cores are busy with decoding and the networks
