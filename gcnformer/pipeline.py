"""The one path from a source to events. Importing it loads neither torch nor MediaPipe."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import batched, chain, groupby
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gcnformer.capture.options import CaptureOptions
from gcnformer.errors import InputError
from gcnformer.recognition.events import Event
from gcnformer.recognition.recognizer import Recognizer
from gcnformer.recognition.scorer import BATCH
from gcnformer.results.result import Change, Result, changes
from gcnformer.skeleton.pose import PoseFrame, Skeleton
from gcnformer.skeleton.streams import Stream
from gcnformer.threads import read_ahead
lazy from gcnformer.capture.estimator import PoseEstimator
lazy from gcnformer.capture.frame import Frame
lazy from gcnformer.capture.live import LiveSource
lazy from gcnformer.capture.recording import Recording
lazy from gcnformer.model.ensemble import Model
lazy from gcnformer.recognition.failsafe import FailSafeModel

_LOG = logging.getLogger("gcnformer")
_AHEAD = 1920  # frames: enough to keep finding poses for as long as torch takes to load
_WATCHED_AHEAD = 120
_PIECE = 15  # frames that pass between threads at once
_MOST_FRAMES = 512  # that are scored together
_POLL = 0.1  # seconds between looks at `stop` while a camera is silent


def parse_source(text: str) -> int | str | Path:
    """A camera's number, a stream's URL or a file's path. A file called 0 is written ./0."""
    if text.isdecimal():
        return int(text)
    return text if "://" in text else Path(text)


class Pipeline:
    """Events from files, cameras, images or landmarks. The model is loaded once, when it is first needed."""

    def __init__(
        self,
        model: str | Path | Callable[[], Model] | None = None,
        *,
        streams: Iterable[str] | None = None,
        device: str | None = None,
        capture: CaptureOptions | None = None,
        notify: Callable[[str], None] = _LOG.warning,
    ) -> None:
        """`model` is a model file, or a function that gives a model. `notify` hears of a lost camera or GPU."""
        self.streams = None if streams is None else tuple(map(Stream, streams))
        self.capture = capture or CaptureOptions()
        self._model, self._device, self._notify = model, device, notify

    @cached_property
    def model(self) -> Model:
        if callable(self._model):
            return self._model()
        return FailSafeModel.load(Path(self._model) if self._model else None, self._device, self._notify)

    def recognize(
        self,
        path: str | Path,
        *,
        progress: Callable[[float], object] | None = None,
        keep: Callable[[Sequence[PoseFrame]], object] | None = None,
    ) -> Result:
        """All events of a video, a landmark table or an NTU .skeleton file, as fast as the machine allows.

        `progress` gets the share that is done, and `keep` the poses, batch by batch, for an export.
        """
        recording = Recording(Path(path), self.capture)
        events: list[Event] = []
        with closing(read_ahead(recording.poses(), _AHEAD, _PIECE)) as poses:
            frames = _begun(poses)
            recognizer = Recognizer(self.model, self.streams)
            for batch in _batches(frames, BATCH * self.model.spec.events.step):
                events += [reading.ended for reading in recognizer.feed(batch) if reading.ended]
                if keep:
                    keep(batch)
                if progress and recording.duration:
                    progress(min(1.0, batch[-1].time / recording.duration))
        return Result(str(path), recording.duration or 0.0, events + recognizer.finish(), recording.warning)

    def watch(self, source: int | str | Path = 0, stop: threading.Event | None = None) -> Generator[Change]:
        """Events as they start and end, from a camera, a stream, or a file played at its own speed.

        Setting `stop`, from any thread, ends the events under way and then the iteration.
        """
        source = parse_source(source) if isinstance(source, str) else source
        stop = stop or threading.Event()
        return self._watch_file(source, stop) if isinstance(source, Path) else self._watch_live(source, stop)

    def from_images(self, images: Iterable[tuple[float, NDArray[np.uint8]]]) -> Generator[Change]:
        """From pairs of a time in seconds and an RGB image of shape (height, width, 3)."""
        with PoseEstimator(self.capture) as estimator:
            yield from self.from_poses(estimator.estimate(_frame(time, image)) for time, image in _from_zero(images))

    def from_landmarks(self, rows: Iterable[tuple[float, ArrayLike | None]]) -> Generator[Change]:
        """From pairs of a time in seconds and one person's MediaPipe landmarks, (33, 4), or None for nobody."""
        return self.from_poses(
            PoseFrame(time, self.capture.size, {} if row is None else {1: Skeleton.from_landmarks(np.asarray(row))})
            for time, row in _from_zero(rows)
        )

    def from_poses(self, frames: Iterable[PoseFrame]) -> Generator[Change]:
        """From people who are already tracked. Each change comes before the next frame is asked for."""
        recognizer = Recognizer(self.model, self.streams)
        for frame in frames:
            yield from changes(recognizer.feed([frame]))
        yield from (Change("end", event) for event in recognizer.finish())

    def _watch_file(self, path: Path, stop: threading.Event) -> Generator[Change]:
        recording = Recording(path, self.capture)
        with closing(read_ahead(recording.poses(), _WATCHED_AHEAD)) as poses:
            yield from self.from_poses(_in_real_time(_begun(poses), stop))
        if recording.warning:
            self._notify(recording.warning)

    def _watch_live(self, source: int | str, stop: threading.Event) -> Generator[Change]:
        with LiveSource(source) as live, PoseEstimator(self.capture) as estimator:
            while not stop.is_set():
                yield from self.from_poses(map(estimator.estimate, _until_lost(live, stop)))
                if problem := live.problem:
                    self._notify(problem)
                    while live.problem and not stop.wait(_POLL):
                        pass
                    if not stop.is_set():
                        self._notify(f"{live.name} is back")


def _begun(frames: Iterator[PoseFrame]) -> Iterator[PoseFrame]:
    """Wait for the first frame, so that a bad file is refused before seconds go into loading torch."""
    first = next(frames, None)
    return chain([first] if first else [], frames)


def _batches(frames: Iterable[PoseFrame], seconds: float) -> Iterator[Sequence[PoseFrame]]:
    """By time, so that the network gets full batches of windows whatever the frame rate."""
    for _, together in groupby(frames, key=lambda frame: frame.time // seconds):
        yield from batched(together, _MOST_FRAMES, strict=False)


def _in_real_time(frames: Iterable[PoseFrame], stop: threading.Event) -> Iterator[PoseFrame]:
    start = time.monotonic()
    for frame in frames:
        if stop.wait(start + frame.time - time.monotonic()):
            return
        yield frame


def _until_lost(live: LiveSource, stop: threading.Event) -> Iterator[Frame]:
    while not stop.is_set():
        if frame := live.read(_POLL):
            yield frame
        elif live.problem:
            return


def _from_zero[T](pairs: Iterable[tuple[float, T]]) -> Iterator[tuple[float, T]]:
    """A caller's clock may start anywhere; events are timed from the first frame."""
    first = previous = None
    for moment, item in pairs:
        if not np.isfinite(moment) or (previous is not None and moment <= previous):
            raise InputError(f"times must rise from frame to frame, but {moment} follows {previous}")
        first, previous = moment if first is None else first, moment
        yield float(moment - first), item


def _frame(time: float, image: NDArray[np.uint8]) -> Frame:
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3:
        raise InputError(f"an image is (height, width, 3) of uint8, not {image.shape} of {image.dtype}")
    return Frame(time, np.ascontiguousarray(image))
