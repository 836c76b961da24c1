"""Input past the limits, and places that cannot be written; a system that lacks a library."""

import ctypes
import errno
import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from gcnformer.errors import InputError
from gcnformer.system_libraries import require_libraries, require_window_libraries
from tests.capture.clips import picture, write_clip
from tests.paper.ntu_files import TINY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and libraries")

MEMORY, SECONDS = 400 << 20, 10  # of data, and of CPU time, with Python's start
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS}, {SECONDS}))
from app.cli import main
main()
"""


def endless(path, start):
    """A line of 8 GB, most of it a hole that takes no room on the disk."""
    with path.open("wb") as file:
        file.write(start * 100_000)
        file.truncate(8 << 30)


def test_input_past_the_limits_is_refused_within_caps_on_memory_and_time(tmp_path):
    endless(tmp_path / "line.csv", b"0.5,")
    endless(tmp_path / "line.skeleton", b"1 ")
    endless(tmp_path / "text.mp4", b"Dear diary. ")
    (tmp_path / "frames.skeleton").write_text("1000000000\n0\n")
    (tmp_path / "bodies.skeleton").write_text("1\n1000000000\n")
    (tmp_path / "raw.avi").write_bytes(b"YUV4MPEG2 W16000 H16000 F10:1\nFRAME\n" + bytes(999))
    # The container states a small picture, and each JPEG in it a huge one.
    liar = write_clip(tmp_path / "liar.avi", [picture(0)] * 3, "mjpeg", "yuvj420p")
    small, huge = (b"\x08" + struct.pack(">HH", *size) for size in ((64, 96), (16000, 16000)))
    liar.write_bytes(liar.read_bytes().replace(small, huge))
    causes = {
        "line.csv": "limit of 100000 characters",
        "line.skeleton": "limit of 4096 characters",
        "text.mp4": "is not a video",
        "frames.skeleton": "limit of 10000000",
        "bodies.skeleton": "limit of 6",
        "raw.avi": "limit of 8192 pixels",
        "liar.avi": "8192 pixels",
    }
    command = [sys.executable, "-c", CAPPED, "recognize", "--json", *causes]
    threads = {"OPENBLAS_NUM_THREADS": "1"}  # each of which reserves memory
    done = subprocess.run(command, cwd=tmp_path, env=threads, capture_output=True, text=True, timeout=120)
    errors = [json.loads(line)["error"] for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr.splitlines()) == (1, errors)
    for error, (name, cause) in zip(errors, causes.items(), strict=True):
        assert error.startswith(name) and cause in error


@pytest.mark.parametrize("answer", ["print_json({})", "answers.print('idle')"])
def test_answers_that_go_to_a_full_disk(answer):
    script = f"from app.commands.console import *\ntry: {answer}\nexcept FatalError as error: say(str(error))"
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-c", script], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (0, "standard output cannot be written: No space left on device\n")


@pytest.fixture
def read_only(tmp_path_factory, monkeypatch):
    """Permissions do not bind root, so the refusal comes from a stand-in for the system."""
    folder = tmp_path_factory.mktemp("locked")

    def guarded(call):
        def refusing(path, *others, **options):
            if str(path).startswith(str(folder)):
                raise OSError(errno.EROFS, os.strerror(errno.EROFS))
            return call(path, *others, **options)

        return refusing

    monkeypatch.setattr(os, "open", guarded(os.open))
    monkeypatch.setattr(os, "mkdir", guarded(os.mkdir))
    return folder


def test_a_read_only_folder_is_refused_before_any_work(run, model, table, ntu, read_only):
    folder = read_only
    for command in (
        ["recognize", table, "--output", folder],
        ["teach", table.parents[1], "--output", folder / "model"],
        ["export", "--output", folder / "model.onnx"],
        ["train", ntu, "--run", folder],
        ["train", ntu, "--recipe=ntu60-xsub", *TINY, "--run", folder],
        ["evaluate", ntu, "--output", folder],
    ):
        result = run(*command)
        assert result.status == 1
        assert result.err.splitlines()[-1] == f"{folder} cannot be written: Read-only file system"
    assert model.batches == []


def test_a_missing_system_library_is_named_with_the_line_that_installs_it(monkeypatch):
    def load(name):
        if name in ("libGLESv2.so.2", "libxcb-cursor.so.0"):
            raise OSError(name)

    monkeypatch.setattr(ctypes, "CDLL", load)
    with pytest.raises(InputError, match=r"lacks libGLESv2\.so\.2\. .*sudo apt-get install libgles2$"):
        require_libraries("poses")
    require_window_libraries()  # off screen
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(InputError, match=r"sudo apt-get install libxcb-cursor0$"):
        require_window_libraries()
