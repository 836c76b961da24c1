"""Virtual cameras: on a laptop, on a shelf, or high in the corner of a room."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gcnformer.skeleton.layout import Floats
from gcnformer.training.data.body import ARMS, HEAD, UP, WRISTS, chest, forward, move_hands
from gcnformer.training.data.signals import Flags, Random, log_uniform, smooth, unit, widen

NEAREST = 0.12  # metres in front of the lens
_LONGEST_LENS = 1.45  # in picture heights
_MOST_SHIFT = 0.25  # metres by which someone moves a gesture to show it
_NEAREST_SITTER = 0.52  # leaves room for a hand between the two


class Framing(StrEnum):
    DESK = "desk"  # head and shoulders
    HALF = "half"  # down to the hips or knees
    ROOM = "room"  # the whole body


@dataclass(frozen=True, eq=False)
class Camera:
    position: Floats
    axes: Floats  # (3, 3) rows: right, down and ahead
    focal: float  # in picture heights
    aspect: float

    def project(self, points: Floats) -> Floats:
        """(..., 3) metres -> x and y as fractions of the picture, and depth in metres."""
        local: Floats = (points - self.position.astype(np.float32)) @ self.axes.T.astype(np.float32)
        local[..., :2] *= self.focal / local[..., 2:].clip(NEAREST)
        local[..., 0] /= self.aspect
        local[..., :2] += 0.5
        return local


def in_view(projected: Floats) -> Flags:
    x, y, depth = np.moveaxis(projected, -1, 0)
    return np.asarray((x > 0) & (x < 1) & (y > 0) & (y < 1) & (depth > NEAREST))


def aim(position: Floats, target: Floats, focal: float, aspect: float, roll: float = 0) -> Camera:
    ahead = unit(target - position)
    right = unit(np.cross(ahead, UP))
    down = np.cross(ahead, right)
    rolled = [np.cos(roll) * right + np.sin(roll) * down, np.cos(roll) * down - np.sin(roll) * right]
    return Camera(position, np.stack([*rolled, ahead]), focal, aspect)


def place_camera(rng: Random, body: Floats, moment: int, framing: Framing, facing: float) -> Camera:
    """A camera that frames the body at one moment. `facing` is the chance that it stands roughly in front."""
    aspect = float(rng.choice([4 / 3, 16 / 9, 9 / 16], p=[0.45, 0.42, 0.13]))
    focal = log_uniform(rng, 0.8, _LONGEST_LENS) * min(1, aspect**0.6)
    # People face a desk on the whole, wherever they turn for a moment.
    ahead = forward(body[max(0, moment - 60) : moment + 60 : 10]).mean(axis=0)
    spread = 0.25 if framing is Framing.DESK else 0.5
    azimuth = np.arctan2(ahead[0], ahead[2]) + (
        rng.normal(0, spread) if rng.random() < facing else rng.uniform(-3.14, 3.14)
    )
    outwards = np.array([np.sin(azimuth), 0, np.cos(azimuth)])
    centre = chest(body[moment, None])[0]

    if framing is Framing.ROOM:
        around = body[max(0, moment - 40) : moment + 40 : 5].reshape(-1, 3)
        target = (around.min(axis=0) + around.max(axis=0)) / 2
        distance = focal * 2.0 / rng.triangular(0.3, 0.85, 1.1)
        height = rng.uniform(0.15, 1.7) if rng.random() < 0.7 else rng.uniform(1.7, 3)
        offset = rng.normal(0, (0.1, 0.04, 0.1)) * distance / focal * (aspect, 1, aspect) / 1.3
    else:
        span = log_uniform(rng, 0.38, 1.0) if framing is Framing.DESK else rng.uniform(1.0, 1.7)  # metres in view
        # Nobody leans through their laptop, as they would on getting up from a chair that close to it.
        lean = max(0, ((body[max(0, moment - 75) : moment + 75 : 5, HEAD] - centre) @ outwards).max() - 0.1)
        distance = max(focal * span / min(1, aspect), _NEAREST_SITTER + min(lean, 0.5))
        span = max(span, distance * min(1, aspect) / _LONGEST_LENS)
        focal = distance * min(1, aspect) / span
        # Where the shoulders are, from the top of the picture: the head has to fit above them.
        highest = min(0.3 / span, 0.6)
        shoulders = rng.triangular(highest, 0.8, 1.05) if framing is Framing.DESK else rng.uniform(highest, 0.62)
        target = centre + (shoulders - 0.5) * span * UP
        height = centre[1] + (rng.uniform(-0.25, 0.35) if framing is Framing.DESK else rng.uniform(-0.6, 0.5))
        offset = rng.normal(0, 0.09) * span * aspect * np.cross(outwards, UP)
    position = target * (1, 0, 1) + distance * outwards + max(height, 0.1) * UP
    return aim(position, target + offset, focal, aspect, roll=rng.normal(0, 0.035))


def show_hands(rng: Random, body: Floats, camera: Camera, during: Flags, both: bool) -> Floats:
    """People who gesture at a laptop see themselves on it, and fit the upper hand's movement, or both, into it."""
    wrists = body[:, WRISTS]
    projected = camera.project(wrists[during])
    x, y, depth = np.median(projected, axis=0).T  # each (2,)
    margin, lowest = rng.uniform((0.1, 0.65), (0.3, 1))
    outside = np.stack([(x.clip(margin, 1 - margin) - x) * camera.aspect, y.clip(0.3, lowest) - y], axis=1)
    shift = (outside * depth[:, None].clip(NEAREST) / camera.focal).clip(-_MOST_SHIFT, _MOST_SHIFT) @ camera.axes[:2]
    size = (rng.uniform(0.08, 0.2) / (projected[..., 0].std(axis=0) + 1e-6)).clip(0.4, 1)
    shift = shift + (size[:, None] - 1) * (wrists - np.median(wrists[during], axis=0))
    shift *= (both | (y == y.min()))[:, None] * smooth(widen(during, 0.3).astype(np.float32), 0.6)[:, None, None]
    body = body.copy()
    move_hands(body, shift)
    return body


def hands_in_view(projected: Floats) -> Flags:
    """(frames, 2)"""
    return np.asarray(in_view(projected[:, ARMS][:, 4:]).reshape(-1, 2, 2).any(axis=1))
