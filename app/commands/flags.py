"""The options that several commands take."""

import inspect
import re
from collections.abc import Callable, Collection
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated

import typer

from app.options import Options
from gcnformer.capture.options import MAX_PEOPLE, CaptureOptions
from gcnformer.errors import InputError
from gcnformer.skeleton.streams import Stream

DEFAULTS = CaptureOptions()

Source = Annotated[str | None, typer.Argument(help="A camera's number, a file or a stream URL.", show_default=False)]
Model = Annotated[Path | None, typer.Option(help="A model file to use instead of the default one.", readable=False)]
Streams = Annotated[str | None, typer.Option(metavar="NAMES", help=f"Some of {','.join(Stream)}. All by default.")]
Device = Annotated[str | None, typer.Option(metavar="NAME", help="cpu, cuda, cuda:N or mps. The best by default.")]
People = Annotated[int, typer.Option(metavar="N", help=f"How many people to follow, up to {MAX_PEOPLE}.")]
Fps = Annotated[float, typer.Option(metavar="N", help="The frame rate of landmark files that state no times.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="The picture size of landmark files that state none.")]
PoseModel = Annotated[Path | None, typer.Option(help="A MediaPipe .task file to find poses with.", readable=False)]
Osc = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Send events there as OSC messages.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object to a line.")]


type Command = Callable[..., None]


def taking(build: Callable[..., object], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command the options that are `build`'s parameters. What `build` makes of them is its first argument."""

    def decorate(command: Command) -> Command:
        shared = [option for option in inspect.signature(build).parameters.values() if option.name not in without]
        _, *own = inspect.signature(command).parameters.values()

        @wraps(command)
        def run(**given: object) -> None:
            command(build(**{option.name: given.pop(option.name) for option in shared}), **given)

        options = [option.replace(kind=inspect.Parameter.KEYWORD_ONLY) for option in (*own, *shared)]
        vars(run)["__signature__"] = inspect.Signature(options)  # which Typer reads
        return run

    return decorate


def read_options(
    model: Model = None,
    streams: Streams = None,
    device: Device = None,
    people: People = DEFAULTS.people,
    fps: Fps = DEFAULTS.fps,
    size: Size = None,
    pose_model: PoseModel = None,
    osc: Osc = None,
) -> Options:
    return Options(
        CaptureOptions(people, fps, DEFAULTS.size if size is None else _read_size(size), pose_model),
        model,
        None if streams is None else read_names("--streams", streams, Stream),
        device,
        None if osc is None else _read_address(osc),
    )


def read_names[T: StrEnum](option: str, text: str, choices: type[T]) -> tuple[T, ...]:
    """Names with commas between them, in any order."""
    names = {name.strip().lower() for name in text.split(",")}
    if not names <= set(choices):
        raise InputError(f"{option} takes some of {','.join(choices)}, not {text!r}")
    return tuple(choice for choice in choices if choice in names)


def _read_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", text)):
        raise InputError(f"--size is a width and a height, such as 1280x720, not {text!r}")
    return int(match[1]), int(match[2])


def _read_address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"--osc is a host and a port, such as 127.0.0.1:9000, not {text!r}")
    return host.strip("[]"), int(port)
