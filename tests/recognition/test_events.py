from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcnformer.model.config import DEFAULT_ACTIONS, EventRules, ModelSpec
from gcnformer.recognition.events import Event, EventDetector, main_action
from gcnformer.recognition.scorer import Scores
from gcnformer.skeleton.streams import Stream

SPEC = ModelSpec()
STEP = SPEC.events.step


def sure_of(action):
    return 8.0 * (np.array(DEFAULT_ACTIONS) == action)


def detect(script, spec=SPEC):
    """`script` is pairs of an action that the network is sure of, and for how many seconds."""
    actions = [action for action, seconds in script for _ in range(round(seconds / STEP))]
    detector = EventDetector(spec)
    readings = [
        detector.update(Scores(step * STEP, 1, dict.fromkeys(Stream, sure_of(action))))
        for step, action in enumerate(actions, start=1)
    ]
    return readings, [reading.ended for reading in readings if reading.ended] + detector.finish(len(actions) * STEP)


def test_a_sustained_action_with_a_stumble_is_one_event():
    _, (event,) = detect([("idle", 2), ("wave", 2), ("idle", 0.375), ("wave", 2), ("idle", 3)])
    assert event.action == "wave"
    assert (event.start, event.end) == pytest.approx((2 - SPEC.events.lag, 6.375 - SPEC.events.lag), abs=0.2)
    assert event.confidence > 0.8


def test_an_event_is_announced_and_closed_promptly():
    readings, _ = detect([("idle", 2), ("clap", 2), ("idle", 3)])
    assert 2 < next(reading.time for reading in readings if reading.started) <= 2.4
    assert 4 < next(reading.time for reading in readings if reading.ended) <= 5


def test_a_single_window_is_no_event():
    assert detect([("idle", 2), ("fall", STEP), ("idle", 2)])[1] == []


def test_an_action_can_need_confirming():
    spec = replace(SPEC, events=EventRules(confirm_by_action={"drink": 0.5}))
    _, events = detect([("drink", 0.5), ("idle", 2), ("kick", 0.5), ("idle", 2), ("drink", 1.25)], spec)
    assert [(event.action, round(event.start)) for event in events] == [("kick", 2), ("drink", 5)]


def test_a_hesitant_answer_takes_longer_than_a_sure_one():
    spec = replace(SPEC, events=EventRules(start_at=0.4, confirm_by_action={"wave": 0.25}))

    def announced(probability):
        logits = np.log(probability * sure_of("wave") + (1 - probability) * sure_of("idle") + 1e-6)
        detector = EventDetector(spec)
        readings = (detector.update(Scores(step * STEP, 1, dict.fromkeys(Stream, logits))) for step in range(1, 40))
        return next((reading.time for reading in readings if reading.started), None)

    assert announced(0.99) < 0.6 < 1.5 < announced(0.5) < 2.5
    assert announced(0.35) is None


def test_someone_who_leaves_ends_their_event():
    detector = EventDetector(SPEC)
    for step in range(1, 9):
        detector.update(Scores(step * STEP, 2, dict.fromkeys(Stream, sure_of("walk"))))
    assert detector.update(Scores(9 * STEP, 2, {})).ended.action == "walk"
    assert detector.finish(5.0) == []


def test_only_the_chosen_streams_count():
    logits = dict.fromkeys(Stream, sure_of("wave")) | {Stream.BONE: sure_of("kick")}
    for streams, expected in ((None, "wave"), ([Stream.BONE], "kick")):
        detector = EventDetector(SPEC, streams)
        assert [detector.update(Scores(step * STEP, 1, logits)) for step in range(1, 9)][-1].action == expected


@given(st.lists(st.tuples(st.sampled_from(DEFAULT_ACTIONS[:4]), st.floats(STEP, 2)), min_size=1, max_size=12))
def test_events_are_in_order_apart_and_never_idle(script):
    readings, events = detect(script)
    assert len(events) == sum(reading.started for reading in readings)
    assert all(0 <= event.start < event.end <= readings[-1].time and event.action != "idle" for event in events)
    assert all(first.end <= second.start for first, second in pairwise(events))


def test_a_fall_outranks_longer_events():
    walk, wave, fall = Event(1, "walk", 0, 3, 1), Event(1, "wave", 3, 5, 1), Event(1, "fall", 9, 9.5, 1)
    assert main_action([]) == "idle"
    assert main_action([walk, wave]) == "walk"
    assert main_action([walk, wave, replace(wave, start=6, end=8)]) == "wave"
    assert main_action([walk, fall]) == "fall"
