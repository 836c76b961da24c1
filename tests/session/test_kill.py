"""A real kill, which gives the program no chance to tidy up."""

import random
import subprocess
import sys
import time
from contextlib import contextmanager

from app.session.settings import Settings
from gcnformer.capture.video import VideoFile

SESSION = """
import sys, time
from pathlib import Path
from app.options import Options
from app.session.session import Session

folder = Path(sys.argv[1])
session = Session(Options(), folder / "settings.json", folder / "taught")
"""
SAVE_FOR_EVER = """
from itertools import count

for number in count(int(session.settings.camera or 0) + 1):
    session.settings.camera, session.settings.recent = str(number), [str(number)] * 20_000  # so that a write takes time
    session.save_settings()
    print(number, flush=True)
"""
RECORD_TWICE = """
from unittest.mock import MagicMock
import numpy as np
import app.session.live, gcnformer.capture.live
from gcnformer.skeleton.pose import PoseFrame

class Camera(MagicMock):
    def read(self):
        time.sleep(0.03)
        return np.random.default_rng().integers(0, 256, (48, 64, 3), np.uint8)

gcnformer.capture.live.Camera = lambda number: Camera()
app.session.live.PoseEstimator = estimator = MagicMock()
estimator().__enter__().estimate = lambda frame: PoseFrame(frame.time, frame.size, {})
Options.load_model = lambda *_: time.sleep(600)
session.recordings = folder / "recordings"
session.open(0)
while not session.source:
    session.update()
    time.sleep(0.01)
for seconds in (0.5, 2.4):
    session.record(True)
    recorder = session.live.recorder
    while recorder.seconds < seconds:
        time.sleep(0.01)
    print(recorder.path.name, flush=True)
time.sleep(600)
"""


@contextmanager
def killed_afterwards(script, folder):
    with subprocess.Popen([sys.executable, "-c", SESSION + script, folder], stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child.stdout
            assert child.poll() is None
        finally:
            child.kill()


def test_a_kill_while_settings_are_saved_leaves_the_last_whole_ones(tmp_path):
    chance = random.Random(3)
    for _ in range(4):
        with killed_afterwards(SAVE_FOR_EVER, tmp_path) as output:
            saved = int(output.readline())
            for _ in range(chance.randrange(5, 20)):  # what a kill at any of these moments would leave
                assert int(Settings.load(tmp_path / "settings.json").camera) >= saved
                time.sleep(chance.uniform(0, 0.002))
        settings = Settings.load(tmp_path / "settings.json")
        assert int(settings.camera) >= saved
        assert settings.recent == [settings.camera] * 20_000


def test_a_kill_while_recording_loses_at_most_the_last_second(tmp_path):
    with killed_afterwards(RECORD_TWICE, tmp_path) as output:
        finished, cut_off = (tmp_path / "recordings" / output.readline().strip() for _ in range(2))
    for path, seconds in ((finished, 0.5), (cut_off, 2.4 - 1)):
        with VideoFile(path) as video:
            assert max(frame.time for frame in video.frames()) >= seconds - 0.1
    assert Settings.load(tmp_path / "settings.json").camera == "Camera 0"
