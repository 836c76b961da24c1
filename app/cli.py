"""The `gcnformer` command."""

import io
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module

import typer

from app.commands.window import plain_window
from gcnformer.errors import InputError
lazy from app.commands.console import FatalError, say

# Each is the function of that name in the module of that name, under app/commands/.
COMMANDS = ("window", "watch", "recognize", "teach", "train", "evaluate", "export", "info", "bench")
_HELP = ("-h", "--help")


def _program(commands: Iterable[str]) -> typer.Typer:
    program = typer.Typer(
        help="Recognise people's actions in a camera's picture or a file. With no command, the window opens.",
        options_metavar="[SOURCE] |",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": list(_HELP)},
    )
    for name in commands:
        program.command(options_metavar="[OPTIONS]")(getattr(import_module(f"app.commands.{name}"), name))
    return program


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    named = arguments[0] if arguments and arguments[0] in (*COMMANDS, *_HELP) else None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in any script, and terminals do not
    try:
        if not named and len(arguments) <= 1 and not "".join(arguments).startswith("-"):
            plain_window(*arguments)
        # Only the command that is run is loaded, which starts it sooner.
        program = _program(COMMANDS if named in _HELP else [named or "window"])
        typer.main.get_group(program)(arguments if named else ["window", *arguments], prog_name="gcnformer")
    except (InputError, FatalError) as error:
        say(str(error), "red")
        sys.exit(1)
