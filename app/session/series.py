"""Things that happen in time: added by one thread, and looked up by others."""

import math
import os
import pickle
import tempfile
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from threading import Lock
from typing import IO, Protocol

_TIME = attrgetter("time")
_PAGE = 120  # items that go to disk together
_IN_MEMORY = 8 * _PAGE  # so a short file never touches the disk
_OPEN_PAGES = 6  # the picture, the heat map and the analysis may each be between two


class Timed(Protocol):
    @property
    def time(self) -> float: ...


class _Pages[T: Timed]:
    """Runs of items on disk. The file is private and has no name: no other is ever unpickled, and none is left."""

    def __init__(self) -> None:
        self.starts: list[float] = []
        self._places: list[tuple[int, int]] = []  # offset and length
        self._open: dict[int, list[T]] = {}  # the longest unused first

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)  # an export may go on reading after its source has been closed
        return file

    def add(self, items: list[T]) -> bool:
        """Whether the disk took them."""
        data = pickle.dumps(items)
        with suppress(OSError):
            offset = self._file.seek(0, os.SEEK_END)
            if self._file.write(data) == len(data):
                self.starts.append(items[0].time)
                self._places.append((offset, len(data)))
                return True
        return False

    def __getitem__(self, index: int) -> list[T]:
        if (items := self._open.pop(index, None)) is None:
            offset, length = self._places[index]
            self._file.seek(offset)
            items = pickle.loads(self._file.read(length))
        self._open[index] = items
        if len(self._open) > _OPEN_PAGES:
            del self._open[next(iter(self._open))]
        return items


class Series[T: Timed]:
    """Items in order of time, in bounded memory.

    With a `memory`, only that many seconds are kept. With none, older items wait on disk for as long as it has room.
    """

    def __init__(self, memory: float = math.inf) -> None:
        self.end = -math.inf  # the time of the last item
        self._memory = memory
        self._pages = _Pages[T]()
        self._latest: list[T] = []
        self._lock = Lock()

    def append(self, item: T) -> None:
        with self._lock:
            latest = self._latest
            latest.append(item)
            self.end = item.time
            if self._memory < math.inf:
                del latest[: bisect_left(latest, item.time - self._memory, key=_TIME)]
            elif len(latest) >= _IN_MEMORY and len(latest) % _PAGE == 0 and self._pages.add(latest[:_PAGE]):
                del latest[:_PAGE]

    def at(self, time: float) -> T | None:
        """The last item at or before `time`."""
        with self._lock:
            items = next(self._runs_from(time))
            count = bisect_right(items, time, key=_TIME)
            return items[count - 1] if count else None

    def between(self, after: float = -math.inf, until: float = math.inf, limit: int | None = None) -> list[T]:
        """The items later than `after`, up to and including `until`."""
        found: list[T] = []
        with self._lock:
            for items in self._runs_from(after):
                first, stop = (bisect_right(items, time, key=_TIME) for time in (after, until))
                found += items[first:stop]
                if stop < len(items) or (limit is not None and len(found) >= limit):
                    break
        return found[:limit]

    def batches(self, after: float = -math.inf, until: float = math.inf) -> Iterator[list[T]]:
        """The same, a few at a time, for items whose times all differ."""
        while items := self.between(after, until, _PAGE):
            yield items
            after = items[-1].time

    def _runs_from(self, time: float) -> Iterator[list[T]]:
        """From the run that holds the last item at or before `time`."""
        if self._latest and time < self._latest[0].time:
            starts = self._pages.starts
            for index in range(max(0, bisect_right(starts, time) - 1), len(starts)):
                yield self._pages[index]
        yield self._latest
