"""Which files can be read, going by their names."""

import stat
from pathlib import Path

from gcnformer.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
NTU_SUFFIX = ".skeleton"
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts"),
    *(".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".mxf"),
)


def require_file(path: Path) -> None:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            path.iterdir()  # a locked folder says that it is
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device could wait for ever
        raise InputError(f"{path} is not a file")
    if not status.st_size:
        raise InputError(f"{path} is empty")
