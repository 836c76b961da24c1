"""What the commands print. Answers go to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, override

from rich.console import Console
from rich.text import Text

from gcnformer.recognition.events import Event
from gcnformer.results.palette import action_colour
from gcnformer.results.result import caption, one_line


class FatalError(Exception):
    """An `InputError` that is not about one input, so the others would fail alike."""


@contextmanager
def _answering() -> Iterator[None]:
    """Standard output may be a file on a full disk. A reader that has left needs no message, and Typer gives none."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again as it exits
        raise FatalError(f"standard output cannot be written: {error.strerror}") from error


class _Answers(Console):
    @override
    def print(self, *objects: Any, **options: Any) -> None:
        with _answering():
            super().print(*objects, **options)


answers = _Answers(soft_wrap=True)
messages = Console(stderr=True, soft_wrap=True)


def plain(text: str, style: str = "") -> Text:
    """Text from a user or a file, in which neither Rich nor the terminal finds commands."""
    return Text(one_line(text), style)


def say(message: str, style: str = "yellow") -> None:
    messages.print(plain(message, style))


def print_text(text: str) -> None:
    with _answering():
        print(text, flush=True)


def print_json(fields: dict[str, object]) -> None:
    print_text(json.dumps(fields))


def event_line(event: Event) -> Text:
    return Text.assemble(
        f"person {event.person}  ",
        plain(caption(event), f"bold {action_colour(event.action)}"),
        (f"  {event.confidence:.0%}", "dim"),
    )
