"""Slow things that are done once: loading a model, listing cameras, writing a result file."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Event

from app.session.replay import Replay
from app.session.source import Source
from app.session.worker import Crew, Worker
from gcnformer.results.export import Cancelled, Format, export
from gcnformer.results.result import Result


class Job[T](Worker):
    def __init__(self, crew: Crew, task: Callable[[], T]) -> None:
        super().__init__(crew)
        self.result: T | None = None
        self._task = task
        crew.start(self)

    def work(self) -> None:
        self.result = self._task()


def formats(source: Source | None) -> list[Format]:
    """What can be exported now. A file must be analysed to its end; a live source keeps no poses or pictures."""
    if not source or not source.analysis.answers:
        return []
    if source.live:
        return [Format.CSV, Format.JSON, Format.WEBVTT]
    return list(Format) if source.analysis.complete else []


class Export(Worker):
    """Takes the results as they stand, so the user may go on to other things."""

    def __init__(self, source: Source, kind: Format, path: Path) -> None:
        super().__init__(source.crew)
        self.path = path
        self.progress = 0.0
        self._kind = kind
        self._cancel = Event()
        self._poses = chain.from_iterable(source.poses.batches())
        self._video: Path | None = None
        name, warning = source.title, None
        if isinstance(source, Replay) and source.reader:
            name, warning = str(source.path), source.reader.recording.warning or source.reader.failure
            self._video = source.path if source.is_video else None
        answers = source.analysis.answers
        self._result = Result(name, source.duration, list(answers.events if answers else ()), warning)

    def stop(self) -> None:
        self._cancel.set()
        super().stop()

    def work(self) -> None:
        with suppress(Cancelled):
            export(
                self._result, self._kind, self.path, self._poses, self._video, progress=self._moved, cancel=self._cancel
            )
            self.crew.inform(f"Saved {self.path}")

    def _moved(self, share: float) -> None:
        if share - self.progress >= 0.01:
            self.progress = share
            self.crew.changed()
