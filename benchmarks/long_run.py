"""Whether the window's memory or delay grows while it watches a camera for a long time. Linux only.

python benchmarks/long_run.py VIDEO [MINUTES]      # people come and go in VIDEO, which a mock camera plays in a loop
"""

import gc
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from app.bench.window_camera import write_pictures
from app.bench.window_driver import Driver, drive
from app.bench.window_memory import megabytes
from gcnformer.capture.video import VideoFile

FPS, HEIGHT = 10, 240  # so that it can run beside other work
MINUTE = 60
SETTLED = 5  # minutes


def one_minute(driver: Driver) -> dict[str, float]:
    source, backlog, began = driver.session.source, [], process_time()
    driver.delays = []
    for _ in range(MINUTE):
        driver.wait(1)
        backlog.append(source.poses.end - source.analysis.answers.until)
    median, p95 = 1000 * np.percentile(driver.delays, [50, 95])
    return {
        "resident_mb": megabytes("VmRSS"),
        "heap_mb": megabytes("RssAnon"),  # without libraries' pages, which the system may drop and so hide a leak
        "frames": len(driver.delays),
        "delay_ms": median,
        "delay_p95_ms": p95,
        "cpu_ms_a_frame": 1000 * (process_time() - began) / len(driver.delays),
        "unscored_ms": 1000 * np.mean(backlog),  # the only queue: pictures are dropped, not queued
        "poses_held": len(source.poses.between()),
        "events": len(source.analysis.answers.events),
        "objects": len(gc.get_objects()),
        "threads": threading.active_count(),
        "open_files": len(list(Path("/proc/self/fd").iterdir())),
    }


def watch(driver: Driver, minutes: int) -> None:
    driver.until(lambda: driver.session.answers)
    log = []
    for minute in range(1, minutes + 1):
        log.append(row := one_minute(driver))
        if minute == 1:
            print("minute", *row, sep="\t")
        print(minute, *(f"{value:.1f}".removesuffix(".0") for value in row.values()), sep="\t", flush=True)
    if quarter := len(log[SETTLED:]) // 4:
        for name in ("resident_mb", "heap_mb"):
            settled, most = log[SETTLED - 1][name], max(row[name] for row in log[SETTLED:])
            print(f"{name}: {settled:.0f} after {SETTLED} minutes, then at most {most:.0f} ({most / settled - 1:+.1%})")
        for name in ("delay_ms", "delay_p95_ms", "cpu_ms_a_frame", "unscored_ms"):
            first, last = (np.median([row[name] for row in rows]) for rows in (log[SETTLED:][:quarter], log[-quarter:]))
            print(f"{name}: {first:.1f} in the next {quarter} minutes, {last:.1f} in the last {quarter}")


def main(video: str, minutes: str = "60") -> None:
    with TemporaryDirectory() as folder, VideoFile(Path(video), HEIGHT) as file:
        pictures, every = Path(folder, "pictures"), max(1, round(file.fps / FPS))
        write_pictures(pictures, (frame.image for index, frame in enumerate(file.frames()) if index % every == 0))
        drive(lambda driver: watch(driver, int(minutes)), pictures, file.fps / every)


if __name__ == "__main__":
    main(*sys.argv[1:])
