"""Real MediaPipe, on the demo clip and on public recordings."""

import subprocess
import sys
from itertools import cycle, islice

import numpy as np
import pytest
from clips import numbered, write_clip

from gcnformer.capture import estimator
from gcnformer.capture.estimator import PoseEstimator
from gcnformer.capture.frame import Frame
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.pose_model import bundled_task
from gcnformer.capture.recording import Recording
from gcnformer.capture.video import VideoFile
from gcnformer.errors import InputError
from gcnformer.files import DEMO_CLIP
from gcnformer.skeleton.layout import Joint

FPS = 20


def images_of(path, count, stride=1):
    with VideoFile(path, short_side=360) as video:
        return [frame.image for frame in islice(video.frames(), 0, count * stride, stride)]


def estimate(images, fps=FPS, **options):
    with PoseEstimator(CaptureOptions(**options)) as poses:
        return [poses.estimate(Frame(index / fps, image)) for index, image in enumerate(images)]


@pytest.fixture(scope="module")
def figure():
    """The middle of the demo clip's first picture: one figure, who faces the camera."""
    (image,) = images_of(DEMO_CLIP, 1)
    middle = image.shape[1] // 2
    return image[:, middle - 150 : middle + 150]


@pytest.fixture
def searches(monkeypatch):
    """Grows by one each time the detector runs."""
    runs, painted_out = [], estimator.painted_out
    monkeypatch.setattr(estimator, "painted_out", lambda *arguments: runs.append(1) or painted_out(*arguments))
    return runs


def test_pruning_leaves_the_landmarks_bit_identical(tmp_path):
    (tmp_path / "stock.task").write_bytes(bundled_task(pruned=False))
    images = images_of(DEMO_CLIP, 8, stride=4)
    for pruned, stock in zip(estimate(images), estimate(images, pose_model=tmp_path / "stock.task"), strict=True):
        np.testing.assert_array_equal(pruned.people[1].landmarks, stock.people[1].landmarks)
        np.testing.assert_array_equal(pruned.people[1].world, stock.people[1].world)


def test_left_and_right_are_the_persons_own_and_the_world_has_kinects_axes(figure):
    person = estimate([figure])[0].people[1]
    assert person.points[Joint.RIGHT_SHOULDER, 0] < person.points[Joint.LEFT_SHOULDER, 0]
    assert person.world[Joint.RIGHT_SHOULDER, 0] > person.world[Joint.LEFT_SHOULDER, 0]
    assert 1.0 < person.world[Joint.HEAD, 1] - person.world[Joint.LEFT_ANKLE, 1] < 2.0


def test_one_person_has_a_pose_in_every_frame_and_the_detector_is_rationed(figure, searches):
    assert [list(frame.people) for frame in estimate([figure] * FPS)] == [[1]] * FPS
    assert len(searches) <= 5


def test_someone_who_was_lost_is_looked_for_closely_and_then_less(figure, searches):
    empty = np.full_like(figure, 127)
    frames = estimate([figure] * 10 + [empty] * 7 + [figure] * 3)
    assert [list(frame.people) for frame in frames] == [[1]] * 10 + [[]] * 7 + [[1]] * 3
    searches.clear()
    estimate([figure] * FPS + [empty] * 4 * FPS)
    assert len(searches) == pytest.approx(4 + 1.5 * FPS + 2.5 * 4, abs=1)


def test_an_empty_room_is_searched_once_a_second_unless_something_in_it_changes(figure, searches):
    noise = np.random.default_rng(0).integers(-12, 13, (4 * 8, *figure.shape), np.int16)
    room = list((127 + noise).astype(np.uint8))
    assert not any(frame.people for frame in estimate(room, fps=8))
    assert len(searches) == 2 * 4 + 2
    searches.clear()
    for index, image in enumerate(room):
        image[:20, 8 * index : 8 * index + 20] = 90
    estimate(room, fps=8)
    assert len(searches) == 4 * 4


@pytest.mark.parametrize("arrival", [1, 6])  # just after the first look, and just after a routine one
def test_newcomers_are_noticed_within_half_a_second(figure, arrival):
    empty = np.full_like(figure, 127)
    frames = estimate([np.hstack([figure, empty])] * arrival + [np.hstack([figure, figure])] * (FPS // 2 + 1))
    assert [round(2 * person.points[Joint.HEAD, 0] - 0.5) for person in frames[-1].people.values()] == [0, 1]
    assert list(frames[-1].people) == [1, 2]


def test_so_is_one_who_enters_a_room_that_has_long_been_still(figure):
    assert estimate([np.full_like(figure, 127)] * (3 * FPS + 1) + [figure] * (FPS // 2 + 1))[-1].people


def test_going_back_in_time_starts_afresh(figure):
    with PoseEstimator(CaptureOptions(people=1)) as poses:
        first, _, again = (poses.estimate(Frame(time, figure)) for time in (0.0, 0.05, 0.0))
    np.testing.assert_array_equal(first.people[1].points[:, :2], again.people[1].points[:, :2])


def test_a_recording_gives_the_same_poses_each_time_and_can_be_left_early():
    recording = Recording(DEMO_CLIP, CaptureOptions())
    first, second = ([frame.people[1].points for frame in islice(recording.poses(), 10)] for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_a_wrong_pose_model_is_named(tmp_path):
    (tmp_path / "a.task").write_text("not a model")
    with pytest.raises(InputError, match=r"a\.task is not a MediaPipe pose model"):
        PoseEstimator(CaptureOptions(pose_model=tmp_path / "a.task"))


def test_a_fresh_process_is_silent_and_leaves_qt_and_torch_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM_PLUGIN_PATH", raising=False)
    script = """
import itertools, os, sys
from gcnformer.capture.recording import CaptureOptions, Recording
assert not any(frame.people for frame in Recording(sys.argv[1], CaptureOptions()).poses())
assert all(frame.people for frame in itertools.islice(Recording(sys.argv[2], CaptureOptions()).poses(), 3))
assert "QT_QPA_PLATFORM_PLUGIN_PATH" not in os.environ and not {"torch", "matplotlib", "sounddevice"} & set(sys.modules)
"""
    nobody = write_clip(tmp_path / "nobody.mp4", numbered(5))
    run = subprocess.run([sys.executable, "-c", script, nobody, DEMO_CLIP], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


def test_two_real_clips_side_by_side_give_exactly_two_people(shared_data):
    left = images_of(shared_data / "video/gmdcsa24/Subject 3/ADL/07.mp4", 99, stride=3)
    right = images_of(shared_data / "video/intel/signs/eat.mkv", 99, stride=3)
    frames = estimate(map(np.hstack, islice(zip(cycle(left), cycle(right)), 45)), fps=10, people=4)
    seam = left[0].shape[1] / frames[0].size[0]
    sides = {
        (number, person.points[Joint.HEAD, 0] < seam) for frame in frames for number, person in frame.people.items()
    }
    assert sides in ({(1, True), (2, False)}, {(1, False), (2, True)})
    assert sum(len(frame.people) == 2 for frame in frames) >= 40


@pytest.mark.parametrize("clip", ["Subject 1/Fall/13.mp4", "Subject 3/ADL/07.mp4"])
def test_neither_a_fall_nor_a_bed_makes_a_second_person(shared_data, clip):
    frames = Recording(shared_data / "video/gmdcsa24" / clip, CaptureOptions()).poses()
    assert {number for frame in frames for number in frame.people} == {1}
