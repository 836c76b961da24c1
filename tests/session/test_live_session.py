import threading

import pytest

from gcnformer.capture.video import VideoFile
from gcnformer.skeleton.streams import Stream
from tests.session.rig import NOBODY, PATIENCE, RAISED, RaisedHandNetwork, Webcam, picture, until


def doing(session, action):
    return lambda: [event.action for event in session.scene.events.values()] == [action]


def watching(rig):
    camera = rig.plug_in("Front")
    camera.view = picture(RAISED)
    session = rig.new_session()
    session.start(None)
    until(session, doing(session, "wave"))
    return session, camera


def test_streams_and_models_change_while_watching_and_history_stays(rig):
    session, camera = watching(rig)
    for stream in Stream:
        session.switch_stream(stream, False)
    until(session, doing(session, "throw"))
    session.use_model(RaisedHandNetwork(("idle", "other", "hello", "more")))
    until(session, doing(session, "hello"))
    assert [event.action for event in session.answers.events] == ["wave", "throw", "hello"]
    camera.view = picture(NOBODY)
    until(session, lambda: session.scene.hint == "Nobody in view")


def test_an_unplugged_camera_is_reported_and_picked_up_again(rig):
    session, camera = watching(rig)
    camera.plugged_in = False
    until(session, lambda: "unplugged" in session.scene.hint and not session.scene.events)
    camera.plugged_in = True
    until(session, doing(session, "wave"))
    assert not session.scene.hint


def test_pausing_lets_go_of_the_camera(rig):
    session, camera = watching(rig)
    session.live.play(False)
    until(session, lambda: not camera.is_open)
    paused_at = session.live.position
    session.live.play(True)
    until(session, lambda: session.live.position > paused_at)
    assert camera.is_open


def test_a_slow_camera_holds_nothing_up_and_is_remembered_by_name(rig):
    session, first = watching(rig)
    second = rig.plug_in("Desk")
    session.find_cameras()
    until(session, lambda: len(session.cameras) == 2)
    second.awake.clear()
    session.open(1)
    until(session, lambda: not first.is_open)
    assert (session.source.title, session.opening.title) == ("Front", "Desk")
    second.awake.set()
    until(session, lambda: session.source.title == "Desk")
    session.close()

    later = rig.new_session()
    later.start(None)
    until(later, lambda: later.source)
    assert later.source.title == "Desk"


@pytest.fixture
def hang():
    """Gives a function that makes a camera hang in its next read, and one that frees it."""
    hung, freed = threading.Event(), threading.Event()

    def hang(camera):
        read = camera.read
        camera.read = lambda: (hung.set(), freed.wait(PATIENCE), read())[-1]
        return hung

    yield hang, freed.set
    freed.set()


def let_go():
    for thread in threading.enumerate():
        if thread.name == "live source":
            thread.join(PATIENCE)


@pytest.mark.parametrize("from_the_start", [False, True])
def test_closing_does_not_wait_for_a_camera_that_hangs(rig, hang, from_the_start):
    hang, free = hang
    session, camera = (rig.new_session(), rig.plug_in("Front")) if from_the_start else watching(rig)
    hung = hang(camera)
    if from_the_start:
        session.start(0)
    assert hung.wait(PATIENCE)
    session.close()
    assert camera.is_open
    free()
    let_go()
    assert not camera.is_open


def test_a_camera_that_hangs_keeps_no_other_waiting_and_is_not_taken_for_busy(rig, hang):
    hang, free = hang
    session, first = watching(rig)
    rig.plug_in("Desk")
    assert hang(first).wait(PATIENCE)
    session.open(1)
    until(session, lambda: session.live.address == 1)
    assert first.is_open
    session.open(0)
    threading.Timer(0.5, free).start()
    until(session, lambda: session.live.address == 0)
    assert not session.notice


def test_a_busy_camera_gives_way_to_the_one_before(rig):
    session, first = watching(rig)
    rig.plug_in("Busy").plugged_in = False
    session.open(1)
    until(session, lambda: not session.opening and first.is_open and session.live.playing)
    assert "busy" in session.notice.text


def test_a_recording_plays_before_it_is_stopped_and_is_not_mirrored(rig, tmp_path):
    session, _ = watching(rig)
    assert session.mirrored
    assert not session.recordings.exists()
    session.record(True)
    until(session, lambda: session.live.recorder.seconds > 1.3)
    (path,) = session.recordings.iterdir()
    as_if_killed = tmp_path / "copy.mp4"
    as_if_killed.write_bytes(path.read_bytes())
    with VideoFile(as_if_killed) as video:
        frames = list(video.frames())
    assert frames[-1].time > 0.5
    assert frames[0].image[60, 20, 0] > 150 > frames[0].image[60, -20, 0]
    session.record(False)
    until(session, lambda: session.notice)
    assert str(path) in session.notice.text


def test_a_recording_that_cannot_be_written_says_so(rig):
    session, _ = watching(rig)
    session.recordings.write_text("a file is in the folder's place")
    session.record(True)
    until(session, lambda: session.notice and not session.live.recorder)
    assert "cannot be written" in session.notice.text


def test_a_streams_password_is_kept_nowhere(rig, monkeypatch):
    monkeypatch.setattr("gcnformer.capture.live.NetworkStream", lambda *_: Webcam().open())
    session = rig.new_session()
    session.start("rtsp://ada:secret@127.0.0.1/door")
    until(session, lambda: session.source)
    session.close()
    assert session.source.title == "rtsp://127.0.0.1/door"
    assert "secret" not in rig.settings.read_text()
    assert not session.mirrored
