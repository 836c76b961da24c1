"""How `gcnformer recognize`'s time and memory grow when its input gets ten times as long. For Linux and macOS.

python benchmarks/scaling.py [video] [table] [skeleton]
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from gcnformer.capture.frame import Frame
from gcnformer.capture.landmark_table import write_landmarks
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.recording import Recording
from gcnformer.capture.video import VideoFile
from gcnformer.capture.writer import VideoWriter
from gcnformer.datasets.ntu_file import FPS
from gcnformer.files import DEMO_CLIP
from gcnformer.skeleton.pose import PoseFrame

SHORT_SIDE = 240
MOST_TIME, MOST_MEMORY = 10, 1.3

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def looped[T: (Frame, PoseFrame)](frames: list[T], seconds: float) -> Iterator[T]:
    endless = (replace(frames[index % len(frames)], time=index / FPS) for index in count())
    return takewhile(lambda frame: frame.time < seconds, endless)


@cache
def demo_poses() -> list[PoseFrame]:
    return list(Recording(DEMO_CLIP, CaptureOptions()).poses())


def write_video(path: Path, seconds: float) -> None:
    with VideoFile(DEMO_CLIP, SHORT_SIDE) as demo, VideoWriter(path) as writer:
        for frame in looped(list(demo.frames()), seconds):
            writer.write(frame)


def write_table(path: Path, seconds: float) -> None:
    write_landmarks(path, looped(demo_poses(), seconds))


def write_skeleton(path: Path, seconds: float) -> None:
    with path.open("w") as file:
        print(round(seconds * FPS), file=file)
        for frame in looped(demo_poses(), seconds):
            bodies = [person.world for person in frame.people.values() if person.world is not None]
            print(len(bodies), file=file)
            for identity, joints in enumerate(bodies):
                print(identity, *[0] * 9, f"\n{len(joints)}", file=file)
                file.writelines(f"{x:.4f} {y:.4f} {z + 3:.4f}{' 0' * 8} 2\n" for x, y, z in joints.tolist())


INPUTS: dict[str, tuple[str, float, Callable[[Path, float], None]]] = {  # the suffix, and the shorter length
    "video": (".mp4", 10, write_video),
    "table": (".csv", 30, write_table),
    "skeleton": (".skeleton", 30, write_skeleton),
}


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds from launch to exit, and peak megabytes."""
    command = [sys.executable, "-c", "from app.cli import main; main()", "recognize", "--device=cpu", *arguments]
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _MEASURE, *command])
    return time.perf_counter() - start, int(peak) / 1e6


def main(kinds: list[str]) -> int:
    print(f"Cores: {os.process_cpu_count()}\n\n| input | seconds of input | seconds taken | peak MB |\n{'|---' * 4}|")
    within = True
    with TemporaryDirectory() as folder:
        for kind in kinds:
            suffix, seconds, write = INPUTS[kind]
            short, long = Path(folder, f"short{suffix}"), Path(folder, f"long{suffix}")
            write(short, seconds)
            write(long, 10 * seconds)
            for label, options in {kind: (), f"{kind}, `--output`": ("--output", folder)}.items():
                (time_1, peak_1), (time_10, peak_10) = (measure(path, *options) for path in (short, long))
                times, peaks = f"{time_1:.1f} → {time_10:.1f}", f"{peak_1:.0f} → {peak_10:.0f}"
                print(f"| {label} | {seconds} → {10 * seconds} | {times} | {peaks} |", flush=True)
                within &= time_10 <= MOST_TIME * time_1 and peak_10 <= MOST_MEMORY * peak_1
    return int(not within)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(INPUTS)))
