"""The part of a picture in which newcomers are looked for: all but the people who are already followed."""

import math
from collections.abc import Sequence

import numpy as np

from gcnformer.capture.frame import Image
from gcnformer.capture.opencv import cv2
from gcnformer.capture.tracking import TRUNK, Sighting
from gcnformer.skeleton.layout import BONES, Joint

_PAINT = (128, 128, 128)
_CELLS = 32  # along each side of a thumbnail
_SAMPLES = 6  # along each side of a cell, whose mean evens out a camera's noise
_WIDEST = 4.0  # width over height of the canvas that bodies are drawn on
_CHANGE = 10  # levels of 255, in any colour of any cell


def painted_out(image: Image, sightings: Sequence[Sighting]) -> Image:
    """Cover bodies rather than their boxes, so that someone who stands close by stays in view."""
    return _paint(image.copy(), sightings) if sightings else image


class Scenery:
    """A thumbnail of a picture, which tells whether a later one could show the detector anything new."""

    def __init__(self, image: Image) -> None:
        self._aspect = min(image.shape[1] / image.shape[0], _WIDEST)
        self._cells = _cells(cv2.resize(image, (_CELLS * _SAMPLES,) * 2))

    def differs(self, earlier: Scenery, sightings: Sequence[Sighting]) -> bool:
        height = _CELLS * _SAMPLES
        covered = _cells(_paint(np.zeros((height, math.ceil(height * self._aspect)), np.uint8), sightings))
        near = cv2.dilate(covered, np.ones((3, 3), np.uint8))  # clothes and hair reach beyond the paint
        return bool((cv2.absdiff(self._cells, earlier._cells)[near == 0] > _CHANGE).any())


def _cells(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)


def _paint(canvas: Image, sightings: Sequence[Sighting]) -> Image:
    height, width = canvas.shape[:2]
    for sighting in sightings:
        places = (sighting.skeleton.points[:, :2].clip(-4, 5) * (width, height)).astype(np.int32)
        torso = min(sighting.torso, 2.0) * height
        cv2.fillConvexPoly(canvas, cv2.convexHull(places[TRUNK]), _PAINT)
        cv2.polylines(canvas, list(places[np.array(BONES)]), False, _PAINT, math.ceil(0.3 * torso))
        cv2.circle(canvas, places[Joint.HEAD].tolist(), math.ceil(0.4 * torso), _PAINT, cv2.FILLED)
    return canvas
