"""From frames to numbered people.

Asked for several people, MediaPipe runs its detector on every frame in which one of them is absent. Here each person
has a landmarker of their own, and a spare one looks for newcomers now and then, with everyone else painted out.
"""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Self

import numpy as np

from gcnformer.capture.frame import Frame, Image
from gcnformer.capture.landmarker import Landmarker, Picture
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.scenery import EmptyRoom, painted_out
from gcnformer.capture.tracking import TRUNK, Sighting, Tracker
from gcnformer.skeleton.pose import PoseFrame, Skeleton, seen

SEARCH_INTERVAL = 0.25  # seconds between looks for newcomers; while someone is expected, it is every frame
_SHORT_WAIT = 0.07  # seconds between frames for which news of a newcomer can wait until the next

# A grid over the chest, as weights of the trunk's corners.
_CHEST = np.array(
    [[(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v] for u in (0.2, 0.4, 0.6, 0.8) for v in (0.1, 0.25, 0.4, 0.6)]
)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class _Prepared(Frame):
    picture: Picture


class PoseEstimator:
    """The same frames always give the same poses: the search is rationed by their times, not by the clock."""

    _time: float
    _last_turn: float  # when a look for newcomers was last due
    _room: EmptyRoom
    _expecting: bool

    def __init__(self, options: CaptureOptions) -> None:
        self._people = options.people
        with ExitStack() as resources:
            self._spare = [
                resources.enter_context(closing(Landmarker(options.pose_model))) for _ in range(self._people)
            ]
            self._pool = resources.enter_context(ThreadPoolExecutor(self._people, "pose"))
            self._resources = resources.pop_all()
        self._following: list[Landmarker] = []  # the longest on its person first
        self._tip: Future[bool] | None = None  # whether a look at the last frame found someone new
        self._start_over()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def estimate(self, frame: Frame) -> PoseFrame:
        """A frame that is no later than the last one, as after a seek or a loop, starts afresh."""
        if frame.time <= self._time:
            self._start_over()
        elapsed, self._time = min(frame.time - self._time, 1.0), frame.time

        followed = len(self._following)
        sightings = self._follow(frame, elapsed)
        if self._take_tip() or len(sightings) < followed or self._expecting:
            self._last_turn, self._room = frame.time, EmptyRoom()
            self._search(frame.image, elapsed, sightings)
        elif self._spare and frame.time - self._last_turn >= SEARCH_INTERVAL - elapsed / 2:
            self._last_turn = frame.time
            self._look_round(frame, elapsed, sightings)
        people = self._tracker.update(frame.time, sightings)
        self._expecting = self._tracker.expects_someone(frame.time)
        # A landmarker clings to anything, once put on it. So newcomers are detected afresh until they have a number.
        for landmarker, sighting in list(zip(self._following, sightings, strict=True)):
            if sighting.skeleton not in people.values():
                self._release(landmarker)
        return PoseFrame(frame.time, frame.size, people)

    def prepare(self, frame: Frame) -> Frame:
        """Do ahead, on any thread, what `estimate` would begin with."""
        if not self._following:  # most frames are then never looked at
            return frame
        return _Prepared(frame.time, frame.image, frame.shrunk_from, picture=Picture(frame.image))

    def _start_over(self) -> None:
        self._take_tip()
        for landmarker in list(self._following):
            self._release(landmarker)
        self._tracker = Tracker(self._people)
        self._time = self._last_turn = -math.inf
        self._room, self._expecting = EmptyRoom(), False

    def _follow(self, frame: Frame, elapsed: float) -> list[Sighting]:
        if not (landmarkers := list(self._following)):
            return []
        picture = frame.picture if isinstance(frame, _Prepared) else Picture(frame.image)
        run = self._pool.map if len(landmarkers) > 1 else map
        skeletons = list(run(lambda landmarker: landmarker.find(picture, elapsed), landmarkers))
        sightings: list[Sighting] = []
        for landmarker, skeleton in zip(landmarkers, skeletons, strict=True):
            if not _add_if_new(sightings, skeleton, frame.image):
                self._release(landmarker)
        return sightings

    def _look_round(self, frame: Frame, elapsed: float, sightings: list[Sighting]) -> None:
        """The routine search, which seldom finds anyone. Someone who is missing may lie still, and is not put off."""
        missing = self._tracker.misses_someone()
        if sightings and not missing and elapsed < _SHORT_WAIT:  # beside the next frame, so that no pose waits
            canvas = painted_out(frame.image, sightings)
            self._tip = self._pool.submit(_shows_newcomer, self._spare[-1], canvas, elapsed, list(sightings))
        elif sightings or missing or self._room.is_worth_a_search(frame):
            self._search(frame.image, elapsed, sightings)

    def _take_tip(self) -> bool:
        """The spare landmarker is free again after this."""
        tip, self._tip = self._tip, None
        return tip is not None and tip.result()

    def _search(self, image: Image, elapsed: float, sightings: list[Sighting]) -> None:
        while self._spare:
            scout = self._spare.pop()
            self._following.append(scout)
            if not _add_if_new(sightings, scout.find(Picture(painted_out(image, sightings)), elapsed), image):
                self._release(scout)
                return

    def _release(self, landmarker: Landmarker) -> None:
        landmarker.let_go()
        self._following.remove(landmarker)
        self._spare.append(landmarker)


def _shows_newcomer(scout: Landmarker, image: Image, elapsed: float, known: list[Sighting]) -> bool:
    skeleton = scout.find(Picture(image), elapsed)
    scout.let_go()
    return _add_if_new(known, skeleton, image) and not any(map(known[-1].is_entangled, known[:-1]))


def _add_if_new(sightings: list[Sighting], skeleton: Skeleton | None, image: Image) -> bool:
    if skeleton is None or not seen(skeleton.points).any():
        return False
    height, width, _ = image.shape
    x, y = (_CHEST @ skeleton.points[TRUNK, :2] * (width, height)).clip(0, (width - 1, height - 1)).astype(int).T
    sighting = Sighting.of(skeleton, width / height, image[y, x].mean(axis=0) / 255)
    if any(sighting.is_same_body(other) for other in sightings):
        return False
    sightings.append(sighting)
    return True
