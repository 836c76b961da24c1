import json
import socket
import threading
import time
import weakref

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

from gcnformer.capture.frame import Frame
from gcnformer.capture.video import VideoFile
from gcnformer.capture.writer import VideoWriter
from gcnformer.pipeline import Pipeline
from gcnformer.recognition.recognizer import Interpreter
from gcnformer.results.export import Format
from gcnformer.skeleton.streams import Stream
from tests.puppet import raising, save_plain_table
from tests.session.rig import FPS, NOBODY, PATIENCE, RAISED, GreyEstimator, RaisedHandNetwork, analysed, picture, until


def opened(rig, path, **options):
    session = rig.new_session(**options)
    session.start(path)
    until(session, lambda: analysed(session, path))
    session.replay.play(False)
    return session


def go(session, move, *arguments):
    move(*arguments)
    until(session, lambda: not session.replay.moving)
    return session.scene


@pytest.mark.parametrize("kind", ["video", "table"])
def test_events_are_those_that_recognize_gives_for_any_streams(rig, kind, request):
    path = request.getfixturevalue(kind)
    session = opened(rig, path)
    assert list(session.answers.events) == Pipeline(lambda: rig.model).recognize(path).events
    assert {event.action for event in session.answers.events} == {"wave"}

    work_done = (rig.model.windows_scored, GreyEstimator.frames_seen)
    for stream in Stream:
        session.switch_stream(stream, False)
    assert session.streams == (Stream.BONE_MOTION,)  # the last one stays on
    until(session, lambda: analysed(session, path))
    assert (rig.model.windows_scored, GreyEstimator.frames_seen) == work_done
    assert list(session.answers.events) == Pipeline(lambda: rig.model, streams=session.streams).recognize(path).events
    assert {event.action for event in session.answers.events} == {"throw"}


@pytest.mark.parametrize("kind", ["video", "table"])
def test_a_moment_is_the_same_however_it_is_reached(rig, kind, request):
    session = opened(rig, request.getfixturevalue(kind))
    replay = session.replay

    def answer():
        until(session, lambda: session.heat and session.heat.question.time == session.scene.moment.time)
        scene = session.scene
        drawn = [figure.points.tobytes() for figure in scene.figures]
        scores = scene.moment.time, scene.moment.probabilities.tolist()
        return scene.shot.time, scene.events, scores, drawn, session.heat.values.tobytes()

    go(session, replay.seek, 1.81)
    direct = answer()
    assert direct[0] == pytest.approx(1.8)
    assert direct[1][1].action == "wave"
    for direction in (-1, 1):
        for _ in range(7):
            replay.step(direction)
    assert go(session, replay.step, 1).shot.time > direct[0]
    go(session, replay.step, -1)
    assert answer() == direct
    go(session, replay.seek, 99)
    go(session, replay.seek, 1.81)
    assert answer() == direct


def test_the_scores_of_a_seek_do_not_wait_for_its_picture(rig, video, monkeypatch):
    session = opened(rig, video)
    assert go(session, session.replay.seek, 0).moment.probabilities.argmax() == 0
    decoded, frames = threading.Event(), VideoFile.frames
    monkeypatch.setattr(VideoFile, "frames", lambda *arguments: decoded.wait(PATIENCE) and frames(*arguments))
    session.replay.seek(2)
    session.update()
    assert (session.scene.shot.time, session.replay.playhead, session.scene.moment.probabilities.argmax()) == (0, 2, 1)
    decoded.set()


def test_playing_takes_the_files_own_time_then_stops_or_loops(rig, video):
    session = opened(rig, video)
    replay = session.replay
    go(session, replay.seek, 5.0)
    replay.speed, began = 2.0, time.monotonic()
    replay.play(True)
    until(session, lambda: not replay.playing)
    assert time.monotonic() - began > 0.45
    assert replay.position == pytest.approx(6 - 1 / FPS)

    go(session, replay.seek, 5.8)
    session.set_loop(True)
    replay.play(True)
    until(session, lambda: replay.position < 5)
    assert replay.playing


@pytest.fixture
def long_table(tmp_path, monkeypatch):
    """The arms are raised in five takes of four seconds, most of which go to disk."""
    monkeypatch.setattr("app.session.series._PAGE", 20)
    monkeypatch.setattr("app.session.series._IN_MEMORY", 40)
    return save_plain_table(tmp_path / "long.csv", np.concatenate([raising(fps=30)] * 5))


def test_a_long_file_waits_on_disk_gives_the_same_results_and_is_freed_when_closed(rig, long_table, table, tmp_path):
    session = opened(rig, long_table)
    for stream in Stream:
        session.switch_stream(stream, False)
    until(session, lambda: analysed(session, long_table))
    expected = Pipeline(lambda: rig.model, streams=session.streams).recognize(long_table).events
    assert list(session.answers.events) == expected
    assert len(expected) == 5
    scene = go(session, session.replay.seek, 6)
    assert (scene.events[1], len(scene.figures), scene.moment.probabilities.argmax()) == (expected[1], 1, 2)

    poses = weakref.ref(session.source.poses)
    session.start_export(Format.LANDMARKS, tmp_path / "out.csv")
    session.open(table)
    until(session, lambda: not session.export and analysed(session, table))
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + 20 * 30
    until(session, lambda: poses() is None)


def test_other_streams_answer_for_the_frame_on_show_before_the_rest_is_redone(rig, long_table, monkeypatch):
    session = opened(rig, long_table)
    assert go(session, session.replay.seek, 14).events[1].action == "wave"
    rest_may_follow, feed = threading.Event(), Interpreter.feed

    def held_back(interpreter, frames, scores):
        if frames[0].time == 0:
            rest_may_follow.wait(PATIENCE)
        return feed(interpreter, frames, scores)

    monkeypatch.setattr(Interpreter, "feed", held_back)
    session.streams = (Stream.BONE, Stream.BONE_MOTION)
    session.switch_stream(Stream.BONE, False)
    until(session, lambda: session.scene.events[1].action == "throw")
    previewed = session.scene.moment.probabilities
    assert {event.action for event in session.answers.events} == {"wave"}
    rest_may_follow.set()
    until(session, lambda: analysed(session, long_table))
    assert session.scene.moment.probabilities == pytest.approx(previewed, abs=1e-4)


def test_the_action_of_someone_who_is_lost_is_named_in_the_hint(rig, tmp_path):
    path = tmp_path / "lost.mp4"
    with VideoWriter(path, FPS) as writer:
        for index in range(5 * FPS):
            writer.write(Frame(index / FPS, picture(RAISED if index < 2 * FPS else NOBODY)))
    rig.model.logits = lambda windows, streams: np.tile(np.float32([0, 6, 0]), (len(windows), len(streams), 1))
    session = opened(rig, path)
    hints = [go(session, session.replay.seek, moment).hint for moment in (1.5, 2.1, 4.5)]
    assert hints == ["", "Person 1, out of sight: wave", "Nobody in view"]


def test_another_model_reuses_the_poses(rig, video):
    session = opened(rig, video)
    session.why, frames_seen = "wave", GreyEstimator.frames_seen
    session.use_model(RaisedHandNetwork(("idle", "hello", "other", "more"), fusion={Stream.BONE: 1.0}))
    until(
        session, lambda: analysed(session, video) and session.heat and session.heat.question.answers is session.answers
    )
    assert [(event.person, event.action) for event in session.answers.events] == [(1, "hello"), (2, "hello")]
    assert (session.streams, session.why, GreyEstimator.frames_seen) == ((Stream.BONE,), None, frames_seen)


@pytest.mark.parametrize("name", ["empty.mp4", "text.mp4", "other.csv", "missing.mp4"])
def test_a_bad_file_is_named_and_the_open_one_stays(rig, video, tmp_path, name):
    session = opened(rig, video)
    bad = tmp_path / name
    if name != "missing.mp4":
        bad.write_text("" if name == "empty.mp4" else "name,age\nAda,36\n")
    session.open(bad)
    until(session, lambda: not session.opening)
    assert name in session.notice.text
    assert analysed(session, video)
    assert session.settings.recent == [str(video)]


def test_a_bad_model_is_named_and_the_present_one_stays(rig, table, tmp_path):
    session = opened(rig, table)
    session.load_model(tmp_path / "bad.safetensors")
    until(session, lambda: not session.loading_model)
    assert "bad.safetensors" in session.notice.text
    assert (session.model, session.model_path) == (rig.model, None)


def test_every_format_is_exported_and_the_source_is_never_replaced(rig, video, tmp_path):
    session = opened(rig, video)
    for kind in Format:
        session.start_export(kind, tmp_path / f"out{kind.suffix}")
        until(session, lambda: not session.export)
        assert not session.notice.is_problem
    expected = Pipeline(lambda: rig.model).recognize(video).as_dict()
    assert json.loads((tmp_path / "out.events.json").read_text()) == expected
    read_back = Pipeline(lambda: rig.model).recognize(tmp_path / "out.landmarks.csv").as_dict()
    assert read_back["events"] == expected["events"]
    with VideoFile(tmp_path / "out.annotated.mp4") as annotated:
        assert annotated.duration == pytest.approx(6, abs=0.1)

    original = video.read_bytes()
    session.start_export(Format.VIDEO, video)
    assert session.notice.is_problem
    assert not session.export
    assert video.read_bytes() == original


def test_a_cancelled_export_leaves_nothing(rig, video, tmp_path):
    session = opened(rig, video)
    folder = tmp_path / "results"
    folder.mkdir()
    session.changed = lambda: session.export and session.export.progress > 0.3 and session.export.stop()
    session.start_export(Format.VIDEO, folder / "out.mp4")
    until(session, lambda: not session.export)
    assert not list(folder.iterdir())


def test_osc_follows_playing_and_ends_what_it_started(rig, video):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(5)
        session = opened(rig, video, osc=listener.getsockname())
        go(session, session.replay.seek, 4.0)
        session.replay.speed = 0.25
        session.replay.play(True)
        session.update()
        session.close()
        heard = []
        while ("/gcnformer/end", 2, "wave") not in heard:
            message = OscMessage(listener.recv(1024))
            heard.append((message.address, *message.params[:2]))
    assert heard[-2] == ("/gcnformer/start", 2, "wave")
