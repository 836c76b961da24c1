"""The thread that turns a source's poses into answers."""

import math
from dataclasses import dataclass
from time import sleep

from app.session.answers import Answers, memory_for
from app.session.series import Series
from app.session.worker import Crew, Worker
from gcnformer.recognition.recognizer import Interpreter
from gcnformer.recognition.scorer import Scorer, Scores
from gcnformer.skeleton.pose import PoseFrame
from gcnformer.skeleton.streams import Stream
lazy from gcnformer.recognition.failsafe import FailSafeModel

_BATCH = 120  # frames
_CATCH_UP = 4.0  # seconds of a live source that are scored when a model arrives
_AFTER_PICTURE = 0.004  # seconds for the window to draw a new frame, before the network competes with it
_RUN_UP, _AHEAD = 6.0, 6.0  # seconds of a preview: for the smoothing and the events to settle, and to play on in

type _Model = FailSafeModel  # a dataclass looks its annotations up at once, which would load torch


@dataclass(frozen=True, eq=False)
class _Request:
    model: _Model
    streams: tuple[Stream, ...]
    position: float  # of the frame on show


class Analysis(Worker):
    """Every stream is always scored, so other streams need no network, and another model needs no new poses."""

    def __init__(self, crew: Crew, poses: Series[PoseFrame], *, live: bool) -> None:
        super().__init__(crew)
        self.poses = poses
        self.live = live
        self.answers: Answers | None = None
        self.preview: Answers | None = None  # of the seconds on show, while a whole file is redone for other streams
        self.reached = 0.0  # seconds into the source that the present pass has come
        self._wanted: _Request | None = None
        self._completed_for: object = ()
        self._poses_complete = False

    @property
    def complete(self) -> bool:
        """Whether the whole file has been answered, with the model and streams that were last asked for."""
        return self._completed_for is self._wanted

    def use(self, model: FailSafeModel, streams: tuple[Stream, ...], position: float) -> None:
        self._wanted = _Request(model, streams, position)
        self.wake()

    def no_more_poses(self) -> None:
        self._poses_complete = True
        self.wake()

    def work(self) -> None:
        while not self.stopping:
            if self._wanted:
                self._follow(self._wanted.model)
            else:
                self.rest()

    def _follow(self, model: FailSafeModel) -> None:
        """Score with one model until another is asked for."""
        scorer, scored = Scorer(model), Series[Scores](memory_for(live=self.live))
        earlier = self.answers if self.live else None  # what an earlier model said of a camera stays said
        interpreter = Interpreter(model.spec)
        answers = Answers(model, scored, live=self.live, earlier=earlier.events if earlier else ())
        fed_until = earlier.until if earlier else self.poses.end - _CATCH_UP if self.live else -math.inf

        applied = None
        while not self.stopping and (wanted := self._wanted) and wanted.model is model:
            no_more = self._poses_complete
            if wanted is not applied:
                if self.live:
                    interpreter.use_streams(wanted.streams)
                else:
                    self._show_preview(wanted, scored, fed_until)
                    interpreter, answers = self._redo(wanted, scored, -math.inf, fed_until)
                    if wanted is not self._wanted:
                        continue
                self.answers, self.preview, applied = answers, None, wanted
            elif frames := self.poses.between(fed_until, limit=_BATCH):
                fed_until, scores = frames[-1].time, scorer.feed(frames)
                for item in scores:
                    scored.append(item)
                answers.add(scores, interpreter.feed(frames, scores), fed_until)
                self.reached = fed_until
                if self.live and not scores:
                    continue
            elif no_more and not self.complete:
                answers.finish(interpreter.finish())
                self._completed_for = wanted
            else:
                self.rest()
                if self.live:
                    sleep(_AFTER_PICTURE)
                continue
            self.crew.changed()

    def _show_preview(self, wanted: _Request, scored: Series[Scores], fed_until: float) -> None:
        self.preview, self.reached = None, 0.0
        if fed_until > _RUN_UP + _AHEAD:
            _, preview = self._redo(wanted, scored, wanted.position - _RUN_UP, min(fed_until, wanted.position + _AHEAD))
            preview.since = wanted.position
            if self._poses_complete and preview.until == self.poses.end:
                preview.until = math.inf
            self.preview = preview
            self.crew.changed()

    def _redo(
        self, wanted: _Request, scored: Series[Scores], after: float, until: float
    ) -> tuple[Interpreter, Answers]:
        """Interpret stored scores again. It is left unfinished if something else is asked for meanwhile."""
        interpreter = Interpreter(wanted.model.spec, wanted.streams)
        answers = Answers(wanted.model, scored, live=False)
        for frames in self.poses.batches(after, until):
            if self.stopping or self._wanted is not wanted:
                break
            scores, after = scored.between(after, frames[-1].time), frames[-1].time
            answers.add(scores, interpreter.feed(frames, scores), after)
            if self.preview:
                self.reached = after
                self.crew.changed()
        return interpreter, answers
