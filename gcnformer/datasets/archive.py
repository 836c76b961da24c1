"""A data set's files, from its zip or from the folder that it unpacks to."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gcnformer.errors import InputError
from gcnformer.skeleton.layout import Floats


@contextmanager
def reading(source: Path, name: str) -> Iterator[None]:
    """Report whatever a data set's reader stumbles over as one line."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror or error}") from error
    except KeyError as error:
        raise InputError(f"{source} is incomplete, or is not {name}: there is no entry for {error}") from error
    except (ValueError, LookupError, EOFError, csv.Error, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} holds a damaged file, or is not {name}: {error}") from error


def members(source: Path, pattern: str) -> Iterator[tuple[re.Match[str], bytes]]:
    """The files whose path ends in `pattern`, in order of name."""
    found = False
    for name, file in _files(source):
        if match := re.search(f"(?:^|/){pattern}$", name):
            found = True
            yield match, file.read_bytes()
    if not found:
        raise InputError(f"{source} does not hold this data set: no file is named like {pattern}")


def _files(source: Path) -> Iterator[tuple[str, Path | zipfile.Path]]:
    if source.is_dir():
        yield from ((path.as_posix(), path) for path in sorted(source.rglob("*")))
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            yield from ((name, zipfile.Path(archive, name)) for name in sorted(archive.namelist()))
    else:
        raise InputError(f"{source} {'is neither a folder nor a zip file' if source.exists() else 'does not exist'}")


def text(source: Path, name: str) -> str:
    return next(members(source, re.escape(name)))[1].decode("utf-8-sig", "replace")


def table(content: bytes, delimiter: str | None = None) -> Floats:
    return np.loadtxt(io.BytesIO(content), dtype=np.float32, delimiter=delimiter, ndmin=2, encoding="utf-8-sig")


def array(content: bytes) -> Floats:
    return np.asarray(np.load(io.BytesIO(content)), dtype=np.float32)
