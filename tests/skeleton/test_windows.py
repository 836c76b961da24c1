import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gcnformer.model.views import view
from gcnformer.skeleton.layout import ROOT, Joint
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import Preprocessing, Track

PREPROCESSING = Preprocessing()
POSE = np.random.default_rng(0).uniform(0.3, 0.5, (25, 2))


def drifting(times):
    """Someone who moves right while lifting the left wrist."""
    points = np.ones((len(times), 25, 3))
    points[..., :2] = POSE
    points[..., 0] += 0.05 * times[:, None]
    points[:, Joint.LEFT_WRIST, 1] -= 0.04 * times
    return points


def window(times, points, end=4.0, aspect=1.0):
    return PREPROCESSING.windows(Track.from_picture(times, points, aspect), np.array([end]))[0]


def at(fps):
    times = np.arange(5 * fps) / fps
    return times, drifting(times)


@given(st.lists(st.floats(0.005, 0.4), min_size=1, max_size=20))
def test_the_frame_rate_does_not_matter(gaps):
    times = np.cumsum(gaps * 1000)
    times = times[times < 5]
    assert window(times, drifting(times)) == pytest.approx(window(*at(30)), abs=1e-3)


@given(st.floats(0.3, 1.2), st.floats(0, 0.1), st.sampled_from([9 / 16, 4 / 3, 16 / 9]))
def test_size_place_and_the_shape_of_the_picture_do_not_matter(zoom, shift, aspect):
    times, points = at(30)
    moved = points.copy()
    moved[..., :2] = (points[..., :2] * zoom * min(1, aspect) + shift / 2) / (aspect, 1)
    assert window(times, moved, aspect=aspect) == pytest.approx(window(times, points), abs=1e-3)


def test_the_path_through_the_picture_is_kept():
    path = window(*at(30))[:, ROOT, 0]
    assert (np.diff(path) > 0).all()
    assert path[-1] == pytest.approx(0)


def test_nothing_is_seen_before_someone_arrives_or_in_a_long_gap():
    times, points = at(30)
    kept = (times >= 2) & ((times <= 2.5) | (times >= 3.5))
    moments = 4 + PREPROCESSING.offsets
    unseen = (moments < 2) | ((moments > 2.5) & (moments < 3.5))
    result = window(times[kept], points[kept])
    assert not result[unseen].any()
    assert result[~unseen, :, 2] == pytest.approx(1)


@pytest.mark.parametrize("stream", Stream)
def test_where_mediapipe_invents_the_legs_makes_no_difference(stream):
    times, points = at(30)
    views = []
    for seed in range(2):
        points[:, Joint.LEFT_HIP : Joint.SPINE_SHOULDER, 1] = np.random.default_rng(seed).uniform(1.1, 3, (150, 8))
        views.append(view(stream, torch.from_numpy(window(times, points))).numpy())
    assert views[0] == pytest.approx(views[1])


def test_streams_are_differences_along_bones_and_time():
    joints = window(*at(30))
    wrist, elbow, root = (joints[:, joint, :2] for joint in (Joint.LEFT_WRIST, Joint.LEFT_ELBOW, ROOT))
    expected = {
        Stream.JOINT: (wrist - root)[1:],
        Stream.BONE: (wrist - elbow)[1:],
        Stream.JOINT_MOTION: np.diff(wrist - root, axis=0),
        Stream.BONE_MOTION: np.diff(wrist - elbow, axis=0),
    }
    for stream, values in expected.items():
        assert view(stream, torch.from_numpy(joints)).numpy()[1:, Joint.LEFT_WRIST, :2] == pytest.approx(
            values, abs=1e-6
        )


@given(st.integers(0, 2**32 - 1))
def test_any_points_give_finite_windows(seed):
    rng = np.random.default_rng(seed)
    frames = rng.integers(1, 40)
    points = rng.choice([0, 0.5, 1, 1e6, -3], (frames, 25, 3)).clip(max=(np.inf, np.inf, 1))
    result = window(np.cumsum(rng.uniform(0.001, 0.7, frames)), points, end=rng.uniform(0, 8))
    assert all(np.isfinite(view(stream, torch.from_numpy(result)).numpy()).all() for stream in Stream)
