"""The thread that works out the heat map on show."""

from dataclasses import dataclass
from functools import cached_property, partial
from time import monotonic

import numpy as np

from app.session.answers import Answers
from app.session.series import Series
from app.session.worker import Crew, Worker
from gcnformer.recognition.scorer import track_of
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import MAX_GAP
lazy from gcnformer.recognition.explain import activation_map, attention_map

_TELLING = 10.0  # the least top of an activation map's scale
_REST = 2.0  # times as long as a map took, before the next one: poses need the processor more
_LIVE_REST = 0.2  # seconds, at the least


@dataclass(frozen=True)
class Attention:
    stream: Stream = Stream.JOINT
    block: int = 0
    head: int | None = None  # all of them


@dataclass(frozen=True)
class Why:
    action: str
    streams: tuple[Stream, ...]


@dataclass(frozen=True)
class Question:
    answers: Answers
    poses: Series[PoseFrame]
    person: int
    time: float  # the end of the window
    topic: Attention | Why


@dataclass(frozen=True, eq=False)
class Heat:
    question: Question
    values: Floats  # (frames, 25); NaN where a joint was not seen
    levels: tuple[float, float]  # the ends of the colour scale

    @cached_property
    def by_joint(self) -> Floats:
        """Each joint at its hottest, from 0 to 1 on the colour scale: (25,)."""
        low, high = self.levels
        return np.asarray(((np.nan_to_num(self.values, nan=low).max(axis=0) - low) / (high - low)).clip(0, 1))


def explain(question: Question) -> Heat | None:
    model, topic = question.answers.model, question.topic
    preprocessing = model.spec.preprocessing
    frames = question.poses.between(question.time - preprocessing.seconds - MAX_GAP, question.time + MAX_GAP)
    if not frames:
        return None
    window = preprocessing.windows(track_of(frames, question.person), np.array([question.time]))[0]
    observed = window[..., 2] > 0
    if not observed.any():
        return None
    if isinstance(topic, Why):
        values = model.guarded(partial(activation_map, model, window, topic.action, topic.streams))
    else:
        values = model.guarded(partial(attention_map, model, window, topic.stream, topic.block, topic.head))
    low, high = np.percentile(values[observed], [1, 99.5]).tolist()  # one stray cell must not flatten the rest
    if isinstance(topic, Why):
        low, high = 0.0, max(high, _TELLING)  # what speaks against the action, or hardly for it, stays cold
    return Heat(question, np.where(observed, values, np.nan), (low, max(high, low + 1e-3)))


class Explainer(Worker):
    """Answers only the latest question."""

    def __init__(self, crew: Crew) -> None:
        super().__init__(crew)
        self.heat: Heat | None = None
        self._question: Question | None = None

    def ask(self, question: Question | None) -> None:
        if question != self._question:
            self._question = question
            self.wake()

    def work(self) -> None:
        answered, next_at = None, 0.0
        while not self.stopping:
            if (question := self._question) == answered:
                self.rest()
                continue
            began, heat = monotonic(), None
            if began < next_at and question and answered and question.topic == answered.topic:
                self.rest(next_at - began)
                continue
            with self.reporting():
                heat = explain(question) if question else None
            rest = max(_REST * (monotonic() - began), _LIVE_REST if question and question.answers.live else 0.0)
            self.heat, answered, next_at = heat, question, monotonic() + rest
            self.crew.changed()
