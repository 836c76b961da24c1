"""The window: it lays out the panels, and redraws them when the session has news."""

from pathlib import Path
from time import monotonic

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from app.session.session import Session
from app.window.bars import Banner, Status, Tools, Transport
from app.window.commands import Commands
from app.window.event_list import EventList
from app.window.heatmap import ExplanationPanel
from app.window.scores import ScoreBars
from app.window.stage import Stage
from app.window.teach_panel import TeachPanel
from app.window.theme import apply_theme
from app.window.timeline import Timeline
from app.window.welcome import ICON, Welcome
from gcnformer.results.result import one_line

_CHART_INTERVAL = 0.1  # seconds; scores come no faster than this, but the picture is drawn for every frame
_FRAME = QSize(4, 40)  # room for the title bar and the borders


def _column(*widgets: QWidget) -> QWidget:
    """The last widget takes the spare height."""
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is widgets[-1]))
    return column


def _splitter(orientation: Qt.Orientation, *widgets: QWidget, main: int) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(4)
    for widget in widgets:
        splitter.addWidget(widget)
    splitter.setStretchFactor(main, 1)
    splitter.setCollapsible(main, False)
    return splitter


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


class MainWindow(QMainWindow):
    _news = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        apply_theme(self, session.settings.theme)
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self._build()
        self._connect()
        self._restore_layout()

        self._news_pending = self._stage_is_stale = False
        self._source_shown: object = None
        self._charts_drawn_at = 0.0
        self._chart_timer = QTimer(self, singleShot=True)
        self._chart_timer.timeout.connect(self._refresh_charts)
        self._news.connect(self._on_news, Qt.ConnectionType.QueuedConnection)
        session.changed = self._announce_news
        self._refresh_charts()

    def _build(self) -> None:
        session = self.session
        self.stage, self.bars, self.timeline = Stage(session), ScoreBars(session), Timeline(session)
        self.explanation, self.events, self.teaching = (
            ExplanationPanel(session),
            EventList(session),
            TeachPanel(session),
        )
        self.commands = Commands(self, session, self.timeline, self.teaching)
        self.tools, self.transport = Tools(self.commands), Transport(session, self.commands)
        self.welcome, self.banner, self.status = Welcome(session, self.commands), Banner(session), Status(session)

        scores = QScrollArea(widgetResizable=True)
        scores.setWidget(self.bars)
        scores.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scores.setMinimumWidth(self.bars.minimumWidth() + 20)
        self.tabs = QTabWidget()
        self.tabs.setMinimumWidth(320)
        self.tabs.addTab(self.explanation, "E&xplanation")
        self.tabs.addTab(self.events, "&Events")
        self.tabs.addTab(self.teaching, "Te&ach")
        playback = _column(self.transport, self.timeline)
        playback.setObjectName("panel")
        self._across = _splitter(Qt.Orientation.Horizontal, scores, self.stage, self.tabs, main=1)
        self._down = _splitter(Qt.Orientation.Vertical, self._across, playback, main=0)
        self._down.setContentsMargins(0, 4, 0, 4)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self._down)
        self.setCentralWidget(_column(self.banner, self.pages))
        self.addToolBar(self.tools)
        self.setStatusBar(self.status)
        self.stage.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.welcome.setFocus()

    def _connect(self) -> None:
        for signal in (self.commands.done, self.explanation.changed, self.tabs.currentChanged):
            signal.connect(self.refresh)
        self.teaching.wanted.connect(self._show_teaching)
        self.commands.reset_layout.triggered.connect(self._reset_layout)
        self.stage.person_clicked.connect(self._select_person)
        self.timeline.person_clicked.connect(self._select_person)
        self.timeline.event_clicked.connect(self.commands.show_event)
        self.events.event_clicked.connect(self.commands.show_event)
        self.bars.action_chosen.connect(self._explain)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_desktop)

    def _reset_layout(self) -> None:
        self._across.setSizes([280, max(320, self.width() - 648), 360])
        self._down.setSizes([max(200, self.height() - 250), 160])

    def _restore_layout(self) -> None:
        self.resize(QSize(1440, 840).boundedTo(self.screen().availableSize() - _FRAME))
        self._reset_layout()
        restorers = (self.restoreGeometry, self._across.restoreState, self._down.restoreState)
        for restore, state in zip(restorers, self.session.settings.layout, strict=False):
            restore(QByteArray.fromHex(state.encode()))

    def _select_person(self, person: int) -> None:
        self.session.selected = person
        self.refresh()

    def _explain(self, action: str | None) -> None:
        self.session.why = action
        self.tabs.setCurrentWidget(self.explanation)
        self.refresh()

    def _show_teaching(self) -> None:
        self.tabs.setCurrentWidget(self.teaching)
        if not self._across.sizes()[-1]:
            self._reset_layout()

    def _follow_desktop(self) -> None:
        apply_theme(self, self.session.settings.theme)
        self.refresh()

    def _announce_news(self) -> None:
        """Called on any thread. However much happens, one signal at most is on its way."""
        if not self._news_pending:
            self._news_pending = True
            self._news.emit()

    def _on_news(self) -> None:
        self._news_pending = False
        session = self.session
        if session.closed:
            return
        before = session.scene.shot
        session.update()
        if self.isMinimized():
            return
        self._stage_is_stale = session.scene.shot is before
        if not self._stage_is_stale:
            self.stage.repaint()  # on the screen now, not together with the charts
            self.timeline.follow_playhead()
        if session.replay:  # a seek or another stream shows at once
            self.bars.refresh()
            self.timeline.update()
            if session.replay.moving and self._stage_is_stale and session.source is self._source_shown:
                return  # the rest can wait for the picture, and leaves the processor to the decoder
        # The charts are best drawn just after a picture, where they do not hold up the next one.
        picture_is_coming = session.source is not None and session.source.playing
        charts_due_in = self._charts_drawn_at + _CHART_INTERVAL - monotonic()
        is_new = session.source is not self._source_shown
        if is_new or (charts_due_in <= 0 and not (picture_is_coming and self._stage_is_stale)):
            self._refresh_charts()
        elif not self._chart_timer.isActive():
            self._chart_timer.start(round(1000 * (max(0, charts_due_in) + picture_is_coming * _CHART_INTERVAL / 2)))

    def refresh(self) -> None:
        """Show at once what the user has just done."""
        self._on_news()
        self._refresh_charts()
        self._charts_drawn_at = 0.0  # and whatever a worker makes of it

    def _refresh_charts(self) -> None:
        self._chart_timer.stop()
        self._charts_drawn_at = monotonic()
        if self._stage_is_stale:
            self._stage_is_stale = False
            self.stage.update()
        source = self.session.source
        if source is not self._source_shown or not self.windowTitle():
            self._source_shown = source
            title = f"{one_line(source.title)} \N{EN DASH} GCN-Former" if source else "GCN-Former"
            self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt's mark for unsaved changes
            self.pages.setCurrentIndex(int(source is not None))
            self.timeline.show_all()
            if source:
                self.stage.setFocus()
        self.commands.refresh()
        self.banner.refresh()
        self.status.refresh(self.stage.frames_shown)
        side = (self.explanation, self.events, self.teaching)[self.tabs.currentIndex()]
        for panel in (self.transport, self.bars, self.timeline, side) if source else (self.welcome,):
            panel.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.WindowStateChange:
            self.session.set_hidden(self.isMinimized())
            self.session.changed()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            self.session.load_model(path) if path.suffix == ".safetensors" else self.session.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._chart_timer.stop()
        states = (self.saveGeometry(), self._across.saveState(), self._down.saveState())
        self.session.settings.layout = [bytes(state.data()).hex() for state in states]
        self.hide()  # a stalled camera may take seconds to let go
        self.session.close()
        super().closeEvent(event)
