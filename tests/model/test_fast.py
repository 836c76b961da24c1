"""The fast path against the plain model."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from gcnformer.model.config import DEFAULT_ACTIONS, PRESETS, Architecture, Lesson, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.model.fast import FastModel
from gcnformer.model.storage import load_model
from gcnformer.skeleton.streams import ALL_STREAMS, Stream
from gcnformer.skeleton.window import Preprocessing

TINY = Architecture(widths=(16, 32), strides=(1, 2), stem_stride=4, joint_blocks=1, graph_groups=2)
TWO_STREAMS = {Stream.JOINT: 1.0, Stream.BONE_MOTION: 1.0}


def shaken(spec):
    """Unlike fresh weights, these differ between streams everywhere, and no norm is the identity."""
    torch.manual_seed(0)
    model = Model(spec).eval()
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point() and not name.endswith("own_channels"):
            tensor.add_(torch.randn_like(tensor) * (0.1 if tensor.ndim == 1 else 0.01))
    return model


def assert_agrees(model, counts, streams=None):
    fast, streams, preprocessing = FastModel(model), streams or model.spec.streams, model.spec.preprocessing
    for count in counts:
        shape = (count, preprocessing.frames, 25, 3 if preprocessing.space == "picture" else 4)
        windows = np.random.default_rng(count).uniform(-0.3, 1, shape).astype(np.float32)
        np.testing.assert_allclose(fast.logits(windows, streams), model.logits(windows, streams), rtol=0, atol=1e-4)


def test_the_default_model_on_few_windows_on_a_padded_batch_and_on_more_than_a_batch():
    assert_agrees(load_model(device="cpu"), [1, 12, 19])


@pytest.mark.parametrize("streams", [[Stream.BONE], [Stream.JOINT_MOTION, Stream.JOINT]])
def test_some_streams_in_any_order(streams):
    assert_agrees(shaken(ModelSpec(architecture=TINY)), [2], streams)


def test_the_paper_preset():
    spec = ModelSpec(architecture=PRESETS["paper"], preprocessing=Preprocessing(space="world"), fusion=TWO_STREAMS)
    assert_agrees(shaken(spec), [1])


@pytest.mark.parametrize(
    "shape", [TINY.as_st_gcn(), *(replace(TINY, context=name, temporal="tcn") for name in ("cot", "se", "cbam", "ca"))]
)
def test_the_ablations(shape):
    assert_agrees(shaken(ModelSpec(architecture=shape, fusion=TWO_STREAMS)), [2, 12])


def test_a_model_that_was_taught_twice():
    first = Lesson(DEFAULT_ACTIONS, taught=("salute",), off=("kick",))
    second = Lesson(first.after, taught=("bow",))
    assert_agrees(shaken(ModelSpec(second.after, TINY, lessons=(first, second))), [3, 12])


def test_new_weights_replace_the_folded_ones_and_the_plain_model_is_left_alone():
    spec, windows = ModelSpec(architecture=TINY), np.random.default_rng(0).random((1, 64, 25, 3), np.float32)
    fast, other = FastModel(Model(spec)), shaken(spec)
    expected = other.logits(windows, ALL_STREAMS)
    fast.logits(windows, ALL_STREAMS)
    fast.take_weights(other.state_dict())
    np.testing.assert_allclose(fast.logits(windows, ALL_STREAMS), expected, atol=1e-4)
    np.testing.assert_array_equal(Model.logits(fast, windows, ALL_STREAMS), expected)
