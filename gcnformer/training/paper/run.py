"""One recipe on one fold: training that goes on where it stopped, and the test samples' scores."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gcnformer.datasets.prepare import Dataset, Progress, digest_of
from gcnformer.datasets.protocols import Fold
from gcnformer.datasets.store import Sample, Store
from gcnformer.errors import InputError
from gcnformer.files import replacing
from gcnformer.model.ensemble import Model
from gcnformer.model.storage import load_model, save_model
from gcnformer.skeleton.layout import Floats
from gcnformer.training import processes
from gcnformer.training.paper.log import Log
from gcnformer.training.paper.recipe import Recipe
from gcnformer.training.paper.sampling import draw_windows
from gcnformer.training.trainer import Trainer, muon_optimisers

FORMAT_VERSION = 1
_TEST_BATCH = 64
_SAVE_EVERY = 10.0  # seconds at least; an epoch of a small set takes little longer than saving it


@dataclass(frozen=True)
class Run:
    dataset: Dataset
    recipe: Recipe
    fold: Fold
    root: Path  # the folder of all runs

    @property
    def folder(self) -> Path:
        return recipe_folder(self.root, self.dataset, self.recipe) / self.fold.name

    @property
    def model_path(self) -> Path:
        return self.folder / "model.safetensors"

    def model(self, device: torch.device, progress: Progress) -> Model:
        """The model after the last epoch, which is trained now unless it has been."""
        if processes.gather(self.model_path.exists())[0]:
            return load_model(self.model_path, str(device))
        torch.manual_seed(self.recipe.seed)
        seconds = max(0.5, round(float(np.median([sample.seconds for sample in self.fold.train])), 1))
        model = Model(self.recipe.spec(self.dataset.actions, seconds)).to(device)
        trainer = Trainer(model, self._optimisers, self._loss, self.recipe.mixed_precision)
        checkpoint, writes = self.folder / "checkpoint.pt", processes.rank() == 0
        if checkpoint.exists():
            trainer.resume(checkpoint)
        elif writes:
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(self.folder.parent / "recipe.json") as draft:
                draft.write_text(json.dumps({"version": FORMAT_VERSION, **asdict(self.recipe)}), encoding="utf-8")

        log, saved_at = Log(self.folder, trainer.epoch, writes), time.monotonic()
        while trainer.epoch < self.recipe.epochs:
            losses = trainer.run_epoch(self._batches(trainer.epoch, log, progress), model.spec.streams)
            shares = processes.gather(losses)
            losses = {stream: float(np.mean([share[stream] for share in shares])) for stream in losses}
            if not math.isfinite(sum(losses.values())):
                raise InputError(f"training diverged in epoch {trainer.epoch}; lower learning_rate")
            log.add(trainer.epoch, losses, self.recipe.learning_rate * self.recipe.rate(trainer.epoch - 1))
            if writes and time.monotonic() - saved_at >= _SAVE_EVERY:
                trainer.save(checkpoint)
                saved_at = time.monotonic()
        if writes:
            save_model(model, self.model_path)
            checkpoint.unlink(missing_ok=True)
        return model.eval()

    def scores(self, device: torch.device, progress: Progress) -> Floats:
        """`score` for the fold's test samples, which is worked out once."""
        path = self.folder / "scores.npy"
        if processes.gather(path.exists())[0]:
            try:
                return np.asarray(np.load(path))
            except (ValueError, EOFError) as error:
                raise InputError(f"{path} is damaged; remove it, and it is worked out again") from error
        logits = score(self.model(device, progress), self.dataset.store, self.fold.test, self.recipe, progress)
        if processes.rank() == 0:
            with replacing(path) as draft:
                np.save(draft, logits)
        return logits

    def _optimisers(self, network: nn.Module) -> list[torch.optim.Optimizer]:
        rate, decay = self.recipe.learning_rate, self.recipe.weight_decay
        if self.recipe.optimiser == "muon":
            return muon_optimisers(network, rate, decay)
        return [torch.optim.SGD(network.parameters(), rate, self.recipe.momentum, weight_decay=decay)]

    def _loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        """`targets` is (bodies, 2): each body's sample, and its action. A sample's logits are its bodies' mean."""
        owners, actions = targets.T
        together = (owners[:, None] == owners).float()
        counts = together.sum(dim=1)
        pooled = together @ logits / counts[:, None]
        losses = functional.cross_entropy(
            pooled, actions, reduction="none", label_smoothing=self.recipe.label_smoothing
        )
        return torch.sum(losses / counts) / torch.sum(1 / counts)

    def _batches(self, epoch: int, log: Log, progress: Progress) -> Iterator[tuple[Floats, Tensor, float]]:
        """They depend on the seed and the epoch alone: not on earlier epochs, or on how many processes share them."""
        recipe, samples, count = self.recipe, self.fold.train * self.recipe.repeats, processes.count()
        size = min(recipe.batch, len(samples))
        if size % count:
            raise InputError(f"{count} processes cannot share a batch of {size} evenly")
        rng = np.random.default_rng([recipe.seed, epoch])
        order, steps, share = rng.permutation(len(samples)), len(samples) // size, slice(processes.rank(), None, count)
        labels = {action: label for label, action in enumerate(self.dataset.actions)}
        for step in range(steps):
            progress(f"Training {self.fold.name}{log.status}", epoch * steps + step, recipe.epochs * steps)
            batch = [samples[index] for index in order[step * size : (step + 1) * size]]
            windows, owners = draw_windows(rng, self.dataset.store, batch, recipe, augment=True, share=share)
            actions = np.array([labels[sample.action] for sample in batch[share]])
            yield (
                windows,
                torch.from_numpy(np.column_stack([owners, actions[owners]])),
                recipe.rate(epoch + step / steps),
            )


def recipe_folder(root: Path, dataset: Dataset, recipe: Recipe) -> Path:
    """Named after the data and every setting, so no run goes on from another's checkpoint."""
    return root / dataset.name / digest_of([FORMAT_VERSION, dataset.digest, json.dumps(asdict(recipe))])


def score(model: Model, store: Store, samples: Sequence[Sample], recipe: Recipe, progress: Progress) -> Floats:
    """(samples, streams, actions) logits: the mean over each sample's bodies, and over several random samplings."""
    batches, logits = list(batched(samples, _TEST_BATCH)), {}
    for number in range(processes.rank(), len(batches), processes.count()):
        progress("Testing", number, len(batches))
        rng, batch = np.random.default_rng([recipe.seed, 0, number + 1]), batches[number]
        total = np.zeros((len(batch), len(recipe.streams), len(model.spec.actions)), np.float32)
        for _ in range(recipe.test_samplings):
            windows, owners = draw_windows(rng, store, batch, recipe, augment=False)
            np.add.at(total, owners, model.logits(windows, recipe.streams))
        logits[number] = total / np.float32([[[sample.bodies * recipe.test_samplings]] for sample in batch])
    everyones = {number: values for share in processes.gather(logits) for number, values in share.items()}
    return np.concatenate([everyones[number] for number in range(len(batches))])
