import io
import socket
import threading
import time
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import av
import numpy as np
import pytest
from clips import number_of, numbered, write_clip

from gcnformer.capture import camera, live
from gcnformer.capture.addresses import public_name
from gcnformer.capture.live import LiveSource
from gcnformer.capture.opencv import cv2
from gcnformer.errors import InputError


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def webcam(monkeypatch):
    """Stands in for OpenCV's VideoCapture. Its pictures are blue, with the frame's number in the red channel."""
    state = SimpleNamespace(plugged=True, busy=False, frozen=False, count=0, handles=0)

    class Device:
        def __init__(self, number, backend):
            self.opened = number == 0 and state.plugged and not state.busy
            state.handles += self.opened

        def isOpened(self):
            return self.opened

        def set(self, setting, value):
            return False

        def read(self):
            time.sleep(0.002)
            state.count += not state.frozen
            bgr = np.full((48, 64, 3), (255, state.count // 256, state.count % 256), np.uint8)
            return (True, bgr) if state.plugged else (False, None)

        def release(self):
            state.handles -= self.opened
            self.opened = False

    listed = [SimpleNamespace(index=0, path="/dev/video0", name="Desk camera")]
    monkeypatch.setattr(cv2, "VideoCapture", Device)
    monkeypatch.setattr(camera, "enumerate_cameras", lambda backend: listed * state.plugged)
    monkeypatch.setattr(live, "RETRY_INTERVAL", 0.01)
    yield state
    assert state.handles == 0


def test_cameras_are_listed_by_name(webcam):
    assert camera.list_cameras() == [camera.CameraInfo(0, "Desk camera")]


def test_a_slow_reader_gets_the_newest_frame_in_rgb(webcam):
    with LiveSource(0) as source:
        first = source.read(5)
        wait_until(lambda: webcam.count > 50)
        later = source.read(5)
    red, green, blue = later.image[0, 0].tolist()
    assert red + 256 * green >= 50
    assert blue == 255
    assert 0 <= first.time < later.time


def test_absent_and_busy_cameras_are_told_apart(webcam):
    with pytest.raises(InputError, match="camera 3 was not found"):
        LiveSource(3)
    webcam.busy = True
    with pytest.raises(InputError, match=r"camera 0 (is in use|may not be used)"):
        LiveSource(0)


@pytest.mark.parametrize(("fault", "value"), [("plugged", False), ("frozen", True)])
def test_a_lost_camera_is_reported_and_picked_up_again(webcam, monkeypatch, fault, value):
    monkeypatch.setattr(live, "FROZEN_AFTER", 0.2)
    with LiveSource(0) as source:
        before = source.read(5)
        setattr(webcam, fault, value)
        wait_until(lambda: "camera 0" in (source.problem or ""))
        setattr(webcam, fault, not value)
        wait_until(lambda: source.problem is None)
        assert source.read(5).time > before.time


@pytest.fixture
def server():
    """Serves `server.body` on loopback, a little at a time, to those who know the password."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = self.headers["Authorization"] == "Basic YW5uOmh1bnRlcjI="  # ann:hunter2
            self.send_response(200 if allowed else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            self.server.visits += allowed
            with suppress(ConnectionError):
                for start in range(0, len(self.server.body) * allowed, 752):
                    self.wfile.write(self.server.body[start : start + 752])
                    time.sleep(0.01)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = write_clip(io.BytesIO(), numbered(60), format="mpegts").getvalue()
        server.visits, server.address = 0, f"127.0.0.1:{server.server_port}/live.ts"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_a_stream_is_read_and_reconnected(server):
    with LiveSource(f"http://ann:hunter2@{server.address}") as source:
        assert source.name == f"http://{server.address}"
        wait_until(lambda: number_of(source.read(10).image) > 0)
        wait_until(lambda: source.problem)
        assert "hunter2" not in source.problem
        wait_until(lambda: server.visits > 1)
        assert source.read(10).size == (96, 64)


def test_errors_hold_no_password(server, capfd):
    secret = "".join(["wr", "ong"])  # so that it is not in this file's lines, which a traceback quotes
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for scheme, address in (("http", server.address), ("rtsp", f"127.0.0.1:{deaf.getsockname()[1]}")):
            with pytest.raises(InputError, match=f"{address} cannot be opened") as raised:
                LiveSource(f"{scheme}://ann:{secret}@{address}")
            assert secret not in "".join(traceback.format_exception(raised.value))
    assert capfd.readouterr().err == ""


def test_a_stream_address_cannot_be_a_local_file(tmp_path):
    path = write_clip(tmp_path / "private.ts", numbered(5))
    av.open(f"file://{path}").close()
    with pytest.raises(InputError, match="cannot be opened"):
        LiveSource(f"file://{path}")


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("rtsp://ann:p@ss/w#o?rd@cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://ann:key=1@cam/live", "rtsp://cam/live"),
        ("http://cam/video?user=ann&pwd=a@b", "http://cam/video"),
        ("http://cam?user=ann&pwd=a@b", "http://cam"),
        ("rtsp://cam/user=ann&password=x&channel=1", "rtsp://cam/user=ann&password=***&channel=1"),
    ],
)
def test_public_names(url, name):
    assert public_name(url) == name
