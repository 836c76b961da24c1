"""`gcnformer evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from app.commands import flags
from app.commands.experiment_flags import Request
from gcnformer.files import require_writable, writing
lazy from app.commands.default_model import evaluate_default
lazy from app.commands.experiments import evaluate_recipes


@flags.taking(Request, without=("study", "seeds"))
def evaluate(
    request: Request,
    model: Annotated[Path | None, typer.Option(help="A model file to measure instead.", readable=False)] = None,
    output: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the report and its picture there.")] = None,
) -> None:
    """Measure the default model on held-out people or, with --recipe, what `train` made with the same options."""
    if output:
        require_writable(output)
    if request.recipes is None:
        with writing(request.run):
            evaluate_default(request.data, request.run, model, request.device, output)
    else:
        evaluate_recipes(request, model, output)
