"""The skeleton sets, by name."""

from collections.abc import Callable, Iterator
from pathlib import Path

from gcnformer.datasets import arrays, hdm05, kinect, utkinect
from gcnformer.datasets.archive import reading
from gcnformer.datasets.clip import Clip

READERS: dict[str, Callable[[Path], Iterator[Clip]]] = {
    "cmu": arrays.read_cmu,
    "florence3d": kinect.read_florence3d,
    "hdm05": hdm05.read_hdm05,
    "kard": kinect.read_kard,
    "msr_action3d": kinect.read_msr_action3d,
    "msr_daily": kinect.read_msr_daily,
    "nw_ucla": kinect.read_nw_ucla,
    "sbu": kinect.read_sbu,
    "smartfallmm": arrays.read_smartfallmm,
    "talking": arrays.read_talking,
    "utd_mhad": kinect.read_utd_mhad,
    "utkinect": utkinect.read_utkinect,
}


def read_set(name: str, folder: Path) -> Iterator[Clip]:
    """Read `folder/name`, or else `folder/name.zip`."""
    source = folder / name if (folder / name).is_dir() else folder / f"{name}.zip"
    with reading(source, name):
        yield from READERS[name](source)
