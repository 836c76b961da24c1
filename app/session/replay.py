"""A file: one thread finds all its poses as fast as it can, while another plays it."""

import math
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, nullcontext
from pathlib import Path
from time import monotonic
from weakref import ref

from app.session.source import Shot, Source
from app.session.worker import Crew, Worker
from gcnformer import heap
from gcnformer.capture.options import CaptureOptions
from gcnformer.errors import InputError
from gcnformer.skeleton.pose import PoseFrame
lazy from gcnformer.capture.recording import Recording
lazy from gcnformer.capture.video import VideoFile

SPEEDS = (0.25, 0.5, 1.0, 1.5, 2.0, 4.0)
_BATCH_SECONDS = 0.5  # of poses that wake the analysis; the network is quicker on several windows at once
_LATE = 0.5  # seconds behind the clock, after which playing gives up catching up
_WITHIN_FRAME = 1e-4  # seconds; less than any frame lasts
_POLL = 0.02
_SHORT_SIDE = 1080  # pixels; larger pictures are shrunk while they are decoded

type Shots = Callable[[float], Generator[Shot]]


class PoseReader(Worker):
    def __init__(self, replay: Replay, recording: Recording) -> None:
        super().__init__(replay.crew)
        self.recording = recording
        self._replay = ref(replay)  # with no cycle, a closed file's poses are freed at once

    def work(self) -> None:
        if replay := self._replay():
            self._read(replay)

    def _read(self, replay: Replay) -> None:
        announced = -math.inf
        try:
            turn = self.turn_at(self.crew.pose_model) if self.recording.is_video else nullcontext()
            with turn, closing(self.recording.poses()) as poses:
                for pose in poses:
                    if self.stopping or replay.stopping:
                        return
                    replay.poses.append(pose)
                    if pose.time >= announced + _BATCH_SECONDS or pose.time <= replay.position:
                        announced = pose.time
                        replay.analysis.wake()
                        self.crew.changed()
                        if self.recording.is_video:
                            heap.return_freed()  # pictures are aligned, and do not fit each other's gaps
            if self.recording.warning:
                self.crew.report(self.recording.warning)
        except InputError as error:
            replay.problem = str(error)
            raise
        finally:
            replay.analysis.no_more_poses()
            heap.return_freed()


class Replay(Source):
    def __init__(self, crew: Crew, path: Path, options: CaptureOptions, *, loop: bool = False) -> None:
        super().__init__(crew, path.name, live=False)
        self.path = path
        self.speed = 1.0
        self.loop = loop
        self.reader: PoseReader | None = None
        self._options = options
        self._moves: deque[tuple[float | None, int]] = deque()  # a time to go to, then frames to step
        self._heading_for = 0.0
        self._at_end = False

    @property
    def duration(self) -> float:
        stated = self.reader.recording.duration if self.reader else None
        return max(stated or 0.0, self.poses.end, self.position)

    @property
    def is_video(self) -> bool:
        return bool(self.shot and self.shot.image is not None)

    @property
    def moving(self) -> bool:
        """Whether a seek or a step has yet to arrive."""
        return bool(self._moves)

    @property
    def playhead(self) -> float:
        return self._heading_for if self._moves else self.position

    def stop(self) -> None:
        super().stop()
        if self.reader:
            self.reader.stop()

    def seek(self, time: float, *, onward: bool = False) -> None:
        """Go to the frame on show at `time` or, with `onward`, to the first that is not before it."""
        self._heading_for = min(max(time, 0.0), self.duration)
        self._moves.append((self._heading_for, int(onward)))
        self.wake()
        self.crew.changed()

    def skip(self, seconds: float) -> None:
        self.seek(self.playhead + seconds)

    def step(self, direction: int) -> None:
        self.playing = False
        self._heading_for = self.playhead
        self._moves.append((None, direction))
        self.wake()

    def play(self, playing: bool) -> None:
        if playing and self._at_end and not self._moves:
            self.seek(0.0)
        super().play(playing)

    def work(self) -> None:
        recording = Recording(self.path, self._options)
        self.reader = PoseReader(self, recording)
        if not recording.is_video:
            self.crew.start(self.reader)
            self._play(self._skeleton_shots)
            return
        with VideoFile(self.path, _SHORT_SIDE) as video:
            self.crew.start(self.reader)
            self._play(lambda start: (Shot.of(frame.time, frame.image) for frame in video.frames(start)))

    def _skeleton_shots(self, start: float) -> Generator[Shot]:
        self._await_poses(start)
        pose: PoseFrame | None = self.poses.at(start)
        time = pose.time if pose else -math.inf
        if pose:
            yield Shot(time, pose.size)
        while self._await_poses(time):
            pose = self.poses.between(time, limit=1)[0]
            time = pose.time
            yield Shot(time, pose.size)

    def _await_poses(self, after: float) -> bool:
        while self.poses.end <= after and self.reader and not (self.reader.finished or self.stopping):
            self.rest(_POLL)
        return self.poses.end > after

    def _play(self, shots_from: Shots) -> None:
        shots = self._begin(shots_from, 0.0)
        upcoming: Shot | None = None
        clock: tuple[float, float, float] | None = None  # a speed, and a moment in the file and on the wall
        while self.shot and not self.stopping:
            if self._moves:
                time, steps = self._moves[0]
                if not any(later is not None for later, _ in list(self._moves)[1:]):  # else it is out of date
                    if steps < 0:
                        time = max(0.0, self.position - _WITHIN_FRAME)
                    if time is not None:
                        shots.close()
                        shots, upcoming = self._begin(shots_from, time), None
                    if steps > 0 and (time is None or self.position < time) and (shot := upcoming or next(shots, None)):
                        self._show(shot)
                        upcoming = None
                self._moves.popleft()
                self.crew.changed()
                clock = None
            elif not self.playing:
                clock = None
                self.rest()
            elif upcoming := upcoming or next(shots, None):
                if self._would_outrun_poses(upcoming):
                    self.rest(_POLL)
                    continue
                if not clock or clock[0] != self.speed:
                    clock = (self.speed, self.position, monotonic())
                speed, file_time, wall_time = clock
                early = wall_time + (upcoming.time - file_time) / speed - monotonic()
                if early > 0:
                    self.rest(early)
                    continue
                self._show(upcoming)
                upcoming, clock = None, clock if early > -_LATE else None
            elif self.loop and self.position > 0:
                self._heading_for = self._heading_for if self._moves else 0.0
                self._moves.appendleft((0.0, 0))
            else:
                self._at_end, self.playing = True, False
                self.crew.changed()
        shots.close()

    def _would_outrun_poses(self, shot: Shot) -> bool:
        """Playing waits for the skeletons, as a player waits for its buffer, unless a seek has left them behind."""
        return bool(self.reader and not self.reader.finished) and self.position <= max(self.poses.end, 0) < shot.time

    def _begin(self, shots_from: Shots, time: float) -> Generator[Shot]:
        shots, self._at_end = shots_from(time), False
        if shot := next(shots, None):
            self._show(shot)
        return shots
