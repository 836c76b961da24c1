"""A camera or stream, read on a thread of its own so that delay cannot build up."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Protocol, Self
from weakref import WeakValueDictionary

import numpy as np

from gcnformer.capture.addresses import public_name
from gcnformer.capture.camera import Camera
from gcnformer.capture.frame import Frame, Image
from gcnformer.errors import InputError
lazy from gcnformer.capture.stream import NetworkStream

FROZEN_AFTER = 3.0  # seconds without a new picture
RETRY_INTERVAL = 1.0  # seconds
_LETTING_GO = 0.25  # seconds that closing waits for a read, which cannot be interrupted
_POLL = 0.05

_still_closing = WeakValueDictionary[int, threading.Thread]()  # cameras, which would be reported as busy meanwhile


class Device(Protocol):
    may_be_still: bool

    def read(self) -> Image:
        """Wait for the next picture, or raise InputError."""

    def close(self) -> None: ...


class LiveSource:
    """Opening waits for the first picture, and raises InputError without one. After that it reconnects by itself."""

    def __init__(self, source: int | str, wanted: Callable[[], bool] = lambda: True) -> None:
        """Opening gives up waiting, with no error, as soon as `wanted` says no."""
        self.name = f"camera {source}" if isinstance(source, int) else public_name(source)
        self._source = source
        self._closing = threading.Event()
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._failure: str | None = None
        self._sample: Image | None = None
        self._started_at: float | None = None
        self._changed_at = time.perf_counter()
        self._predecessor = _still_closing.get(source) if isinstance(source, int) else None
        self._opened: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="live source", daemon=True)
        self._thread.start()
        try:
            while wanted() and not self._opened.done():
                wait([self._opened], _POLL)
            if self._opened.done():
                self._opened.result()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def problem(self) -> str | None:
        """One line for as long as the source is unplugged or frozen."""
        frozen = time.perf_counter() - self._changed_at > FROZEN_AFTER
        return self._failure or (f"{self.name} is frozen" if frozen else None)

    def read(self, timeout: float | None = None) -> Frame | None:
        """The newest frame that has not been read yet. None if there is none in time, or the source is closed."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest or self._closing.is_set(), timeout)
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        """A device that hangs is left to its thread, which closes it once its read has timed out."""
        with self._arrival:
            self._closing.set()
            self._arrival.notify_all()
        self._thread.join(_LETTING_GO)
        if self._thread.is_alive() and isinstance(self._source, int):
            _still_closing[self._source] = self._thread

    def _connect(self) -> Device:
        return Camera(self._source) if isinstance(self._source, int) else NetworkStream(self._source, self._closing)

    def _run(self) -> None:
        if self._predecessor:
            self._predecessor.join()
        while not self._closing.is_set():
            try:
                with closing(self._connect()) as device:
                    self._relay(device)
            except Exception as error:
                if not self._opened.done():
                    self._opened.set_exception(error)
                    return
                self._failure = str(error)
                if not isinstance(error, InputError):
                    raise
            self._closing.wait(RETRY_INTERVAL)

    def _relay(self, device: Device) -> None:
        connected_at = time.perf_counter()
        while not self._closing.is_set():
            image = device.read()
            now = time.perf_counter()
            self._publish(image, device, now)
            if now - max(self._changed_at, connected_at) > FROZEN_AFTER:
                raise InputError(f"{self.name} is frozen")

    def _publish(self, image: Image, device: Device, now: float) -> None:
        sample = image[::8, ::8]
        if device.may_be_still or self._sample is None or not np.array_equal(sample, self._sample):
            self._changed_at, self._failure = now, None
        self._sample = sample.copy()
        self._started_at = self._started_at or now
        with self._arrival:
            self._newest = Frame(now - self._started_at, image)
            self._arrival.notify_all()
        if not self._opened.done():
            self._opened.set_result(None)
