"""The recipe for the default weights."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from gcnformer.model.config import EventRules, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
from gcnformer.training.data.sampler import TakePicker, draw_windows
from gcnformer.training.data.take import Take
from gcnformer.training.trainer import Trainer, muon_optimisers

_SMOOTHING = 0.03
_STEP = 0.25  # seconds between windows. Twice as many found no more actions, and only announced them 0.1 s sooner


@dataclass(frozen=True)
class Recipe:
    epochs: int = 124
    windows: int = 8192  # in an epoch, all of them new
    batch: int = 64
    learning_rate: float = 0.005
    weight_decay: float = 0.03
    seed: int = 0

    def rate(self, epoch: float) -> float:
        """A short warm-up, a plateau, and a straight descent over the last 45%."""
        return min(2 * epoch + 0.02, 1, (self.epochs - epoch) / (0.45 * self.epochs) + 0.01)

    def optimisers(self, network: nn.Module) -> list[torch.optim.Optimizer]:
        return muon_optimisers(network, self.learning_rate, self.weight_decay)


def allowed_set_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where any of several actions is right. `allowed` is (N, moments, actions)."""
    log_probabilities = logits.log_softmax(dim=-1)
    right = log_probabilities.unsqueeze(1).masked_fill(~allowed, -math.inf).logsumexp(dim=-1)
    return -(1 - _SMOOTHING) * right.mean() - _SMOOTHING * log_probabilities.mean()


def train(
    takes: list[Take],
    recipe: Recipe,
    checkpoint: Path,
    device: torch.device,
    report: Callable[[int, dict[Stream, float]], None],
) -> Model:
    """Go on from the checkpoint, if there is one. Reports each epoch's number and losses."""
    spec = ModelSpec(events=EventRules(step=_STEP))
    torch.manual_seed(recipe.seed)
    trainer = Trainer(Model(spec).to(device), recipe.optimisers, allowed_set_loss)
    if checkpoint.exists():
        trainer.resume(checkpoint)
    picker = TakePicker(take for take in takes if not take.held_out)

    def batches(epoch: int) -> Iterator[tuple[Floats, Tensor, float]]:
        rng = np.random.default_rng([recipe.seed, epoch])
        windows, labels = draw_windows(rng, picker, spec.preprocessing, recipe.windows)
        for start in range(0, recipe.windows, recipe.batch):
            batch = slice(start, start + recipe.batch)
            yield windows[batch], torch.from_numpy(labels[batch]), recipe.rate(epoch + start / recipe.windows)

    while trainer.epoch < recipe.epochs:
        losses = trainer.run_epoch(batches(trainer.epoch), spec.streams)
        trainer.save(checkpoint)
        report(trainer.epoch, losses)
    return trainer.model.eval()
