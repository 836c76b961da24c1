"""One person showing an action."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Self

import numpy as np

from gcnformer.errors import InputError
from gcnformer.model.config import IDLE
from gcnformer.skeleton.layout import ROOT
from gcnformer.skeleton.pose import PoseFrame, Skeleton
from gcnformer.skeleton.presence import Presence
from gcnformer.skeleton.window import Track

SHORTEST = 0.5  # seconds in view
LONGEST = 600.0
MOST_ACTIONS = 50
_ENOUGH_EXAMPLES, _ENOUGH_SECONDS = 5, 9.0


class TooLongError(InputError):
    pass


def action_name(text: str) -> str:
    """Any text, with its accents composed: a Mac's folder names and its keyboard spell them differently."""
    name = unicodedata.normalize("NFC", text.encode(errors="replace").decode()).strip()
    if not name:
        raise InputError("an action needs a name")
    return IDLE if name.casefold() == IDLE else name


class Example(Presence):
    """Its times are from 0."""

    @classmethod
    def from_poses(cls, frames: Iterable[PoseFrame], person: int | None = None) -> Self | None:
        """The given person, or else the most prominent. None if nobody is usable."""
        candidates = []
        for number, seen in Presence.of_everyone(_not_too_long(frames)).items():
            found = Track.from_picture(seen.times, seen.points, 1.0).points[:, ROOT, 2] > 0
            found &= np.ptp(seen.points[..., :2], axis=1).any(axis=1)
            if person in (None, number) and found.any():
                candidates.append(cls(seen.times[found] - seen.times[found][0], seen.points[found], seen.size))
        usable = [example for example in candidates if example.seconds >= SHORTEST]
        return max(usable, key=lambda example: example.prominence, default=None)

    @cached_property
    def track(self) -> Track:
        return Track.from_picture(self.times, self.points, self.size[0] / self.size[1])

    def poses(self) -> list[PoseFrame]:
        pairs = zip(self.times.tolist(), self.points, strict=True)
        return [PoseFrame(time, self.size, {1: Skeleton(points)}) for time, points in pairs]


def _not_too_long(frames: Iterable[PoseFrame]) -> Iterator[PoseFrame]:
    start = None
    for frame in frames:
        start = frame.time if start is None else start
        if frame.time - start > LONGEST:
            raise TooLongError(f"an example may last {LONGEST / 60:.0f} minutes at most")
        yield frame


def is_enough(examples: Collection[Example]) -> bool:
    return len(examples) >= _ENOUGH_EXAMPLES or sum(example.seconds for example in examples) >= _ENOUGH_SECONDS
