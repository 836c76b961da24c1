"""Actions of the arms, seated or standing. The left hand leads; cameras mirror half of all takes."""

import numpy as np

from gcnformer.skeleton.layout import Floats
from gcnformer.training.data.body import FOREARM, HALF_SHOULDERS, UPPER_ARM
from gcnformer.training.data.signals import Random, keyed, log_uniform, wander
from gcnformer.training.synthetic.puppet import BOTH, LEFT, RIGHT, Puppet, move
from gcnformer.training.synthetic.rhythm import near, repeats, swing

GUARD = (0.11, 0.02, 0.22)
# How far each kind of punch curves, and where it lands beside a straight one.
_PUNCHES = {
    "straight": ((0.02, 0, 0), (0, 0, 0)),
    "hook": ((0.2, 0, 0), (-0.12, 0.04, -0.14)),
    "uppercut": ((0.03, -0.2, 0), (-0.03, 0.13, -0.18)),
    "sideways": ((0, 0, 0.02), (0.52, 0, -0.33)),
}


def _sideways(degrees: Floats, forwards: float) -> Floats:
    """A direction that is raised sideways by this angle from hanging."""
    angle = np.radians(degrees)
    return np.asarray(
        np.stack([np.sin(angle), -np.cos(angle), np.full_like(angle, forwards)], axis=1) / np.hypot(1, forwards)
    )


def raise_arm(puppet: Puppet, side: int, upper: Floats, lower: Floats, forwards: Floats, weight: Floats) -> None:
    """Pose an arm by the sideways angles of its two bones."""
    upper_arm, forearm = _sideways(upper, forwards[0]), _sideways(lower, forwards[1])
    move(puppet.hands, UPPER_ARM * upper_arm + FOREARM * forearm + (HALF_SHOULDERS, 0, 0), weight, [side])
    move(puppet.elbows, upper_arm - forearm + (0.05, -0.05, 0), weight, [side])


def _label_once_clear(puppet: Puppet, action: str, start: float, end: float) -> None:
    """Idle hands rise and come together too, so at first the network may say either."""
    puppet.allow(start - 0.2, start + 0.55, action)
    puppet.label(action, start + 0.55, end, doubt=0.4)


def _wave_in_front(rng: Random, puppet: Puppet, weight: Floats, sides: list[int]) -> None:
    """As at someone close by: the elbow stays low, and the hand sweeps past the shoulder or the face."""
    hertz = log_uniform(rng, 0.45, 2.8)
    motion = swing(rng, puppet, hertz)[:, None]
    centre = rng.triangular((0.04 + 0.1 * (sides == BOTH), -0.1, 0.1), (0.24, 0.04, 0.25), (0.42, 0.25, 0.38))
    sweep = rng.uniform(0.04, 0.22) / max(1, hertz)
    slant, arch, flick = rng.normal(0, 0.2), rng.uniform(0, 2.5), rng.uniform(0, 0.8)
    for side in sides:
        own = motion * (-1 if side and rng.random() < 0.3 else 1)
        drift = near(rng, (0, 0, 0), 0.015) + rng.uniform(0.005, 0.035) * wander(rng, puppet.frames, 0.25, 3)
        move(
            puppet.hands,
            centre + drift + sweep * own * (1, slant, 0) - (sweep * own) ** 2 * (0, arch, 0),
            weight,
            [side],
        )
        move(puppet.elbows, (rng.uniform(0, 0.8), -1, 0.1), weight, [side])
        move(puppet.fingers, own * (flick, 0, 0) + (0, rng.uniform(0.3, 1.2), 0), weight, [side])


def _wave_with(rng: Random, puppet: Puppet, start: float, end: float, sides: list[int]) -> None:
    weight = puppet.during(start, end, rng.uniform(0.35, 0.7))
    if rng.random() < (0.5 if puppet.seated else 0.3):
        _wave_in_front(rng, puppet, weight, sides)
        return
    style = rng.choice(["forearm", "wrist", "whole arm"], p=[0.55, 0.15, 0.3])
    if style == "whole arm":
        hertz, upper, upper_swing = log_uniform(rng, 0.5, 1.6), rng.uniform(105, 150), rng.uniform(15, 50)
        lower, lower_swing = upper + rng.uniform(10, 45), upper_swing + rng.uniform(5, 30)
        forwards = rng.uniform(0, 0.4, 2)
    else:
        hertz, upper, upper_swing = log_uniform(rng, 0.5, 3.2), rng.triangular(10, 35, 125), rng.uniform(-6, 12)
        lower = rng.uniform(160, 195)
        lower_swing = rng.uniform(4, 10) if style == "wrist" else rng.uniform(12, 48) / max(1, hertz / 1.8)
        hertz = max(hertz, 1.3) if style == "wrist" else hertz
        forwards = rng.uniform((0.2, 0.05), (1.4, 0.7))
    motion = swing(rng, puppet, hertz)
    for side in sides:
        own = motion * (-1 if side and rng.random() < 0.3 else 1)
        if side and style != "whole arm" and rng.random() < 0.15:
            own = swing(rng, puppet, hertz)
        drift = near(rng, (0, 0), 5) + 4 * wander(rng, puppet.frames, 0.2, 2)
        angles = drift + (upper, lower) + own[:, None] * (upper_swing, lower_swing)
        raise_arm(puppet, side, angles[:, 0], angles[:, 1], forwards, weight)
        flick = rng.uniform(0.5, 1) if style == "wrist" else rng.uniform(0, 0.5)
        move(puppet.fingers, own[:, None] * (-flick, 0, 0) + (0, 0.4, 0), weight, [side])
    puppet.trunk[:, 2] += weight * motion * rng.uniform(0, 1.5)


def wave(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    _wave_with(rng, puppet, start, end, LEFT)
    _label_once_clear(puppet, "wave", start, end)


def wave_both_hands(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    _wave_with(rng, puppet, start, end, BOTH)
    _label_once_clear(puppet, "wave both hands", start, end)


def clap(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    weight = puppet.during(start, end, rng.uniform(0.3, 0.6))
    period = log_uniform(rng, 0.24, 1.5)
    beat = repeats(rng, puppet, start, end, period)
    apart = beat.shape((0, rng.uniform(0.45, 0.6), rng.uniform(0.85, 1)), (0, 1, 0))[:, None]
    opening = rng.uniform(0.035, 0.06 + 0.3 * period) * (1 + 0.15 * wander(rng, puppet.frames, 0.4, 1))
    height = rng.uniform(0.25, 0.45) if rng.random() < 0.06 else rng.uniform(-0.28, 0.16)
    meeting = (rng.uniform(0.025, 0.075), height, rng.uniform(0.2, 0.42)) + 0.01 * wander(rng, puppet.frames, 0.4, 3)
    slant, offset, uneven = rng.normal(0, 0.3), rng.normal(0, 0.03), rng.uniform(0, 0.7) * (rng.random() < 0.4)
    lift = rng.normal(0, 0.15)
    for side, sign in enumerate((1, -1)):
        stroke = apart * opening * (1 + sign * uneven) * (1, sign * slant + lift, -0.2)
        move(puppet.hands, meeting + stroke + (sign * offset, 0, 0), weight, [side])
    move(puppet.fingers, near(rng, (0.3, 0.5, 0), 0.2) + apart * (0.4, 0, 0), weight, BOTH)
    move(puppet.elbows, (rng.uniform(0.2, 1), -1, 0), weight, BOTH)
    _label_once_clear(puppet, "clap", start, max(beat.ends[-1], start + 1))


def drink(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    end = min(end, start + log_uniform(rng, 1.0, 7))
    carrying = puppet.during(start - log_uniform(rng, 0.2, 3), end + log_uniform(rng, 0.2, 3), 0.6)
    move(puppet.hands, near(rng, (0.14, -0.22, 0.28), 0.04), carrying, LEFT)
    weight = puppet.during(start, end, rng.uniform(0.5, 1.0))
    tipping = keyed(puppet.times, (start - 0.2, rng.uniform(start + 0.4, end)), (0, rng.uniform(0.3, 1)))[:, None]
    vessel = rng.uniform((0.05, 0.03, 0.2), (0.12, 0.09, 0.28))
    move(puppet.hands, vessel + tipping * (0, rng.uniform(0.04, 0.17), -0.02), weight, LEFT)
    move(puppet.elbows, (rng.uniform(0.2, 1), -1, 0.3) + tipping * (0.6, 0.5, 0), weight, LEFT)
    move(puppet.fingers, (-0.6, 0, 0), weight, LEFT)
    move(puppet.head, near(rng, (0, 0, 0), 4) + tipping * (0, -rng.uniform(10, 40), 0), weight)
    _label_once_clear(puppet, "drink", start - 0.15, end)


def phone_call(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    if rng.random() < 0.4:  # it has been going on for a while
        start = -1
    else:
        looking = puppet.during(start - rng.uniform(0.5, 3), start, 0.6)
        move(puppet.hands, near(rng, (0.08, -0.15, 0.3), 0.04), looking, LEFT)
    weight = puppet.during(start, end, rng.uniform(0.5, 0.9))
    puppet.head *= 1 - 0.5 * weight[:, None]
    puppet.head[:, 2] -= weight * rng.uniform(-2, 12)
    with_head = puppet.head[:, :1] * (0.001, 0, -0.002)
    move(puppet.hands, near(rng, (0.12, 0.08, 0.09), (0.022, 0.028, 0.025)) + with_head, weight, LEFT)
    move(puppet.elbows, (rng.uniform(0.1, 1.3), -1, 0.6), weight, LEFT)
    move(puppet.fingers, near(rng, (-0.15, 0.4, -0.3), 0.12), weight, LEFT)
    _label_once_clear(puppet, "phone call", start, end)


def punch(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    period = log_uniform(rng, 0.35, 1.6)
    end = start if rng.random() < 0.2 else end  # a single blow
    blows = repeats(rng, puppet, start, end, period, pause=rng.uniform(0, 0.7) * (rng.random() < 0.5))
    lead_in, lead_out = rng.uniform(0.1, 1.2, 2)
    weight = puppet.during(start - lead_in, blows.ends[-1] + lead_out, 0.4)
    ready = near(
        rng, (GUARD, GUARD, GUARD, (0.19, -0.3, 0.08), (0.2, -0.08, 0.14))[rng.integers(5)], (0.03, 0.05, 0.03)
    )
    strike = min(0.45, log_uniform(rng, 0.13, 0.5) / period)
    out = blows.shape((0, strike, strike + rng.uniform(0.02, 0.2), 1), (0, 1, 1, 0))[:, None]
    target = rng.uniform((0.02, -0.1, 0.46), (0.2, 0.16, 0.56)) + 0.025 * wander(rng, puppet.frames, 0.6, 3)
    style = rng.choice(list(_PUNCHES), p=[0.64, 0.15, 0.07, 0.14])
    arc, aim = _PUNCHES[style]
    target += aim
    right_hand = (blows.odd & (rng.random() < 0.65))[:, None]
    twist, flare = rng.uniform(5, 35), rng.uniform(0.5, 2) * (style != "uppercut")
    for side, active in enumerate((out * ~right_hand, out * right_hand)):
        if side == 0 or right_hand.any() or rng.random() < 0.7:
            move(puppet.hands, ready + active * (target - ready) + 4 * active * (1 - active) * arc, weight, [side])
            move(puppet.elbows, active * (flare, 0.4 * flare, 0) + (0.25, -1, 0), weight, [side])
        puppet.trunk[:, 0] += active[:, 0] * twist * (1 if side else -1)
        puppet.head[:, 0] -= active[:, 0] * twist * (1 if side else -1)
    if not puppet.seated:
        puppet.feet += near(rng, (0.05, 0, 0), 0.03) + rng.normal(0, 0.13) * np.array([(0, 0, 1), (0, 0, -1)])
        puppet.hips[:, 1] -= weight * rng.uniform(0, 0.08)
    puppet.allow(start - lead_in, blows.ends[-1] + lead_out, "punch")
    puppet.label("punch", start + strike * period, blows.ends[-1])


def throw(rng: Random, puppet: Puppet, start: float, end: float) -> None:
    cocked = start + rng.uniform(0.5, 1.0)
    gentle = rng.random() < 0.4  # a toss from beside the head
    released = cocked + rng.uniform(0.16, 0.32) + 0.08 * gentle
    finished = released + rng.uniform(0.18, 0.35)
    times = (start, cocked - rng.uniform(0.01, 0.3), cocked, finished, finished + 0.6)
    back = near(rng, (0.24, 0.13, 0.07) if gentle else (0.33, 0.24, -0.1), (0.06, 0.07, 0.09))
    through = near(rng, (0.14, -0.2, 0.42) if gentle else (0.04, -0.27, 0.38), (0.1, 0.1, 0.05))
    route = keyed(puppet.times, times, np.array([(0.2, -0.15, 0.2), back, back, through, (0.18, -0.42, 0.15)]))
    route += keyed(puppet.times, (cocked, released, finished), [(0, 0, 0), (0, 0.2, 0.22), (0, 0, 0)])
    weight = puppet.during(start, finished + 0.3, 0.45)
    move(puppet.hands, route, weight, LEFT)
    move(puppet.elbows, keyed(puppet.times, (cocked, finished), [(1, -0.5, 0.2), (0.8, -0.6, -0.1)]), weight, LEFT)
    effort = rng.uniform(0.1, 0.5 if puppet.seated or gentle else 1.2)
    wound, unwound = (35, -6, 5), (-30, 20, 0)
    puppet.trunk += effort * keyed(puppet.times, times, [(0, 0, 0), wound, wound, unwound, (0, 0, 0)])
    if rng.random() < 0.35:
        move(puppet.hands, near(rng, (0.2, -0.1, 0.35), 0.07), puppet.during(cocked - 0.2, cocked, 0.4), RIGHT)
    if not puppet.seated:
        puppet.feet[:, 1, 2] += puppet.during(cocked, finished + 0.6, 0.4) * effort * 0.35
    puppet.allow(start, finished + 0.9, "throw")
    puppet.label("throw", released - 0.08, finished + 0.45)
