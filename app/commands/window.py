"""`gcnformer [SOURCE]`"""

import sys
from typing import NoReturn

from app.commands import flags
from app.options import Options
lazy from app.window.launch import run_window


@flags.taking(flags.read_options)
def window(options: Options, source: flags.Source = None) -> None:
    """Open the window. This is what happens with no command."""
    sys.exit(run_window(source, options))


def plain_window(source: str | None = None) -> NoReturn:
    """The same with no options, which saves Typer a tenth of a second of getting ready to read them."""
    sys.exit(run_window(source, Options()))
