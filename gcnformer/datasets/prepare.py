"""From a download to a store, once."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gcnformer.datasets import ntu, ntu_lists
from gcnformer.datasets.archive import reading
from gcnformer.datasets.catalogue import READERS
from gcnformer.datasets.clip import Clip
from gcnformer.datasets.folder import Recordings, read_folder
from gcnformer.datasets.ntu_npz import read_npz
from gcnformer.datasets.protocols import BENCHMARKS, Benchmark
from gcnformer.datasets.store import FORMAT_VERSION, Skipped, Store, write_store
from gcnformer.errors import InputError

type Progress = Callable[[str, int, int | None], None]  # what is being done, how much of it is, and out of how much

_NTU_CLASSES = {"ntu60": 60, "ntu120": 120}


@dataclass(frozen=True)
class Dataset:
    name: str  # of the benchmark
    store: Store

    @property
    def benchmark(self) -> Benchmark:
        return BENCHMARKS[self.name]

    @cached_property
    def actions(self) -> tuple[str, ...]:
        if classes := _NTU_CLASSES.get(self.benchmark.dataset):
            return ntu_lists.ACTIONS[:classes]
        return tuple(dict.fromkeys(sample.action for sample in self.store.samples))

    @cached_property
    def digest(self) -> str:
        """Of the samples, wherever and however they were stored."""
        return digest_of((sample.name, sample.action, sample.digest) for sample in self.store.samples)


def digest_of(facts: Iterable[object]) -> str:
    return hashlib.blake2b(ascii(list(facts)).encode(), digest_size=5).hexdigest()


def prepare(name: str, data: Path, cache: Path, progress: Progress, recordings: Recordings | None = None) -> Dataset:
    """`data` is the benchmark's own folder or archive, or a folder that holds it. A changed file is noticed."""
    if not data.exists():
        raise InputError(f"{data} does not exist")
    benchmark = BENCHMARKS[name]
    files, items = _open(benchmark, data, recordings)
    stamps = [(str(file.absolute()), (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
    folder = cache / f"{benchmark.dataset}-{digest_of([FORMAT_VERSION, *stamps])}"

    def counted() -> Iterator[Clip | Skipped]:
        with reading(data, benchmark.dataset):
            for done, item in enumerate(items, start=1):
                progress(f"Preparing {benchmark.dataset}", done, benchmark.samples)
                yield item

    if not Store.exists(folder):
        write_store(folder, counted(), data)
    return Dataset(name, Store(folder))


def _open(
    benchmark: Benchmark, data: Path, recordings: Recordings | None
) -> tuple[list[Path], Iterable[Clip | Skipped]]:
    """The files, and their samples, which are not read yet."""
    name = benchmark.dataset
    if name == "folder":
        if recordings is None or not data.is_dir():
            raise InputError(f"{data} is not a folder of recordings")
        return recordings.find(data), read_folder(data, recordings)
    if classes := _NTU_CLASSES.get(name):
        npz = data / f"{benchmark.npz}.npz" if data.is_dir() else data
        if npz.suffix == ".npz" and npz.is_file():
            if npz.stem != benchmark.npz and any(npz.stem == other.npz for other in BENCHMARKS.values()):
                raise InputError(f"{npz} holds another protocol's split; this one is in {benchmark.npz}.npz")
            return [npz], read_npz(npz, classes)
        entries = ntu.find_samples(data, classes)
        return sorted({entry.file for entry in entries}), ntu.read_ntu(entries)

    places = (folder / file for folder in (data, data / "skeletons") for file in (name, f"{name}.zip"))
    source = next((place for place in places if place.exists()), data)
    files = sorted(path for path in source.rglob("*") if path.is_file()) if source.is_dir() else [source]
    return files, (piece for clip in READERS[name](source) for piece in (clip.pieces() if clip.spans else [clip]))
