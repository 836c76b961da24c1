"""Which of the Kinect's bodies are people. It also finds bodies in furniture, and renames a person whom it has lost."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from gcnformer.datasets.ntu_file import Body
from gcnformer.skeleton.layout import Floats, Joint

_GLIMPSE = 10  # frames
_STILL = 0.015  # metres that joints stray from their mean places; living people who stand still sway more
_FLAT = 0.9  # share of the frames in which a body is wider than tall


@dataclass
class _Appearance:
    """What one of the Kinect's bodies does over the whole file."""

    identity: str
    first: int
    last: int = 0
    frames: int = 0
    flat_frames: int = 0
    sums: Floats = field(default_factory=lambda: np.zeros((2, len(Joint), 3)))  # of places, and of their squares

    def add(self, index: int, joints: Floats) -> None:
        width, height, _ = np.ptp(joints, axis=0)
        self.last, self.frames, self.flat_frames = index, self.frames + 1, self.flat_frames + bool(width > height)
        self.sums += (joints, np.square(joints, dtype=float))

    @property
    def movement(self) -> float:
        mean, mean_square = self.sums / self.frames
        return float(np.sqrt((mean_square - mean**2).sum(axis=1).clip(min=0)).mean())


def find_people(frames: Iterable[Iterable[Body]], most: int) -> list[list[str]]:
    """Each person's identities, the liveliest person first. Bodies that are never there together count as one."""
    appearances: dict[str, _Appearance] = {}
    for index, bodies in enumerate(frames):
        for body in bodies:
            if body.identity not in appearances:
                appearances[body.identity] = _Appearance(body.identity, index)
            appearances[body.identity].add(index, body.joints)

    people: list[list[_Appearance]] = [[] for _ in range(most)]  # each in order of time
    for seen in _without_ghosts(list(appearances.values())):
        for person in people:
            begun = bisect(person, seen.last, key=lambda other: other.first)
            if not begun or person[begun - 1].last < seen.first:
                person.insert(begun, seen)
                break
    return [[body.identity for body in person] for person in people if person]


def _without_ghosts(bodies: list[_Appearance]) -> list[_Appearance]:
    """The liveliest first. Ghosts are glimpsed, lie flat as furniture does, or barely move; but never is everyone."""
    bodies = sorted(bodies, key=lambda body: -body.movement)
    longest = max((body.frames for body in bodies), default=0)
    bodies = [body for body in bodies if body.frames > min(_GLIMPSE, longest / 2)]
    bodies = [body for body in bodies if body.flat_frames <= _FLAT * body.frames] or bodies
    return [body for body in bodies if body.movement >= min(_STILL, bodies[0].movement / 3)]
