"""What a camera and a file have in common."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.session.analysis import Analysis
from app.session.answers import memory_for
from app.session.series import Series
from app.session.worker import Crew, Worker
from gcnformer.skeleton.pose import PoseFrame


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """The frame on show."""

    time: float
    size: tuple[int, int]
    image: NDArray[np.uint8] | None = None  # a landmark file has none

    @classmethod
    def of(cls, time: float, image: NDArray[np.uint8]) -> Shot:
        return cls(time, (image.shape[1], image.shape[0]), image)


class Source(Worker):
    """A thread that puts shots on show, with the poses and the analysis that belong to them."""

    def __init__(self, crew: Crew, name: str, *, live: bool) -> None:
        super().__init__(crew)
        self.title = name
        self.live = live
        self.poses = Series[PoseFrame](memory_for(live=live))
        self.analysis = Analysis(crew, self.poses, live=live)
        self.shot: Shot | None = None  # only the newest, so a busy window drops frames and never falls behind
        self.playing = True
        self.problem: str | None = None  # something wrong that does not end the source

    @property
    def position(self) -> float:
        return self.shot.time if self.shot else 0.0

    @property
    def playhead(self) -> float:
        """The position, or where a seek is about to put it."""
        return self.position

    @property
    def duration(self) -> float:
        return self.position

    def open(self) -> None:
        self.crew.start(self.analysis)
        self.crew.start(self)

    def stop(self) -> None:
        self.analysis.stop()
        super().stop()

    def play(self, playing: bool) -> None:
        self.playing = playing
        self.wake()

    def _show(self, shot: Shot) -> None:
        self.shot = shot
        self.crew.changed()
