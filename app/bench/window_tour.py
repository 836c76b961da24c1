"""What is done in the window while it is timed. `app.bench.window` runs this in a process of its own."""

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic, process_time

import numpy as np

from app.bench.window_driver import Driver, drive
from app.bench.window_memory import megabytes
from app.session.replay import Replay

type Figures = dict[str, float]

_WATCHED = 6.0  # seconds of each kind of live view
_SETTLING = 2.0  # seconds after the first answer that still count as loading
_IDLE = 2.0  # seconds
_SEEKS = 20


def launch(driver: Driver, launched_at: float) -> Figures:
    return {
        "launch_to_window_seconds": driver.until(lambda: driver.window in driver.drawn) - launched_at,
        "launch_to_skeleton_seconds": driver.until(lambda: driver.on_stage.figures) - launched_at,
    }


def live(driver: Driver) -> Figures:
    def load() -> None:
        driver.until(lambda: driver.session.heat)
        driver.wait(_SETTLING)

    driver.pulse.start()
    figures = _watch(driver, "live_while_loading", load)
    figures |= _watch(driver, "live", lambda: driver.wait(_WATCHED))
    driver.window.bars.action_chosen.emit("wave")  # the costliest chart
    figures |= _watch(driver, "live_with_why", lambda: driver.wait(_WATCHED))
    driver.window.bars.action_chosen.emit(None)
    driver.pulse.stop()
    driver.window.commands.play.trigger()
    return figures | {"paused_camera_cpu_percent": _idle_cpu(driver)}


def _watch(driver: Driver, name: str, meanwhile: Callable[[], None]) -> Figures:
    driver.delays, driver.longest_stall, began = [], 0.0, monotonic()
    meanwhile()
    return {
        f"{name}_frames_per_second": len(driver.delays) / (monotonic() - began),
        f"{name}_frame_to_overlay_p95_ms": 1000 * float(np.percentile(driver.delays, 95)),
        f"{name}_longest_stall_ms": 1000 * driver.longest_stall,
    }


def file(driver: Driver, video: Path) -> Figures:
    session, chance = driver.session, random.Random(0)
    session.open(video)
    driver.until(lambda: session.replay)
    assert session.replay
    replay = session.replay
    replay.play(False)
    driver.until(lambda: replay.analysis.complete)
    seeks = [_seek(driver, replay, chance.uniform(0, replay.duration)) for _ in range(_SEEKS)]
    _seek(driver, replay, 0.8 * replay.duration)
    switches = [
        _switch(driver, replay, action.trigger) for action in driver.window.commands.streams.values() for _ in range(2)
    ]
    figures = {
        "seek_median_ms": 1000 * float(np.median(seeks)),
        "seek_slowest_ms": 1000 * max(seeks),
        "stream_switch_slowest_ms": 1000 * max(switches),
        "paused_file_cpu_percent": _idle_cpu(driver),
    }
    session.set_loop(True)
    replay.play(True)
    driver.window.showMinimized()
    return figures | {"minimised_file_cpu_percent": _idle_cpu(driver)}


def _seek(driver: Driver, replay: Replay, time: float) -> float:
    driver.wait(0.1)
    began = monotonic()
    replay.seek(time)
    return driver.until(lambda: not replay.moving and driver.on_stage.shot is replay.shot) - began


def _switch(driver: Driver, replay: Replay, switch: Callable[[], None]) -> float:
    """Until the bars show the new answer."""
    driver.until(lambda: replay.analysis.complete)
    driver.wait(0.1)

    def on_bars() -> list[float]:
        moment = driver.drawn[driver.window.bars].moment
        return moment.probabilities.tolist() if moment else []

    before, began = on_bars(), monotonic()
    if not before:
        raise LookupError("nobody is in view")
    switch()
    return driver.until(lambda: on_bars() not in (before, [])) - began


def _idle_cpu(driver: Driver) -> float:
    driver.wait(0.5)
    began = process_time()
    driver.wait(_IDLE)
    return 100 * (process_time() - began) / _IDLE


def main(launched_at: str, pictures: str, fps: str, video: str | None = None) -> None:
    """With no video, only the launch is timed."""

    def tour(driver: Driver) -> None:
        figures = launch(driver, float(launched_at))
        if video:
            figures |= live(driver) | file(driver, Path(video))
            if peak := megabytes("VmHWM"):
                figures["peak_memory_mb"] = peak
        print(json.dumps(figures))

    drive(tour, Path(pictures), float(fps))


if __name__ == "__main__":
    main(*sys.argv[1:])
