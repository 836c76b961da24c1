"""Threads that sleep until they are needed, report their failures, and stop when asked."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from weakref import WeakSet

from gcnformer.errors import InputError

_POLL = 0.05  # seconds


class _Stopped(Exception):
    pass


class Crew:
    """All of a session's threads. Stopping one never waits, so a slow camera cannot hold up the window."""

    def __init__(
        self, changed: Callable[[], None], report: Callable[[str], None], inform: Callable[[str], None]
    ) -> None:
        self.changed = changed  # any thread calls this when there is something new to draw,
        self.report = report  # this with a problem that the user should read,
        self.inform = inform  # and this with good news
        self._workers = WeakSet[Worker]()  # one that has ended must not keep its source in memory
        self.camera = Lock()  # two may not fit on one bus
        self.pose_model = Lock()  # a second one, for the moment that sources change, would raise the peak by 150 MB
        self._dismissed = False
        self._lock = Lock()

    def start(self, worker: Worker) -> None:
        with self._lock:
            if self._dismissed:
                worker.stop()
                return
            self._workers.add(worker)
            worker.start()

    def dismiss(self) -> None:
        """Stop every thread, and wait until they have all ended."""
        with self._lock:
            self._dismissed = True
        workers = list(self._workers)
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.join()


class Worker(Thread):
    """Subclasses write `work`. It publishes by replacing attributes whole, so readers need no lock."""

    def __init__(self, crew: Crew) -> None:
        super().__init__(name=type(self).__name__)
        self.crew = crew
        self.stopping = False
        self.finished = False
        self.failure: str | None = None
        self._alarm = Event()

    def work(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        with self.reporting():
            self.work()
        self.finished = True
        self.crew.changed()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Whatever goes wrong becomes a notice, and the window carries on."""
        try:
            yield
        except _Stopped:
            pass
        except Exception as error:
            if not isinstance(error, InputError | OSError):
                logging.getLogger(__name__).exception("%s failed", self.name)
            self.failure = str(error) or type(error).__name__
            if not self.stopping:
                self.crew.report(self.failure)

    @contextmanager
    def turn_at(self, lock: Lock) -> Iterator[None]:
        """Wait for the lock and hold it. Being stopped meanwhile ends the thread's work."""
        while not lock.acquire(timeout=_POLL):
            if self.stopping:
                raise _Stopped
        try:
            yield
        finally:
            lock.release()

    def rest(self, seconds: float | None = None) -> None:
        """Sleep until woken. Look at the shared state after this, not before, and no call to `wake` is missed."""
        self._alarm.wait(seconds)
        self._alarm.clear()

    def wake(self) -> None:
        self._alarm.set()

    def stop(self) -> None:
        self.stopping = True
        self.wake()
