"""These need an NVIDIA GPU. With `--noconftest` they also run on a server that has only Python 3.12 and torch."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from gcnformer.model import cuda_graphs
from gcnformer.model.config import PRESETS, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.model.fast import FastModel
from gcnformer.model.storage import load_model
from gcnformer.recognition.explain import activation_map, attention_map
from gcnformer.recognition.failsafe import FailSafeModel
from gcnformer.skeleton.streams import ALL_STREAMS, Stream
from gcnformer.training.data.sampler import TakePicker, draw_windows
from gcnformer.training.default_model import Recipe, allowed_set_loss
from gcnformer.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.fixture(scope="module")
def drawn():
    return draw_windows(np.random.default_rng(0), TakePicker([]), ModelSpec().preprocessing, 64)


@pytest.mark.parametrize("preset", [None, "paper"])
def test_plain_and_replayed_calls_agree_with_the_cpu(drawn, preset):
    plain = Model(ModelSpec(architecture=PRESETS[preset])).eval() if preset else load_model(device="cpu")
    windows = drawn[0][:8]
    expected = plain.logits(windows, ALL_STREAMS)
    fast = FastModel(plain).to("cuda")
    for size, streams in ((1, 4), (3, 4), (1, 2)):
        for start in range(5):
            logits = fast.logits(windows[start : start + size], ALL_STREAMS[:streams])
            np.testing.assert_allclose(logits, expected[start : start + size, :streams], atol=1e-4)


def test_threads_get_their_own_answers_while_another_explains(drawn):
    plain = load_model(device="cpu")
    windows = drawn[0]
    fast = FastModel(load_model(device="cuda"))
    with ThreadPoolExecutor(3) as pool:
        maps = pool.submit(lambda: [activation_map(fast, window, "wave") for window in windows[:3]])
        logits = list(pool.map(lambda window: fast.logits(window[None], ALL_STREAMS)[0], windows))
    np.testing.assert_allclose(logits, plain.logits(windows, ALL_STREAMS), atol=1e-4)
    assert np.corrcoef(maps.result()[0].ravel(), activation_map(plain, windows[0], "wave").ravel())[0, 1] > 0.99
    here, there = (attention_map(model, windows[0], Stream.JOINT, 1) for model in (plain, fast))
    np.testing.assert_allclose(there, here, rtol=0.05)


def test_replayed_training_learns_what_plain_steps_do(drawn, monkeypatch):
    def losses():
        torch.manual_seed(0)
        trainer = Trainer(Model(ModelSpec()).to("cuda"), Recipe().optimisers, allowed_set_loss, mixed_precision=False)
        batches = list(zip(*(torch.from_numpy(part).split(16) for part in drawn), strict=True)) * 2
        epochs = ([(*batch, rate) for batch in batches] for rate in (0.3, 0.3, 0.1))
        return np.array([list(trainer.run_epoch(epoch, ALL_STREAMS).values()) for epoch in epochs])

    replayed = losses()
    monkeypatch.setattr(cuda_graphs, "_REHEARSALS", 1000)
    np.testing.assert_allclose(replayed, losses(), rtol=0.05)
    assert (replayed[-1] < 0.8 * replayed[0]).all()


def test_a_full_gpu_is_given_up_for_the_cpu(drawn):
    notices = []
    model = FailSafeModel.load(None, "cuda", notices.append)
    windows = np.tile(drawn[0], (8, 1, 1, 1))
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-5)
    try:
        logits = model.logits(windows, ALL_STREAMS)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    np.testing.assert_allclose(logits[:64], load_model(device="cpu").logits(drawn[0], ALL_STREAMS), atol=1e-4)
    assert notices == ["The GPU (cuda) ran out of memory; recognition continues on the CPU"]
