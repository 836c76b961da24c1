"""A camera or a stream: its frames, their poses, and a recording of them."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from time import monotonic

from app.session.source import Shot, Source
from app.session.worker import Crew, Worker
from gcnformer.capture.options import CaptureOptions
from gcnformer.errors import InputError
from gcnformer.files import writing
from gcnformer.skeleton.pose import PoseFrame
lazy from gcnformer.capture.estimator import PoseEstimator
lazy from gcnformer.capture.frame import Frame
lazy from gcnformer.capture.live import LiveSource
lazy from gcnformer.capture.writer import VideoWriter

_POLL = 0.1  # seconds
_BACKLOG = 60  # frames that may wait for a slow disk; the oldest go, and the rest keep their times


class Recorder(Worker):
    def __init__(self, crew: Crew, path: Path) -> None:
        super().__init__(crew)
        self.path = path
        self.seconds = 0.0
        self._frames: deque[Frame] = deque(maxlen=_BACKLOG)

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)
        self.wake()

    def run(self) -> None:
        super().run()
        if self.failure and self.stopping:  # a recording that could not be finished must not pass in silence
            self.crew.report(self.failure)

    def work(self) -> None:
        while not (self._frames or self.stopping):
            self.rest()
        if not self._frames:
            return
        start = self._frames[0].time
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with VideoWriter(self.path, fragmented=True) as writer:
                while self._frames or not self.stopping:
                    if not self._frames:
                        self.rest()
                        continue
                    frame = self._frames.popleft()
                    self.seconds = frame.time - start
                    writer.write(replace(frame, time=self.seconds))
        self.crew.inform(f"Recording saved as {self.path}")


class Live(Source):
    """Pausing lets go of the camera, so that its light goes out and nothing runs."""

    def __init__(self, crew: Crew, address: int | str, name: str, options: CaptureOptions) -> None:
        super().__init__(crew, name, live=True)
        self.address = address
        self._options = options
        self._recorder: Recorder | None = None

    @property
    def recorder(self) -> Recorder | None:
        recorder = self._recorder
        return recorder if recorder and not recorder.finished else None

    def start_recording(self, path: Path) -> None:
        self.stop_recording()
        self._recorder = Recorder(self.crew, path)
        self.crew.start(self._recorder)

    def stop_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            recorder.stop()

    def stop(self) -> None:
        self.stop_recording()
        super().stop()

    def work(self) -> None:
        with ExitStack() as stack, ThreadPoolExecutor(1, "pose model") as pool:

            def load() -> PoseEstimator:
                stack.enter_context(self.turn_at(self.crew.pose_model))
                return stack.enter_context(PoseEstimator(self._options))

            estimator = pool.submit(load)  # while the camera starts
            with self.reporting():
                self._connect(estimator)
            self.stop()  # a camera that failed to open no longer waits for its turn at the model

    def _connect(self, estimator: Future[PoseEstimator]) -> None:
        started = None
        while not self.stopping:
            if not self.playing:
                self.rest()
                continue
            try:
                with self.turn_at(self.crew.camera), LiveSource(self.address, self._is_wanted) as device:
                    started = started or monotonic()
                    self._watch(device, estimator, monotonic() - started)
            except InputError as error:
                if not self.shot:
                    raise
                self.playing = False
                self.crew.report(str(error))

    def _is_wanted(self) -> bool:
        return self.playing and not self.stopping

    def _watch(self, device: LiveSource, estimator: Future[PoseEstimator], offset: float) -> None:
        """`offset` is the time of the device's first frame."""
        while self._is_wanted():
            frame = device.read(_POLL)
            self.problem = device.problem
            if frame is None:
                if self.problem and self.shot:  # nobody is seen, so the events under way come to an end
                    self._add(PoseFrame(self.position + _POLL, self.shot.size, {}), self.shot)
                continue
            offset = max(offset, self.poses.end + 1e-3 - frame.time)  # times rise, whatever happened meanwhile
            frame = replace(frame, time=frame.time + offset)
            shot = Shot.of(frame.time, frame.image)
            if not estimator.done():
                self._show(shot)  # the picture need not wait for the pose model
                wait([estimator], _POLL)
                continue
            self._add(estimator.result().estimate(frame), shot)
            if recorder := self.recorder:
                recorder.add(frame)

    def _add(self, pose: PoseFrame, shot: Shot) -> None:
        self.poses.append(pose)
        self._show(replace(shot, time=pose.time))
        self.analysis.wake()
