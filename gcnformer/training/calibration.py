"""Chooses, on held-out people, how sure the model must be of each action before it says so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from gcnformer.model.config import FALL, IDLE, EventRules, ModelSpec
from gcnformer.training.validation import REAL_VIDEO, Trial, judge

_THRESHOLDS = (0.35, 0.45, 0.55, 0.65, 0.75)
_CONFIRMATIONS = (0.05, 0.12, 0.2, 0.3, 0.45)  # seconds
# What things cost, in shares of an action's trials that are missed.
_COST_OF_A_FALSE_EVENT_A_MINUTE = 1.0
_COST_OF_A_SECOND = 0.04
# How many false events one counts for in real video, which is scarce. More would silence clapping at a desk.
_REAL_IDLE_WEIGHT, _REAL_FALL_WEIGHT = 16.0, 8.0


def calibrate(trials: Sequence[Trial], spec: ModelSpec) -> EventRules:
    actions = [action for action in spec.actions if action != IDLE]
    shown = Counter(trial.take.action for trial in trials)
    minutes = sum(trial.footage.times[-1] for trial in trials) / 60
    merits: dict[str, dict[tuple[float, float], float]] = {action: {} for action in actions}
    for threshold, seconds in product(_THRESHOLDS, _CONFIRMATIONS):
        rules = replace(
            spec.events,
            start_at_by_action=dict.fromkeys(actions, threshold),
            confirm_by_action=dict.fromkeys(actions, seconds),
        )
        outcomes = [judge(trial, replace(spec, events=rules)) for trial in trials]
        found = Counter(outcome.trial.take.action for outcome in outcomes if outcome.found)
        false = dict.fromkeys(actions, 0.0)
        for outcome in outcomes:
            for event in outcome.false_events:
                false[event.action] += _weight(event.action, outcome.trial)
        for action in actions:
            cost = _COST_OF_A_FALSE_EVENT_A_MINUTE * false[action] / minutes + _COST_OF_A_SECOND * seconds
            merits[action][threshold, seconds] = found[action] / max(1, shown[action]) - cost
    best = {action: max(merit, key=merit.__getitem__) for action, merit in merits.items()}
    return replace(
        spec.events,
        start_at_by_action={action: threshold for action, (threshold, _) in best.items()},
        confirm_by_action={action: seconds for action, (_, seconds) in best.items()},
    )


def _weight(false_action: str, trial: Trial) -> float:
    if trial.group != REAL_VIDEO:
        return 1.0
    if false_action == FALL:
        return _REAL_FALL_WEIGHT
    return _REAL_IDLE_WEIGHT if trial.take.action == IDLE else 1.0
