"""Steps a model's networks through batches, and keeps all that is needed to go on after a kill."""

import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from gcnformer.errors import InputError
from gcnformer.files import replacing, writing
from gcnformer.model.cuda_graphs import Replayed, is_recording, side_by_side
from gcnformer.model.ensemble import Model
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
from gcnformer.training import processes

type Batch = tuple[Floats | Tensor, Tensor, float]  # windows, their labels, and the share of the full learning rate
type Loss = Callable[[Tensor, Tensor], Tensor]
type Optimisers = Callable[[nn.Module], list[torch.optim.Optimizer]]

CHECKPOINT_VERSION = 1


def muon_optimisers(network: nn.Module, rate: float, weight_decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, as it learns more from each sample than SGD does, and AdamW for the rest."""
    matrices = [
        module.weight
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and name != "classifier"
    ]
    others = [parameter for parameter in network.parameters() if not any(parameter is matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, rate, weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, (0.9, 0.99), weight_decay=0.005, fused=True),
    ]


class Trainer:
    """Inside `processes.joined`, each process gives its share of every batch."""

    def __init__(self, model: Model, optimisers: Optimisers, loss: Loss, mixed_precision: bool = True) -> None:
        self.model = model
        self.loss = loss
        self.optimisers = {stream: optimisers(model.networks[stream]) for stream in model.spec.streams}
        self.epoch = 0
        self.mixed_precision = mixed_precision and _has_bfloat16(model.device)
        self._networks = {
            name: DistributedDataParallel(network) if processes.count() > 1 else network
            for name, network in model.networks.items()
        }
        self._replayed_step: Callable[..., Tensor] = Replayed(self._step) if processes.count() == 1 else self._step

    def run_epoch(self, batches: Iterable[Batch], streams: Sequence[Stream]) -> dict[Stream, float]:
        """Gives each stream's mean loss. A GPU is several times faster while the rate and the batches' size hold."""
        self.model.train()
        losses = []
        for windows, labels, rate in batches:
            tensors = (torch.as_tensor(part, device=self.model.device) for part in (windows, labels))
            losses.append(self._replayed_step(*tensors, rate=rate, streams=tuple(streams)))
        self.model.eval()
        self.epoch += 1
        return dict(zip(streams, torch.stack(losses).mean(dim=0).tolist(), strict=True))

    def _step(self, windows: Tensor, labels: Tensor, rate: float, streams: Sequence[Stream]) -> Tensor:
        return torch.stack(side_by_side(partial(self._learn, windows, labels, rate), streams, windows.device))

    def _learn(self, windows: Tensor, labels: Tensor, rate: float, stream: Stream) -> Tensor:
        inputs = self.model.inputs(windows, stream)
        with torch.autocast(inputs.device.type, torch.bfloat16, enabled=self.mixed_precision, cache_enabled=False):
            logits = self._networks[stream](inputs).logits
        loss = self.loss(logits.float(), labels)
        torch.autograd.backward(loss)
        for optimiser in self.optimisers[stream]:
            for group in optimiser.param_groups:
                group.update(lr=optimiser.defaults["lr"] * rate, capturable=is_recording(inputs.device))
            optimiser.step()
            optimiser.zero_grad()
        return loss.detach()

    def save(self, path: Path) -> None:
        states = [optimiser.state_dict() for optimiser in self._all_optimisers]
        saved = {"epoch": self.epoch, "weights": self.model.state_dict(), "optimisers": states}
        content = io.BytesIO()  # writing to a file itself, torch does not say that the disk is full
        torch.save({"version": CHECKPOINT_VERSION, **saved}, content)
        with writing(path), replacing(path) as draft:
            draft.write_bytes(content.getbuffer())

    def resume(self, path: Path) -> None:
        try:
            saved = torch.load(path, map_location="cpu", weights_only=True)
            if saved.get("version", CHECKPOINT_VERSION) > CHECKPOINT_VERSION:
                raise InputError(f"{path} was saved by a newer GCN-Former; upgrade to go on from it")
            self.epoch = saved["epoch"]
            self.model.load_state_dict(saved["weights"])
            for optimiser, state in zip(self._all_optimisers, saved["optimisers"], strict=True):
                optimiser.load_state_dict(state)
        except (OSError, EOFError, UnpicklingError, LookupError, ValueError, RuntimeError) as error:
            raise InputError(f"{path} is damaged, or is another run's checkpoint; remove it to start again") from error

    @property
    def _all_optimisers(self) -> list[torch.optim.Optimizer]:
        return [optimiser for optimisers in self.optimisers.values() for optimiser in optimisers]


def _has_bfloat16(device: torch.device) -> bool:
    """Without instructions for it, bfloat16 is slower than float32."""
    if device.type != "cpu":
        return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
