"""The window's speed: its launch, a live camera, an analysed video, and doing nothing."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

from app.bench.inputs import FPS, Crowd, write_video
from app.bench.window_camera import write_pictures
from gcnformer.capture.video import VideoFile
from gcnformer.errors import InputError

_LAUNCHES = 3
_CAMERA_HEIGHT, _FILE_HEIGHT = 480, 720
_SECONDS = 12  # of the video: twice to and fro
_ONLY_IMPORTS = """
import sys, time, torch
seconds = time.monotonic() - float(sys.argv[1])
import json, av, gcnformer.capture.landmarker, PySide6.QtWidgets
from gcnformer.recognition.repetitions import repetition_times
repetition_times("squat", [], 1)  # which imports what it needs
from app.bench.window_memory import megabytes
print(json.dumps({"import_torch_seconds": seconds, "imports_alone_memory_mb": megabytes("VmHWM") or 0}))
"""


def measure(video: Path) -> dict[str, float]:
    """`video` shows one person for its first seconds. The window opens on the screen, or off it if there is none."""
    with TemporaryDirectory() as folder:
        looped, pictures = Path(folder, "looped.mp4"), Path(folder, "pictures")
        write_video(video, looped, Crowd.ONE, _FILE_HEIGHT, _SECONDS)
        with VideoFile(looped, _CAMERA_HEIGHT) as file:
            write_pictures(pictures, (frame.image for frame in file.frames() if frame.time < _SECONDS / 2))
        runs = []
        for launch in range(1, _LAUNCHES + 1):
            arguments = [str(pictures), str(FPS), *([str(looped)] if launch == _LAUNCHES else [])]
            runs.append(_python("-c", _ONLY_IMPORTS) | _python("-m", "app.bench.window_tour", *arguments))

    figures = {name: median(run[name] for run in runs if name in run) for name in runs[-1]}
    for name in ("launch_to_window", "launch_to_skeleton"):
        figures[f"{name}_times_import_torch"] = figures[f"{name}_seconds"] / figures["import_torch_seconds"]
    imports_alone = figures.pop("imports_alone_memory_mb")
    if "peak_memory_mb" in figures:
        figures["peak_memory_above_imports_mb"] = figures["peak_memory_mb"] - imports_alone
    return figures


def _python(option: str, program: str, *arguments: str) -> dict[str, float]:
    """The program is told when it was launched, and prints its figures."""
    command = [sys.executable, "-P", option, program, str(monotonic()), *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode or not run.stdout:
        raise InputError(f"a timed run of the window failed: {run.stderr.strip().rpartition('\n')[2]}")
    return dict(json.loads(run.stdout))
