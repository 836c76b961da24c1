"""Each person's sliding buffer, and the network's scores for it at regular times."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import TYPE_CHECKING

import numpy as np

from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import MAX_GAP, Track

if TYPE_CHECKING:
    from gcnformer.model.ensemble import Model

LINGER = 1.0  # seconds that someone is still scored after vanishing: MediaPipe often loses a person who falls
BATCH = 32  # windows that are scored together
_UNSEEN = np.zeros((len(Joint), 3), np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Scores:
    time: float  # the end of the window
    person: int
    logits: dict[Stream, Floats]  # (actions,) for each stream; empty once the person has gone


def track_of(frames: Sequence[PoseFrame], person: int) -> Track:
    track = Track.from_picture(
        np.array([frame.time for frame in frames]),
        np.stack([frame.people[person].points if person in frame.people else _UNSEEN for frame in frames]),
        np.array([frame.size[0] / frame.size[1] for frame in frames]),
    )
    world = [frame.people[person].world if person in frame.people else _UNSEEN for frame in frames]
    known = [joints for joints in world if joints is not None]
    return replace(track, world=np.array(known)) if len(known) == len(frames) else track


class Scorer:
    """Scores windows that end at multiples of the model's step, so it does not matter how the frames are batched."""

    def __init__(self, model: "Model", streams: Sequence[Stream] | None = None) -> None:
        self.model = model
        self.streams = tuple(streams or model.spec.streams)
        self._frames: deque[PoseFrame] = deque()
        self._last_seen: dict[int, float] = {}
        self._next_step = 1

    def feed(self, frames: Iterable[PoseFrame]) -> list[Scores]:
        """Take the next frames, one or a few hundred, and give the scores that are now due, in order of time."""
        due: dict[int, list[float]] = {}
        scores: list[Scores] = []
        step = self.model.spec.events.step
        for frame in frames:
            self._frames.append(frame)
            last_step = math.floor(frame.time / step)
            for person, last_seen in list(self._last_seen.items()):
                steps = range(self._next_step, min(last_step, math.floor((last_seen + LINGER) / step)) + 1)
                due.setdefault(person, []).extend(index * step for index in steps)
                if steps.stop <= last_step:
                    scores.append(Scores(max(steps.stop, self._next_step) * step, person, {}))
                    del self._last_seen[person]
            self._last_seen.update(dict.fromkeys(frame.people, frame.time))
            self._next_step = last_step + 1

        for person, ends in due.items():
            if ends:
                scores += self._score(person, ends)
        horizon = self.model.spec.preprocessing.seconds + MAX_GAP
        while self._frames and self._frames[0].time < self._frames[-1].time - horizon:
            self._frames.popleft()
        return sorted(scores, key=lambda item: (item.time, item.person))

    def _score(self, person: int, ends: list[float]) -> Iterable[Scores]:
        track = track_of(self._frames, person)
        for times in batched(ends, BATCH):
            windows = self.model.spec.preprocessing.windows(track, np.array(times))
            for time, logits in zip(times, self.model.logits(windows, self.streams), strict=True):
                yield Scores(time, person, dict(zip(self.streams, logits, strict=True)))
