"""GCNFORMER_RANDOM_ACTIONS=1000 makes this a long run."""

import os
import random

from PySide6.QtCore import QPoint, Qt

from gcnformer.results.export import Format
from gcnformer.skeleton.streams import Stream
from tests.session.rig import RAISED, RaisedHandNetwork, analysed, picture

ACTIONS = int(os.environ.get("GCNFORMER_RANDOM_ACTIONS", 150))
KEYS = [*"k,.[]lwams12+-iou", Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_End]


def test_random_actions_cause_no_error_hang_or_leaked_thread(
    rig, show, qtbot, wait, video, table, tmp_path, monkeypatch
):
    monkeypatch.setattr("gcnformer.teaching.teacher._ROUNDS", 1)
    monkeypatch.setattr("app.session.tutor.COUNTDOWN", 0.05)
    chance = random.Random(8)
    camera = rig.plug_in("Front")
    camera.view = picture(RAISED, RAISED)
    rig.plug_in("Desk")
    other_model = RaisedHandNetwork(("idle", "a", "b", "c", "d"), fusion={Stream.BONE: 1.0})
    window = show(video)

    def click():
        widget = chance.choice([window.stage, window.bars, window.timeline])
        place = QPoint(chance.randrange(1, widget.width()), chance.randrange(1, widget.height()))
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

    def teach():
        session, tutor = window.session, window.session.tutor
        tutor.marks = chance.choice([None, (0.5, 3.0)])
        with tutor.changing() as store:
            tutor.add_example(store.named(chance.choice(["cheer", "shrug"])), session.source, session.selected)

    def forget():
        with window.session.tutor.changing() as store:
            for action in list(store.actions):
                store.delete(action)

    def reopen():
        nonlocal window
        window.close()
        window = show(chance.choice([video, table, None]))

    actions = {
        lambda: qtbot.keyClick(window.stage, chance.choice(KEYS)): 12,
        click: 8,
        lambda: chance.choice(list(window.commands.streams.values())).trigger(): 4,
        lambda: window.session.open(chance.choice([video, video, table, 0, 1, tmp_path / "missing.mp4"])): 3,
        lambda: window.session.use_model(chance.choice([rig.model, other_model])): 2,
        lambda: window.session.start_export(chance.choice(list(Format)), tmp_path / "out"): 2,
        lambda: window.tabs.setCurrentIndex(chance.randrange(3)): 2,
        teach: 1,
        forget: 1,
        lambda: window.commands.record.trigger(): 1,
        lambda: window.status.cancel.click(): 1,
        lambda: setattr(camera, "plugged_in", not camera.plugged_in): 1,
        reopen: 0.5,
    }
    for action in chance.choices(list(actions), list(actions.values()), k=ACTIONS):
        action()
        qtbot.wait(chance.choice([1, 1, 10, 60]))

    forget()
    window.session.open(video)
    wait(lambda: not (window.session.opening or window.session.tutor.learner.busy) and analysed(window.session, video))
    wait(lambda: window.session.model is window.session.tutor.base and analysed(window.session, video))
    assert [event.person for event in window.session.replay.analysis.answers.events] == [1, 2]
