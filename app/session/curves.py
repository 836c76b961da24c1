"""One person's probabilities over time."""

import math
from array import array
from bisect import bisect_left
from threading import Lock

import numpy as np

from gcnformer.skeleton.layout import Floats


class Curves:
    """The timeline reads these from end to end, so they stay in memory, as bare numbers: about 2 MB an hour."""

    def __init__(self, actions: int, memory: float) -> None:
        self.end = -math.inf
        self._actions, self._memory = actions, memory
        self._times, self._values = array("d", [-math.inf]), array("f", [0.0] * actions)
        self._lock = Lock()

    def append(self, time: float, probabilities: Floats | None) -> None:
        """None when the person has gone."""
        with self._lock:
            self._times.append(time)
            self._values.extend([0.0] * self._actions if probabilities is None else probabilities.tolist())
            self.end = time
            old = bisect_left(self._times, time - self._memory, lo=1)
            del self._times[1:old], self._values[self._actions : old * self._actions]

    def sample(self, times: Floats) -> tuple[Floats, Floats]:
        """The last scores at or before each time: their own times, and (times, actions), all zero for nobody."""
        with self._lock:
            rows = np.frombuffer(self._times).searchsorted(times, side="right") - 1
            return (
                np.frombuffer(self._times)[rows],
                np.frombuffer(self._values, np.float32).reshape(-1, self._actions)[rows],
            )
