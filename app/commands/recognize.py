"""`gcnformer recognize`"""

import atexit
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text
lazy from rich import progress as bars

from app.commands import flags
from app.commands.console import FatalError, answers, event_line, messages, plain, print_json, say
from app.options import Options
from gcnformer import heap
from gcnformer.capture.addresses import public_name
from gcnformer.capture.paths import VIDEO_SUFFIXES
from gcnformer.errors import InputError
from gcnformer.files import require_writable
from gcnformer.pipeline import Pipeline
from gcnformer.results.export import Format, export, free_paths
from gcnformer.results.result import Result, one_line
lazy from gcnformer.capture.recording import Recording, find_recordings
lazy from gcnformer.model.ensemble import Model
lazy from gcnformer.recognition.recognizer import Interpreter
lazy from gcnformer.results.spool import PoseSpool

_TURN = 0.0002  # seconds that the threads which find poses wait for the importing one, several times a frame


def recognize(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Videos, landmark tables, NTU .skeleton files or folders.")
    ],
    json: flags.Json = False,
    output: Annotated[Path | None, typer.Option(metavar="DIR", help="Write result files there.")] = None,
    formats: Annotated[str, typer.Option(metavar="NAMES", help="Which result files to write.")] = ",".join(Format),
    model: flags.Model = None,
    streams: flags.Streams = None,
    device: flags.Device = None,
    people: flags.People = flags.DEFAULTS.people,
    fps: flags.Fps = flags.DEFAULTS.fps,
    size: flags.Size = None,
    pose_model: flags.PoseModel = None,
) -> None:
    """Find the events in files, as fast as the machine allows."""
    options = flags.read_options(model, streams, device, people, fps, size, pose_model)
    kinds = flags.read_names("--formats", formats, Format)
    if output:
        require_writable(output)  # refused once, not for each input
    pipeline = Pipeline(partial(_load_model, options), streams=options.streams, capture=options.capture, notify=say)

    # Listed at the start, so that results written into an input folder are not read in their turn.
    sources = [found for text in inputs for found in _expand(text)]
    if any(Path(source).suffix.lower() in VIDEO_SUFFIXES for source, _ in sources):
        heap.share_between_threads()  # other files need little memory, and their threads allocate all the time
    failed = False
    for number, (source, problem) in enumerate(sources, 1):
        try:
            if problem:
                raise problem
            with _progress_bar(f"{number}/{len(sources)} {Path(source).name}") as stage:
                if output:
                    result, files = _recognize_and_export(pipeline, source, output, kinds, stage)
                else:
                    result, files = pipeline.recognize(source, progress=stage("")), []
        except InputError as error:
            failed = True
            if json:
                print_json({"source": source, "error": str(error)})
            say(str(error), "red")
        else:
            _report(result, files, json)
    raise typer.Exit(int(failed))


def _load_model(options: Options) -> Model:
    try:
        with _loading():
            model = options.load_model(say)
        Interpreter(model.spec, options.streams)  # refuses streams that the model lacks
    except InputError as error:
        raise FatalError(error) from error
    return model


@contextmanager
def _loading() -> Iterator[None]:
    """torch's import makes many objects that last. Searching them for garbage, then and at exit, takes a second."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_TURN)
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # all are now in the oldest generation, which is seldom searched
        gc.enable()
        atexit.register(gc.freeze)
        heap.return_freed()
        sys.setswitchinterval(interval)


def _expand(text: str) -> list[tuple[str, InputError | None]]:
    """The files that an argument stands for, or itself and why it stands for none."""
    if not text:  # as from a script's unset variable; as a path it would be the current folder
        return [(text, InputError("an input's name is empty"))]
    if "://" in text:
        return [(public_name(text), InputError(f"{public_name(text)} is a stream, which `gcnformer watch` reads"))]
    if not Path(text).is_dir():
        return [(text, None)]
    files = find_recordings(Path(text))
    return [(str(path), None) for path in files] or [(text, InputError(f"{text} holds no recordings"))]


type _Stage = Callable[[str], Callable[[float], None]]


@contextmanager
def _progress_bar(title: str) -> Iterator[_Stage]:
    """Give a function that names the next stage of the work, and gives the callback for its progress."""
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn())
    with bars.Progress(
        *columns, bars.TimeRemainingColumn(), console=messages, transient=True, disable=not messages.is_terminal
    ) as bar:
        task = bar.add_task(one_line(title), total=None)

        def stage(name: str) -> Callable[[float], None]:
            bar.reset(task, description=one_line(f"{title} {name}"))
            return lambda share: bar.update(task, completed=share, total=1.0)

        yield stage


def _recognize_and_export(
    pipeline: Pipeline, source: str, folder: Path, kinds: Sequence[Format], stage: _Stage
) -> tuple[Result, list[Path]]:
    path = Path(source)
    video = path if Recording(path, pipeline.capture).is_video else None
    with closing(PoseSpool(folder)) as poses:
        result = pipeline.recognize(source, progress=stage(""), keep=poses.extend)
        paths = free_paths(folder, path.stem)
        for kind in kinds:
            export(result, kind, paths[kind], poses, video, progress=stage(f"to {kind}"))
    return result, [paths[kind] for kind in kinds]


def _report(result: Result, files: list[Path], json: bool) -> None:
    if json:
        print_json(result.as_dict() | ({"files": [str(path) for path in files]} if files else {}))
    else:
        answers.print(
            Text.assemble(plain(result.source, "bold"), plain(f": {result.action} ({result.duration:.1f} s)"))
        )
        for event in result.events:
            answers.print(Text.assemble(f"{event.start:8.1f} to {event.end:6.1f} s  ", event_line(event)))
        for path in files:
            answers.print(plain(f"  wrote {path}", "dim"))
    if result.warning:
        say(result.warning)
