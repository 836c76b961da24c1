import gc
import json
import math
import sys
import tracemalloc
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.options import Options
from app.session import loading
from app.session.curves import Curves
from app.session.figures import figures
from app.session.series import Series
from app.session.settings import FORMAT_VERSION, Settings
from gcnformer.errors import InputError
from gcnformer.skeleton.layout import Joint
from gcnformer.skeleton.pose import PoseFrame, Skeleton
from tests.puppet import SIZE, landmarks


def frames_of(poses):
    return [PoseFrame(index / 30, SIZE, {1: Skeleton.from_landmarks(pose)}) for index, pose in enumerate(poses)]


def test_a_drawn_figure_loses_its_jitter():
    frames = frames_of(landmarks() + np.random.default_rng(0).normal(0, 0.003, (60, 33, 4)))
    raw = np.array([frame.people[1].points[:, :2] for frame in frames[9:]])
    drawn = np.array([figures(frames[end - 9 : end])[0].points for end in range(10, 61)])
    assert np.abs(np.diff(drawn, axis=0)).mean() < 0.35 * np.abs(np.diff(raw, axis=0)).mean()


@pytest.mark.parametrize("speed", [0.001, 0.005, 0.03])
def test_a_drawn_figure_does_not_lag(speed):
    frames = frames_of(landmarks(x=0.3 + speed * index) for index in range(10))
    assert np.abs(figures(frames)[0].points - frames[-1].people[1].points[:, :2]).max() < 0.007


def test_joints_outside_the_picture_are_not_drawn():
    (seated,) = figures(frames_of([landmarks(lift=-2.5)]))
    assert seated.visible[Joint.HEAD]
    assert not seated.visible[Joint.LEFT_HIP]
    assert not seated.is_cropped
    assert figures(frames_of([landmarks(lift=2)]))[0].is_cropped


def test_a_series_forgets_what_is_older_than_its_memory():
    series = Series(memory=2)
    for second in range(100):
        series.append(PoseFrame(second, SIZE, {}))
    assert [frame.time for frame in series.between()] == [97, 98, 99]
    assert (series.at(98.5).time, series.at(50)) == (98, None)


@given(st.lists(st.integers(0, 30)), st.integers(-1, 31), st.integers(-1, 31), st.none() | st.integers(1, 9))
def test_a_series_on_disk_answers_as_a_list_would(times, after, until, limit):
    series, items = Series(), [PoseFrame(time, (number, 1), {}) for number, time in enumerate(sorted(times))]
    with patch.multiple("app.session.series", _PAGE=2, _IN_MEMORY=4, _OPEN_PAGES=2):
        for item in items:
            series.append(item)
        found, last = series.between(after, until, limit), series.at(after)
    assert [item.size for item in found] == [item.size for item in items if after < item.time <= until][:limit]
    assert ([last.size] if last else []) == [item.size for item in items if item.time <= after][-1:]


def test_ten_times_the_poses_take_no_more_memory():
    def peak(count):
        series, pose = Series(), Skeleton.from_landmarks(landmarks())
        tracemalloc.start()
        for index in range(count):
            series.append(PoseFrame(index / 30, SIZE, {1: Skeleton(pose.points.copy(), None, pose.landmarks.copy())}))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert sum(map(len, series.batches())) == count
        return most

    assert peak(12_000) < 1.1 * peak(1200)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_with_a_full_disk_a_series_stays_in_memory(monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda buffering: Path("/dev/full").open("r+b", buffering))  # noqa: SIM115
    series = Series()
    for second in range(1500):
        series.append(PoseFrame(second, SIZE, {}))
    assert [frame.time for frame in series.between()] == list(range(1500))


def test_curves_forget_and_are_zero_for_nobody():
    curves = Curves(actions=2, memory=3)
    for second in range(10):
        curves.append(second, None if second == 8 else np.array([second, 0.5]))
    times, values = curves.sample(np.array([2, 7.5, 8, 20]))
    assert times.tolist() == [-math.inf, 7, 8, 9]
    assert values.tolist() == [[0, 0], [7, 0.5], [0, 0], [9, 0.5]]


@pytest.mark.parametrize("content", ["", "[]", "{", '{"version": 1, "recent": 3}'])
def test_damaged_settings_give_the_defaults(rig, content):
    rig.settings.write_text(content)
    session = rig.new_session()
    assert session.settings == Settings()
    assert rig.settings.name in session.notice.text


def test_garbage_is_collected_again_even_if_the_model_cannot_be_loaded(rig, tmp_path, monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    gc.disable()
    with pytest.raises(InputError):
        loading.load_model(Options(model=tmp_path / "bad"), print)
    assert gc.isenabled()


def test_newer_settings_are_left_alone(rig):
    content = json.dumps({"version": FORMAT_VERSION + 1, "theme": "sepia"})
    rig.settings.write_text(content)
    rig.new_session().close()
    assert rig.settings.read_text() == content
