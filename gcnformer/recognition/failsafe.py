"""A model that carries on with the CPU when its GPU fails."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import torch

from gcnformer.model.device import choose_device
from gcnformer.model.ensemble import Model
from gcnformer.model.fast import FastModel
from gcnformer.model.storage import load_model
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream


def unused_gpu_notice() -> str | None:
    """One line if NVIDIA's driver is installed, yet torch cannot use the card."""
    if not shutil.which("nvidia-smi") or torch.cuda.is_available():
        return None
    if torch.version.cuda is None:
        return "An NVIDIA card is present but unused: this build of torch has no CUDA. The README names one that has"
    return f"An NVIDIA card is present but unused: it is hidden, or its driver cannot run CUDA {torch.version.cuda}"


class FailSafeModel(FastModel):
    def __init__(self, model: Model, device: torch.device, notify: Callable[[str], None]) -> None:
        """Take the weights of a model that is on the CPU. `notify` gets one line if `device` has to be given up."""
        super().__init__(model)
        self._notify = notify
        self._spare_weights = model.state_dict()  # after an error, a GPU may not give its own copy back
        self._accelerator = None if device.type == "cpu" else device
        self.guarded(lambda: self.to(self._accelerator or "cpu"))

    @classmethod
    def load(cls, path: Path | None, device: str | None, notify: Callable[[str], None]) -> Self:
        if device in (None, "auto") and (notice := unused_gpu_notice()):
            notify(notice)
        return cls(load_model(path, "cpu"), choose_device(device), notify)

    def logits(self, windows: Floats, streams: Sequence[Stream]) -> Floats:
        return self.guarded(partial(super().logits, windows, streams))

    def guarded[T](self, work: Callable[[], T]) -> T:
        """Do any work with this model. If the GPU fails at it, move to the CPU for good and do it again."""
        accelerator = self._accelerator
        try:
            return work()
        except RuntimeError as error:  # every error of CUDA, cuDNN and MPS is one
            if accelerator is None:
                raise
            cause = "ran out of memory" if "out of memory" in str(error) else "failed"
            self._use_cpu()
            self._notify(f"The GPU ({accelerator}) {cause}; recognition continues on the CPU")
        return work()

    def _use_cpu(self) -> None:
        self._accelerator = None
        self.take_weights(self._spare_weights)
