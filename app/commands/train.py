"""`gcnformer train`"""

from pathlib import Path
from typing import Annotated

import typer

from app.commands import flags
from app.commands.experiment_flags import Request
from gcnformer.files import require_writable, writing
lazy from app.commands.default_model import train_default
lazy from app.commands.experiments import train_recipes


@flags.taking(Request)
def train(
    request: Request,
    output: Annotated[Path | None, typer.Option(metavar="MODEL", help="The model file to write.")] = None,
) -> None:
    """Rebuild the default model or, with --recipe, train on a benchmark. Run it again to go on after a stop."""
    if request.recipes is None:
        output = output or request.run / "default.safetensors"
        require_writable(output.parent)
        with writing(request.run):
            train_default(request.data, request.run, output, request.device)
    else:
        train_recipes(request, output)
