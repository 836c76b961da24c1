"""Everything that can be measured, by name. Importing this loads nothing heavy."""

from enum import StrEnum
from pathlib import Path

from app.bench.figure import Figure
lazy from app.bench import commands, stages, training, window
lazy from app.bench.inputs import Crowd

# By how the names of the window's figures end.
_WINDOW_LEAST = {"frames_per_second": 29.0}
_WINDOW_MOST = {
    "window_times_import_torch": 0.5,
    "skeleton_times_import_torch": 1.0,
    "p95_ms": 33.0,
    "stall_ms": 50.0,
    "slowest_ms": 100.0,
    "cpu_percent": 2.0,
    "above_imports_mb": 300.0,
}


class Measure(StrEnum):
    SMALL = "480p"
    MEDIUM = "720p"
    LARGE = "1080p"
    TWO_PEOPLE = "two-people"
    NOBODY = "nobody"
    STAGES = "stages"
    NEWCOMER = "newcomer"
    STREAMS = "streams"
    LANDMARKS = "landmarks"
    MEMORY = "memory"
    TRAINING = "training"
    WINDOW = "window"

    def take(self, source: Path, seconds: float) -> list[Figure]:
        match self:
            case Measure.SMALL | Measure.MEDIUM | Measure.LARGE:
                return commands.against_stock(source, seconds, Crowd.ONE, int(self.removesuffix("p")))
            case Measure.TWO_PEOPLE:
                return commands.against_stock(source, seconds, Crowd.TWO, 720)
            case Measure.NOBODY:
                return commands.against_stock(source, seconds, Crowd.NOBODY, 720)
            case Measure.STAGES:
                return stages.frame_by_stage(source, seconds)
            case Measure.NEWCOMER:
                return stages.newcomer(source)
            case Measure.STREAMS:
                return stages.four_streams()
            case Measure.LANDMARKS:
                return commands.landmark_file(source, seconds)
            case Measure.MEMORY:
                return commands.peak_memory(source, seconds)
            case Measure.TRAINING:
                return training.against_plain_loop(seconds)
            case Measure.WINDOW:
                return [_of_window(name, value) for name, value in window.measure(source).items()]


def _of_window(name: str, value: float) -> Figure:
    least, most = (
        next((bound for ending, bound in bounds.items() if name.endswith(ending)), None)
        for bounds in (_WINDOW_LEAST, _WINDOW_MOST)
    )
    return Figure(name.replace("_", " "), value, at_least=least, at_most=most)
