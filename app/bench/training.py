"""The default model's training loop against a plain one, on procedural takes and the joint stream."""

import os
from collections.abc import Callable
from time import perf_counter

import numpy as np
import torch
from torch.nn import functional

from app.bench.figure import Figure
from gcnformer.model.config import ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
from gcnformer.training.data.filming import film
from gcnformer.training.data.sampler import TakePicker, draw_windows
from gcnformer.training.data.take import Take
from gcnformer.training.default_model import Recipe, allowed_set_loss
from gcnformer.training.trainer import Trainer

_SPEC, _RECIPE, _STREAM = ModelSpec(), Recipe(), Stream.JOINT
_SECONDS = 12.0


def against_plain_loop(seconds: float) -> list[Figure]:
    torch.set_num_threads(os.process_cpu_count() or 1)
    steps = (_our_step(), _plain_step())
    for step in steps:
        step()  # the first sets things up
    spent, batches = np.zeros(len(steps)), 0
    while spent.sum() < min(seconds, _SECONDS):
        for index, step in enumerate(steps):
            start = perf_counter()
            step()
            spent[index] += perf_counter() - start
        batches += 1
    ours, plain = (batches * _RECIPE.batch / spent).tolist()
    return [
        Figure("plain loop", plain, "samples a second"),
        Figure("train", ours, "samples a second"),
        Figure("speed against the plain loop", ours / plain, "times", at_least=1.5),
    ]


def _our_step() -> Callable[[], None]:
    rng, picker = np.random.default_rng(0), TakePicker([])
    trainer = Trainer(Model(_SPEC), _RECIPE.optimisers, allowed_set_loss)

    def step() -> None:
        windows, labels = draw_windows(rng, picker, _SPEC.preprocessing, _RECIPE.batch)
        trainer.run_epoch([(windows, torch.from_numpy(labels), 1.0)], [_STREAM])

    return step


def _plain_step() -> Callable[[], None]:
    """Stored takes, each sample filmed by itself, 32-bit floats and SGD."""
    rng, picker = np.random.default_rng(0), TakePicker([])
    takes = [picker.pick_any(rng) for _ in range(_RECIPE.batch)]
    model = Model(_SPEC).train()
    optimiser = torch.optim.SGD(model.networks[_STREAM].parameters(), lr=0.01, momentum=0.9)
    labels = torch.from_numpy(rng.integers(len(_SPEC.actions), size=len(takes)))

    def augmented(take: Take) -> Floats:
        track = film(rng, take).track
        return _SPEC.preprocessing.windows(track, rng.uniform(0, track.times[-1], 1))

    def step() -> None:
        windows = np.concatenate([augmented(take) for take in takes])
        torch.autograd.backward(functional.cross_entropy(model(windows, _STREAM).logits, labels))
        optimiser.step()
        optimiser.zero_grad()

    return step
