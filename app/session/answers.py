"""What one model has made of a source so far, ready to be looked up by time."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from app.session.curves import Curves
from app.session.series import Series
from gcnformer.recognition.events import Event, Reading
from gcnformer.recognition.scorer import Scores
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
lazy from gcnformer.recognition.failsafe import FailSafeModel

LIVE_MEMORY = 60.0  # seconds of a live source's poses and scores that are kept
_START, _ORDER = attrgetter("start"), attrgetter("start", "person")


def memory_for(*, live: bool) -> float:
    return LIVE_MEMORY if live else math.inf


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """One person's scores for the window that ends at `time`."""

    time: float
    probabilities: Floats  # (actions,), fused and smoothed
    logits: dict[Stream, Floats]


class Answers:
    """Written by the analysis thread and read by the window. No step takes longer for the hours that came before it."""

    def __init__(
        self, model: FailSafeModel, scores: Series[Scores], *, live: bool, earlier: Iterable[Event] = ()
    ) -> None:
        self.model = model
        self.spec = model.spec
        self.live = live
        # The network's answer trails the movement. A file can be read ahead, which lines scores up with events.
        self.lead = 0.0 if live else self.spec.events.lag
        self.since, self.until = 0.0, 0.0  # how much of the source has been answered
        self.events: Sequence[Event] = ()  # in order of start, with those still under way; replaced, never changed
        self._scores = scores
        self._ended: list[Event] = []
        self._under_way: dict[int, Event] = {}
        self._longest = 0.0  # seconds of an event
        self._curves: dict[int, Curves] = {}
        self._publish(list(earlier), {})

    def add(self, scores: Sequence[Scores], readings: Sequence[Reading], until: float) -> None:
        memory = memory_for(live=self.live)
        curves = {person: curve for person, curve in self._curves.items() if curve.end > until - memory}
        under_way = dict(self._under_way)
        for item, reading in zip(scores, readings, strict=True):
            if item.person not in curves:
                curves[item.person] = Curves(len(self.spec.actions), memory)
            curves[item.person].append(item.time, reading.probabilities if item.logits else None)
            under_way.pop(item.person, None)
            if reading.current:
                under_way[item.person] = reading.current
        self._curves = curves
        if any(reading.current or reading.ended for reading in readings):
            self._publish([reading.ended for reading in readings if reading.ended], under_way)
        self.until = until

    def finish(self, last_events: Sequence[Event]) -> None:
        self._publish(last_events, {})
        self.until = math.inf

    def _publish(self, ended: Sequence[Event], under_way: dict[int, Event]) -> None:
        for event in ended:
            insort(self._ended, event, key=_ORDER)
        events = self._ended.copy()
        for event in under_way.values():
            insort(events, event, key=_ORDER)
        self._longest = max([self._longest, *(event.end - event.start for event in (*ended, *under_way.values()))])
        self._under_way, self.events = under_way, events

    @property
    def people(self) -> list[int]:
        return sorted(self._curves)

    def covers(self, time: float) -> bool:
        return self.live or self.since <= time + self.lead <= self.until

    def events_during(self, start: float, end: float) -> list[Event]:
        events = self.events
        first = bisect_left(events, start - self._longest - 1e-6, key=_START)
        return [event for event in events[first : bisect_right(events, end, key=_START)] if event.end >= start]

    def events_at(self, time: float) -> dict[int, Event]:
        """Each person's event. In a file, that is the one which `recognize` gives for this time."""
        return self._under_way if self.live else {event.person: event for event in self.events_during(time, time)}

    def probabilities(self, person: int, times: Floats) -> Floats:
        """(times, actions), all zero where the person is not there."""
        curve = self._curves.get(person)
        return curve.sample(times + self.lead)[1] if curve else np.zeros((len(times), len(self.spec.actions)))

    def moment(self, person: int, time: float) -> Moment | None:
        if not (self.covers(time) and (curve := self._curves.get(person))):
            return None
        (when,), (probabilities,) = curve.sample(np.array([time + self.lead]))
        for item in self._scores.between(math.nextafter(when, -math.inf), when):
            if item.person == person and item.logits:
                return Moment(item.time, probabilities, item.logits)
        return None
