"""A 3D body whose points sit where MediaPipe finds them, so that no sensor's anatomy can stand in for an action.

A body is (frames, 18, 3) in metres, y up, with the floor at 0. Facing +z, its left is +x. Pairs are left, then right.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from gcnformer.skeleton.landmarks import LANDMARK_COUNT
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.training.data.signals import Random, ease, length, unit

POINTS = 18
HEAD, NOSE = 0, 1
SHOULDERS, ELBOWS, WRISTS, FINGERS, HIPS, KNEES, ANKLES, TOES = (slice(i, i + 2) for i in range(2, POINTS, 2))
ARMS, LEGS = slice(2, 10), slice(10, POINTS)
OTHER_SIDE = np.array([HEAD, NOSE, *(index ^ 1 for index in range(2, POINTS))])
UP = np.array([0.0, 1.0, 0.0])

TORSO, NECK, FACE = 0.5, 0.2, 0.115
HALF_SHOULDERS, UPPER_ARM, FOREARM, HAND = 0.175, 0.275, 0.25, 0.09
HALF_HIPS, THIGH, SHIN, FOOT = 0.1, 0.4, 0.39, 0.16
ANKLE_HEIGHT = 0.08

# Bone i ends at point i. Two more points stand behind the 18: the chest, which has a bone, and the pelvis.
_CHEST, _PELVIS = POINTS, POINTS + 1
_PARENTS = [_CHEST, HEAD, _CHEST, _CHEST, *range(2, 8), _PELVIS, _PELVIS, *range(10, 16), _PELVIS]
_PAIRS = [HALF_SHOULDERS, UPPER_ARM, FOREARM, HAND, HALF_HIPS, THIGH, SHIN, FOOT]
_LENGTHS = np.array([NECK, FACE, *np.repeat(_PAIRS, 2), TORSO], np.float32)
_VARIATION = np.array([0.18, 0.15, 0.09, 0.06, 0.06, 0.25, 0.12, 0.08, 0.08, 0.2, 0.07])
_KIND = np.array([0, 1, *np.repeat(range(2, 10), 2), 10])
_TREE = np.eye(POINTS + 2)[: POINTS + 1] - np.eye(POINTS + 2)[_PARENTS]
_TO_POINTS = np.linalg.inv(_TREE[:, :_PELVIS])[:POINTS].astype(np.float32)  # from bones, with the pelvis at 0
_TO_BONES = (_TREE @ np.vstack([np.eye(POINTS), *(np.eye(POINTS)[p].mean(axis=0) for p in (SHOULDERS, HIPS))])).astype(
    np.float32
)

_LIMBS = ("SHOULDER", "ELBOW", "WRIST", "HAND_TIP", "HIP", "KNEE", "ANKLE", "FOOT")
JOINTS = [Joint.HEAD, Joint.HEAD, *(Joint[f"{side}_{limb}"] for limb in _LIMBS for side in ("LEFT", "RIGHT"))]


def chest(body: Floats) -> Floats:
    return (body[:, 2] + body[:, 3]) / 2


def pelvis(body: Floats) -> Floats:
    return (body[:, 10] + body[:, 11]) / 2


def forward(body: Floats) -> Floats:
    """Where the chest points."""
    return unit(np.cross(body[:, 2] - body[:, 3], chest(body) - pelvis(body)))


def resize(body: Floats, rng: Random | None = None) -> Floats:
    """The same motion with standard proportions or, given `rng`, with random ones."""
    lengths = _LENGTHS if rng is None else _LENGTHS * np.exp(rng.normal(0, _VARIATION))[_KIND].astype(np.float32)
    resized: Floats = _TO_POINTS @ (unit(_TO_BONES @ body) * lengths[:, None]) + pelvis(body)[:, None]
    resized[..., 1] += (body[..., 1].min(axis=1) - resized[..., 1].min(axis=1))[:, None]  # stay on the floor
    _keep_contacts(body, resized)
    return resized


def _keep_contacts(original: Floats, resized: Floats) -> None:
    """A hand that was at the head, or at the other hand, stays there. Other proportions would leave it in mid-air."""
    for partner, share, near in (([HEAD, HEAD], 1.0, 0.42), ([9, 8], 0.5, 0.38)):
        before, after = (body[:, FINGERS] - body[:, partner] for body in (original, resized))
        move_hands(resized, share * ease((near - length(before)) / 0.15)[..., None] * (before - after))


def move_hands(body: Floats, shift: Floats) -> None:
    """By (frames, 2, 3). The elbows go part of the way."""
    for part, share in ((ELBOWS, 0.4), (WRISTS, 1), (FINGERS, 1)):
        body[:, part] += share * shift


def from_sensor(joints: Floats, level: bool) -> Floats:
    """A body from a depth camera's or a motion capture system's (frames, 25, 3) joints."""
    body = _upright(joints[:, JOINTS]) if level else joints[:, JOINTS]
    ahead = forward(body)
    crown = unit(body[:, HEAD] - chest(body))
    body[:, NOSE] = body[:, HEAD] + unit(ahead - crown * (ahead * crown).sum(axis=-1, keepdims=True)) - 0.15 * crown
    # Sensors' hands are noisy or missing, and some have no toes.
    forearms = unit(body[:, WRISTS] - body[:, ELBOWS])
    body[:, FINGERS] = body[:, WRISTS] + 0.5 * (body[:, FINGERS] - body[:, WRISTS]) + 0.05 * forearms
    shins = unit(body[:, ANKLES] - body[:, KNEES])
    toes = np.cross(shins, unit(body[:, 10] - body[:, 11])[:, None]) + 0.45 * shins
    body[:, TOES] = body[:, ANKLES] + 0.3 * (body[:, TOES] - body[:, ANKLES]) + 0.1 * toes
    body[..., 1] -= np.percentile(body[..., 1].min(axis=1), 20) - 0.02
    body[..., ::2] -= pelvis(body)[0, ::2]
    return resize(body.astype(np.float32))


def _upright(body: Floats) -> Floats:
    """Undo the sensor's tilt, judged by the frames in which the person stands straight."""
    ankles, knees = body[:, ANKLES].mean(axis=1), body[:, KNEES].mean(axis=1)
    axis = chest(body) - ankles
    along_body = length(chest(body) - pelvis(body)) + length(pelvis(body) - knees) + length(knees - ankles)
    standing = (length(axis) > 0.96 * along_body) & (unit(axis)[:, 1] > 0.85)
    if standing.sum() < 3:
        return body
    up = np.median(unit(axis[standing]), axis=0) * (0, 1, 1)  # sensors are tilted, but seldom rolled
    return np.asarray(body @ Rotation.align_vectors(UP, up)[0].as_matrix().T)


def _landmark_mix() -> Floats:
    """(33, 18): MediaPipe's landmarks as blends of a body's points."""
    point = np.eye(POINTS, dtype=np.float32)
    thumbs = 0.7 * point[FINGERS] + 0.3 * point[WRISTS]
    face = [point[NOSE]] * 7 + [point[HEAD]] * 2 + [point[NOSE]] * 2
    mix = np.vstack([*face, point[2:10], point[FINGERS], thumbs, point[10:16], point[ANKLES], point[TOES]])
    assert len(mix) == LANDMARK_COUNT
    return mix


LANDMARK_MIX = _landmark_mix()
