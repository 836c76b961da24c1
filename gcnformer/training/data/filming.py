"""From a take to what the app would have in its buffer, differently every time."""

from dataclasses import dataclass, replace

import numpy as np

from gcnformer.model.config import DEFAULT_ACTIONS, FALL, IDLE
from gcnformer.skeleton.layout import MIRRORED, Floats, Joint
from gcnformer.skeleton.pose import seen
from gcnformer.skeleton.window import Track
from gcnformer.training.data import body as anatomy
from gcnformer.training.data.camera import Camera, Framing, hands_in_view, in_view, place_camera, show_hands
from gcnformer.training.data.noise import estimate
from gcnformer.training.data.signals import (
    FPS,
    Flags,
    Random,
    length,
    log_uniform,
    sample,
    smooth,
    velocity,
    wander,
    widen,
)
from gcnformer.training.data.take import LEAVING, LYING, MIXED, Take, allowing, exactly
from gcnformer.training.synthetic.takes import SOURCE as PROCEDURAL

ONE_HANDED = ("wave", "drink", "phone call", "punch", "throw")
TWO_HANDED = ("wave both hands", "clap")
AT_A_DESK = (*ONE_HANDED, *TWO_HANDED, "sit down", "stand up")
_REPEATED = ("wave", "wave both hands", "clap", "squat", "punch", "kick", "jump", "phone call")
_NEVER_STILL = ("wave", "wave both hands", "clap", "punch", "throw", "kick", "jump", "sit down", "stand up")
_CAMERA_TRIES = 4
_ARMS = {
    Joint[f"{side}_SHOULDER"]: [Joint[f"{side}_{part}"] for part in ("ELBOW", "WRIST", "HAND", "HAND_TIP", "THUMB")]
    for side in ("LEFT", "RIGHT")
}

# How often an action is filmed at a desk, from the waist up, and across a room.
_FRAMINGS = (
    dict.fromkeys((*DEFAULT_ACTIONS, MIXED), (0.0, 0.2, 0.8))
    | dict.fromkeys((*ONE_HANDED, *TWO_HANDED), (0.45, 0.22, 0.33))
    | dict.fromkeys(("sit down", "stand up"), (0.2, 0.15, 0.65))
    | dict.fromkeys(("walk", "bend"), (0.1, 0.2, 0.7))
    | {IDLE: (0.45, 0.2, 0.35), "jumping jack": (0.1, 0.3, 0.6), "kick": (0, 0, 1), FALL: (0, 0, 1)}
    | {LYING: (0, 0.1, 0.9), LEAVING: (0.6, 0.3, 0.1)}
)
# How often someone who is not at a desk faces the camera on purpose.
_FACING = dict.fromkeys((*ONE_HANDED, *TWO_HANDED, "jumping jack"), 0.75) | {IDLE: 0.55, "walk": 0.4}
# How often someone at a desk minds that their hands are in the picture.
_SHOWING = dict.fromkeys(("wave", *TWO_HANDED), 0.85) | {"punch": 0.6, IDLE: 0.4}


@dataclass(frozen=True, eq=False)
class Footage:
    """What a camera and MediaPipe made of a take."""

    times: Floats
    points: Floats  # (frames, 25, 3) `Skeleton.points`, all 0 where nobody was found
    aspect: float
    labels: Flags  # at `FPS`, whatever the camera's rate

    @property
    def track(self) -> Track:
        return Track.from_picture(self.times, self.points, self.aspect)


def film(rng: Random, take: Take, framing: Framing | None = None, *, as_recorded: bool = False) -> Footage:
    take = take if as_recorded else _retime(rng, take)
    if take.aspect is None:
        body, camera, labels = stage(rng, take, framing)
        points, present = estimate(rng, body, camera)
        # Falling and standing up take people out of sight, and go on there.
        vanishing = labels[:, DEFAULT_ACTIONS.index(FALL)] | (exactly(labels, "stand up") & widen(present, 1.0))
        labels[~widen(present, 0.3) & ~vanishing] = allowing(IDLE)
        labels[~widen(points[:, Joint.HEAD, 2] > 0, 0.3) & ~vanishing] |= allowing(IDLE)
        aspect = camera.aspect
    else:
        points, labels, aspect = _reframe(rng, take), take.labels, take.aspect

    points[..., 2] **= log_uniform(rng, 0.6, 1.7)  # how sure MediaPipe is depends on the scene, not on the action
    if rng.random() < 0.1:  # held in a hand
        points[..., :2] += log_uniform(rng, 0.002, 0.02) * wander(rng, len(points), rng.uniform(0.3, 1.5), 1, 2)
    if rng.random() < 0.5:
        points = points[:, MIRRORED] * np.array([-1, 1, 1], np.float32) + np.array([1, 0, 0], np.float32)
    # Landmark files seldom say what shape their picture had, and are read as 4:3.
    aspect = (4 / 3 if rng.random() < 0.3 else aspect) * float(np.exp(rng.normal(0, 0.07)))
    fps = FPS if rng.random() < 0.35 else rng.uniform(8, FPS)
    kept = np.unique(np.arange(0, len(points) - 0.5, FPS / fps).round().astype(int))
    return Footage(kept / FPS, points[kept], aspect, labels)


def stage(rng: Random, take: Take, framing: Framing | None = None) -> tuple[Floats, Camera, Flags]:
    """Give a 3D take to a random body and camera. The labels are those that are fair from there."""
    body = anatomy.resize(take.points, rng)
    if take.source != PROCEDURAL:  # sensors do not track the gaze, and freeze when they lose someone
        body[:, anatomy.NOSE] += wander(rng, len(body), 0.3, 3) * np.float32(rng.uniform(0.005, 0.04))
        body += wander(rng, len(body), 0.3, 1, 3) * np.float32(rng.uniform(0, 0.012)) * (1, 0.3, 1)
    shown = take.action
    active = exactly(take.labels, shown)
    moments = np.flatnonzero(active) if active.any() else np.arange(len(body))
    framing = framing or list(Framing)[rng.choice(len(Framing), p=_FRAMINGS[take.kind])]
    if framing is Framing.DESK and shown in ("sit down", "stand up", "bend"):  # set up for someone seated, or upright
        moments = moments[-1:] if shown == "sit down" else (moments[:1] - FPS // 2).clip(0)
    elif take.kind == LEAVING:  # set up for where they stay
        moments = np.arange(len(body))[[0 if exactly(take.labels[:FPS], IDLE).all() else -1]]
    elif take.kind == LYING:
        moments = np.array([velocity(anatomy.chest(body)[:, 1], 1.0).argmin()])
    facing = 0.92 if framing is Framing.DESK else _FACING.get(shown, 0.3)
    # Idle hands are shown too, or a hand in view would stand for an action.
    showing = framing is Framing.DESK and active.any() and rng.random() < _SHOWING.get(take.kind, 0)
    both = shown in TWO_HANDED or (shown in (IDLE, "punch") and rng.random() < 0.6)
    for _ in range(_CAMERA_TRIES):
        camera = place_camera(rng, body, int(rng.choice(moments)), framing, facing)
        staged = show_hands(rng, body, camera, active, both) if showing else body
        labels = _fair_labels(take.labels, camera.project(staged), framing)
        if exactly(labels, shown).sum() >= min(0.6 * active.sum(), FPS):
            break
    return staged, camera, labels


def _fair_labels(labels: Flags, projected: Floats, framing: Framing) -> Flags:
    """An action that the camera can hardly see may be called idle, and one that it cannot see must be."""
    labels = labels.copy()
    visible, hands = in_view(projected), hands_in_view(projected)
    upper_hand = projected[:, anatomy.WRISTS, 1].argmin(axis=1)
    evidence = {
        **dict.fromkeys(ONE_HANDED, hands[np.arange(len(hands)), upper_hand]),
        **dict.fromkeys(TWO_HANDED, hands.all(axis=1)),
        "kick": visible[:, anatomy.KNEES].any(axis=1),
        **dict.fromkeys(("jump", "squat", "run", "walk", "bend"), visible[:, anatomy.SHOULDERS].any(axis=1)),
    }
    for action, shows in evidence.items():
        if (during := labels[:, DEFAULT_ACTIONS.index(action)]).any():
            share = smooth(shows.astype(float), 1.0)
            too_close = framing is Framing.DESK and action not in AT_A_DESK
            labels[during & ((share < 0.35) | too_close)] |= allowing(IDLE, *["wave"] * (action == "wave both hands"))
            if action != "wave both hands":
                labels[during & (share < 0.03), DEFAULT_ACTIONS.index(action)] = False
    return labels


def _retime(rng: Random, take: Take) -> Take:
    """Change a recording's pace. Short ones also repeat their action, and rest before and after it."""
    paced_by_nature = take.kind in ("walk", "run", FALL, LYING)
    if take.source == PROCEDURAL and (paced_by_nature or rng.random() < 0.75):
        return take
    frames = np.arange(len(take.points), dtype=float)
    if len(frames) > 14 * FPS:
        active = np.flatnonzero(exactly(take.labels, take.action))
        middle = int(np.clip(rng.choice(active if len(active) else frames), 7 * FPS, len(frames) - 5 * FPS))
        frames = frames[middle - 7 * FPS : middle + 5 * FPS]
    elif take.aspect is None and take.source != PROCEDURAL:
        active = np.flatnonzero(exactly(take.labels, take.action)) if take.action in _REPEATED else frames[:0]
        if len(active) and active[-1] - active[0] < 3 * FPS and rng.random() < 0.6:
            forth = frames[active[0] : active[-1] + 1]
            again = np.tile(np.concatenate([forth[::-1], forth]), rng.integers(1, 3))
            frames = np.concatenate([frames[: active[-1]], again, frames[active[-1] :]])
        hips = anatomy.pelvis(take.points)
        still = (length(hips[[6, -1]] - hips[[0, -7]]) * FPS / 6 < 0.3) & (take.kind not in ("walk", "run"))
        before, after = rng.integers(3 * FPS, size=2) * still
        frames = np.pad(frames, (before, after // 3 + FPS * still[1]), mode="edge")
    if take.kind == IDLE and take.aspect is not None and exactly(take.labels, IDLE).all() and rng.random() < 0.4:
        frames = frames[::-1]  # real idle is scarce, and backwards it is just as idle
    pace = log_uniform(rng, 0.85, 1.2) if paced_by_nature else log_uniform(rng, 0.65, 1.35)
    frames = sample(frames, np.arange(0, len(frames) - 1, pace))
    nearest = frames.round().astype(int)
    points = sample(take.points, frames) if take.aspect is None else take.points[nearest]
    labels = take.labels[nearest]
    if take.action in _NEVER_STILL:  # a clip may begin or end in mid-action, but a frozen pose is not that action
        frozen = np.gradient(frames) == 0
        labels[frozen] |= allowing(IDLE)
        labels[~widen(~frozen, 0.7)] = allowing(IDLE)
    return replace(take, points=points, labels=labels)


def _reframe(rng: Random, take: Take) -> Floats:
    """Real landmarks, a little turned and shaken. Idle ones are also cropped as a closer camera would."""
    assert take.aspect is not None
    points = take.points.copy()
    points[..., 2] *= seen(points)
    found = points[points[:, Joint.HEAD, 2] > 0]
    if not len(found):
        return points
    square = np.array([take.aspect, 1])
    centre = np.median(found[:, Joint.SPINE_SHOULDER, :2], axis=0)
    torso = np.median(
        np.linalg.norm((found[:, Joint.SPINE_BASE, :2] - found[:, Joint.SPINE_SHOULDER, :2]) * square, axis=1)
    )
    zoom, destination = 1.0, centre
    if take.kind == IDLE and rng.random() < 0.6:
        zoom, destination = max(1, rng.uniform(0.3, 0.8) / torso), rng.uniform((0.35, 0.45), (0.65, 0.8))
    angle = rng.normal(0, 0.05)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    for shoulder, arm in _ARMS.items():  # other people's arms
        points[:, arm, :2] += (points[:, arm, :2] - points[:, [shoulder], :2]) * rng.normal(0, 0.1, 2)
    place = (points[..., :2] - centre) * square + torso * rng.uniform(0, 0.03) * wander(
        rng, len(points), 0.1, len(Joint), 2
    )
    points[..., :2] = place @ turn * zoom / square + destination
    return points
