"""That each measure runs and adds up. How fast anything is, is not tested."""

import numpy as np
import pytest
import torch

from app.bench.figure import Figure
from app.bench.inputs import FPS, Crowd, write_video
from gcnformer.capture.video import VideoFile
from gcnformer.files import DEMO_CLIP


@pytest.fixture
def figures(run):
    def figures(measures):
        result = run("bench", "--only", measures, "--seconds", 1, "--json")
        assert (result.status, result.err) == (0, "")
        assert {row["measure"] for row in result.rows} == set(measures.split(","))
        return {row["name"]: row["value"] for row in result.rows}

    threads = torch.get_num_threads()
    yield figures
    torch.set_num_threads(threads)


def test_a_command_is_compared_with_stock_mediapipe(figures):
    found = figures("480p")
    assert found["people followed"] == 1
    assert found["speed against stock"] == pytest.approx(found["stock pose alone"] / found["recognize"])


def test_the_parts_are_measured(figures):
    found = figures("streams,training")
    assert found["share of the eager time"] == pytest.approx(found["live, together"] / found["live, four eager calls"])
    assert all(found[name] > 0 for name in ("plain loop", "train"))


def test_the_windows_figures_get_their_targets_and_a_miss_is_shown(run, monkeypatch):
    canned = {"live_frames_per_second": 30.0, "seek_slowest_ms": 140.0, "seek_median_ms": 20.0}
    monkeypatch.setattr("app.bench.window.measure", lambda video: canned)
    rows = run("bench", "--only", "window", "--json").rows
    assert [(row["at_least"], row["at_most"], row["missed"]) for row in rows] == [
        (29, None, False),
        (None, 100, True),
        (None, None, False),
    ]
    assert run("bench", "--only", "window").out.count("missed") == 1
    assert Figure("ratio", 1.9, at_least=2).missed


def test_a_wrong_measure_or_video_is_refused(run):
    assert "--only takes some of" in run("bench", "--only", "4k").err
    assert run("bench", "missing.mp4").err == "missing.mp4 does not exist\n"


def test_a_looped_video_has_its_length_and_repeats(tmp_path, monkeypatch):
    monkeypatch.setattr("app.bench.inputs._KEPT_FRAMES", 10)
    write_video(DEMO_CLIP, tmp_path / "a.mp4", Crowd.ONE, 90, seconds=1.5)
    with VideoFile(tmp_path / "a.mp4") as video:
        frames = list(video.frames())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(45) / FPS, abs=1e-4)
    np.testing.assert_array_equal(frames[3].image, frames[43].image)
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]
