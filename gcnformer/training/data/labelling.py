"""From a data set's clips to labelled takes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from gcnformer.datasets.clip import Clip
from gcnformer.model.config import DEFAULT_ACTIONS, FALL, IDLE
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.training.data import cues
from gcnformer.training.data.actions import action_of, is_held_out
from gcnformer.training.data.body import JOINTS, TORSO, from_sensor
from gcnformer.training.data.signals import FPS, Flags, length, smooth
from gcnformer.training.data.take import MIXED, NO_FALL, Take, allowing, exactly

_LEVEL_ALREADY = ("cmu", "hdm05")
_SHORTEST = 0.5  # seconds
_WAY_BACK = {"sit down": "stand up", "stand up": "sit down"}


def label(clip: Clip) -> Iterator[Take]:
    """The takes in a clip: none if it is left out, or if its action cannot be found in it."""
    action = action_of(clip.dataset, clip.action)
    if action is None or clip.times[-1] < _SHORTEST:
        return
    times = np.arange(0, clip.times[-1], 1 / FPS)
    takes = []
    for joints in clip.bodies:
        if clip.aspect is None:
            steady = PchipInterpolator(clip.times, joints)(times)
            points = body = from_sensor(smooth(steady, 0.1), level=clip.dataset not in _LEVEL_ALREADY)
        else:
            points = joints[np.searchsorted(clip.times, times + 0.5 / FPS, side="right") - 1]
            if (points[:, Joint.HEAD, 2] > 0).sum() < _SHORTEST * FPS:
                return
            body = _flat_body(points, clip.aspect)
        shown, labels = _labels(clip, action, body)
        if shown in DEFAULT_ACTIONS[1:] and exactly(labels, shown).sum() < FPS // 4:
            if clip.aspect is None or shown == FALL:
                continue
            shown, labels[:] = MIXED, NO_FALL  # real video is too scarce to drop
        takes.append(Take(clip.dataset, shown, points, labels, clip.aspect, is_held_out(clip), clip.name))
    if action != IDLE:  # of two people, only one kicks or punches
        takes = sorted(takes, key=lambda take: _effort(take.points))[-1:]
    yield from takes
    if action == MIXED:
        yield from (piece for take in takes for piece in _pieces(take, clip))


def _pieces(take: Take, clip: Clip) -> Iterator[Take]:
    """Each action of a continuous take, with what leads up to it."""
    for description, start, end in clip.spans:
        frames = slice(max(0, int((start - 3) * FPS)), int((end + 1) * FPS))
        if (action := action_of(clip.dataset, description)) and exactly(take.labels[frames], action).any():
            yield replace(take, kind=action, points=take.points[frames], labels=take.labels[frames])


def _labels(clip: Clip, action: str, body: Floats) -> tuple[str, Flags]:
    labels = cues.background(body)
    if action == MIXED or (clip.dataset == "cmu" and action in ("jumping jack", "drink")):
        labels[:] = NO_FALL  # there is more in these recordings than their description says
    if clip.spans:
        _mark_spans(labels, clip, body)
    elif action in cues.CUES:
        # A picture does not show how fast someone comes closer, but these clips are cut to their action.
        cut_to_action = clip.aspect is not None and action in ("walk", "run")
        during = np.ones(len(body), bool) if cut_to_action else cues.CUES[action](body)
        if action == "wave" and during.any() and cues.both_hands_up(body, during):
            action = "wave both hands"
        way_back = _WAY_BACK.get(action)
        if action not in ("walk", "run"):  # these takes hold all sorts of things
            # The way into an action is no other action, though rising from a squat may resemble a jump.
            labels[(labels != NO_FALL).any(axis=1)] &= allowing(IDLE, "walk", "run", action, way_back or action)
        if way_back:
            cues.mark(labels, cues.CUES[way_back](body), way_back)
        cues.mark(labels, during, action, doubt=0.8 if action in ("throw", "punch") else 0.4)
    return action, labels


def _mark_spans(labels: Flags, clip: Clip, body: Floats) -> None:
    times = np.arange(len(labels)) / FPS
    for description, start, end in clip.spans:
        inside = (times >= start) & (times <= end)
        action = FALL if description == FALL else action_of(clip.dataset, description)
        if action == FALL:
            cues.mark_fall(labels, start, end)
        elif action and inside.sum() > 2:
            inside[inside] = cues.CUES[action](body[inside])
            cues.mark(labels, inside, action)


def _flat_body(points: Floats, aspect: float) -> Floats:
    """What a picture shows of a body, in metres, for the cues that need no depth."""
    found = np.flatnonzero(points[:, Joint.HEAD, 2] > 0)
    flat = points[found[np.searchsorted(found, np.arange(len(points))).clip(max=len(found) - 1)]] * (aspect, -1, 0)
    torso = np.percentile(length(flat[:, Joint.SPINE_SHOULDER] - flat[:, Joint.SPINE_BASE]), 75)
    body = smooth(flat[:, JOINTS] * TORSO / torso, 0.15)
    body[..., 1] -= np.median(body[..., 1].min(axis=1))
    return body


def _effort(points: Floats) -> float:
    """How fast the fastest point ever moves."""
    return float(length(smooth(np.diff(points, axis=0), 0.2)).max())
