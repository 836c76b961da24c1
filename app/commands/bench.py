"""`gcnformer bench`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
lazy from rich.table import Column, Table

from app.bench.measures import Measure
from app.commands import flags
from app.commands.console import answers, messages, print_json
from gcnformer.capture.paths import require_file
from gcnformer.files import DEMO_CLIP


def bench(
    video: Annotated[
        Path, typer.Argument(help="One person, in the middle, for the first 3 s.", show_default="the demo clip")
    ] = DEMO_CLIP,
    only: Annotated[str | None, typer.Option(metavar="NAMES", help=f"Some of {', '.join(Measure)}.")] = None,
    seconds: Annotated[float, typer.Option(min=1, max=600, help="How long each timed video is.")] = 90,
    json: flags.Json = False,
) -> None:
    """Time the pipeline against stock MediaPipe finding poses alone, and each of its parts against its target."""
    measures = tuple(Measure) if only is None else flags.read_names("--only", only, Measure)
    require_file(video)
    table = Table("measure", "figure", Column("value", justify="right"), "unit", "target")
    try:
        for measure in measures:
            with messages.status(measure):
                figures = measure.take(video, seconds)
            for figure in figures:
                if json:
                    print_json({"measure": measure, **asdict(figure), "missed": figure.missed})
                else:
                    target = f"[red]{figure.target}: missed" if figure.missed else figure.target
                    table.add_row(measure, figure.name, f"{figure.value:.2f}", figure.unit, target)
    finally:  # minutes of figures outlast an interruption
        if table.rows:
            answers.print(table)
