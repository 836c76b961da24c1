"""The libraries that Linux must provide. Without this check, a missing one is a traceback or makes Qt abort."""

import ctypes
import os
import sys
from pathlib import Path

from gcnformer.errors import InputError


def require_libraries(*uses: str) -> None:
    """The uses are those in system_libraries.txt."""
    if sys.platform != "linux":
        return
    rows = map(str.split, Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines())
    missing = {row[1]: row[2] for row in rows if row[0] in uses and not _loads(row[1])}
    if missing:
        raise InputError(
            f"this system lacks {', '.join(missing)}. "
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
        )


def require_window_libraries() -> None:
    """Qt takes the platform that it is told to, or else Wayland where that runs, or else X11."""
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    require_libraries("window", os.environ.get("QT_QPA_PLATFORM") or usual)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
