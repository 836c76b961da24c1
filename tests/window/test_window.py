import json
import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox, QToolButton

from app.session.explainer import Attention, Why
from app.window.heatmap import ROWS
from app.window.theme import DARK, LIGHT, current_theme, heat_colours
from gcnformer.recognition.events import Event
from gcnformer.results.export import Format
from gcnformer.skeleton.layout import Joint
from gcnformer.skeleton.streams import Stream
from tests.session.rig import FPS, RAISED, RaisedHandNetwork, analysed, picture

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def window(show, wait, video):
    """With the video analysed, and paused at its start."""
    window = show(video)
    session = window.session
    wait(lambda: analysed(session, video) and window.commands.exports[Format.CSV].isEnabled())
    session.replay.play(False)
    session.replay.seek(0)
    wait(lambda: not session.replay.moving and session.scene.shot.time == 0 and window.timeline.people == [1, 2])
    return window


def cells(rows):
    return [tuple(rows.index(row, column).data() for column in (0, 1)) for row in range(rows.rowCount())]


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))


def test_with_no_camera_it_says_so_and_takes_a_dropped_file(show, wait, table):
    window = show()
    wait(lambda: window.welcome.heading.text() == "No camera found")
    assert window.welcome.demo.isVisible()
    assert window.windowTitle() == "GCN-Former"
    drop(window, table)
    wait(lambda: window.stage.isVisible() and window.stage.labels)
    assert window.session.scene.shot.image is None
    assert "take.csv" in window.windowTitle()


def test_the_keys_of_a_player(window, qtbot, wait):
    replay = window.session.replay
    for key, position in [
        (Key.Key_Period, 1 / FPS),
        (Key.Key_Right, 5 + 1 / FPS),
        (Key.Key_Comma, 5),
        (Key.Key_End, 6 - 1 / FPS),
        (Key.Key_Home, 0),
    ]:
        qtbot.keyClick(window.stage, key)
        wait(lambda: not replay.moving)
        assert replay.position == pytest.approx(position)
    for key in (Key.Key_BracketRight, Key.Key_L, Key.Key_Space):
        qtbot.keyClick(window.stage, key)
    assert (replay.speed, replay.loop, replay.playing) == (1.5, True, True)
    wait(lambda: window.status.rate.text().endswith("fps"))
    assert window.status.model.text().endswith("CPU")


def test_clicking_an_event_goes_there_and_clicking_a_person_shows_their_charts(window, qtbot, wait):
    session = window.session
    event, box = window.timeline.boxes()[1]
    qtbot.mouseClick(window.timeline, LEFT, pos=box.center().toPoint())
    wait(lambda: session.scene.events == {2: event} and session.heat)
    assert (window.stage.label_text(1), window.stage.label_text(2)) == ("idle", "wave")
    assert session.scene.shot.time < event.start + 1 / FPS
    assert session.heat.question.person == 2

    places = window.stage.places(session.scene.figures[0], window.stage.picture_area(session.scene.shot))
    qtbot.mouseClick(window.stage, LEFT, pos=QPointF(*places[Joint.SPINE_MID]).toPoint())
    wait(lambda: session.heat and session.heat.question.person == 1)


def test_the_event_list_has_totals_and_leads_to_each_event(window, qtbot, wait):
    window.tabs.setCurrentWidget(window.events)
    events, totals = window.events.events, window.events.totals
    wait(lambda: events.items)
    assert cells(events) == [("wave", "1"), ("wave", "2")]
    assert cells(totals) == [("wave", "2")]
    table = window.events.table
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(1, 0)).center())
    wait(lambda: 2 in window.session.scene.events)
    for stream in Stream:
        window.session.switch_stream(stream, False)
    wait(lambda: cells(totals) == [("throw", "2")])


def test_a_crowded_timeline_draws_few_boxes_but_every_fall(window):
    events = [
        Event(1, "fall" if index % 999 == 0 else "wave", index / 500, (index + 1) / 500, 0.9) for index in range(3000)
    ]
    window.session.answers.finish(events)
    actions = [event.action for event, _ in window.timeline.boxes()]
    assert len(actions) < window.timeline.width() / 2
    assert actions[-4:] == ["fall"] * 4


def test_the_map_follows_the_chosen_block_head_and_action(window, qtbot, wait):
    session, panel = window.session, window.explanation
    session.replay.seek(2)
    for choice in (panel.stream, panel.block, panel.head):
        qtbot.keyClick(choice, Key.Key_Down)
    wait(lambda: session.heat and session.heat.question.topic == Attention(Stream.BONE, 1, 0))

    qtbot.mouseClick(window.bars, LEFT, pos=window.bars.row(2).center().toPoint())
    wait(lambda: session.heat and session.heat.question.topic == Why("throw", tuple(Stream)))
    wait(lambda: panel.chart.heat is session.heat)
    (low, high), values, area = session.heat.levels, session.heat.values[:, ROWS], panel.chart.cells()
    drawn = panel.chart.grab().toImage()
    for frame, row in [(5, 0), (30, 7), (60, 13), (40, 24)]:
        place = QPointF((frame + 0.5) / len(values) * area.width(), (row + 0.5) / len(ROWS) * area.height())
        expected = heat_colours(np.array((values[frame, row] - low) / (high - low))).item()
        assert drawn.pixel(area.topLeft() + place.toPoint()) == (expected or QColor(DARK.line).rgb())
    assert "throw" in panel.heading.text()
    assert sorted(ROWS) == list(Joint)


def test_the_last_stream_switch_stays_on(window, qtbot, wait):
    for switch in window.tools.switches.values():
        qtbot.mouseClick(switch, LEFT)
    wait(lambda: [switch.isChecked() for switch in window.tools.switches.values()] == [False, False, False, True])
    wait(lambda: [event.action for event, _ in window.timeline.boxes()] == ["throw", "throw"])


def test_the_mirror_turns_the_picture_and_the_skeleton_but_not_the_poses(rig, show, qtbot, wait):
    rig.plug_in("Front & centre").view = picture(RAISED)
    window = show()
    stage, session = window.stage, window.session
    wait(lambda: stage.label_text(1) == "wave" and stage.isVisible())
    assert [action.text() for action in window.commands.cameras.actions()] == ["Front && centre"]

    def sides():
        area = stage.picture_area(session.scene.shot)
        bright_on_right = stage.grab().toImage().pixelColor((area.bottomRight() - QPointF(9, 9)).toPoint()).red() > 150
        figure = session.scene.figures[0]
        return bright_on_right, stage.places(figure, area)[0, 0] > area.center().x(), figure.points[0, 0] > 0.5

    assert sides() == (True, True, False)
    qtbot.keyClick(stage, Key.Key_M)
    assert sides() == (False, False, False)


def test_an_export_asks_before_it_replaces_a_file(window, wait, tmp_path):
    def accept(name=None):
        window.commands.exports[Format.JSON].trigger()
        dialog = next(dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible())
        if name:
            dialog.focusWidget().setText(name)
            QTimer.singleShot(0, lambda: dialog.findChild(QMessageBox).button(QMessageBox.StandardButton.No).click())
        dialog.accept()
        dialog.close()

    accept()
    written = tmp_path / "two.events.json"
    wait(lambda: written.exists() and window.banner.isVisible() and window.commands.exports[Format.JSON].isEnabled())
    assert len(json.loads(written.read_text())["events"]) == 2
    written.write_text("mine")
    accept(written.name)
    assert not window.session.export
    assert written.read_text() == "mine"


def test_names_are_shown_as_plain_text(window, wait, tmp_path):
    window.session.use_model(RaisedHandNetwork(("idle", "<b>hi</b>", "throw")))
    window.session.why = "<b>hi</b>"
    drop(window, tmp_path / "<h1>gone.mp4")
    wait(lambda: "<h1>" in window.banner.label.text() and "<b>" in window.explanation.heading.text())
    for label in window.findChildren(QLabel):
        assert "<" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText


def test_paused_or_minimised_it_does_nothing(window, qtbot, wait):
    session = window.session
    session.set_loop(True)
    session.replay.play(True)
    window.showMinimized()
    wait(lambda: not session.replay.playing)
    updates, update = [], session.update
    session.update = lambda: (updates.append(time.monotonic()), update())
    wait(lambda: not updates or time.monotonic() - updates[-1] > 0.5)
    qtbot.wait(500)
    wait(lambda: not any(timer.isActive() for timer in window.findChildren(QTimer)))
    updates.clear()
    qtbot.wait(300)
    assert not updates
    window.showNormal()
    wait(lambda: session.replay.playing)


def test_every_switch_stays_in_view_in_a_narrow_window(window, qtbot):
    for width, with_words in ((window.minimumWidth(), False), (1440, True)):
        window.resize(width, 600)
        qtbot.wait(50)
        assert all(switch.isVisible() for switch in window.tools.switches.values())
        style = window.tools.findChildren(QToolButton)[1].toolButtonStyle()
        assert (style == Qt.ToolButtonStyle.ToolButtonTextBesideIcon) == with_words


def test_it_fits_a_small_screen_and_remembers_how_it_was_left(window, show, wait, video):
    assert window.minimumSizeHint().width() < 1100
    assert window.minimumSizeHint().height() < 640
    window.commands.themes["light"].trigger()
    window.commands.streams[Stream.BONE].trigger()
    window.resize(window.width(), 600)
    height = window.height()
    window.close()

    later = show()
    assert (later.height(), current_theme()) == (height, LIGHT)
    assert Stream.BONE not in later.session.streams
    later.commands.recent.popup(QPoint())
    later.commands.recent.actions()[0].trigger()
    later.commands.recent.close()
    wait(lambda: analysed(later.session, video))
