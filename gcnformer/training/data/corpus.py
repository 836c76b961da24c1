"""All recorded takes. Each part is prepared once and cached, and training from the cache needs no MediaPipe."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from gcnformer.datasets.catalogue import READERS, read_set
from gcnformer.datasets.videos import VIDEO_SETS, PoseFinder, read_videos
from gcnformer.files import replacing, writing
from gcnformer.training.data.labelling import label
from gcnformer.training.data.rendering import render_takes
from gcnformer.training.data.take import Take

_RENDERED_PARTS = 6
_CLOSE_UP_PARTS = 5
_HELD_OUT_PARTS = 2  # of the close-ups, as no real video that may be trained on shows actions at a desk
_STEPS = 1000  # in a metre or a picture, when stored as integers


def load_corpus(data: Path, cache: Path, finder: PoseFinder, progress: Callable[[str], None]) -> list[Take]:
    """Every take from the `skeletons` and `video` folders of `data`, and from rendered motion."""

    def part(name: str, make: Callable[[], Iterable[Take]]) -> list[Take]:
        path = cache / f"{name}.npz"
        if not path.exists():
            progress(f"Preparing {name}")
            _save(list(make()), path)
        return list(_load(path))

    def recorded(name: str) -> Iterator[Take]:
        clips = read_set(name, data / "skeletons") if name in READERS else read_videos(name, data / "video", finder)
        return chain.from_iterable(map(label, clips))

    cache.mkdir(parents=True, exist_ok=True)
    takes = [take for name in (*READERS, *VIDEO_SETS) for take in part(name, partial(recorded, name))]
    trained, held_out = (
        [take for take in takes if take.aspect is None and take.held_out is own] for own in (False, True)
    )
    for seed in range(_RENDERED_PARTS):
        takes += part(f"rendered-{seed}", partial(render_takes, seed, trained, finder, close_up=False))
    for seed in range(_CLOSE_UP_PARTS):
        motion = held_out if seed < _HELD_OUT_PARTS else trained
        takes += part(f"close-ups-{seed}", partial(render_takes, seed, motion, finder, close_up=True))
    return takes


def _save(takes: list[Take], path: Path) -> None:
    facts = [(take.source, take.kind, take.aspect, take.held_out, take.name, take.points.shape) for take in takes]
    points = np.concatenate([take.points.ravel() for take in takes])
    with writing(path), replacing(path) as draft:
        np.savez_compressed(
            draft,
            facts=json.dumps(facts),
            points=(points * _STEPS).round().clip(-32_000, 32_000).astype(np.int16),
            labels=np.concatenate([take.labels for take in takes]),
        )


def _load(path: Path) -> Iterator[Take]:
    with np.load(path) as file:
        facts, points, labels = json.loads(str(file["facts"])), file["points"] / np.float32(_STEPS), file["labels"]
    for source, kind, aspect, held_out, name, shape in facts:
        own_points, points = np.split(points, [np.prod(shape)])
        own_labels, labels = np.split(labels, [shape[0]])
        yield Take(source, kind, own_points.reshape(shape), own_labels, aspect, held_out, name)
