"""Poses kept on disk until they are exported, so that memory does not grow with the length of the input."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gcnformer.files import writing
from gcnformer.skeleton.pose import PoseFrame


class PoseSpool:
    """Filled first, then read any number of times. Its file is private and temporary: no other is ever unpickled."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with writing(folder):
            self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._batches = 0

    def extend(self, frames: Sequence[PoseFrame]) -> None:
        with writing(self._folder):
            pickle.dump(frames, self._file)
            self._file.flush()
        self._batches += 1

    def __iter__(self) -> Iterator[PoseFrame]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield from pickle.load(self._file)

    def close(self) -> None:
        with suppress(OSError):  # what a full disk left unwritten is not wanted any more
            self._file.close()
