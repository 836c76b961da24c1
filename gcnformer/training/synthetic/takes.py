"""Procedural takes: someone fidgets, does an action, and goes back to fidgeting."""

from collections.abc import Callable

from gcnformer.model.config import IDLE
from gcnformer.training.data.signals import Random, log_uniform
from gcnformer.training.data.take import LEAVING, LYING, Take
from gcnformer.training.synthetic import exercises, gait, gestures, postures
from gcnformer.training.synthetic.idle import fidget, settle
from gcnformer.training.synthetic.puppet import Puppet

type Act = Callable[[Random, Puppet, float, float], None]

SOURCE = "procedural"
SECONDS = 11.0
_ARMS_ONLY = ("wave", "wave both hands", "clap", "drink", "phone call")

# How each action is performed, and how often by someone who is seated to begin with.
ACTS: dict[str, tuple[Act, float]] = {
    "walk": (gait.walk, 0),
    "run": (gait.run, 0),
    "jump": (exercises.jump, 0),
    "jumping jack": (exercises.jumping_jack, 0),
    "wave": (gestures.wave, 0.5),
    "wave both hands": (gestures.wave_both_hands, 0.4),
    "clap": (gestures.clap, 0.5),
    "sit down": (postures.sit_down, 0),
    "stand up": (postures.stand_up, 0),
    "bend": (postures.bend, 0.15),
    "squat": (exercises.squat, 0),
    "fall": (postures.fall, 0.25),
    "drink": (gestures.drink, 0.6),
    "phone call": (gestures.phone_call, 0.55),
    "punch": (gestures.punch, 0.3),
    "kick": (exercises.kick, 0),
    "throw": (gestures.throw, 0.3),
    LYING: (postures.lie_down, 0.25),
    LEAVING: (postures.leave, 0),
}


def perform(rng: Random, kind: str) -> Take:
    puppet = Puppet(SECONDS)
    act, seated = (None, 0.6) if kind == IDLE else ACTS[kind]
    settle(rng, puppet, seated=rng.random() < seated)
    fidget(rng, puppet, busy=act is None, restless=kind in _ARMS_ONLY)
    if act:
        start = rng.uniform(2.5, 3.5)
        act(rng, puppet, start, start + (log_uniform(rng, 1, 3) if rng.random() < 0.25 else rng.uniform(4, 6.5)))
        if kind == LEAVING and rng.random() < 0.35:  # arriving
            return Take(SOURCE, kind, puppet.body()[::-1], postures.in_reverse(puppet.labels))
    return Take(SOURCE, kind, puppet.body(), puppet.labels)
