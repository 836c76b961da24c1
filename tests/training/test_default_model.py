import pickle

import numpy as np
import pytest
import torch

from gcnformer.errors import InputError
from gcnformer.training.data.cache import load_takes, save_takes
from gcnformer.training.data.sampler import TakePicker
from gcnformer.training.data.take import Take
from gcnformer.training.default_model import Recipe, train
from gcnformer.training.synthetic.takes import perform


@pytest.fixture(scope="module")
def takes():
    return [perform(np.random.default_rng(0), kind) for kind in ("wave", "fall", "idle")]


def test_cached_takes_come_back_to_the_millimetre_even_when_they_leap(takes, tmp_path):
    leaping = np.random.default_rng(0).uniform(-30, 30, takes[0].points.shape).astype(np.float32)
    saved = [*takes, Take("set", "wave", leaping, takes[0].labels, 1.5, True, "é")]
    save_takes(saved, tmp_path / "part.npz")
    for before, after in zip(saved, load_takes(tmp_path / "part.npz"), strict=True):
        np.testing.assert_allclose(after.points, before.points, atol=0.00051)
        np.testing.assert_array_equal(after.labels, before.labels)
        assert vars(after) | {"points": 0, "labels": 0} == vars(before) | {"points": 0, "labels": 0}


def test_a_cut_off_cache_is_named(takes, tmp_path):
    save_takes(takes, path := tmp_path / "part.npz")
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match=r"part\.npz is damaged"):
        load_takes(path)


def test_the_picker_can_be_sent_to_a_worker(takes):
    sent = pickle.loads(pickle.dumps(picker := TakePicker(takes)))
    here, there = (own.pick_any(np.random.default_rng(1)) for own in (picker, sent))
    np.testing.assert_array_equal(here.points, there.points)


def test_a_stopped_run_ends_with_the_same_weights(takes, tmp_path):
    recipe, cpu = Recipe(epochs=2, draws=2, windows=4, batch=8), torch.device("cpu")

    def stop(*_):
        raise KeyboardInterrupt

    epochs = []
    whole = train(takes, recipe, tmp_path / "whole", cpu, lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        train(takes, recipe, tmp_path / "stopped", cpu, stop)
    resumed = train(takes, recipe, tmp_path / "stopped", cpu, lambda epoch, _: epochs.append(epoch))
    assert epochs == [2]
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)
