"""From scores to events: smoothing, gathering evidence, then hysteresis."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gcnformer.model.config import FALL, IDLE, ModelSpec
from gcnformer.recognition.fusion import fuse, softmax
from gcnformer.recognition.scorer import Scores
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream


@dataclass(frozen=True, slots=True)
class Event:
    person: int
    action: str
    start: float
    end: float
    confidence: float  # the action's mean probability
    repetitions: int | None = None  # for the actions that are counted


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What one person is doing at one moment."""

    time: float
    person: int
    probabilities: Floats  # (actions,), fused and smoothed
    current: Event | None  # the event under way, as far as it has come
    started: bool  # whether `current` starts with this reading
    ended: Event | None  # the event that this reading closes

    @property
    def action(self) -> str:
        return self.current.action if self.current else IDLE


@dataclass(slots=True)
class _Person:
    probabilities: Floats
    rising_since: Floats  # (actions,) when each was last unlikely
    evidence: Floats  # (actions,) in seconds of certainty
    free_since: float  # no event may start before this
    event: Event | None = None
    readings: int = 0  # that support the event
    supported_at: float = 0.0


class EventDetector:
    """Follows everyone's scores. It needs no network, so other streams can be tried on stored scores at once."""

    def __init__(self, spec: ModelSpec, streams: Sequence[Stream] | None = None) -> None:
        self.spec = spec
        self.streams = tuple(streams or spec.streams)
        rules = spec.events
        self._start_at = np.array([rules.start_at_by_action.get(name, rules.start_at) for name in spec.actions])
        self._confirm = np.array([rules.confirm_by_action.get(name, 0.0) for name in spec.actions])
        self._at_rest = np.array([name == IDLE for name in spec.actions], np.float32)
        self._people: dict[int, _Person] = {}

    def update(self, scores: Scores) -> Reading:
        time, rules = scores.time, self.spec.events
        if not scores.logits:
            gone = self._people.pop(scores.person, None)
            return Reading(time, scores.person, self._at_rest, None, False, gone.event if gone else None)
        if scores.person not in self._people:
            arrival = max(0.0, time - rules.step)
            rising_since, evidence = np.full(len(self._at_rest), arrival), np.zeros(len(self._at_rest))
            self._people[scores.person] = _Person(self._at_rest, rising_since, evidence, free_since=arrival)
        person = self._people[scores.person]

        fused = softmax(fuse({stream: scores.logits[stream] for stream in self.streams}, self.spec.fusion))
        memory = math.exp(-rules.step / rules.smoothing)
        person.probabilities = probabilities = memory * person.probabilities + (1 - memory) * fused
        person.rising_since[probabilities < rules.keep_at] = time
        # A sure answer starts an event soon, and a hesitant one only by lasting.
        excess = (probabilities - self._start_at) / (1 - self._start_at + 1e-9)
        person.evidence = (person.evidence + rules.step * excess).clip(0, self._confirm)
        ready = (excess > 0) & (person.evidence >= self._confirm) & (self._at_rest == 0)

        best = int((probabilities * ready).argmax())
        challenger = self.spec.actions[best] if ready[best] else None
        ended = self._continue(person, time, challenger)
        started = challenger is not None and person.event is None
        if challenger is not None and started:
            start = max(person.free_since, float(person.rising_since[best]) - rules.lag)
            end = min(time, max(time - rules.lag, start + rules.step))
            person.event = Event(scores.person, challenger, start, end, float(probabilities[best]))
            person.readings, person.supported_at = 1, time
        return Reading(time, scores.person, probabilities, person.event, started, ended)

    def _continue(self, person: _Person, time: float, challenger: str | None) -> Event | None:
        """Extend the person's event, or close it and give it back."""
        if (event := person.event) is None:
            return None
        rules = self.spec.events
        probability = float(person.probabilities[self.spec.actions.index(event.action)])
        overtaken = challenger not in (None, event.action) and probability < person.probabilities.max()
        if not overtaken and probability >= rules.keep_at:
            person.readings, person.supported_at = person.readings + 1, time
            confidence = event.confidence + (probability - event.confidence) / person.readings
            person.event = replace(event, end=max(event.end, time - rules.lag), confidence=confidence)
        elif overtaken or time - person.supported_at > rules.patience:
            person.event, person.free_since = None, event.end
            return event
        return None

    def finish(self, time: float) -> list[Event]:
        """Close the events that are still open when the input ends at `time`."""
        people, self._people = self._people.values(), {}
        return [
            replace(person.event, end=time) if time - person.supported_at < 2 * self.spec.events.step else person.event
            for person in people
            if person.event
        ]


def main_action(events: Iterable[Event]) -> str:
    """A fall if there was one, else the action whose events last longest, else idle."""
    seconds = seconds_by_action(events)
    return FALL if FALL in seconds else max(seconds, key=seconds.__getitem__, default=IDLE)


def seconds_by_action(events: Iterable[Event]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for event in events:
        seconds[event.action] = seconds.get(event.action, 0.0) + event.end - event.start
    return seconds
