"""The state behind the window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path

from platformdirs import user_videos_path

from app.options import Options
from app.session import loading
from app.session.announcer import Announcer
from app.session.answers import Answers
from app.session.explainer import Attention, Explainer, Heat, Question, Why
from app.session.jobs import Export, Job, formats
from app.session.live import Live
from app.session.replay import Replay
from app.session.scene import Scene
from app.session.settings import NewerSettingsError, Settings
from app.session.source import Source
from app.session.tutor import Tutor
from app.session.worker import Crew
from gcnformer.capture.addresses import public_name
from gcnformer.errors import InputError
from gcnformer.files import DEFAULT_MODEL, writing
from gcnformer.results.export import Format
from gcnformer.results.osc import OscSender
from gcnformer.skeleton.streams import Stream
lazy from gcnformer.capture.camera import CameraInfo, list_cameras
lazy from gcnformer.model.storage import save_model
lazy from gcnformer.recognition.failsafe import FailSafeModel

_HEAD_START = 0.35  # seconds of live poses, by when their threads have all been started


@dataclass(frozen=True, eq=False)
class Notice:
    text: str
    is_problem: bool


class Session:
    """Used from one thread, and none of its methods waits, but for `close`.

    The workers call `changed`, from their own threads, when they have news. The owner then calls `update`.
    """

    def __init__(self, options: Options, settings_path: Path, taught_folder: Path) -> None:
        self.options = options
        self.changed: Callable[[], None] = lambda: None
        self.notice: Notice | None = None
        self.recordings = user_videos_path() / "GCN-Former"
        self.cameras: list[CameraInfo] | None = None
        self.source: Source | None = None
        self.opening: Source | None = None  # it takes over with its first picture, so a bad file costs nothing
        self.model: FailSafeModel | None = None
        self.model_path = options.model
        self.selected: int | None = None
        self.attention = Attention()
        self.why: str | None = None  # the action that is explained in place of the attention
        self.closed = False
        self.answers: Answers | None = None  # these two change only in `update`, never in the middle of painting
        self.scene = Scene()
        self.export: Export | None = None

        self._osc = OscSender(*options.osc) if options.osc else None
        self._announcer = Announcer(self._osc.send) if self._osc else None
        self._crew = Crew(lambda: self.changed(), partial(self.tell, is_problem=True), self.tell)
        self._explainer = Explainer(self._crew)
        self.tutor = Tutor(self._crew, taught_folder)
        self._loading: tuple[Path | None, Job[FailSafeModel]] | None = None
        self._model_is_due = True
        self._listing: Job[list[CameraInfo]] | None = None
        self.wants_camera = False
        self._refusal: Notice | None = None  # of the last source that could not be opened
        self._hidden = False
        self._paused_by_hiding: Replay | None = None

        self._settings_path: Path | None = settings_path
        try:
            self.settings = Settings.load(settings_path)
        except InputError as error:
            self.settings = Settings()
            self.tell(f"{error}; using the default settings", is_problem=True)
            if isinstance(error, NewerSettingsError):
                self._settings_path = None  # they are left for the version that wrote them
        self.streams = options.streams or tuple(stream for stream in Stream if stream in self.settings.streams)
        self.streams = self.streams or tuple(Stream)

    def start(self, address: int | str | Path | None) -> None:
        """Open the source, or else the camera that was last used."""
        self._crew.start(self._explainer)
        self._crew.start(self.tutor.learner)
        self.open_camera() if address is None else self.open(address)
        self.find_cameras()

    def close(self) -> None:
        if self.closed:
            return
        self.closed, self.changed = True, lambda: None
        self.tutor.stop_recording()
        self.save_settings()
        if self._announcer and self._osc:
            self._announcer.follow(())
            self._osc.close()
        self._crew.dismiss()

    def tell(self, text: str, *, is_problem: bool = False) -> None:
        self.notice = Notice(text, is_problem)
        self.changed()

    def save_settings(self) -> None:
        if self._settings_path:
            try:
                with writing(self._settings_path):
                    self.settings.save(self._settings_path)
            except InputError as error:
                self.tell(str(error), is_problem=True)

    # Sources

    @property
    def replay(self) -> Replay | None:
        return self.source if isinstance(self.source, Replay) else None

    @property
    def live(self) -> Live | None:
        return self.source if isinstance(self.source, Live) else None

    @property
    def mirrored(self) -> bool:
        """Only one's own camera is a mirror. Recognition and recordings always get the true picture."""
        return self.settings.mirror and self.live is not None and isinstance(self.live.address, int)

    def find_cameras(self) -> None:
        self._listing = self._listing or Job(self._crew, lambda: list_cameras())

    def open_camera(self) -> None:
        """The one that was last used, or else the first."""
        self.wants_camera = True
        self.find_cameras()
        self.changed()

    def open(self, address: int | str | Path) -> None:
        """A camera's number, a stream's URL or a file."""
        self.wants_camera = False
        if self.notice is self._refusal:
            self.notice = None
        if self.opening:
            self.opening.stop()
        if isinstance(address, Path):
            self.opening = Replay(self._crew, address, self.options.capture, loop=self.settings.loop)
        elif self.live and self.live.address == address:
            self.opening = None
            self.live.play(True)
        else:
            if self.live:
                self.live.play(False)  # two cameras may not fit on one bus
            self.opening = Live(self._crew, address, self._name_of(address), self.options.capture)
        if self.opening:
            self.opening.open()
        self.changed()

    def _name_of(self, address: int | str) -> str:
        if isinstance(address, str):
            return public_name(address)
        return next((camera.name for camera in self.cameras or () if camera.number == address), f"Camera {address}")

    def set_loop(self, loop: bool) -> None:
        self.settings.loop = loop
        if self.replay:
            self.replay.loop = loop

    def set_hidden(self, hidden: bool) -> None:
        """A file pauses while the window is minimised. A camera goes on being watched."""
        self._hidden = hidden
        if hidden and self.replay and self.replay.playing:
            self._paused_by_hiding = self.replay
            self.replay.play(False)
        elif not hidden and self._paused_by_hiding:
            self._paused_by_hiding.play(True)
            self._paused_by_hiding = None

    def record(self, recording: bool) -> None:
        if self.live and recording:
            stem = f"{datetime.now():%Y-%m-%d %H.%M.%S}"
            paths = (self.recordings / f"{stem}{f'-{number}' if number > 1 else ''}.mp4" for number in count(1))
            self.live.start_recording(next(path for path in paths if not path.exists()))
        elif self.live:
            self.live.stop_recording()

    def start_export(self, kind: Format, path: Path) -> None:
        if self.replay and path.exists() and self.replay.path.exists() and path.samefile(self.replay.path):
            self.tell(f"{path} is the file being analysed; choose another name", is_problem=True)
        elif self.source and kind in formats(self.source) and not self.export:
            self.export = Export(self.source, kind, path)
            self._crew.start(self.export)
            self.changed()

    # The model

    @property
    def loading_model(self) -> bool:
        return self._model_is_due or self._loading is not None or (not self.model and self.tutor.learner.busy)

    def load_model(self, path: Path | None) -> None:
        """None is the default model. The present one stays in use until the new one is ready."""
        self._model_is_due = False
        load = partial(loading.load_model, replace(self.options, model=path), self._crew.report)
        self._loading = (path, Job(self._crew, load))
        self.changed()

    def use_model(self, model: FailSafeModel) -> None:
        """Carry on with another model, whatever its actions, streams and depth. A file's poses are reused."""
        self._model_is_due = False
        if self.tutor.build_on(model):
            self._answer_with(model)

    def save_model(self, path: Path) -> None:
        """Write the model in use, with all that it has been taught, as one file for `--model`."""

        def save(model: FailSafeModel) -> None:
            with writing(path):
                save_model(model, path)
            self._crew.inform(f"Saved {path}")

        if path.exists() and path.samefile(DEFAULT_MODEL):
            self.tell(f"{path} is the default model; choose another name", is_problem=True)
        elif self.model:
            Job(self._crew, partial(save, self.model))

    def _answer_with(self, model: FailSafeModel) -> None:
        if model is self.model:
            return
        self.model, spec = model, model.spec
        self.streams = tuple(stream for stream in self.streams if stream in spec.streams) or spec.streams
        self.attention = Attention(self.streams[0])
        self.why = self.why if self.why in spec.actions else None
        self._configure()

    def switch_stream(self, stream: Stream, on: bool) -> None:
        """The last stream stays on."""
        available = self.model.spec.streams if self.model else tuple(Stream)
        if chosen := tuple(other for other in available if (on if other is stream else other in self.streams)):
            self.streams, self.settings.streams = chosen, list(chosen)
            self._configure()

    def _configure(self) -> None:
        if self.source and self.model:
            self.source.analysis.use(self.model, self.streams, self.source.position)

    # Keeping up with the workers

    @property
    def heat(self) -> Heat | None:
        """The latest map of the person on show. While playing it may be a step behind."""
        heat = self._explainer.heat
        is_current = heat and self.source and heat.question.poses is self.source.poses and self.scene.moment
        return heat if is_current and heat and heat.question.person == self.scene.person else None

    def update(self) -> None:
        self._collect_jobs()
        self._take_over()
        self.tutor.update(self.source, self._answer_with)
        if self._model_is_due and not self._is_starting_up():
            self.load_model(self.model_path)
        preview = self.source.analysis.preview if self.source else None
        self.answers = self.source.analysis.answers if self.source else None
        self.scene = Scene.of(self.source, self.answers, preview, self.selected) if self.source else Scene()
        if not (self.replay and self.replay.moving):  # the decoder needs the processor more
            self._explainer.ask(None if self._hidden else self._question())
        if self._announcer and not preview:  # whose events may start late
            on_show = self.scene.events.values() if self.source and self.source.playing else ()
            self._announcer.follow(on_show, self.answers.events if self.answers else ())

    def _is_starting_up(self) -> bool:
        """Importing torch slows every other thread, and none can be started meanwhile, so the skeleton comes first."""
        if self.wants_camera or self.opening or not (source := self.source):
            return self.wants_camera or self.opening is not None
        if source.live and source.playing:
            return source.poses.at(source.poses.end - _HEAD_START) is None
        return source.poses.end < 0 and not (source.live or source.problem)

    def _collect_jobs(self) -> None:
        if self._loading and self._loading[1].finished:
            (path, job), self._loading = self._loading, None
            if job.result:
                self.model_path = path
                self.use_model(job.result)
        if self._listing and self._listing.finished:
            self.cameras, self._listing = self._listing.result or [], None
            if self.wants_camera and self.cameras:
                self.open(min(self.cameras, key=lambda camera: camera.name != self.settings.camera).number)
            self.wants_camera = False
        if self.export and self.export.finished:
            self.export = None

    def _take_over(self) -> None:
        if not (new := self.opening):
            return
        failed = new.finished
        if new.shot:
            if self.source:
                self.source.stop()
            self.source, self.opening, self.selected = new, None, None
            self.tutor.marks = None
            self._configure()
            self.set_hidden(self._hidden)
            if isinstance(new, Replay):
                self.settings.remember(new.path)
            elif isinstance(new, Live) and isinstance(new.address, int):
                self.settings.camera = new.title
            self.save_settings()
        elif failed:
            new.stop()
            self.opening, self._refusal = None, self.notice
            if self.live and new.live:
                self.live.play(True)

    def _question(self) -> Question | None:
        answers, scene = self.answers, self.scene
        if not (self.source and answers and answers.model is self.model and scene.moment and scene.person):
            return None
        topic = Why(self.why, self.streams) if self.why else self.attention
        return Question(answers, self.source.poses, scene.person, scene.moment.time, topic)
