"""Draws a body as a mannequin that MediaPipe takes for a person."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gcnformer.skeleton.layout import Floats
from gcnformer.training.data.body import HEAD, NOSE, chest, pelvis
from gcnformer.training.data.camera import NEAREST, Camera
from gcnformer.training.data.signals import Random, unit

type Colour = tuple[int, ...]

_FINGERS = ((0.85, 1.0), (0.4, 1.9), (0.08, 2.05), (-0.24, 1.95), (-0.55, 1.65))  # where each ends, in palm lengths


@dataclass(frozen=True)
class Look:
    skin: Colour = (224, 172, 140)
    hair: Colour = (62, 42, 30)
    shirt: Colour = (38, 120, 165)
    trousers: Colour = (48, 54, 76)
    wall: Colour = (214, 210, 200)
    floor: Colour = (160, 138, 112)
    long_sleeves: bool = False
    open_hands: bool = False

    @classmethod
    def random(cls, rng: Random) -> Self:
        def colour(low: int, high: int) -> Colour:
            return tuple(rng.integers(low, high, 3).tolist())

        skin = _shade(cls.skin, rng.uniform(0.55, 1.08))
        return cls(
            skin,
            colour(15, 70),
            colour(20, 190),
            colour(20, 100),
            colour(175, 240),
            colour(110, 180),
            long_sleeves=rng.random() < 0.4,
            open_hands=rng.random() < 0.6,
        )


def _shade(colour: Colour, light: float) -> Colour:
    return tuple(min(255, int(channel * light)) for channel in colour)


def draw(pose: Floats, camera: Camera, look: Look, height: int) -> NDArray[np.uint8]:
    """One (18, 3) pose as an RGB picture."""
    width = 2 * round(height * camera.aspect / 2)
    picture = Image.new("RGB", (width, height), look.wall)
    pen = ImageDraw.Draw(picture)
    far_wall = camera.position * (1, 0, 1) + 7 * unit(camera.axes[2] * (1, 0, 1))
    pen.rectangle((0, float(np.clip(camera.project(far_wall)[1], 0, 1)) * height, width, height), look.floor)

    ends, radii, colours, nearer = zip(*_capsules(pose, look), strict=True)
    projected = camera.project(np.array(ends))  # (capsules, 2, 3)
    places = projected[..., :2] * (width, height)
    sizes = np.array(radii) * camera.focal * height / projected[..., 2].clip(NEAREST)
    for index in np.argsort(np.array(nearer) - projected[..., 2].mean(axis=1)):
        if projected[index, :, 2].min() > NEAREST:
            _draw_capsule(pen, places[index], sizes[index], colours[index])
    return np.asarray(picture)


def _draw_capsule(pen: ImageDraw.ImageDraw, ends: Floats, radii: Floats, colour: Colour) -> None:
    (x0, y0), (x1, y1) = ends.tolist()
    across = unit(np.array([y0 - y1, x1 - x0]))
    corners = np.concatenate([ends + across * radii[:, None], (ends - across * radii[:, None])[::-1]])
    pen.polygon(corners.ravel().tolist(), colour)
    for centre, radius in zip(ends.tolist(), radii.tolist(), strict=True):
        pen.circle(centre, radius, colour)


def _capsules(pose: Floats, look: Look) -> list[tuple[tuple[Floats, Floats], tuple[float, float], Colour, float]]:
    """Each part's two ends and radii, its colour, and how much nearer it counts when parts are sorted by depth."""
    top, base, head = chest(pose[None])[0], pelvis(pose[None])[0], pose[HEAD]
    gaze = unit(pose[NOSE] - head)
    left = unit(np.cross(head - top, gaze))
    up = np.cross(gaze, left)

    def face(across: float, high: float, deep: float) -> Floats:
        return np.asarray(head + across * left + high * up + deep * gaze)

    parts = [
        ((top, head), (0.05, 0.048), _shade(look.skin, 0.85), -0.02),
        ((face(0, 0.035, -0.012), face(0, 0.01, -0.02)), (0.094, 0.086), look.hair, 0.0),
        ((face(0, 0.01, 0.015), face(0, -0.05, 0.035)), (0.081, 0.062), look.skin, 0.0),
        ((face(0, 0.015, 0.095), face(0, -0.015, 0.11)), (0.006, 0.013), _shade(look.skin, 0.78), 0.0),
        ((face(-0.022, -0.055, 0.085), face(0.022, -0.055, 0.085)), (0.007, 0.007), (160, 70, 70), 0.0),
        ((pose[2], pose[3]), (0.052, 0.052), look.shirt, 0.0),
        ((0.82 * top + 0.18 * base, 0.2 * top + 0.8 * base), (0.125, 0.11), look.shirt, 0.0),
        ((pose[10], pose[11]), (0.08, 0.08), look.trousers, -0.05),
    ]
    for side, sign in enumerate((1, -1)):
        shoulder, elbow, wrist, fingers, hip, knee, ankle, toe = pose[2 + side :: 2]
        eye = face(sign * 0.034, 0.02, 0.08)
        forearm = _shade(look.shirt, 0.7) if look.long_sleeves else _shade(look.skin, 0.95)
        parts += [
            (
                (face(sign * 0.078, 0.01, 0), face(sign * 0.076, -0.015, 0)),
                (0.015, 0.012),
                _shade(look.skin, 0.85),
                0.0,
            ),
            ((eye - 0.007 * left, eye + 0.007 * left), (0.009, 0.009), (245, 245, 240), 0.0),
            ((eye, eye), (0.007, 0.007), (30, 24, 20), 0.002),
            ((face(sign * 0.018, 0.042, 0.085), face(sign * 0.052, 0.04, 0.075)), (0.004, 0.003), look.hair, 0.0),
            (
                (0.62 * shoulder + 0.23 * top + 0.15 * base, 0.75 * hip + 0.1 * base + 0.15 * top),
                (0.065, 0.06),
                look.shirt,
                0.0,
            ),
            ((shoulder, elbow), (0.054, 0.043), _shade(look.shirt, 0.82), 0.02),
            ((elbow, wrist), (0.04, 0.028), forearm, 0.02),
            ((wrist + 0.4 * (fingers - wrist), wrist + 1.4 * (fingers - wrist)), (0.039, 0.028), look.skin, 0.02),
            ((hip, knee), (0.08, 0.058), _shade(look.trousers, 1 + 0.1 * sign), -0.05),
            ((knee, ankle), (0.056, 0.038), _shade(look.trousers, 1 + 0.1 * sign), -0.05),
            ((ankle, toe), (0.04, 0.03), (30, 28, 28), 0.0),
        ]
        if look.open_hands:
            along = fingers - wrist
            inwards = sign * unit(np.cross(gaze, along)) * np.linalg.norm(along)
            for across, reach in _FINGERS:
                ends = (wrist + 0.5 * reach * along + 0.45 * across * inwards, wrist + reach * along + across * inwards)
                parts.append((ends, (0.012, 0.009), _shade(look.skin, 1.04), 0.021))
    return parts
