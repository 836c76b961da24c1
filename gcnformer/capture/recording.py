"""Any file that holds people's movements: a video, a landmark table or an NTU skeleton file."""

import math
import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.paths import NTU_SUFFIX, TABLE_SUFFIXES, VIDEO_SUFFIXES, require_file
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.threads import read_ahead
lazy from gcnformer.capture.estimator import PoseEstimator
lazy from gcnformer.capture.kinect import KinectFile
lazy from gcnformer.capture.landmark_table import LandmarkTable
lazy from gcnformer.capture.video import VideoFile

_READ_AHEAD = 2 * 1920 * 1080  # pixels
_MOST_AHEAD = 3  # frames


class Recording:
    """Opening checks the start of the file, and raises InputError. No file is held open but by `poses`."""

    def __init__(self, path: Path, options: CaptureOptions) -> None:
        self.path = Path(path)
        self._options = options
        require_file(self.path)
        suffix = self.path.suffix.lower()
        self.is_video = suffix not in (*TABLE_SUFFIXES, NTU_SUFFIX)
        self._file: VideoFile | LandmarkTable | KinectFile
        if self.is_video:
            self._file = VideoFile(self.path)  # shrinking costs more than it saves: MediaPipe reads only its crops
        else:
            self._file = (KinectFile if suffix == NTU_SUFFIX else LandmarkTable)(self.path, options)

    @property
    def duration(self) -> float | None:
        """In seconds: an estimate or None at first, and exact once all poses have been read."""
        return self._file.duration or None

    @property
    def warning(self) -> str | None:
        """One line, if what has been read so far was cut off or damaged."""
        return self._file.warning

    def poses(self) -> Generator[PoseFrame]:
        """One for each frame, as they are found. Close the generator to stop early."""
        if hasattr(self._file, "poses"):
            yield from self._file.poses()
            return
        ahead = min(_MOST_AHEAD, math.ceil(_READ_AHEAD / math.prod(self._file.size)))
        with (
            PoseEstimator(self._options) as estimator,
            closing(self._file.frames()) as frames,
            closing(read_ahead((estimator.prepare(frame) for frame in frames), ahead)) as prepared,
        ):
            yield from map(estimator.estimate, prepared)


def find_recordings(folder: Path) -> list[Path]:
    """The files under a folder that look like recordings, in natural order (2 before 10). Hidden ones are left out.

    A folder that cannot be listed is given itself, and opening it says why.
    """
    suffixes = (*VIDEO_SUFFIXES, *TABLE_SUFFIXES, NTU_SUFFIX)
    found: list[Path] = []
    for parent, folders, names in Path(folder).walk(on_error=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        found.extend(parent / name for name in names if name.lower().endswith(suffixes) and not name.startswith("."))
    return sorted(found, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str], Path]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.casefold()) for part in path.parts], path
