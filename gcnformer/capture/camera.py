"""Cameras, through OpenCV."""

import os
import sys
import threading
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path

import numpy as np
lazy from cv2_enumerate_cameras import enumerate_cameras

from gcnformer.capture.frame import Image
from gcnformer.errors import InputError
lazy from gcnformer.capture.opencv import cv2

_PLATFORM = sys.platform
_SIZE, _FPS = (640, 480), 30  # what every webcam can send uncompressed at full rate, and all that the networks need
_ATTEMPTS = 3  # some cameras start with a few empty frames
_ANSWER_WITHIN = 30.0  # seconds, when macOS asks whether the camera may be used

_numbers: dict[str, int] = {}  # of every camera that has been listed, by the system's own name for it
_numbering = threading.Lock()


@dataclass(frozen=True, slots=True)
class CameraInfo:
    number: int
    name: str


def list_cameras() -> list[CameraInfo]:
    """Asks the system; no camera is switched on."""
    return [CameraInfo(number, name) for number, (_, name) in sorted(_connected().items())]


def _connected() -> dict[int, tuple[int, str]]:
    """OpenCV's index and the name of each camera, by a number that it keeps for as long as the program runs.

    On Windows and macOS an index is a place in a list, so when one camera is unplugged, another takes its index.
    """
    backend = _backend()  # first, as `enumerate_cameras` would import OpenCV unguarded
    connected = {}
    with _numbering:
        for camera in enumerate_cameras(backend):
            key = camera.path or camera.name  # a virtual camera has no path
            if key not in _numbers:
                _numbers[key] = next(number for number in count(camera.index) if number not in _numbers.values())
            connected[_numbers[key]] = camera.index, camera.name
    return connected


def _backend() -> int:
    """Each backend numbers the cameras in its own way, so listing and opening must name the same one."""
    # DirectShow, unlike Media Foundation, also sees virtual cameras such as OBS's.
    return {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(_PLATFORM, cv2.CAP_V4L2)


class Camera:
    may_be_still = False  # a sensor has noise: the very same picture over and over means that it has hung

    def __init__(self, number: int) -> None:
        self._number = number
        index = number if _PLATFORM == "linux" else _connected().get(number, (-1, ""))[0]
        if not 0 <= index < 100:  # OpenCV would take the hundreds for a backend
            raise InputError(f"camera {number} was not found")
        if _PLATFORM == "darwin" and not _macos_allows_cameras():
            raise InputError(
                f"camera {number} needs your permission: in System Settings, under Privacy & Security and Camera, "
                "allow the terminal that starts this program"
            )
        self._device = cv2.VideoCapture(index, _backend())
        if not self._device.isOpened():
            self.close()
            raise InputError(self._why_unavailable())
        self._device.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
        self._device.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
        self._device.set(cv2.CAP_PROP_FPS, _FPS)

    def read(self) -> Image:
        for _ in range(_ATTEMPTS):
            try:
                if (image := self._next_picture()) is not None:
                    colours = cv2.COLOR_BGR2RGB if image.ndim == 3 else cv2.COLOR_GRAY2RGB
                    return np.asarray(cv2.cvtColor(image, colours), np.uint8)
            except cv2.error:  # a damaged frame
                continue
        raise InputError(f"camera {self._number} gives no picture: it is unplugged, or in use by another program")

    def close(self) -> None:
        self._device.release()

    def _next_picture(self) -> np.ndarray | None:
        if _PLATFORM == "win32":  # where `read` reports success, with a blank picture, if none has come in time
            received, image = self._device.retrieve() if self._device.grab() else (False, None)
        else:
            received, image = self._device.read()
        return image if received else None

    def _why_unavailable(self) -> str:
        name, node = f"camera {self._number}", Path(f"/dev/video{self._number}")
        if self._number not in _connected():
            return f"{name} was not found"
        if node.exists() and not os.access(node, os.R_OK | os.W_OK):
            return f"{name} may not be used by this account: add the account to the group 'video'"
        return f"{name} is in use by another program, or needs your permission in the system's privacy settings"


def _macos_allows_cameras() -> bool:
    """Asks the user the first time. OpenCV would ask too, but prints complaints and fails before the answer comes."""
    foundation = import_module("AVFoundation")
    devices, video = foundation.AVCaptureDevice, foundation.AVMediaTypeVideo
    if devices.authorizationStatusForMediaType_(video) == foundation.AVAuthorizationStatusNotDetermined:
        answered = threading.Event()
        devices.requestAccessForMediaType_completionHandler_(video, lambda _: answered.set())  # on a thread of its own
        answered.wait(_ANSWER_WITHIN)
    return bool(devices.authorizationStatusForMediaType_(video) == foundation.AVAuthorizationStatusAuthorized)
