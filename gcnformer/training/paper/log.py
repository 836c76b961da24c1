"""Losses for the progress bar, and for TensorBoard where it is installed."""

import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from gcnformer.skeleton.streams import Stream


def has_tensorboard() -> bool:
    return find_spec("tensorboard") is not None


class Log:
    def __init__(self, folder: Path, epoch: int, writes: bool) -> None:
        self.status = ""
        self._path = folder / f"events.out.tfevents.{time.time_ns()}" if writes and has_tensorboard() else None
        self._write(file_version="brain.Event:2")
        self._write(step=epoch + 1, session_log={"status": "START"})  # which hides what a killed run logged from here

    def add(self, epoch: int, losses: dict[Stream, float], rate: float) -> None:
        self.status = f", epoch {epoch}, loss {np.mean(list(losses.values())):.3f}"
        values = {"learning rate": rate, **{f"loss/{stream}": loss for stream, loss in losses.items()}}
        self._write(step=epoch, summary={"value": [{"tag": tag, "simple_value": one} for tag, one in values.items()]})

    def _write(self, **fields: object) -> None:
        """Not through `SummaryWriter`, whose thread prints a traceback when the disk is full."""
        if self._path:
            from tensorboard.compat.proto.event_pb2 import Event
            from tensorboard.summary.writer.record_writer import RecordWriter

            with self._path.open("ab") as file:
                RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())
