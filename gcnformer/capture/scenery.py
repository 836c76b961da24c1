"""Where newcomers are looked for: the picture without the people who are followed, unless it is empty and still."""

import math
from collections.abc import Sequence

import numpy as np

from gcnformer.capture.frame import Frame, Image
from gcnformer.capture.opencv import cv2
from gcnformer.capture.tracking import TRUNK, Sighting
from gcnformer.skeleton.layout import BONES, Joint

SETTLING = 2.0  # seconds without a change before a room counts as still: the detector often misses someone at first
STILL_INTERVAL = 1.0  # seconds between looks at a still room

_PAINT = (128, 128, 128)
_CELLS = 32  # along each side of a thumbnail
_SAMPLES = 6  # along each side of a cell, whose mean evens out a camera's noise
_CHANGE = 10  # levels of 255, in any cell. In dim light a camera's colours flicker by as much


def painted_out(image: Image, sightings: Sequence[Sighting]) -> Image:
    """Cover bodies rather than their boxes, so that someone who stands close by stays in view."""
    if not sightings:
        return image
    height, width, _ = image.shape
    canvas = image.copy()
    for sighting in sightings:
        places = (sighting.skeleton.points[:, :2].clip(-4, 5) * (width, height)).astype(np.int32)
        torso = min(sighting.torso, 2.0) * height
        cv2.fillConvexPoly(canvas, cv2.convexHull(places[TRUNK]), _PAINT)
        cv2.polylines(canvas, list(places[np.array(BONES)]), False, _PAINT, math.ceil(0.3 * torso))
        cv2.circle(canvas, places[Joint.HEAD].tolist(), math.ceil(0.4 * torso), _PAINT, cv2.FILLED)
    return canvas


class EmptyRoom:
    """Nobody comes in without changing the picture, and comparing thumbnails costs far less than the detector."""

    def __init__(self) -> None:
        self._thumbnail: np.ndarray | None = None  # at the last change
        self._changed_at = self._searched_at = -math.inf

    def is_worth_a_search(self, frame: Frame) -> bool:
        sampled = cv2.cvtColor(cv2.resize(frame.image, (_CELLS * _SAMPLES,) * 2), cv2.COLOR_RGB2GRAY)
        thumbnail = cv2.resize(sampled, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
        if self._thumbnail is None or cv2.absdiff(thumbnail, self._thumbnail).max() > _CHANGE:
            self._thumbnail, self._changed_at = thumbnail, frame.time
        if frame.time - self._changed_at >= SETTLING and frame.time - self._searched_at < STILL_INTERVAL:
            return False
        self._searched_at = frame.time
        return True
