"""Inputs of any length and size, made from a few seconds of one person."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image as Picture
from PIL import ImageOps

from gcnformer.capture.frame import Frame, Image
from gcnformer.capture.landmark_table import write_landmarks
from gcnformer.capture.looping import loop_video
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.recording import Recording
from gcnformer.capture.video import VideoFile
from gcnformer.capture.writer import VideoWriter

FPS = 30
_KEPT_FRAMES = 3 * FPS


class Crowd(StrEnum):
    ONE = "one person"
    TWO = "two people"
    NOBODY = "nobody"


def pictures_of(source: Path, crowd: Crowd, height: int, count: int = _KEPT_FRAMES) -> list[Image]:
    """The start of the source, as 16:9 pictures."""
    size = (height * 16 // 9 // 4 * 4, height)
    with VideoFile(source) as video:
        return [_staged(frame.image, crowd, size) for frame in islice(video.frames(), count)]


def write_video(source: Path, path: Path, crowd: Crowd, height: int, seconds: float) -> None:
    """The start of the source, played to and fro."""
    frames = _frames(seconds)
    pictures = pictures_of(source, crowd, height, min(frames, _KEPT_FRAMES))
    once = path.with_stem(f"{path.stem}-once")
    with VideoWriter(once, FPS) as writer:
        for index, picture in enumerate(_to_and_fro(pictures, min(frames, 2 * len(pictures)))):
            writer.write(Frame(index / FPS, picture))
    loop_video(once, path, frames)
    once.unlink()


def write_table(source: Path, path: Path, seconds: float) -> None:
    """The same as a landmark table."""
    poses = list(islice(Recording(source, CaptureOptions()).poses(), _KEPT_FRAMES))
    looped = _to_and_fro(poses, _frames(seconds))
    write_landmarks(path, (replace(pose, time=index / FPS) for index, pose in enumerate(looped)))


def _frames(seconds: float) -> int:
    return max(1, round(seconds * FPS))


def _to_and_fro[T](items: Sequence[T], count: int) -> islice[T]:
    return islice(cycle([*items, *reversed(items)]), count)


def _staged(image: Image, crowd: Crowd, size: tuple[int, int]) -> Image:
    picture = Picture.fromarray(image)
    if crowd is Crowd.TWO:
        half = np.asarray(ImageOps.fit(picture, (size[0] // 2, size[1])))
        return np.hstack([half, half[:, ::-1]])
    if crowd is Crowd.NOBODY:  # only the edge of the scene
        picture = picture.crop((0, 0, max(1, picture.width // 8), picture.height)).resize(size)
    return np.asarray(ImageOps.fit(picture, size))
