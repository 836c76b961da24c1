import numpy as np
import pytest

from gcnformer.datasets.catalogue import READERS, read_set
from gcnformer.datasets.clip import steady_clip
from gcnformer.errors import InputError
from gcnformer.model.config import DEFAULT_ACTIONS
from gcnformer.skeleton.landmarks import to_joints
from gcnformer.skeleton.layout import Joint
from gcnformer.skeleton.window import Preprocessing
from gcnformer.training.data import body as anatomy
from gcnformer.training.data.actions import action_of, is_held_out
from gcnformer.training.data.camera import Framing, aim, in_view
from gcnformer.training.data.filming import film, stage
from gcnformer.training.data.labelling import label
from gcnformer.training.data.sampler import TakePicker, draw_windows
from gcnformer.training.data.signals import FPS
from gcnformer.training.data.take import Take, exactly
from gcnformer.training.synthetic.puppet import Puppet
from gcnformer.training.synthetic.takes import ACTS, perform


def distances(body, first, second):
    return np.linalg.norm(body[:, first] - body[:, second], axis=-1)


@pytest.mark.parametrize("kind", ["idle", *ACTS])
def test_procedural_takes_are_labelled_and_stay_above_the_floor(kind):
    for seed in range(5):
        take = perform(np.random.default_rng(seed), kind)
        assert exactly(take.labels, take.action).sum() >= FPS / 3
        assert take.labels.any(axis=1).all()
        assert 0 <= take.points[..., 1].min() < take.points[..., 1].max() < 2.8
        assert np.median(distances(take.points, anatomy.HIPS, anatomy.KNEES)) == pytest.approx(anatomy.THIGH, abs=0.02)


def test_a_camera_in_front_sees_the_left_hand_on_its_right():
    camera = aim(np.array([0.0, 1, 3]), np.array([0.0, 1, 0]), focal=1, aspect=4 / 3)
    x, y, depth = camera.project(Puppet(1).body())[0].T
    left_wrist, right_wrist = x[anatomy.WRISTS]
    assert left_wrist > 0.5 > right_wrist
    assert y[anatomy.HEAD] < y[anatomy.ANKLES].min()
    assert depth[anatomy.NOSE] < depth[anatomy.HEAD]


def test_a_desk_camera_sees_the_face_and_not_the_feet():
    rng = np.random.default_rng(0)
    staged = [stage(rng, perform(rng, "phone call"), Framing.DESK) for _ in range(20)]
    shares = np.mean([in_view(camera.project(body)).mean(axis=0) for body, camera, _ in staged], axis=0)
    assert shares[anatomy.NOSE] > 0.9
    assert shares[anatomy.ANKLES].max() < 0.1


def test_hands_still_meet_and_reach_the_ear_on_other_bodies():
    rng = np.random.default_rng(0)
    for kind, partner in (("clap", 9), ("phone call", anatomy.HEAD)):
        body = perform(rng, kind).points
        nearest = [distances(anatomy.resize(body, rng), 8, partner).min() for _ in range(10)]
        assert nearest == pytest.approx([distances(body, 8, partner).min()] * 10, abs=0.02)


def test_many_desk_waves_show_the_hand_without_its_elbow():
    rng = np.random.default_rng(0)
    staged = [stage(rng, perform(rng, "wave"), Framing.DESK) for _ in range(40)]
    views = [in_view(camera.project(body[exactly(labels, "wave")])) for body, camera, labels in staged]
    left_elbow, left_wrist = 4, 6
    assert np.mean([(view[:, left_wrist] & ~view[:, left_elbow]).mean() for view in views if len(view)]) > 0.25


def test_a_clip_that_starts_in_mid_action_is_not_that_action_while_it_is_frozen():
    rng = np.random.default_rng(0)
    wave = perform(rng, "wave")
    during = np.flatnonzero(exactly(wave.labels, "wave"))[:FPS]
    clip = Take("kard", "wave", wave.points[during], wave.labels[during])
    films = [film(rng, clip, Framing.ROOM) for _ in range(10)]
    assert all(exactly(footage.labels, "wave").any() and not exactly(footage.labels, "wave")[-1] for footage in films)


@pytest.mark.parametrize(("description", "action"), [("wave", "wave"), ("sit down", "sit down"), ("squat", "squat")])
def test_the_stillness_around_a_recorded_action_is_idle(description, action):
    rng = np.random.default_rng(1)
    puppet = Puppet(12)
    ACTS[action][0](rng, puppet, 4, 6)
    (take,) = label(
        steady_clip("utd_mhad", "a", "1", description, to_joints(anatomy.LANDMARK_MIX @ puppet.body()), FPS)
    )
    found = exactly(take.labels, action)
    assert puppet.labels[:-1][found, DEFAULT_ACTIONS.index(action)].mean() > 0.9
    assert exactly(take.labels, "idle")[[0, -1]].all()


@pytest.mark.parametrize(
    ("dataset", "description"),
    [("utd_mhad", "swipe left"), ("kard", "draw x"), ("msr_action3d", "golf swing"), ("cmu", "baseball swing")],
)
def test_the_actions_that_test_teaching_are_left_out(dataset, description):
    assert action_of(dataset, description) is None


def test_le2i_is_never_trained_on():
    assert is_held_out(steady_clip("le2i", "a", "home_001", "fall", np.zeros((9, 25, 3)), FPS))


def test_windows_are_seeded_and_show_every_action():
    windows, labels = draw_windows(np.random.default_rng(0), TakePicker([]), Preprocessing(), 3000)
    assert windows.shape == (3000, 64, 25, 3)
    assert np.isfinite(windows).all()
    assert all(exactly(labels[:, 1], action).any() for action in DEFAULT_ACTIONS)
    twice = [draw_windows(np.random.default_rng(1), TakePicker([]), Preprocessing(), 20)[0] for _ in range(2)]
    assert np.array_equal(*twice)


@pytest.mark.parametrize("name", sorted(READERS.keys() - {"talking"}))
def test_each_set_gives_upright_people_in_metres_whose_hands_are_in_front(shared_data, name):
    clips = list(read_set(name, shared_data / "skeletons"))
    joints = np.concatenate([clip.bodies[0] for clip in clips[::5]])
    trunk = joints[:, Joint.HEAD] - joints[:, Joint.SPINE_BASE]
    assert 0.45 < np.median(trunk[:, 1]) < 0.85
    ahead = np.cross(joints[:, Joint.LEFT_SHOULDER] - joints[:, Joint.RIGHT_SHOULDER], trunk)
    hands = joints[:, [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]].mean(axis=1) - joints[:, Joint.SPINE_MID]
    assert (ahead * hands).sum(axis=1).mean() > 0  # otherwise left and right are swapped
    assert all((np.diff(clip.times) > 0).all() for clip in clips)


def test_a_folder_without_the_set_is_named(tmp_path):
    with pytest.raises(InputError, match=r"kard\.zip"):
        list(read_set("kard", tmp_path))
