"""This process's memory, as Linux reports it."""

import re
from pathlib import Path
from typing import Literal

_STATUS = Path("/proc/self/status")


def megabytes(kind: Literal["VmRSS", "VmHWM", "RssAnon"]) -> float | None:
    """Resident now, at its peak, or now without what is mapped from files. None on other systems."""
    found = re.search(rf"{kind}:\s*(\d+) kB", _STATUS.read_text()) if _STATUS.exists() else None
    return int(found[1]) * 1024 / 1e6 if found else None
