"""Where the bundled files are, and how files are written."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from gcnformer.errors import InputError

# A wheel carries `assets/` and `weights/` inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
_BUNDLE = _PACKAGE if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent
ASSETS = _BUNDLE / "assets"
DEMO_CLIP = ASSETS / "demo.mp4"
DEFAULT_MODEL = _BUNDLE / "weights" / "default.safetensors"

# Windows refuses to move a file that is open, as virus scanners and indexers have every new one for a moment.
_PAUSES = (0.02, 0.1, 0.4, 1.0) if sys.platform == "win32" else ()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a full disk or a read-only folder as a line that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def require_writable(folder: Path) -> None:
    """Make the folder and try it, so that long work does not end in a refusal."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which becomes `path` only when it is whole and on the disk.

    As if the file were written in place, a link is followed, and permissions stay.
    """
    ending, path = path.name[-50:], path.resolve()  # a whole name may leave no room for more
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "it is a folder or a device, not a file")
    draft = path.with_name(f".{os.urandom(6).hex()}.{ending}")  # some writers go by the suffix
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file)
        with suppress(OSError):  # there is no earlier file, or the disk knows no permissions
            shutil.copymode(path, draft)
        _move(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _move(draft: Path, path: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
