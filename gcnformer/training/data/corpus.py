"""All recorded takes. Each part is prepared once and cached, and training from the cache needs no MediaPipe."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from gcnformer.datasets.catalogue import READERS, read_set
from gcnformer.datasets.videos import VIDEO_SETS, PoseFinder, read_videos
from gcnformer.training.data.cache import load_takes, save_takes
from gcnformer.training.data.labelling import label
from gcnformer.training.data.rendering import render_takes
from gcnformer.training.data.take import Take

_RENDERED_PARTS = 6
_CLOSE_UP_PARTS = 8
_HELD_OUT_PARTS = 2  # of the close-ups, as no real video that may be trained on shows actions at a desk


def load_corpus(data: Path, cache: Path, finder: PoseFinder, progress: Callable[[str], None]) -> list[Take]:
    """Every take from the `skeletons` and `video` folders of `data`, and from rendered motion."""

    def part(name: str, make: Callable[[], Iterable[Take]]) -> list[Take]:
        path = cache / f"{name}.npz"
        if not path.exists():
            progress(f"Preparing {name}")
            save_takes(list(make()), path)
        return load_takes(path)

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
