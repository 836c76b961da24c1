"""Motion drawn as a mannequin and found again by MediaPipe, for landmarks with its real habits."""

from collections.abc import Iterator

import numpy as np

from gcnformer.datasets.videos import PoseFinder, main_person
from gcnformer.model.config import DEFAULT_ACTIONS, FALL, IDLE
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.training.data.body import WRISTS
from gcnformer.training.data.camera import Framing
from gcnformer.training.data.filming import ONE_HANDED, TWO_HANDED, stage
from gcnformer.training.data.sampler import TakePicker
from gcnformer.training.data.signals import FPS, Flags, length, smooth
from gcnformer.training.data.take import LEAVING, LYING, Take, allowing, exactly
from gcnformer.training.synthetic.mannequin import Look, draw

_ANYWHERE = (*DEFAULT_ACTIONS, IDLE, IDLE, IDLE, FALL, LYING, LEAVING) * 3
_CLOSE_UP = (*ONE_HANDED, *TWO_HANDED, "wave", "wave", "clap", IDLE, IDLE, IDLE, IDLE, LEAVING) * 5
_FOUND_WITHIN = 0.15  # of the picture
_FRAME_STEP = 2
_PICTURE_HEIGHT = 270


def render_takes(seed: int, motion: list[Take], finder: PoseFinder, close_up: bool) -> Iterator[Take]:
    """Takes of held-out motion are held out too."""
    source = "close-ups" if close_up else "rendered"
    rng = np.random.default_rng([seed, len(source)])
    picker = TakePicker(motion)
    for kind in _CLOSE_UP if close_up else _ANYWHERE:
        take = picker.pick(rng, kind)
        body, camera, labels = stage(rng, take, Framing.DESK if close_up else None)
        if not (active := np.flatnonzero(exactly(labels, take.action))).size:
            continue
        middle = active[0] if take.action != IDLE else len(body) // 2 - FPS
        start = max(0, middle - 2 * FPS)
        body, labels = body[start : start + 6 * FPS], labels[start : start + 6 * FPS]
        look = Look.random(rng)
        shots = range(0, len(body), _FRAME_STEP)
        pictures = ((shot / FPS, draw(body[shot], camera, look, _PICTURE_HEIGHT)) for shot in shots)
        found = main_person(list(finder.in_pictures(pictures)))
        present = found[..., 2].any(axis=1)
        if present.mean() < 0.4:
            continue
        # Back to FPS: halfway between two sightings, or else the earlier frame again.
        points = found.repeat(_FRAME_STEP, axis=0)[: len(body)]
        between = np.flatnonzero(present[:-1] & present[1:])
        points[between * _FRAME_STEP + 1] = (found[between] + found[between + 1]) / 2
        labels[~present.repeat(_FRAME_STEP)[: len(body)] & ~exactly(labels, FALL)] |= allowing(IDLE)
        if take.kind in (*ONE_HANDED, *TWO_HANDED):
            labels[~_finds_upper_hand(points, camera.project(body))] |= allowing(IDLE)
        yield Take(source, kind, points, labels, camera.aspect, motion[0].held_out)


def _finds_upper_hand(points: Floats, projected: Floats) -> Flags:
    """Whether MediaPipe mostly puts a wrist where the mannequin's is. It can lose a mannequin's arm for good."""
    wrists = projected[:, WRISTS, :2]
    upper = wrists[np.arange(len(wrists)), wrists[..., 1].argmin(axis=1), None]
    error = length(points[:, [Joint.LEFT_WRIST, Joint.RIGHT_WRIST], :2] - upper).min(axis=1)
    return smooth((error < _FOUND_WITHIN).astype(float), 1.0) > 0.4
