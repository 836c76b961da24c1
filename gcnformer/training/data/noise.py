"""What MediaPipe does to a body: it jitters, lags, guesses, swaps sides, drops arms, and leaves ghosts behind."""

import numpy as np
from scipy.signal import lfilter

from gcnformer.skeleton.landmarks import to_joints
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.training.data import body as anatomy
from gcnformer.training.data.body import HEAD, LANDMARK_MIX, NOSE, OTHER_SIDE, POINTS, chest, pelvis
from gcnformer.training.data.camera import NEAREST, Camera, in_view
from gcnformer.training.data.signals import FPS, Flags, Random, bursts, length, log_uniform, sample, unit, wander

_TO_JOINTS = to_joints(LANDMARK_MIX)
_UNSTEADINESS = np.repeat([0.45, 0.6, 1.0, 1.3, 1.7, 0.8, 1.0, 1.3, 1.7], 2).astype(np.float32)[:, None]
_ARMS = ([4, 6, 8], [5, 7, 9])
_HANDS = [[Joint[f"{side}_{part}"] for side in ("LEFT", "RIGHT")] for part in ("WRIST", "HAND", "HAND_TIP", "THUMB")]
_LOWER_LEGS = slice(12, POINTS)
_LIMBS = [*range(4, 10), *range(12, POINTS)]


def estimate(rng: Random, body: Floats, camera: Camera) -> tuple[Floats, Flags]:
    """The `Skeleton.points` that MediaPipe might give, and the frames in which someone really is in view."""
    frames = len(body)
    projected = camera.project(body)
    inside = in_view(projected)
    present = inside[:, :4].any(axis=1) & (projected[:, HEAD, 2] > 2 * NEAREST)
    place = projected[..., :2].clip(-3, 4) * np.array([camera.aspect, 1], np.float32)
    torso = (anatomy.TORSO * camera.focal / chest(projected)[:, 2].clip(0.3))[:, None, None]

    hidden = _behind_trunk(body, camera) * np.float32(rng.uniform(0.3, 1))
    if rng.random() < 0.12:  # behind a table or a sofa
        hidden[:, _LOWER_LEGS if rng.random() < 0.6 else anatomy.LEGS] = rng.uniform(0.7, 1)
    edge = np.minimum(projected[..., :2], 1 - projected[..., :2]).min(axis=-1)
    visibility = (1 - hidden) * (0.6 + edge * rng.uniform(2.5, 7)).clip(0.02, 1)
    visibility[:, _LIMBS] *= 1 - rng.uniform(0, 0.25) * np.abs(wander(rng, frames, 0.4, len(_LIMBS)))

    lying = (unit(chest(body) - pelvis(body))[:, 1] < 0.5).astype(np.float32)
    doubt = 1 + 2.5 * np.maximum(hidden, ~inside) + lying[:, None] * rng.uniform(0, 3)
    over_face = length(place[:, anatomy.FINGERS] - place[:, NOSE, None]).min(axis=1, keepdims=True) < 0.35 * torso[:, 0]
    doubt[:, :4] += over_face * rng.uniform(0, 4)
    far = (0.2 / torso.mean()).clip(0.5, 1.6)
    jitter = log_uniform(rng, 0.002, 0.018) * far * rng.standard_normal(place.shape, dtype=np.float32)
    drift = log_uniform(rng, 0.004, 0.025) * far * wander(rng, frames, rng.uniform(0.5, 3), POINTS, 2)
    bias = rng.uniform(0.005, 0.03) * wander(rng, frames, 0.05, POINTS, 2)
    bias[:, 6:10] += np.tile(rng.uniform(0, 0.025) * wander(rng, frames, 0.7, 2, 2), (1, 2, 1))  # whole hands
    place += ((jitter + drift) * doubt[..., None] + bias) * _UNSTEADINESS * torso
    place[:, _LIMBS] += (hidden * rng.uniform(-0.3, 0.5))[:, _LIMBS, None].clip(0) * (place[:, OTHER_SIDE] - place)[
        :, _LIMBS
    ]

    _confuse_arms(rng, place, visibility, inside, torso)
    _swap_sides(rng, place, side_on=hidden[:, _LIMBS].mean(axis=1) > 0.08)
    # Lying bodies are hard to follow, and in some scenes so is anyone who is bent, crouched or seated.
    awkward = (lying > 0) | ((chest(body)[:, 1] < 1.1) & (rng.random() < 0.2) & inside[:, anatomy.KNEES].any(axis=1))
    found = _lose_track(rng, place, visibility, present, awkward, torso)

    visibility[:, :4] = 0.99
    place = _lagging(place, rng.uniform(0.35, 1))
    visibility = _lagging(visibility.clip(0, 1), rng.uniform(0.05, 0.12))
    joints = _TO_JOINTS @ np.concatenate([place, visibility[..., None]], axis=-1, dtype=np.float32)
    _shape_hands(rng, joints)
    joints[..., 0] /= camera.aspect
    return joints * found[:, None, None], present


def _lagging(values: Floats, pace: float) -> Floats:
    return np.asarray(values[0] + lfilter([pace], [1, pace - 1], values - values[0], axis=0))


def _behind_trunk(body: Floats, camera: Camera) -> Floats:
    """(frames, 18) from 0 to 1: how much of each limb's point the rest of the body hides."""
    sight = unit(pelvis(body) - camera.position)[:, None]
    offset = body - pelvis(body)[:, None]
    depth = (offset * sight).sum(axis=-1)
    across = length((offset - depth[..., None] * sight)[..., ::2])
    hidden = (depth * 7).clip(0, 1) * (1.6 - across * 4).clip(0, 1) * (body[..., 1] < chest(body)[:, 1:2] + 0.1)
    hidden[:, :4] = hidden[:, anatomy.HIPS] = 0
    hidden[:, _LOWER_LEGS] *= 0.6
    return np.asarray(hidden, np.float32)


def _confuse_arms(rng: Random, place: Floats, visibility: Floats, inside: Flags, torso: Floats) -> None:
    """Close up, an arm in view snaps out of the picture, and one out of view turns up in it.

    It is worst for a hand whose elbow is cut off, as nothing then ties it to a shoulder.
    """
    frames, true_place = len(place), place.copy()
    cut_off = 1 - inside[:, anatomy.ELBOWS].mean(axis=0)
    trouble = log_uniform(rng, 0.02, 0.5) * (rng.random() < 0.75) * (0.45 - 0.42 * inside[:, anatomy.HIPS].mean())
    seconds = log_uniform(rng, 0.06, 0.3)
    dropped = [bursts(rng, frames, trouble * (1 + 1.2 * share) / seconds, seconds) for share in cut_off]
    for side, (arm, other) in enumerate((_ARMS, _ARMS[::-1])):
        shoulder = place[:, 2 + side, None]
        place[:, arm[0]] += cut_off[side] * rng.uniform(0, 0.12) * torso[:, 0] * wander(rng, frames, 1.5, 2)
        hanging = shoulder + torso * (np.array([[0, 0.55], [0, 1], [0, 1.15]]) + rng.normal(0, 0.12, 2))
        pull = dropped[side] * (rng.uniform(0.5, 1.3) + 0.3 * wander(rng, frames, 4)).clip(0, 1)
        place[:, arm] += pull[:, None, None] * (hanging - place[:, arm])
        visibility[:, arm] *= (1 - 0.85 * pull[:, None]) * (1 - cut_off[side] * rng.uniform(0, 0.75) ** 2)

        invented = bursts(rng, frames, 4 * trouble, 0.2) | (dropped[1 - side] & (rng.random() < 0.35))
        invented &= ~inside[:, arm[1]]
        if inside[:, other[1]].mean() > 0.3 and rng.random() < 0.5:
            guess = true_place[:, other[1:]]
        else:  # somewhere about the shoulder or the neck
            guess = shoulder + rng.uniform(-0.3, 0.7) * (place[:, NOSE, None] - shoulder) + torso * [[0, 0], [0, -0.12]]
        guess = guess + torso * (rng.uniform(0.04, 0.18) * wander(rng, frames, 3, 1, 2) + rng.normal((0, 0.06), 0.09))
        place[:, arm[1:]] = np.where(invented[:, None, None], guess, place[:, arm[1:]])
        visibility[np.ix_(invented, arm)] = 0.8
        visibility[:, arm] = visibility[:, arm].clip(rng.uniform(0, 0.35) ** 1.3)


def _shape_hands(rng: Random, joints: Floats) -> None:
    """A body's hand is a line. MediaPipe's has a breadth, which would tell real landmarks from simulated ones."""
    place = joints[..., 0] + 1j * joints[..., 1]  # so that a product turns and scales
    wrists = place[:, _HANDS[0]]
    size, bend, breadth = np.moveaxis(
        rng.normal((-0.12, 0, 0), (0.15, 0.2, 0.22), (2, 3))
        + rng.uniform(0.03, 0.2) * wander(rng, len(joints), log_uniform(rng, 0.3, 3), 2, 3),
        -1,
        0,
    )
    knuckles = (place[:, _HANDS[2]] - wrists) * np.exp(size + 1j * bend)
    for joint, share in zip(_HANDS[1:], (2 / 3, 1.1 + 1j * breadth, 0.8 + 1.5j * breadth), strict=True):
        shaped = wrists + knuckles * share
        joints[:, joint, 0], joints[:, joint, 1] = shaped.real, shaped.imag


def _swap_sides(rng: Random, place: Floats, side_on: Flags) -> None:
    rate = log_uniform(rng, 0.02, 0.6)
    for part, how_often, when in (
        (slice(None), 0.4, side_on),
        (_LOWER_LEGS, 2.0, side_on),
        (slice(4, 10), 0.1, np.True_),
    ):
        swapped = bursts(rng, len(place), rate * how_often, 0.15) & when
        place[swapped, part] = place[swapped][:, OTHER_SIDE][:, part]


def _lose_track(rng: Random, place: Floats, visibility: Floats, present: Flags, awkward: Flags, torso: Floats) -> Flags:
    """Garble the frames in which MediaPipe follows the wrong thing, and give those in which it reports anyone."""
    frames = len(place)
    found = present & ~bursts(rng, frames, log_uniform(rng, 0.01, 0.5) * (rng.random() < 0.4), 0.15)
    garbled = bursts(rng, frames, 0.3 * (rng.random() < 0.2), 0.12)
    if awkward.any():
        low = np.roll(awkward, rng.integers(FPS // 2)) & awkward
        found &= ~(low & (bursts(rng, frames, 1.0, 0.4) if rng.random() < 0.4 else rng.random() < 0.3))
        garbled |= low & bursts(rng, frames, rng.uniform(0, 0.8), 0.2)
    source = np.arange(frames)
    if rng.random() < 0.12:  # vanishing alone is no sign of a fall
        lost_at = rng.integers(frames)
        found &= (source < lost_at) | (source > lost_at + rng.uniform(0.5, 4) * FPS)
        garbled |= (source < lost_at) & (source > lost_at - rng.uniform(-0.3, 0.4) * FPS)
    if present.any() and rng.random() < 0.5:  # a ghost stays where someone left
        last_present = np.maximum.accumulate(np.where(present, source, -1))
        ghost = ~present & (last_present >= 0) & (source - last_present < rng.exponential(2 * FPS))
        source = np.where(ghost, last_present, source)
        found, garbled = found | ghost, garbled | ghost
    if garbled.any():
        middle = place[source, :4].mean(axis=1, keepdims=True).clip(0.1, 0.9)
        angle = rng.normal(0, 0.6) + 0.3 * wander(rng, frames, 1.5)
        turn = np.stack([np.cos(angle), np.sin(angle), -np.sin(angle), np.cos(angle)], axis=1).reshape(-1, 2, 2)
        shape = (place[source] - place[source, :4].mean(axis=1, keepdims=True)) @ turn
        crumple = 0.2 * sample(rng.standard_normal((frames // 4 + 1, POINTS, 2)), np.arange(frames) / 4) * _UNSTEADINESS
        ghostly = middle + (shape + torso[source] * (crumple + rng.normal(0, 0.4, 2))) * rng.uniform(0.3, 0.9)
        place[garbled] = ghostly[garbled]
        visibility[garbled] = rng.uniform(0.1, 0.9, POINTS)
    return found
