"""`gcnformer teach`"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from app.commands import flags
from app.commands.console import answers, plain, say
from app.options import Options
from gcnformer.capture.options import CaptureOptions
from gcnformer.errors import InputError
from gcnformer.files import DEFAULT_MODEL, require_writable, writing
from gcnformer.results.export import Cancelled
from gcnformer.teaching.example import MOST_ACTIONS, SHORTEST, Example, TooLongError, action_name, is_enough
lazy from gcnformer.capture.recording import Recording, find_recordings
lazy from gcnformer.model.storage import save_model
lazy from gcnformer.teaching.teacher import Teacher


@flags.taking(flags.read_options, without=("streams", "osc"))
def teach(
    options: Options,
    folder: Annotated[Path, typer.Argument(help="Recordings, in one folder for each action.", readable=False)],
    output: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.", readable=False)],
) -> None:
    """Teach the default model, or --model, new actions from a few recordings of each, and write the new model."""
    files = _files_by_action(folder)
    _check_output(output, [path for paths in files.values() for path in paths])

    given_up = Event()
    with ThreadPoolExecutor(1, "prepare") as pool:
        teacher = pool.submit(_prepared_teacher, options, given_up)  # while the recordings are read
        try:
            actions = {}
            for name, paths in files.items():
                if teacher.done():
                    teacher.result()  # a bad model is refused before more videos are read
                actions[name] = _read_examples(name, paths, options.capture)
            if unusable := [f"“{name}”" for name, examples in actions.items() if not examples]:
                raise InputError(f"no usable pose was found for {', '.join(unusable)}, so no model was written")
            taught = teacher.result().teach(actions)
        finally:
            given_up.set()
    with writing(output):
        save_model(taught.model, output)

    for name, examples in actions.items():
        amount = f"{len(examples)} of {len(files[name])} recordings, {sum(one.seconds for one in examples):.1f} s"
        answers.print(plain(f"{name}: {amount}{'' if is_enough(examples) else '; more would make it surer'}"))
        for remark in taught.remarks(name):
            say(remark)
    answers.print(plain(f"wrote {output}", "dim"))


def _files_by_action(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files: dict[str, list[Path]] = {}
    try:
        for child in sorted(folder.iterdir()):
            if child.is_dir() and not child.name.startswith(".") and child.name != "__MACOSX":
                files.setdefault(action_name(child.name), []).extend(find_recordings(child))
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from error
    if not files:
        raise InputError(f"{folder} holds no folders; put each action's recordings in a folder with its name")
    if len(files) > MOST_ACTIONS:
        raise InputError(f"{folder} holds {len(files)} actions, and at most {MOST_ACTIONS} can be taught")
    if empty := [f"“{name}”" for name, paths in files.items() if not paths]:
        raise InputError(f"{folder} holds no recordings of {', '.join(empty)}, so no model was written")
    for stray in (path for path in find_recordings(folder) if path.parent == folder):
        say(f"{stray} is left out, as it is in no action's folder")
    return files


def _check_output(output: Path, recordings: list[Path]) -> None:
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is a folder or a device; --output names the model's file")
    if output.exists() and any(path.exists() and output.samefile(path) for path in (DEFAULT_MODEL, *recordings)):
        raise InputError(f"{output} is the default model or one of the recordings; choose another name")
    require_writable(output.parent)


def _prepared_teacher(options: Options, given_up: Event) -> Teacher:
    def checkpoint() -> None:
        if given_up.is_set():
            raise Cancelled

    teacher = Teacher(options.load_model(say), checkpoint)
    teacher.prepare()
    return teacher


def _read_examples(name: str, paths: list[Path], capture: CaptureOptions) -> list[Example]:
    """A file that is of no use is named and left out."""
    examples = []
    for path in paths:
        try:
            recording = Recording(path, capture)
            with closing(recording.poses()) as poses:
                example = Example.from_poses(poses)
            if example is None:
                raise InputError(f"{path} shows nobody for as long as {SHORTEST} s")
        except TooLongError as error:
            say(f"{path} is left out of “{name}”: {error}")
        except InputError as error:
            say(f"{error}; it is left out of “{name}”")
        else:
            examples.append(example)
            if recording.warning:
                say(recording.warning)
    return examples
