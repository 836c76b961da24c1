"""`gcnformer export`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from app.commands import flags
from app.commands.console import say
from gcnformer.errors import InputError
from gcnformer.files import require_writable, writing
lazy from gcnformer.model.onnx_export import export_onnx
lazy from gcnformer.model.storage import load_model


def export(
    output: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx file to write.")] = Path("gcnformer.onnx"),
    model: flags.Model = None,
) -> None:
    """Write the model as ONNX, after checking that it gives the same answers."""
    if not (find_spec("onnx") and find_spec("onnxscript")):
        raise InputError("export needs onnx and onnxscript: install gcnformer[training]")
    if output.suffix != ".onnx" or not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: --output is an .onnx file in a folder that exists")
    require_writable(output.parent)
    loaded = load_model(model, "cpu")
    with writing(output):
        difference = export_onnx(loaded, output)
    say(f"Wrote {output}. Its answers are within {difference:.1g} of torch's", "")
