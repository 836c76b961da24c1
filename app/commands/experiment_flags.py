"""The options that `train` and `evaluate` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from app.commands.flags import Device
from gcnformer.errors import InputError
from gcnformer.model.config import PRESETS

_PANEL = "With --recipe"
RECIPES = "ntu60-xsub, ntu60-xview, ntu120-xsub, ntu120-xset, utkinect, nw-ucla, utd-mhad, sbu or folder"

Data = Annotated[Path, typer.Argument(help="The data set, or a folder that holds it.", readable=False)]
Run = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the cache, checkpoints and logs.")]
Recipes = Annotated[str | None, typer.Option("--recipe", metavar="NAMES", help=f"One or more of {RECIPES}.")]
Small = Annotated[bool, typer.Option("--small", help="The recipe for a CPU, not the paper's.", rich_help_panel=_PANEL)]
Preset = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"The network: {', '.join(PRESETS)}.", rich_help_panel=_PANEL)
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting, such as epochs=30.", rich_help_panel=_PANEL),
]
Streams = Annotated[str | None, typer.Option(metavar="NAMES", help="The streams to use.", rich_help_panel=_PANEL)]
Validate = Annotated[
    bool, typer.Option("--validate", help="Use folds of the training split, to try settings.", rich_help_panel=_PANEL)
]
Folds = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N folds.", rich_help_panel=_PANEL)]
Study = Annotated[
    str | None, typer.Option(metavar="NAMES", help="Some of table2,table3,table4,table5.", rich_help_panel=_PANEL)
]
Seeds = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Of a study; 3 by default.", rich_help_panel=_PANEL)
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object to a line.", rich_help_panel=_PANEL)]


@dataclass(frozen=True)
class Request:
    data: Data
    recipes: Recipes = None
    run: Run = Path("runs")
    device: Device = None
    small: Small = False
    preset: Preset = None
    settings: Settings = None
    streams: Streams = None
    validate: Validate = False
    folds: Folds = None
    study: Study = None
    seeds: Seeds = None
    json: Json = False

    def __post_init__(self) -> None:
        given = {"set": self.settings} | {
            name: getattr(self, name) for name in ("small", "preset", "streams", "validate", "folds", "json", "study")
        }
        if self.recipes is None and (stray := next((name for name, value in given.items() if value), None)):
            raise InputError(f"--{stray} goes with --recipe")
        if self.seeds and not self.study:
            raise InputError("--seeds goes with --study; for one run, use --set seed=N")
        if self.preset not in (None, *PRESETS):
            raise InputError(f"--preset is one of {', '.join(PRESETS)}, not {self.preset!r}")
