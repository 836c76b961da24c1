"""The video sets. Finding poses is the caller's job, so this module needs no MediaPipe."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gcnformer.datasets.archive import reading
from gcnformer.datasets.clip import Clip, Span
from gcnformer.datasets.index import FALL_COLUMNS, falls, read_index
from gcnformer.errors import InputError
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.skeleton.presence import Presence

_FALL_SECONDS = 1.3  # GMDCSA-24 marks when a fall starts, but counts the lying after it


class PoseFinder(Protocol):
    def in_video(self, path: Path) -> Iterable[PoseFrame]: ...

    def in_pictures(self, pictures: Iterable[tuple[float, NDArray[np.uint8]]]) -> Iterable[PoseFrame]: ...


class _Video(NamedTuple):
    path: Path
    person: str
    action: str
    spans: tuple[Span, ...] = ()


def _arid(folder: Path) -> Iterator[_Video]:
    for path in sorted(folder.glob("arid/*/*.mp4")):
        yield _Video(path, path.stem.split("_")[1], path.parent.name)  # it names no people, so scenes stand in


def _signs(folder: Path) -> Iterator[_Video]:
    for path in sorted(folder.glob("intel/signs/*.mkv")):
        yield _Video(path, path.stem, "sign")


def _gmdcsa24(folder: Path) -> Iterator[_Video]:
    for path in sorted(folder.glob("gmdcsa24/*/*/*.mp4")):
        index = path.parent.with_suffix(".csv")
        # Its cells hold bare commas, so the columns do not line up, and a row is searched as a whole.
        rows = map(" ".join, csv.reader(index.read_text("utf-8-sig", "replace").splitlines()))
        if not (row := next((row for row in rows if re.search(rf"\b{re.escape(path.name)}", row)), None)):
            raise InputError(f"{index} must be UTF-8 text with a row for {path.name}")
        starts = re.findall(r".*Fall\w* ?\(\w+\) ?\[([\d.]+)", row)
        spans = tuple(Span("fall", float(start), float(start) + _FALL_SECONDS) for start in starts)
        yield _Video(path, path.parent.parent.name.split()[-1], path.parent.name, spans)


def _le2i(folder: Path) -> Iterator[_Video]:
    for index in folder.glob("le2i/index.csv"):
        for row in read_index(index.read_text("utf-8-sig", "replace"), "file", "action", *FALL_COLUMNS):
            yield _Video(index.parent / row["file"], Path(row["file"]).stem, row["action"], falls(row))


VIDEO_SETS: dict[str, Callable[[Path], Iterator[_Video]]] = {
    "arid": _arid,
    "gmdcsa24": _gmdcsa24,
    "signs": _signs,
    "le2i": _le2i,
}


def read_videos(name: str, folder: Path, finder: PoseFinder) -> Iterator[Clip]:
    with reading(folder, name):
        videos = list(VIDEO_SETS[name](folder))
    if not videos:
        raise InputError(f"{folder} does not hold the {name} videos")
    for path, person, action, spans in videos:
        frames = list(finder.in_video(path))
        times = np.array([frame.time for frame in frames]) - frames[0].time
        width, height = frames[0].size
        yield Clip(name, path.stem, person, action, times, main_person(frames)[None], spans, aspect=width / height)


def main_person(frames: Sequence[PoseFrame]) -> Floats:
    """(frames, 25, 3) points of the most prominent person, and zeros where they are not."""
    points = np.zeros((len(frames), len(Joint), 3), np.float32)
    if main := max(Presence.of_everyone(frames).values(), key=lambda seen: seen.prominence, default=None):
        points[np.searchsorted([frame.time for frame in frames], main.times)] = main.points
    return points
