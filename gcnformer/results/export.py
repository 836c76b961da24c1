"""Result files. Each appears whole or not at all."""

import threading
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import count
from pathlib import Path

from gcnformer.files import replacing, writing
from gcnformer.results.result import Result
from gcnformer.results.text import write_csv, write_json, write_webvtt
from gcnformer.skeleton.pose import PoseFrame
lazy from gcnformer.capture.landmark_table import write_landmarks
lazy from gcnformer.results.annotated import write_annotated

_LONGEST_STEM = 200  # bytes; file systems allow 255 for a name, with its number and suffix


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    WEBVTT = "vtt"
    VIDEO = "mp4"
    LANDMARKS = "landmarks"

    @property
    def suffix(self) -> str:
        return {Format.VIDEO: ".annotated.mp4", Format.LANDMARKS: ".landmarks.csv"}.get(self, f".events.{self}")


class Cancelled(Exception):
    """An export was called off, and has left nothing behind."""


def export(
    result: Result,
    kind: Format,
    path: Path,
    poses: Iterable[PoseFrame] = (),
    video: Path | None = None,
    *,
    progress: Callable[[float], object] | None = None,
    cancel: threading.Event | None = None,
) -> None:
    """Write one file, in place of any that is at `path`: ask first, or take the path from `free_paths`.

    The landmark table and the annotated video need the `poses`. They are drawn over `video`, or else on a plain ground.
    `progress` gets the share that is done. Setting `cancel`, from any thread, raises `Cancelled` here.
    """

    def watched() -> Iterator[PoseFrame]:
        for frame in poses:
            if cancel and cancel.is_set():
                raise Cancelled
            if progress and result.duration:
                progress(min(1.0, frame.time / result.duration))
            yield frame

    with writing(path):
        match kind:
            case Format.VIDEO:
                write_annotated(result, path, watched(), video)
            case Format.LANDMARKS:
                write_landmarks(path, watched())
            case _:
                write = {Format.CSV: write_csv, Format.JSON: write_json, Format.WEBVTT: write_webvtt}[kind]
                with replacing(path) as draft:
                    write(result, draft)


def free_paths(folder: Path, name: str) -> dict[Format, Path]:
    """A path for each format, none of them taken: name.events.csv and so on, else name-2.events.csv, and so on."""
    name = name.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
    choices = ({kind: folder / f"{stem}{kind.suffix}" for kind in Format} for stem in stems)
    return next(paths for paths in choices if not any(path.exists(follow_symlinks=False) for path in paths.values()))
