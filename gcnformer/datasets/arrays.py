"""The sets that come as NumPy arrays."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gcnformer.datasets.archive import array, members, text
from gcnformer.datasets.clip import Clip, steady_clip
from gcnformer.datasets.index import FALL_COLUMNS, falls, number, read_index
from gcnformer.datasets.layouts import from_kinect20
from gcnformer.skeleton.landmarks import to_points
from gcnformer.skeleton.layout import Floats


def _indexed(source: Path, *columns: str) -> Iterator[tuple[dict[str, str], Floats]]:
    index = {row["clip"]: row for row in read_index(text(source, "index.csv"), "clip", *columns)}
    for name, content in members(source, r"joints/(\w+)\.npy"):
        yield index[name[1]], from_kinect20(array(content) / 1000)


def read_cmu(source: Path) -> Iterator[Clip]:
    for row, joints in _indexed(source, "description", "fps"):
        person = row["clip"].split("_")[0].lstrip("0")
        yield steady_clip("cmu", row["clip"], person, row["description"].lower(), joints, number(row["fps"]))


def read_smartfallmm(source: Path) -> Iterator[Clip]:
    for row, joints in _indexed(source, "person", "action", *FALL_COLUMNS):
        clip = steady_clip("smartfallmm", row["clip"], row["person"], row["action"], joints, fps=30)
        yield replace(clip, spans=falls(row))


def read_talking(source: Path) -> Iterator[Clip]:
    for name, content in members(source, r"(pair(\d+)_\d+)\.npy"):
        clip = steady_clip("talking", name[1], name[2], "talk", to_points(array(content)), fps=30)
        yield replace(clip, aspect=16 / 9)
