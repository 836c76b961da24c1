"""Model files: safetensors weights, with the model's description as JSON in their header."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import safetensors.torch

from gcnformer.errors import InputError
from gcnformer.files import DEFAULT_MODEL, replacing
from gcnformer.model.config import ModelSpec
from gcnformer.model.device import choose_device
from gcnformer.model.ensemble import Model

FORMAT_VERSION = 1


def save_model(model: Model, path: Path) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in model.state_dict().items()}
    description = json.dumps({"version": FORMAT_VERSION, **asdict(model.spec)})
    with replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, {"gcnformer": description}))


def load_model(path: Path | None = None, device: str | None = None) -> Model:
    """Open a model file, or the default model, ready to recognise on the given or the best device."""
    path = path or DEFAULT_MODEL
    if not path.is_file():
        raise InputError(f"{path}: no such model file")
    try:
        path.open("rb").close()  # safetensors calls every file that it cannot open missing
        with safetensors.safe_open(path, framework="pt") as file:
            description = json.loads((file.metadata() or {})["gcnformer"])
            if description["version"] > FORMAT_VERSION:
                raise InputError(f"{path} was saved by a newer GCN-Former; upgrade to open it")
            spec = ModelSpec.from_dict(description)
            if _least_weights(spec) > path.stat().st_size:
                raise ValueError("the file is too small for the network that it describes")
            model = Model(spec)
            tensors, expected = file.get_tensors(), model.state_dict()
            if any(
                tensor.dtype != expected[name].dtype or not tensor.isfinite().all() for name, tensor in tensors.items()
            ):
                raise ValueError("the weights are not finite numbers of the right type")
            # Copied, as these map the file: Windows could not replace it, and a copy over it would change them.
            model.load_state_dict({name: tensor.clone() for name, tensor in tensors.items()}, assign=True)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}") from error
    except (safetensors.SafetensorError, LookupError, TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise InputError(f"{path} is damaged, or is not a GCN-Former model") from error
    return model.to(choose_device(device)).eval()


def _least_weights(spec: ModelSpec) -> int:
    """Fewer than the model has, but growing with each of its sizes, so that a false claim is never allocated."""
    shape = spec.architecture
    taps = shape.kernels * shape.kernel_frames + math.prod(shape.context_kernel)
    blocks = sum(width * (width // 2 + taps) for width in shape.widths)
    ends = shape.widths[0] * (spec.preprocessing.frames // shape.stem_stride + shape.stem_stride)
    return len(spec.streams) * (blocks + ends + shape.widths[-1] * len(spec.actions))
