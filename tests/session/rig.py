"""Stand-ins for a camera, the pose model and trained weights. Everything between them is real."""

import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

from app.options import Options
from app.session.session import Session
from gcnformer.capture.camera import CameraInfo
from gcnformer.capture.frame import Frame
from gcnformer.capture.writer import VideoWriter
from gcnformer.errors import InputError
from gcnformer.model.config import Architecture, ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.skeleton.layout import Joint
from gcnformer.skeleton.pose import PoseFrame, Skeleton
from gcnformer.skeleton.streams import Stream
from tests.puppet import SIZE, landmarks, raising, save_plain_table

TINY = Architecture(widths=(8, 8), strides=(1, 2), stem_stride=8, heads=2, kernels=2, kernel_frames=3)
FPS = 20
NOBODY, RESTING, RAISED = 0, 100, 200  # the grey of each half of a picture says what the person there does
PATIENCE = 30  # seconds, for a busy machine


class RaisedHandNetwork(Model):
    """A raised hand is the second action, but to the bone motion stream the third. Its maps come from real layers."""

    def __init__(self, actions=("idle", "wave", "throw"), **spec):
        super().__init__(ModelSpec(actions=actions, architecture=TINY, **spec))
        self.windows_scored = 0
        self.eval()

    def guarded(self, work):
        return work()

    def logits(self, windows, streams):
        self.windows_scored += len(windows)
        recent = windows[:, -8:]
        raised = (recent[:, :, Joint.LEFT_HAND, 1] < recent[:, :, Joint.SPINE_SHOULDER, 1] - 0.1).any(axis=1)
        votes = raised[:, None] * np.array([2 if stream is Stream.BONE_MOTION else 1 for stream in streams])
        return 6 * np.eye(len(self.spec.actions), dtype=np.float32)[votes]


def picture(left, right=NOBODY):
    image = np.full((SIZE[1], SIZE[0], 3), left, np.uint8)
    image[:, SIZE[0] // 2 :] = right
    return image


class GreyEstimator:
    frames_seen = 0

    def __init__(self, options):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def prepare(self, frame):
        return frame

    def estimate(self, frame):
        GreyEstimator.frames_seen += 1
        people = {}
        for person, x in ((1, 0.25), (2, 0.75)):
            if (grey := frame.image[60, int(x * SIZE[0]), 0]) > 50:
                people[person] = Skeleton.from_landmarks(landmarks((2.8, 2.8) if grey > 150 else (0.1, 0.1), x=x))
        return PoseFrame(frame.time, frame.size, people)


class Webcam:
    """One device, which a test can point at things, unplug and make slow to open."""

    may_be_still = True

    def __init__(self):
        self.view = picture(RESTING)
        self.plugged_in = True
        self.is_open = False
        self.awake = threading.Event()
        self.awake.set()

    def open(self):
        self.awake.wait(PATIENCE)
        if self.is_open or not self.plugged_in:
            raise InputError("the camera is busy or unplugged")
        self.is_open = True
        return self

    def read(self):
        time.sleep(1 / FPS)
        if not self.plugged_in:
            raise InputError("the camera is unplugged")
        return self.view

    def close(self):
        self.is_open = False


@pytest.fixture
def rig(monkeypatch, tmp_path, caplog):
    """Fails the test if a thread outlives it, or meets an error that it did not expect."""
    threads_before = set(threading.enumerate())
    rig = SimpleNamespace(model=RaisedHandNetwork(), cameras={}, sessions=[], settings=tmp_path / "settings.json")

    def load_model(options, notify):
        if options.model:
            raise InputError(f"{options.model} is damaged")
        return rig.model

    def plug_in(name):
        number = len(rig.cameras)
        rig.cameras[CameraInfo(number, name)] = camera = Webcam()
        return camera

    def new_session(**options):
        session = Session(Options(**options), rig.settings, tmp_path / "taught")
        session.recordings = tmp_path / "recordings"
        rig.sessions.append(session)
        return session

    rig.plug_in, rig.new_session = plug_in, new_session
    monkeypatch.setattr(Options, "load_model", load_model)
    monkeypatch.setattr("app.session.session.list_cameras", lambda: list(rig.cameras))
    monkeypatch.setattr("app.session.live.PoseEstimator", GreyEstimator)
    monkeypatch.setattr("gcnformer.capture.recording.PoseEstimator", GreyEstimator)
    monkeypatch.setattr("gcnformer.capture.live.Camera", lambda number: list(rig.cameras.values())[number].open())
    monkeypatch.setattr("gcnformer.capture.live.RETRY_INTERVAL", 0.05)
    yield rig
    for session in rig.sessions:
        session.close()
    assert not caplog.get_records("call")
    assert set(threading.enumerate()) <= threads_before
    assert not any(camera.is_open for camera in rig.cameras.values())


@pytest.fixture
def video(tmp_path):
    """Six seconds of two people. The first has raised arms from 1 to 2.5, and the second from 3.5 to 5."""
    path = tmp_path / "two.mp4"
    with VideoWriter(path, FPS) as writer:
        for moment in (np.arange(6 * FPS) / FPS).tolist():
            greys = (RAISED if start <= moment < start + 1.5 else RESTING for start in (1, 3.5))
            writer.write(Frame(moment, picture(*greys)))
    return path


@pytest.fixture
def table(tmp_path):
    return save_plain_table(tmp_path / "take.csv", raising(fps=30))


def until(session, condition):
    """Do what the window does, until the condition holds."""
    deadline = time.monotonic() + PATIENCE
    while True:
        was_met = condition()
        session.update()
        if was_met and condition():
            return
        assert time.monotonic() < deadline, f"timed out; the last notice was {session.notice}"
        time.sleep(0.003)


def analysed(session, path):
    return bool(session.replay and session.replay.path == path and session.replay.analysis.complete)
