"""One person over a whole recording, and how much the recording is about them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.skeleton.window import MAX_GAP


@dataclass(frozen=True, eq=False)
class Presence:
    """Only the frames in which the person was found."""

    times: Floats  # (frames,) seconds
    points: Floats  # (frames, 25, 3) `Skeleton.points`
    size: tuple[int, int]  # of the picture

    @classmethod
    def of_everyone(cls, frames: Iterable[PoseFrame]) -> dict[int, Self]:
        sightings: dict[int, list[tuple[float, Floats]]] = defaultdict(list)
        size = (1, 1)
        for frame in frames:
            size = frame.size
            for number, skeleton in frame.people.items():
                sightings[number].append((frame.time, skeleton.points))
        return {
            number: cls(np.array([time for time, _ in seen]), np.array([points for _, points in seen]), size)
            for number, seen in sightings.items()
        }

    @property
    def seconds(self) -> float:
        """For how long the person is in view."""
        gaps = np.diff(self.times)
        return float(gaps[gaps <= MAX_GAP].sum())

    @property
    def prominence(self) -> float:
        """Highest for whoever fills the most picture for longest."""
        trunk = self.points[:, Joint.HEAD, :2] - self.points[:, Joint.SPINE_BASE, :2]
        return self.seconds * float(np.median(np.linalg.norm(trunk * self.size, axis=1)))
