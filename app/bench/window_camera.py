"""A stand-in for a webcam, whose pictures carry the moment at which they were taken."""

import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gcnformer.capture.frame import Image

_STAMP = np.dtype(np.float64).itemsize


def write_pictures(path: Path, pictures: Iterable[Image]) -> None:
    with path.open("wb") as file:
        for picture in pictures:
            np.save(file, picture)


def taken_at(picture: Image) -> float:
    """On the clock of `time.monotonic`."""
    return float(picture.reshape(-1)[:_STAMP].view(np.float64)[0])


class MockCamera:
    """Plays a file from `write_pictures` over and over. Like a real camera, it neither decodes nor holds pictures."""

    may_be_still = True

    def __init__(self, path: Path, fps: float) -> None:
        self._file = path.open("rb")
        self._size = path.stat().st_size
        self._interval = 1 / fps
        self._due = time.monotonic()

    def read(self) -> Image:
        if self._file.tell() == self._size:
            self._file.seek(0)
        picture: Image = np.load(self._file)
        # A picture is stamped with the time that it was due, so a reader that is held up cannot hide the delay.
        self._due += self._interval * max(1, (time.monotonic() - self._due) // self._interval)
        time.sleep(max(0.0, self._due - time.monotonic()))
        picture.reshape(-1)[:_STAMP].view(np.float64)[0] = self._due
        return picture

    def close(self) -> None:
        self._file.close()
