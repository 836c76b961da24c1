from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from gcnformer.datasets.prepare import prepare
from gcnformer.errors import InputError
from gcnformer.model.views import view_3d
from gcnformer.skeleton.layout import Joint
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import XYZ, between, normalise_3d
from gcnformer.training.paper.recipe import Recipe, recipe_for
from gcnformer.training.paper.sampling import draw_windows, segment_positions
from tests.paper.ntu_files import person


def test_the_papers_schedule_and_rotations():
    recipe = recipe_for("ntu60-xsub")
    rates = [recipe.learning_rate * recipe.rate(epoch) for epoch in (0, 2.5, 4, 109.9, 110, 120, 139.9)]
    assert rates == pytest.approx([0.002, 0.006, 0.01, 0.01, 0.001, 0.0001, 0.0001])
    assert [recipe_for(name).rotation for name in ("ntu60-xview", "ntu120-xset", "utkinect")] == [30, 17, 17]


def test_settings_change_the_recipe_and_the_network():
    recipe = Recipe().with_settings(["epochs=3", "cuts=", "learning-rate=1e-3", "context=se", "interpolate=True"])
    shape = replace(Recipe().architecture, context="se")
    assert recipe == Recipe(shape, epochs=3, cuts=(), learning_rate=0.001, interpolate=True)


@pytest.mark.parametrize(
    "setting", ["colour=red", "epochs=many", "epochs=0", "heads=3", "frames=2", "rotation=nan", "space=x"]
)
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError):
        Recipe().with_settings([setting])


@given(st.integers(1, 300), st.booleans(), st.integers(0, 99))
def test_positions_run_in_order_through_the_whole_sample(length, interpolate, seed):
    positions = segment_positions(np.random.default_rng(seed).random(64), length, interpolate)
    assert (np.diff(positions) >= 0).all()
    assert 0 <= positions[0] <= length / 64
    assert length * 63 / 64 - 1.5 <= positions[-1] <= length - 1
    if length >= 64 or not interpolate:
        assert (positions % 1 == 0).all()


def test_one_frame_comes_from_each_segment_and_short_samples_get_means_between_theirs():
    assert (segment_positions(np.random.default_rng(0).random(4), 12, False) // 3).tolist() == [0, 1, 2, 3]
    joints = person(frames=3)
    sampled = between(joints, segment_positions(np.full(5, 0.5), 3, True))
    np.testing.assert_allclose(sampled[::2], joints, atol=1e-6)
    np.testing.assert_allclose(sampled[1::2], (joints[1:] + joints[:-1]) / 2, atol=1e-6)


def test_both_people_are_moved_and_turned_as_one(ntu, tmp_path):
    store = prepare("ntu60-xsub", ntu, tmp_path, lambda *_: None).store
    plain, turned = (
        draw_windows(np.random.default_rng(0), store, store.samples[1:3], Recipe(), augment=augment)
        for augment in (False, True)
    )
    assert plain.owners.tolist() == [0, 1, 1]
    assert not plain.values[:2, 0, Joint.SPINE_MID][:, XYZ].any()
    before, after = (windows.values[1:, ::20][..., XYZ].reshape(-1, 3) for windows in (plain, turned))
    np.testing.assert_allclose(pdist(before), pdist(after), atol=1e-5)
    angles = np.abs(Rotation.align_vectors(after, before)[0].as_euler("xyz", degrees=True))
    assert 1 < angles.max() <= 17


def test_a_process_draws_its_share_of_the_very_same_batch(ntu, tmp_path):
    store = prepare("ntu60-xsub", ntu, tmp_path, lambda *_: None).store
    recipe = Recipe(mirror=True, jitter=0.1, trim=0.2, stretch=0.1)
    whole, odd = (
        draw_windows(np.random.default_rng(0), store, store.samples[:6], recipe, augment=True, share=share)
        for share in (slice(None), slice(1, None, 2))
    )
    np.testing.assert_array_equal(odd.values, whole.values[whole.owners % 2 == 1])


def test_the_body_space_ignores_place_heading_and_size():
    joints = person(3)[None]
    moved = 1.3 * joints @ Rotation.from_euler("y", 70, degrees=True).as_matrix() + 2
    np.testing.assert_allclose(normalise_3d(moved, moved, "body"), normalise_3d(joints, joints, "body"), atol=1e-5)


def test_the_four_streams_in_3d():
    joints = person(3)
    joint, bone, joint_motion, bone_motion = (
        view_3d(stream, torch.from_numpy(joints), from_root=False).numpy() for stream in Stream
    )
    np.testing.assert_array_equal(joint, joints)
    np.testing.assert_allclose(bone[:, Joint.LEFT_WRIST], joints[:, Joint.LEFT_WRIST] - joints[:, Joint.LEFT_ELBOW])
    np.testing.assert_allclose(joint_motion[1:], joints[1:] - joints[:-1])
    np.testing.assert_allclose(bone_motion[1:], bone[1:] - bone[:-1])
