"""Cameras on Windows and macOS, against stand-ins that behave as OpenCV's source and Apple's documents say."""

import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from gcnformer.capture import camera
from gcnformer.capture.camera import Camera, CameraInfo, list_cameras
from gcnformer.capture.opencv import cv2
from gcnformer.errors import InputError


@pytest.fixture
def system(monkeypatch):
    """An index is a place in the list of the cameras that are plugged in."""
    state = SimpleNamespace(plugged=["desk", "bedroom"], opened=[], picture=np.full((4, 4, 3), 9, np.uint8))

    def capture(index, backend):
        state.opened.append(state.plugged[index])
        return SimpleNamespace(
            isOpened=lambda: True,
            set=lambda *_: True,
            grab=lambda: True,
            retrieve=lambda: (state.picture is not None, state.picture),
            read=lambda: (True, np.zeros((4, 4, 3), np.uint8)),
        )

    def listed(backend):
        return [SimpleNamespace(index=index, name=name, path=None) for index, name in enumerate(state.plugged)]

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    monkeypatch.setattr(camera, "enumerate_cameras", listed)
    monkeypatch.setattr(camera, "_numbers", {})
    monkeypatch.setattr(camera, "_PLATFORM", "win32")
    return state


def test_an_unplugged_camera_s_number_never_opens_another(system):
    Camera(0)
    system.plugged = ["bedroom"]
    with pytest.raises(InputError, match="camera 0 was not found"):
        Camera(0)
    Camera(1)
    system.plugged = ["new", "bedroom", "desk"]
    Camera(0)
    assert system.opened == ["desk", "bedroom", "desk"]
    assert list_cameras() == [CameraInfo(0, "desk"), CameraInfo(1, "bedroom"), CameraInfo(2, "new")]


def test_directshow_s_grey_pictures_are_read_and_its_blank_ones_are_not(system):
    system.picture = np.full((4, 4), 7, np.uint8)
    assert Camera(0).read()[0, 0].tolist() == [7, 7, 7]
    system.picture = None
    with pytest.raises(InputError, match="in use by another program"):
        Camera(0).read()


@pytest.mark.parametrize("allowed", [True, False])
def test_macos_is_asked_for_permission_and_the_answer_is_waited_for(system, monkeypatch, allowed):
    undecided, denied, authorized = 0, 2, 3
    status = [undecided]

    def answer(handler):
        status[0] = authorized if allowed else denied
        handler(allowed)

    devices = SimpleNamespace(
        authorizationStatusForMediaType_=lambda _: status[0],
        requestAccessForMediaType_completionHandler_=lambda _, then: threading.Timer(0.02, answer, [then]).start(),
    )
    foundation = SimpleNamespace(
        AVCaptureDevice=devices,
        AVMediaTypeVideo="vide",
        AVAuthorizationStatusNotDetermined=undecided,
        AVAuthorizationStatusAuthorized=authorized,
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", foundation)
    monkeypatch.setattr(camera, "_PLATFORM", "darwin")
    if allowed:
        Camera(0)
    else:
        with pytest.raises(InputError, match="needs your permission"):
            Camera(0)
    assert system.opened == ["desk"] * allowed
