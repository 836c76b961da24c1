"""Takes in a file that is small enough to send to a training server."""

import json
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from gcnformer.errors import InputError
from gcnformer.files import replacing, writing
from gcnformer.training.data.take import Take

FORMAT_VERSION = 1
_STEPS = 1000  # in a metre or a picture


def save_takes(takes: Sequence[Take], path: Path) -> None:
    """They all have the same joints. Motion is smooth, so its accelerations pack three times as well as its places."""
    facts = [(take.source, take.kind, take.aspect, take.held_out, take.name, len(take.points)) for take in takes]
    places = (np.concatenate([take.points for take in takes]) * _STEPS).round().clip(-32_000, 32_000).astype(np.int16)
    accelerations = np.diff(places, n=2, axis=0, prepend=np.zeros((2, *places.shape[1:]), np.int16)).T.copy()
    low = accelerations.astype(np.int8)
    with writing(path), replacing(path) as draft:
        np.savez_compressed(
            draft,
            version=FORMAT_VERSION,
            facts=json.dumps(facts),
            low=low,
            high=((accelerations - low) >> 8).astype(np.int8),  # nearly all zeros
            labels=np.concatenate([take.labels for take in takes]),
        )


def load_takes(path: Path) -> list[Take]:
    try:
        with np.load(path) as file:
            if file["version"] > FORMAT_VERSION:
                raise InputError(f"{path} was saved by a newer GCN-Former; remove it, and it is prepared again")
            facts, labels = json.loads(str(file["facts"])), file["labels"]
            accelerations = (file["high"].astype(np.int16) << 8) + file["low"]
    except (BadZipFile, EOFError, LookupError, ValueError) as error:
        raise InputError(f"{path} is damaged; remove it, and it is prepared again") from error
    places = accelerations.cumsum(axis=-1, dtype=np.int16).cumsum(axis=-1, dtype=np.int16).T.copy()
    starts = np.cumsum([frames for *_, frames in facts[:-1]], dtype=int)
    shares = zip(facts, np.split(places / np.float32(_STEPS), starts), np.split(labels, starts), strict=True)
    return [Take(source, kind, points, own, *rest) for (source, kind, *rest, _), points, own in shares]
