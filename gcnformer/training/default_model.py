"""The recipe for the default weights."""

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from gcnformer.model.config import EventRules, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import Preprocessing
from gcnformer.training.data.sampler import TakePicker, draw_windows
from gcnformer.training.data.signals import Flags
from gcnformer.training.data.take import Take
from gcnformer.training.trainer import Batch, Trainer, muon_optimisers

_SMOOTHING = 0.03
_STAIRS = 24
_STEP = 0.25  # seconds between windows. Twice as many found no more actions, and only announced them 0.1 s sooner


@dataclass(frozen=True)
class Recipe:
    epochs: int = 92
    draws: int = 4  # in an epoch
    windows: int = 2048  # in a draw, all of them new
    batch: int = 64
    learning_rate: float = 0.005
    weight_decay: float = 0.03
    seed: int = 0

    def rate(self, epoch: int) -> float:
        """A short warm-up, a plateau, and a descent over the last 60%, in stairs that a GPU can replay."""
        stair = math.ceil(_STAIRS * (self.epochs - epoch) / (0.6 * self.epochs))
        return min((epoch + 1) / 3, 1, (stair - 0.5) / _STAIRS)

    def optimisers(self, network: nn.Module) -> list[torch.optim.Optimizer]:
        return muon_optimisers(network, self.learning_rate, self.weight_decay)


def allowed_set_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where any of several actions is right. `allowed` is (N, moments, actions)."""
    log_probabilities = logits.log_softmax(dim=-1)
    right = log_probabilities.unsqueeze(1).masked_fill(~allowed, -math.inf).logsumexp(dim=-1)
    return -(1 - _SMOOTHING) * right.mean() - _SMOOTHING * log_probabilities.mean()


@dataclass(frozen=True)
class _Draws(Dataset[tuple[Floats, Flags]]):
    """Each depends on the seed and its own number alone, so any number of processes draw the same."""

    picker: TakePicker
    preprocessing: Preprocessing
    recipe: Recipe

    def __getitem__(self, index: int) -> tuple[Floats, Flags]:
        rng = np.random.default_rng([self.recipe.seed, index])
        return draw_windows(rng, self.picker, self.preprocessing, self.recipe.windows)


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
    loader = DataLoader(
        _Draws(TakePicker(take for take in takes if not take.held_out), spec.preprocessing, recipe),
        batch_size=None,
        sampler=range(trainer.epoch * recipe.draws, recipe.epochs * recipe.draws),
        num_workers=0 if device.type == "cpu" else min(recipe.draws, (os.cpu_count() or 1) - 1),
        pin_memory=device.type == "cuda",
    )
    draws = iter(loader)

    def batches(epoch: int) -> Iterator[Batch]:
        drawn = zip(*islice(draws, recipe.draws), strict=True)
        windows, labels = (torch.cat([part.to(device) for part in parts]) for parts in drawn)
        order = np.random.default_rng([recipe.seed, epoch, 1]).permutation(len(windows))
        for batch in torch.split(torch.as_tensor(order, device=device), recipe.batch):
            yield windows[batch], labels[batch], recipe.rate(epoch)

    while trainer.epoch < recipe.epochs:
        losses = trainer.run_epoch(batches(trainer.epoch), spec.streams)
        trainer.save(checkpoint)
        report(trainer.epoch, losses)
    return trainer.model.eval()
