"""NTU RGB+D 60 and 120, from the raw `.skeleton` files in folders or in the official zips."""

import multiprocessing
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import batched, chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

import numpy as np

from gcnformer.datasets.clip import Clip
from gcnformer.datasets.ntu_file import FPS, Body, NtuFile
from gcnformer.datasets.ntu_lists import ACTIONS, INCOMPLETE
from gcnformer.datasets.ntu_people import find_people
from gcnformer.datasets.store import Skipped
from gcnformer.errors import InputError
from gcnformer.skeleton.layout import Floats, Joint

_NAME = re.compile(r"S(\d{3})C(\d{3})P(\d{3})R\d{3}A(\d{3})\.skeleton")
_FILES_A_JOB = 500
_MAX_WORKERS = 8


class Entry(NamedTuple):
    file: Path
    member: str | None = None  # if the file is a zip

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.file.name


def find_samples(source: Path, classes: int) -> list[Entry]:
    """In order of name. A sample that is there both zipped and unpacked counts once."""
    files = sorted(path for path in source.rglob("*") if path.is_file()) if source.is_dir() else [source]
    entries = [Entry(file) for file in files]
    for file in files:
        if file.suffix == ".zip" and not file.name.startswith("."):
            try:
                with zipfile.ZipFile(file) as archive:
                    entries += (Entry(file, member) for member in archive.namelist())
            except zipfile.BadZipFile as error:
                raise InputError(f"{file} is damaged or cut off") from error
    by_name = {
        entry.name: entry for entry in entries if (name := _NAME.fullmatch(entry.name)) and 0 < int(name[4]) <= classes
    }
    if not by_name:
        raise InputError(f"{source} does not hold NTU RGB+D: no file is named like S001C001P001R001A001.skeleton")
    return [by_name[name] for name in sorted(by_name)]


def read_ntu(entries: Sequence[Entry], workers: int | None = None) -> Iterator[Clip | Skipped]:
    jobs = list(batched(entries, _FILES_A_JOB))
    workers = min(workers or multiprocessing.cpu_count(), len(jobs), _MAX_WORKERS)
    if workers == 1:
        yield from chain.from_iterable(map(_read_job, jobs))
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        for some in batched(jobs, 2 * workers):  # so that finished jobs cannot pile up in memory
            yield from chain.from_iterable(pool.map(_read_job, some))


def _read_job(entries: Sequence[Entry]) -> list[Clip | Skipped]:
    with ExitStack() as stack:
        zips = {entry.file for entry in entries if entry.member}
        roots = {file: zipfile.Path(stack.enter_context(zipfile.ZipFile(file))) for file in zips}
        # A path into a zip opens as any other does.
        return [_read(cast("Path", roots[file] / member) if member else file) for file, member in entries]


def _read(path: Path) -> Clip | Skipped:
    if path.stem in INCOMPLETE:
        return Skipped(path.stem, "on its authors' list of samples with missing skeletons")
    file = NtuFile(path)
    try:
        frames = list(file.frames())
    except (InputError, zipfile.BadZipFile, zlib.error) as error:
        return Skipped(path.stem, str(error))
    if file.warning or not any(frames):
        return Skipped(path.stem, file.warning or "no frame has a body")
    _, camera, person, action = map(int, re.findall(_NAME, path.name)[0])
    times = np.arange(len(frames)) / FPS
    return Clip("ntu", path.stem, str(person), ACTIONS[action - 1], times, _actors(frames), view=camera)


def _actors(frames: list[list[Body]]) -> Floats:
    """(2, frames, 25, 3): the two liveliest people, and zeros where they are not."""
    actors = np.zeros((2, len(frames), len(Joint), 3), np.float32)
    rows = {identity: row for row, person in enumerate(find_people(frames, len(actors))) for identity in person}
    for index, bodies in enumerate(frames):
        for body in bodies:
            if body.identity in rows:
                actors[rows[body.identity], index] = body.joints
    return actors
