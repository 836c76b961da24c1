"""Fresh training windows, with every action drawn from several sources."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gcnformer.model.config import DEFAULT_ACTIONS, FALL, IDLE
from gcnformer.skeleton.layout import ROOT, Floats, Joint
from gcnformer.skeleton.window import Preprocessing, normalise, resample
from gcnformer.training.data.filming import Footage, film
from gcnformer.training.data.signals import FPS, Flags, Random, velocity, widen
from gcnformer.training.data.take import LEAVING, LYING, MIXED, Take, allowing, exactly
from gcnformer.training.synthetic.takes import perform

# A window is asked what was happening this many seconds before its end, so the answer is prompt but has evidence.
LABEL_LAGS = np.array([0.1, 0.25, 0.4])

# How often each kind of take is drawn. Those that are easily mistaken get more.
_SHARES = (
    dict.fromkeys(DEFAULT_ACTIONS, 1.0)
    | dict.fromkeys(("jump", "jumping jack", "run", "bend"), 0.7)
    | dict.fromkeys(("wave", "clap", "punch", "throw", "drink", "phone call"), 1.7)
    | {IDLE: 8.0, FALL: 1.7, LYING: 1.6, LEAVING: 0.7, MIXED: 0.15, "walk": 1.2, "sit down": 1.3}
)
_WINDOWS_A_TAKE = 10
_PROCEDURAL_SHARE = 0.5


class TakePicker:
    """A set's share of an action grows with the square root of its length, so that no one set defines the action."""

    def __init__(self, takes: Iterable[Take]) -> None:
        self._sets: dict[str, dict[str, list[Take]]] = defaultdict(dict)
        for take in takes:
            self._sets[take.kind].setdefault(take.source, []).append(take)
        self._weights = {kind: np.array([_weight(own) for own in sets.values()]) for kind, sets in self._sets.items()}

    def pick(self, rng: Random, kind: str) -> Take:
        weights = self._weights.get(kind, np.zeros(0))
        # With less than a few minutes of recordings, procedural motion makes up the difference.
        if rng.random() > min(1 - _PROCEDURAL_SHARE, weights.sum() / 60):
            return perform(rng, IDLE if kind == MIXED else kind)
        takes = list(self._sets[kind].values())[rng.choice(len(weights), p=weights / weights.sum())]
        return takes[rng.integers(len(takes))]

    def pick_any(self, rng: Random) -> Take:
        shares = np.array(list(_SHARES.values()))
        return self.pick(rng, list(_SHARES)[rng.choice(len(shares), p=shares / shares.sum())])


def _weight(takes: list[Take]) -> float:
    seconds = sum(min(exactly(take.labels, take.action).sum() / FPS + 0.5, 12) for take in takes)
    return float(np.sqrt(seconds)) * (3 if takes[0].source == "talking" else 1.3 if takes[0].aspect else 1)


def draw_windows(rng: Random, picker: TakePicker, preprocessing: Preprocessing, count: int) -> tuple[Floats, Flags]:
    """Shuffled (count, frames, 25, 3) windows, and their (count, lags, actions) labels."""
    windows, labels = [], []
    drawn = 0
    while drawn < count:
        take = picker.pick_any(rng)
        footage = film(rng, take)
        ends = _window_ends(rng, footage, take.kind)
        raw = resample(footage.track, ends[:, None] + preprocessing.offsets)
        # Someone who has only just been found has a partly filled window.
        arrival = np.where(rng.random(len(ends)) < 0.22, -rng.uniform(0.3, preprocessing.seconds, len(ends)), -np.inf)
        raw[preprocessing.offsets < arrival[:, None]] = 0
        usable = (raw[:, preprocessing.offsets > -1.2, ROOT, 2] > 0).any(axis=1)
        windows.append(normalise(raw[usable]))
        asked = footage.labels[_frame(ends[:, None] - LABEL_LAGS)]
        asked[exactly(footage.labels, FALL)[_frame(ends + arrival)]] = allowing(IDLE)  # found already on the floor
        labels.append(asked[usable])
        drawn += int(usable.sum())
    order = rng.permutation(drawn)[:count]
    return np.concatenate(windows)[order], np.concatenate(labels)[order]


def _frame(times: Floats) -> NDArray[np.intp]:
    return (times.clip(0) * FPS).astype(np.intp)


def _window_ends(rng: Random, footage: Footage, kind: str) -> Floats:
    """Mostly during the action, often just around it, and sometimes anywhere."""
    weights = np.ones(len(footage.labels))
    if kind in DEFAULT_ACTIONS:
        active = exactly(footage.labels, kind)
    else:  # just after the head has dropped or vanished
        head = np.interp(np.arange(len(weights)) / FPS, footage.times, footage.points[:, Joint.HEAD, 1])
        speed = np.roll(np.abs(velocity(head, 1.0)), FPS // 2)
        active = speed > 0.5 * speed.max()
    if active.any():
        around = widen(active, 1.5)
        weights = 0.6 * active / active.sum() + 0.3 * around / around.sum() + 0.1 / len(weights)
    # One from each equal share of the weight, since neighbouring windows teach the same thing.
    shares = (np.arange(_WINDOWS_A_TAKE) + rng.random(_WINDOWS_A_TAKE)) / _WINDOWS_A_TAKE
    moments = np.searchsorted(weights.cumsum() / weights.sum(), shares) / FPS
    return np.asarray((moments + LABEL_LAGS.mean()).clip(max=footage.times[-1]))
