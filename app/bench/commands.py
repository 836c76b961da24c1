"""Whole commands, each in a process of its own, from launch to exit."""

import subprocess
import sys
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter

from app.bench.figure import Figure
from app.bench.inputs import FPS, Crowd, write_table, write_video
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.recording import Recording
from gcnformer.errors import InputError

_RATIOS = {Crowd.ONE: 2.0, Crowd.TWO: 1.5, Crowd.NOBODY: 3.0}
_TABLE_LENGTH = 40  # times the videos'
_MEMORY_SECONDS = 12.0  # by when every buffer is full

_RECOGNIZE = "from app.cli import main; main()"
_TELL_PEAK = """
import atexit, sys
from app.bench.window_memory import megabytes
libraries = ("torch", "av", "gcnformer.capture.landmarker", "scipy.signal")
atexit.register(lambda: print(megabytes("VmHWM") or 0, *filter(sys.modules.get, libraries)))
"""


def against_stock(source: Path, seconds: float, crowd: Crowd, height: int) -> list[Figure]:
    with TemporaryDirectory() as folder:
        write_video(source, video := Path(folder, "looped.mp4"), crowd, height, seconds)
        stock, _ = _python("-m", "gcnformer.capture.stock", str(video))
        ours, _ = _python("-c", _RECOGNIZE, "recognize", "--json", str(video))
        # MediaPipe misses some people, and a run that follows too few would be quick for nothing.
        poses = list(islice(Recording(video, CaptureOptions()).poses(), 2 * FPS))
    return [
        Figure("people followed", fmean(len(frame.people) for frame in poses), "on average"),
        Figure("stock pose alone", stock, "s"),
        Figure("recognize", ours, "s"),
        Figure("speed against stock", stock / ours, "times", at_least=_RATIOS[crowd]),
    ]


def landmark_file(source: Path, seconds: float) -> list[Figure]:
    length = _TABLE_LENGTH * seconds
    with TemporaryDirectory() as folder:
        write_table(source, table := Path(folder, "landmarks.csv"), length)
        ours, _ = _python("-c", _RECOGNIZE, "recognize", "--json", str(table))
    return [Figure("length", length, "s"), Figure("speed against real time", length / ours, "times", at_least=100)]


def peak_memory(source: Path, seconds: float) -> list[Figure]:
    """On the usual video and on the heaviest. Nothing on systems that do not report a peak."""
    figures = []
    for crowd, height in ((Crowd.ONE, 720), (Crowd.TWO, 1080)):
        with TemporaryDirectory() as folder:
            write_video(source, video := Path(folder, "looped.mp4"), crowd, height, min(seconds, _MEMORY_SECONDS))
            ours, libraries = _peak(_RECOGNIZE, "recognize", "--device", "cpu", str(video))
        if ours:
            imports, _ = _peak(f"import {', '.join(libraries)}")
            figures.append(Figure(f"above the imports, {crowd} at {height}p", ours - imports, "MB", at_most=300))
    return figures


def _peak(program: str, *arguments: str) -> tuple[float, list[str]]:
    """Megabytes, and the big libraries that were imported."""
    _, printed = _python("-c", _TELL_PEAK + program, *arguments)
    peak, *libraries = printed.splitlines()[-1].split()
    return float(peak), libraries


def _python(*arguments: str) -> tuple[float, str]:
    """The seconds that it took, and what it printed."""
    start = perf_counter()
    run = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True, check=False)
    if run.returncode:
        raise InputError(f"a timed run failed: {run.stderr.strip().rpartition('\n')[2]}")
    return perf_counter() - start, run.stdout
