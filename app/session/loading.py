"""Loading big libraries on another thread without freezing the window.

Python holds its interpreter lock while the system loads a native library, which takes torch's over half a second, and
while the garbage collector walks over everything that has been imported so far.
"""

import ctypes
import gc
import os
import sys
from collections.abc import Callable
from typing import Any

from app.options import Options
from gcnformer.recognition.repetitions import repetition_times
lazy from gcnformer.recognition.failsafe import FailSafeModel


def begin() -> None:
    """For the window's own process: it lasts until that ends."""
    gc.disable()  # until the first model has been loaded
    sys.setswitchinterval(0.0005)  # the default lets a busy thread hold up a frame for 5 ms at a time
    if sys.platform == "linux":  # Windows's Python lets go of the lock by itself
        _load_without_the_lock()


def _load_without_the_lock() -> None:
    dlopen = ctypes.CDLL(None).dlopen  # unlike an import, a call through ctypes lets go of it

    def load_first(event: str, details: tuple[Any, ...]) -> None:
        """Python then finds the library loaded, or fails to load it too and says why."""
        if event == "import" and details[1]:
            dlopen(os.fsencode(details[1]), sys.getdlopenflags())
        elif event == "ctypes.dlopen" and details[0]:
            dlopen(os.fsencode(details[0]), os.RTLD_NOW)

    sys.addaudithook(load_first)


def load_model(options: Options, notify: Callable[[str], None]) -> FailSafeModel:
    """And all else that recognition imports: later, beside the running network, it would make the picture stutter."""
    try:
        model = options.load_model(notify)
        repetition_times("squat", [], 1)
        return model
    finally:
        if not gc.isenabled():
            gc.freeze()  # what has been imported stays, so the collector need never look at it
            gc.enable()
