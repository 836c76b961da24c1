"""When, within a recording that is known to show an action, the action happens.

These rules only label training data: the stillness around an action has to be idle, and most sets do not mark it.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gcnformer.model.config import IDLE
from gcnformer.skeleton.layout import Floats
from gcnformer.training.data.body import HEAD, HIPS, KNEES, LEGS, SHOULDERS, WRISTS, chest, pelvis
from gcnformer.training.data.signals import FPS, Flags, bridge, length, smooth, unit, velocity, widen
from gcnformer.training.data.take import allowing


def _high(signal: Floats, share: float, least_range: float = 0.1) -> Flags:
    """Where the signal is above this share of its range."""
    low, high = signal.min(), signal.max()
    return np.asarray((signal > low + share * (high - low)) & (high - low > least_range))


def _hand_heights(body: Floats) -> Floats:
    return body[:, WRISTS, 1] - chest(body)[:, 1:2]


def _hand_speed(body: Floats) -> Floats:
    return np.asarray(length(velocity(body[:, WRISTS] - chest(body)[:, None])).max(axis=1))


def _tilt(body: Floats) -> Floats:
    """Degrees between the trunk and the vertical."""
    return np.asarray(np.degrees(np.arccos(unit(chest(body) - pelvis(body))[:, 1].clip(-1, 1))))


def _travel_speed(body: Floats) -> Floats:
    return length(velocity(pelvis(body)[:, ::2], 0.8))


def _on_feet(body: Floats) -> Flags:
    return np.asarray((body[:, HIPS, 1] - body[:, KNEES, 1]).max(axis=1) > 0.2)


def _airborne(body: Floats) -> Flags:
    height = pelvis(body)[:, 1]
    return widen(velocity(height) > 0.75, 0.35) & widen(height > np.median(height) + 0.07, 0.35)


def _waving(body: Floats) -> Flags:
    return bridge(_hand_heights(body).max(axis=1) > -0.1, 0.9) & widen(_hand_speed(body) > 0.25, 0.4)


def _clapping(body: Floats) -> Flags:
    together = length(body[:, 6] - body[:, 7]) < 0.3
    return bridge(widen(together & (_hand_heights(body).min(axis=1) > -0.33), 0.2), 1.0)


def _hand_at_head(body: Floats) -> Flags:
    distance = smooth(length(body[:, WRISTS] - body[:, HEAD, None]).min(axis=1), 0.2)
    return bridge(distance < np.minimum(distance.min() + 0.09, 0.4), 0.5)


def _punching(body: Floats) -> Flags:
    """From the first outstretched arm: a wind-up could still become anything."""
    reach = (length((body[:, WRISTS] - body[:, SHOULDERS])[..., ::2]) * (_hand_heights(body) > -0.2)).max(axis=1)
    return bridge(widen(_hand_speed(body) > 1.1, 0.25) & widen(reach > np.maximum(0.3, 0.8 * reach.max()), 0.15), 1.2)


def _throwing(body: Floats) -> Flags:
    raised = widen(_hand_heights(body).max(axis=1) > 0, 0.15)
    release = np.argmax(_hand_speed(body) * raised * (velocity(_hand_heights(body).max(axis=1)) < 0))
    return np.asarray(np.abs(np.arange(len(body)) - release - 0.25 * FPS) < 0.5 * FPS) & raised.any()


def _kicking(body: Floats) -> Flags:
    lift = smooth(np.abs(body[:, 14, 1] - body[:, 15, 1]), 0.1)
    return bridge(widen(_high(lift, 0.55, least_range=0.2), 0.3), 0.8)


def _jacks(body: Floats) -> Flags:
    spread = (_hand_heights(body).min(axis=1) > 0.15) & (length(body[:, 14] - body[:, 15]) > 0.4)
    return bridge(widen(spread & widen(velocity(pelvis(body)[:, 1]) > 0.6, 0.3), 0.3), 1.0)


def _changing_height(body: Floats, direction: int) -> Flags:
    """From where the hips leave one level, standing or seated, to where they reach the other."""
    height = direction * smooth(pelvis(body)[:, 1], 0.2)
    before, after = ~_high(height, 0.2), _high(height, 0.85, least_range=0.15)
    moving = np.zeros(len(body), bool)
    for start, end in pairwise(np.flatnonzero(before | after)):
        if before[start] and after[end]:
            moving[max(start, end - 2 * FPS) : end + FPS // 4] = True
    return moving


def _travelling(body: Floats, speed: float) -> Flags:
    """Moving at this speed or, if the person never does, treading on the spot."""
    moving = _travel_speed(body) > speed
    steps = smooth(length(velocity(body[:, LEGS])).max(axis=1), 0.6)
    treading = steps > 0.35 * steps.max()
    return (moving if _travel_speed(body).max() > min(speed, 0.7) else treading) & _on_feet(body)


CUES: dict[str, Callable[[Floats], Flags]] = {
    "walk": lambda body: _travelling(body, 0.4),
    "run": lambda body: _travelling(body, 1.3),
    "jump": lambda body: bridge(_airborne(body), 0.6),
    "jumping jack": _jacks,
    "wave": _waving,
    "wave both hands": _waving,
    "clap": _clapping,
    "sit down": lambda body: _changing_height(body, -1),
    "stand up": lambda body: _changing_height(body, +1),
    "bend": lambda body: bridge(_high(_tilt(body), 0.5) & (_tilt(body).max() > 45), 0.5),
    "squat": lambda body: bridge(_high(-pelvis(body)[:, 1], 0.2), 1.2),
    "drink": _hand_at_head,
    "phone call": _hand_at_head,
    "punch": _punching,
    "kick": _kicking,
    "throw": _throwing,
}


def background(body: Floats) -> Flags:
    """Labels for motion that shows no named action: idle, or also what it resembles at the moment."""
    speed, lift = _travel_speed(body), velocity(pelvis(body)[:, 1], 0.4)
    lowering = widen(np.abs(lift) > 0.2, 0.5)
    labels = np.tile(allowing(IDLE), (len(body), 1))
    for resembles, actions in (
        (widen(speed > 0.2, 0.4), ["walk"]),
        (widen(speed > 1.2, 0.4), ["run"]),
        (widen(_airborne(body), 0.2), ["jump"]),
        (widen((_tilt(body) > 35) & (pelvis(body)[:, 1] > 0.3), 0.3), ["bend"]),
        (lowering, ["sit down", "stand up", "squat", "bend"]),
        (widen((np.abs(body[:, 14, 1] - body[:, 15, 1]) > 0.35) & _on_feet(body), 0.4), ["kick"]),
    ):
        labels[resembles] |= allowing(*actions)
    return labels


def mark(labels: Flags, during: Flags, action: str, doubt: float = 0.2) -> None:
    """Label these frames with the action, and allow it for `doubt` seconds on either side."""
    labels[widen(during, doubt)] |= allowing(action)
    labels[during] = allowing(action)


def mark_fall(labels: Flags, start: float, landing: float) -> None:
    """A fall cannot be told from bending or sitting until it is well under way, and is news for a moment after."""
    times = np.arange(len(labels)) / FPS
    labels[(times > start - 0.3) & (times < landing + 1.4)] |= allowing("fall", IDLE)
    labels[(times > max(start, landing - 0.35)) & (times < landing + 0.8)] = allowing("fall")


def both_hands_up(body: Floats, during: Flags) -> bool:
    return bool((_hand_heights(body)[during].min(axis=1) > -0.1).mean() > 0.5)
