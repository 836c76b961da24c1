"""The events as a table, with each action's totals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import is_
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeView, QVBoxLayout, QWidget

from app.session.session import Session
from app.window.text import clock
from gcnformer.recognition.events import Event
from gcnformer.results.palette import action_colour
from gcnformer.results.result import caption, one_line

type _Index = QModelIndex | QPersistentModelIndex
type _Row = tuple[str, ...]  # the action's name, which gives the colour, then the cells

_ROOT = QModelIndex()


@cache
def _swatch(colour: str) -> QPixmap:
    swatch = QPixmap(4, 14)
    swatch.fill(QColor(colour))
    return swatch


class Rows[T](QAbstractTableModel):
    """Only the rows in view are put into words, and only those that have changed are drawn again."""

    def __init__(self, describe: Callable[[T], _Row], *headings: str) -> None:
        super().__init__()
        self.describe = describe
        self.headings = headings
        self.items: Sequence[T] = ()

    def replace(self, items: Sequence[T], kept: int = 0) -> None:
        """Rows are added and changed in place, which keeps the selection and the scroll position."""
        if len(items) < len(self.items):
            self.beginRemoveRows(_ROOT, len(items), len(self.items) - 1)
            self.items = items
            self.endRemoveRows()
        elif len(items) > len(self.items):
            self.beginInsertRows(_ROOT, len(self.items), len(items) - 1)
            self.items = items
            self.endInsertRows()
        self.items = items
        if kept < len(items):
            self.dataChanged.emit(self.index(kept, 0), self.index(len(items) - 1, len(self.headings) - 1))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.headings[section] if role == Qt.ItemDataRole.DisplayRole else self._alignment(section, role)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.describe(self.items[index.row()])[1 + index.column()]
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            return _swatch(action_colour(self.describe(self.items[index.row()])[0]))
        return self._alignment(index.column(), role)

    @staticmethod
    def _alignment(column: int, role: int) -> Qt.AlignmentFlag | None:
        side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter if role == Qt.ItemDataRole.TextAlignmentRole else None


@dataclass
class _Total:
    action: str
    events: int = 0
    repetitions: int = 0
    seconds: float = 0.0

    def count(self, event: Event, sign: int) -> None:
        self.events += sign
        self.repetitions += sign * (event.repetitions or 0)
        self.seconds += sign * (event.end - event.start)

    def row(self) -> _Row:
        return self.action, one_line(self.action), str(self.events), str(self.repetitions or ""), clock(self.seconds)


class EventList(QWidget):
    event_clicked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.totals = Rows(_Total.row, "Totals", "Events", "Repeats", "Time")
        self.events = Rows(_event_row, "Event", "Person", "Start", "Length")
        self._totals: dict[str, _Total] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 4)
        self.table = self._table(self.events)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)
        layout.addWidget(self.table, 3)
        totals = self._table(self.totals)
        totals.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        layout.addWidget(totals, 2)

    def _table(self, rows: Rows[Any]) -> QTreeView:
        table = QTreeView()
        table.setModel(rows)
        table.setAccessibleName(rows.headings[0])
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.header().setStretchLastSection(False)
        table.header().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0:00:00.0"))
        table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        return table

    def _choose(self, index: QModelIndex) -> None:
        self.event_clicked.emit(self.events.items[index.row()])

    def refresh(self) -> None:
        events, before = self.session.answers.events if self.session.answers else (), self.events.items
        if events is before:
            return
        kept = sum(takewhile(bool, map(is_, events, before, strict=False)))
        scroll = self.table.verticalScrollBar()
        at_end = scroll.value() == scroll.maximum()
        self.events.replace(events, kept)
        if at_end and self.session.live and len(events) > len(before):
            self.table.scrollToBottom()

        for changed, sign in ((before[kept:], -1), (events[kept:], 1)):
            for event in changed:
                self._totals.setdefault(event.action, _Total(event.action)).count(event, sign)
        self._totals = {action: total for action, total in self._totals.items() if total.events}
        self.totals.replace(sorted(self._totals.values(), key=lambda total: -total.seconds))


def _event_row(event: Event) -> _Row:
    return event.action, caption(event), str(event.person), clock(event.start), f"{event.end - event.start:.1f} s"
