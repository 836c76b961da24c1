"""MediaPipe's Pose Landmarker, set up to follow one person."""

import ctypes
import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import gcnformer.capture.mediapipe_import  # noqa: F401

# isort: split
import numpy as np
from mediapipe import Image as MediaPipeImage
from mediapipe import ImageFormat
from mediapipe.tasks.python import BaseOptions
from mediapipe.tasks.python.components.containers.landmark_c import LandmarkC
from mediapipe.tasks.python.core.mediapipe_c_bindings import load_raw_library
from mediapipe.tasks.python.core.mediapipe_c_utils import handle_status
from mediapipe.tasks.python.vision import RunningMode
from mediapipe.tasks.python.vision.pose_landmarker import PoseLandmarker, PoseLandmarkerOptions, PoseLandmarkerResultC

from gcnformer import heap
from gcnformer.capture.frame import Image
from gcnformer.capture.pose_model import bundled_task
from gcnformer.errors import InputError
from gcnformer.skeleton.landmarks import LANDMARK_COUNT, to_joints
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.pose import Skeleton

_BLANK = np.zeros((16, 16, 3), np.uint8)
_COLUMNS = [getattr(LandmarkC, name).offset // 4 for name in ("x", "y", "z", "visibility")]
# MediaPipe's x points right and its y down. A Kinect's, and so NTU's, point left and up.
_TO_KINECT_AXES = np.array([-1, -1, 1], np.float32)
_stderr_lock = threading.Lock()


class Picture:
    """MediaPipe's own copy of an image. Any thread can make it, and any number of landmarkers read it."""

    def __init__(self, image: Image) -> None:
        self.copy = MediaPipeImage(ImageFormat.SRGB, np.ascontiguousarray(image))


class Landmarker:
    """While it follows someone, only the landmark network runs. Otherwise the detector runs first.

    Use one instance on one thread at a time.
    """

    def __init__(self, model: Path | None) -> None:
        self.following = False
        self._clock = 0  # milliseconds; MediaPipe refuses a time that does not rise
        with _native_stderr_muted():
            _use_up_first_warnings()
            try:
                task = model.read_bytes() if model else bundled_task()
            except OSError as error:
                raise InputError(f"{model} cannot be read: {error.strerror}") from error
            self._task: Any = None
            with suppress(RuntimeError, ValueError):
                self._task = _create(task)
            if self._task is None:
                gc.collect()  # which ends the thread that the failed attempt leaves behind
                raise InputError(f"{model or 'the bundled model'} is not a MediaPipe pose model (.task)")
            self.find(Picture(_BLANK), 0.0)  # the graph starts, and logs, on threads of its own: wait for that
        heap.return_freed()  # unpacking the networks leaves tens of megabytes

    def find(self, picture: Picture, elapsed: float) -> Skeleton | None:
        """`elapsed` is the time since the last picture, which MediaPipe's smoothing needs."""
        self._clock += max(1, round(elapsed * 1000))
        # `detect_for_video` makes these same two calls, but hands each to another thread, and between them builds
        # 66 Python objects that we have no use for.
        library, result, error = load_raw_library(), PoseLandmarkerResultC(), ctypes.c_char_p()
        status = library.MpPoseLandmarkerDetectForVideo(
            self._task._handle, picture.copy._image_ptr, None, self._clock, ctypes.byref(result), ctypes.byref(error)
        )
        handle_status(status, error)
        try:
            self.following = result.pose_landmarks_count > 0
            if not self.following:
                return None
            world = to_joints(_as_array(result.pose_world_landmarks[0])[:, :3] * _TO_KINECT_AXES)
            return Skeleton.from_landmarks(_as_array(result.pose_landmarks[0]), world)
        finally:
            library.MpPoseLandmarkerCloseResult(ctypes.byref(result))

    def let_go(self) -> None:
        """MediaPipe has no reset, but it loses whoever it follows in an empty picture."""
        if self.following:
            self.find(Picture(_BLANK), 0.0)

    def close(self) -> None:
        self._task.close()


def _create(task: bytes, **thresholds: float) -> Any:
    options = PoseLandmarkerOptions(BaseOptions(model_asset_buffer=task), RunningMode.VIDEO, **thresholds)
    return PoseLandmarker.create_from_options(options)


def _as_array(landmarks: Any) -> Floats:
    """A C array of landmarks -> (33, 4) x, y, z, visibility"""
    data = ctypes.string_at(landmarks.landmarks, LANDMARK_COUNT * ctypes.sizeof(LandmarkC))
    return np.frombuffer(data, np.float32).reshape(LANDMARK_COUNT, -1).take(_COLUMNS, axis=1)


@cache
def _use_up_first_warnings() -> None:
    """MediaPipe logs a warning with the first pose in a process. With no thresholds, it finds one in anything."""
    with _create(bundled_task(), min_pose_detection_confidence=0.0, min_pose_presence_confidence=0.0) as task:
        task.detect_for_video(Picture(_BLANK).copy, 0)


@contextmanager
def _native_stderr_muted() -> Iterator[None]:
    """MediaPipe's C++ logs straight to the file descriptor, and has no switch."""
    with _stderr_lock, Path(os.devnull).open("wb") as nowhere:
        original = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
