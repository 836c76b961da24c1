"""Opening a file runs no code from it."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import torch

from gcnformer.datasets.prepare import prepare
from gcnformer.errors import InputError
from gcnformer.model.config import PRESETS, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.model.storage import load_model
from gcnformer.teaching.store import Store
from gcnformer.training.trainer import Trainer


def test_no_reader_unpickles(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    torch.save(Trap(), tmp_path / "model.pt")
    with pytest.raises(InputError, match="not a GCN-Former model"):
        load_model(tmp_path / "model.pt")
    with pytest.raises(InputError, match="damaged"):
        Trainer(Model(ModelSpec(architecture=PRESETS["small"])), lambda _: [], None).resume(tmp_path / "model.pt")

    arrays = dict.fromkeys(["x_train", "y_train", "x_test", "y_test", "version"], np.array([Trap()]))
    np.savez(tmp_path / "NTU60_CS.npz", **arrays)
    with pytest.raises(InputError, match="damaged"):
        prepare("ntu60-xsub", tmp_path / "NTU60_CS.npz", tmp_path / "cache", lambda *_: None)
    np.savez(Store(tmp_path / "taught").named("a").folder / "1.npz", **arrays)
    assert len(Store(tmp_path / "taught").problems) == 1

    assert not (tmp_path / "sprung").exists()
    pickle.loads(pickle.dumps(Trap()))
    assert (tmp_path / "sprung").exists()
