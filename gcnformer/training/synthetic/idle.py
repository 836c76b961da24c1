"""What people do while they do none of the actions. Every take starts so: no action has a rest pose to itself."""

from collections.abc import Callable

import numpy as np

from gcnformer.skeleton.layout import Floats
from gcnformer.training.data.signals import Random, bursts, keyed, log_uniform, smooth, wander
from gcnformer.training.synthetic.puppet import BOTH, HANGING, LEFT, RIGHT, Puppet, move
from gcnformer.training.synthetic.rhythm import near, swing

type Habit = Callable[[Random, Puppet, Floats], None]

# Where hands go, from the middle of the shoulders.
_LAP, _DESK = (0.14, -0.42, 0.25), (0.17, -0.28, 0.36)
_CLASPED, _ON_HIPS, _BEHIND_BACK = (0.05, -0.42, 0.17), (0.2, -0.4, 0), (0.06, -0.45, -0.14)
_ON_THE_HEAD = np.array(
    [
        (0.02, 0.06, 0.17),  # nose
        (0.01, 0.01, 0.16),  # mouth
        (0.06, 0.11, 0.16),  # eye
        (0.07, 0.2, 0.15),  # brow
        (0.12, 0.33, 0.03),  # crown
        (0.12, 0.14, -0.07),  # nape
        (-0.03, -0.03, 0.1),  # throat
    ]
)
_STRETCHED = np.array(
    [
        (0.14, 0.52, 0.03),  # overhead
        (0.66, 0.1, 0),  # wide
        (0.09, 0.2, -0.08),  # behind the head
        (0.1, 0, 0.5),  # ahead
        (0.32, 0.22, 0.15),  # raised
    ]
)


def seat(rng: Random) -> tuple[Floats, Floats]:
    """Where the hips go on some chair, stool or sofa, and how far the trunk leans there."""
    return rng.uniform((0, 0.36, -0.45), (0, 0.62, -0.25)), near(rng, (0, 0, 0), (3, 10, 2))


def settle(rng: Random, puppet: Puppet, seated: bool) -> None:
    """Take a posture, and keep it as loosely as a living person does."""
    puppet.seated = seated
    puppet.feet += near(rng, np.zeros((2, 3)), (0.04, 0, 0.06))
    if seated:
        hips, lean = seat(rng)
        puppet.hips[:] = hips
        puppet.trunk += lean
    unrest = log_uniform(rng, 0.15, 1.5)
    puppet.hips += unrest * wander(rng, puppet.frames, 0.2, 3) * (0.002 if seated else 0.02, 0.002, 0.008)
    puppet.trunk += unrest * wander(rng, puppet.frames, 0.25, 3) * (4, 2.5, 2)
    puppet.head += near(rng, (0, 3, 0), (10, 8, 3)) + unrest * wander(rng, puppet.frames, 0.35, 3) * (12, 5, 3)
    _rest_hands(rng, puppet, np.ones(puppet.frames))
    puppet.hands += unrest * 0.01 * wander(rng, puppet.frames, 0.4, 2, 3)


def _some_hands(rng: Random) -> list[int]:
    return (LEFT, RIGHT, BOTH)[rng.integers(3)]


def _hold(rng: Random, puppet: Puppet, weight: Floats, sides: list[int], place: Floats, unrest: float) -> None:
    for side in sides:
        drift = unrest * wander(rng, puppet.frames, log_uniform(rng, 0.3, 2), 3)
        move(puppet.hands, near(rng, place, 0.015) + drift, weight, [side])


def _rest_hands(rng: Random, puppet: Puppet, weight: Floats) -> None:
    seated, standing = (_LAP, _LAP, _DESK, _DESK, HANGING), (*[HANGING] * 5, _CLASPED, _ON_HIPS, _BEHIND_BACK)
    places = seated if puppet.seated else standing
    _hold(rng, puppet, weight, BOTH, near(rng, places[rng.integers(len(places))], 0.025), 0.003)


def _type(rng: Random, puppet: Puppet, weight: Floats) -> None:
    _hold(rng, puppet, weight, BOTH, near(rng, (0.12, -0.25, 0.36), 0.05), 0.012)
    puppet.fingers += weight[:, None, None] * 0.25 * wander(rng, puppet.frames, 4, 2, 3)


def _scroll(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """On a phone, or holding a book or a cup."""
    place = rng.uniform((0.03, -0.28, 0.2), (0.13, 0.02, 0.38))
    _hold(rng, puppet, weight, _some_hands(rng), place, log_uniform(rng, 0.003, 0.015))
    puppet.head[:, 1] += weight * rng.uniform(0, 30)


def _cross_arms(rng: Random, puppet: Puppet, weight: Floats) -> None:
    _hold(rng, puppet, weight, BOTH, near(rng, (-0.09, -0.2, 0.17), 0.03), 0.003)
    move(puppet.elbows, (0.7, -0.7, 0.2), weight, BOTH)


def _talk(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Hands that come and go, often in step with each other, but never keep a beat."""
    pace, size = rng.uniform(0.4, 1.4), rng.uniform(0.03, 0.1)
    shared = rng.uniform((0.1, -0.3, 0.22), (0.28, -0.03, 0.36)) + size * wander(rng, puppet.frames, pace, 3)
    shared += 0.06 * wander(rng, puppet.frames, 0.2, 3)
    for side in _some_hands(rng):
        own = size * rng.uniform(0.2, 0.8) * wander(rng, puppet.frames, pace, 3)
        move(puppet.hands, shared + own, weight, [side])
        move(puppet.fingers, 0.45 * wander(rng, puppet.frames, pace, 3), weight, [side])
    puppet.head += weight[:, None] * wander(rng, puppet.frames, 1.2, 3) * (4, 4, 2)


def _describe(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Showing a size or a shape, counting, shrugging or signing: strokes from place to place, with holds and taps."""
    strokes = 16
    times = np.cumsum(rng.uniform((0.25, 0.05), (0.7, 1.0), (strokes, 2))) - 2
    places = rng.triangular((0.0, -0.42, 0.15), (0.12, -0.15, 0.3), (0.55, 0.2, 0.42), (2, strokes, 3))
    in_step = rng.random(strokes) < rng.random()
    places[1] = np.where(in_step[:, None], places[0], places[1] if rng.random() < 0.5 else (0.18, -0.42, 0.15))
    tapping = smooth(bursts(rng, puppet.frames, 0.25, 0.5) * 1.0, 0.2) * swing(rng, puppet, rng.uniform(1.5, 3))
    taps = tapping[:, None] * near(rng, (0, 0, 0), (0.012, 0.025, 0.02))
    for side in BOTH:
        move(puppet.hands, keyed(puppet.times, times, places[side].repeat(2, axis=0)) + taps, weight, [side])
        move(puppet.fingers, 0.5 * wander(rng, puppet.frames, 1, 3), weight, [side])
    move(puppet.elbows, (rng.uniform(0.2, 1), -1, 0), weight, BOTH)


def _spread(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Both arms open and close below the shoulders, but the hands never meet as they do in a clap."""
    closed = rng.uniform((0.15, -0.5, 0.03), (0.26, -0.2, 0.3))
    opened = rng.uniform((0.3, -0.48, 0), (0.66, -0.02, 0.3))
    openness = (rng.uniform(-0.3, 0.8) + rng.uniform(0.7, 2) * swing(rng, puppet, log_uniform(rng, 0.2, 1.5))).clip(
        0, 1
    )[:, None]
    for side in BOTH:
        own = 0.02 * wander(rng, puppet.frames, 0.7, 3)
        move(puppet.hands, closed + openness * (opened - closed) + own, weight, [side])


def _fiddle(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Rubbing the hands, or turning something over in them."""
    together = near(rng, (0.05, -0.15, 0.27), (0.01, 0.09, 0.04)) + 0.015 * wander(rng, puppet.frames, 0.5, 3) * (
        0,
        1,
        1,
    )
    rub = swing(rng, puppet, rng.uniform(0.7, 3))[:, None] * near(rng, (0, 0, 0), (0, 0.008, 0.02))
    move(puppet.hands, together + rub, weight, LEFT)
    move(puppet.hands, together - rub, weight, RIGHT)


def _prop_chin(rng: Random, puppet: Puppet, weight: Floats) -> None:
    sides = _some_hands(rng)
    _hold(rng, puppet, weight, sides, near(rng, (0.025, 0.0, 0.14), (0.015, 0.02, 0.015)), 0.002)
    move(puppet.elbows, (0.1, -1, 0.4), weight, sides)
    puppet.trunk[:, 1] += weight * puppet.seated * rng.uniform(5, 25)


def _touch_head(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Scratching, or seeing to the glasses or the hair. The hand moves on, as it does not in a phone call."""
    places = near(rng, rng.choice(_ON_THE_HEAD, 12), 0.015)
    route = keyed(puppet.times, np.cumsum(rng.uniform(0.6, 2.2, 12)), places)
    scratch = swing(rng, puppet, rng.uniform(2, 4.5))[:, None] * near(rng, (0, 0, 0), 0.008)
    sides = BOTH if rng.random() < 0.2 else LEFT
    move(puppet.hands, route + scratch, weight, sides)
    move(puppet.elbows, route[:, 1:2] * (3, 3, 0) + (0.1, -1, 0.4), weight, sides)
    puppet.head[:, 1] += weight * rng.uniform(0, 15)


def _stretch(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Also raising a hand and keeping it still."""
    places = near(rng, rng.choice(_STRETCHED, 2), 0.04)
    turn = puppet.times[weight.argmax()] + rng.uniform(0.5, 3)
    sides = BOTH if rng.random() < 0.65 else LEFT
    route = keyed(puppet.times, (turn, turn + rng.uniform(1, 2.5)), places)
    move(puppet.hands, route + 0.012 * wander(rng, puppet.frames, 0.4, 3), weight, sides)
    move(puppet.elbows, (1, -0.5, 0.1), weight, sides)
    puppet.trunk += weight[:, None] * (wander(rng, puppet.frames, 0.2, 3) * (8, 4, 9) + (0, -6, 0))


def _reach(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """For the keyboard, the screen or something beside it, or pointing."""
    target = rng.uniform((-0.1, -0.35, 0.2), (0.65, 0.2, 0.52))
    _hold(rng, puppet, weight, LEFT, target, 0.015)
    puppet.trunk += weight[:, None] * rng.uniform(0, 1) * np.array([-10, 22, -35 * target[0]])


def _lean(rng: Random, puppet: Puppet, weight: Floats) -> None:
    lean = near(rng, (0, 10, 0), (12, 16, 12)).clip((-40, -25, -30), (40, 40, 30)) * (1 if puppet.seated else 0.5)
    puppet.trunk += weight[:, None] * lean
    puppet.head[:, 1] -= weight * lean[1] * 0.7


def _sway(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Rocking, nodding or shaking the head."""
    motion = (weight * swing(rng, puppet, log_uniform(rng, 0.25, 1.3)))[:, None] * np.eye(3)[rng.integers(3)]
    if rng.random() < 0.5:
        puppet.trunk += motion * rng.uniform(3, 16) * (2, 0.8, 1)
    puppet.head += motion * rng.uniform(0, 22) * (2.2, 1, 1)


def _turn(rng: Random, puppet: Puppet, weight: Floats) -> None:
    """Looking round, swivelling or rolling a chair, or shuffling."""
    puppet.head[:, 0] += weight * rng.uniform(-60, 60)
    puppet.heading += weight * rng.uniform(-70, 70) * (rng.random() < 0.6)
    puppet.path += weight[:, None] * near(rng, (0, 0, 0), (0.12, 0, 0.12)) * (rng.random() < 0.5)


_QUIET: tuple[Habit, ...] = (_rest_hands, _rest_hands, _rest_hands, _type, _scroll, _talk, _cross_arms)
_HANDS: tuple[Habit, ...] = (
    *(_rest_hands, _type, _scroll, _scroll, _cross_arms, _talk, _talk, _talk, _describe, _describe, _describe),
    *(_spread, _spread, _fiddle, _fiddle, _prop_chin, _touch_head, _touch_head, _stretch, _stretch, _reach),
)
_TRUNK: tuple[Habit, ...] = (_lean, _sway, _turn)


def fidget(rng: Random, puppet: Puppet, busy: bool, restless: bool = False) -> None:
    """One habit after another: all kinds if `busy`, or else a few quiet ones to go with an action.

    Someone `restless` also leans, sways and turns, as people do while they use their arms.
    """
    trunk = (_TRUNK, 0.55 if busy else 0.35) if busy or restless else (_TRUNK[:1], 0.15 * puppet.seated)
    for habits, share in ((_HANDS, 0.85) if busy else (_QUIET, 0.3), trunk):
        start = rng.uniform(-3, 1)
        while start < puppet.times[-1]:
            end, ramp = start + log_uniform(rng, 0.5, 7), rng.uniform(0.4, 1.1)
            if rng.random() < share:
                habits[rng.integers(len(habits))](rng, puppet, puppet.during(start, end, ramp))
            start = end + ramp + rng.uniform(0, 1)
