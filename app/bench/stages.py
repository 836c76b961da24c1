"""The stages of the pipeline, one at a time."""

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from app.bench.figure import Figure
from app.bench.inputs import FPS, Crowd, pictures_of, write_video
from app.commands.console import say
from app.options import Options
from gcnformer.capture.estimator import SEARCH_INTERVAL, PoseEstimator
from gcnformer.capture.frame import Frame, Image
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.video import VideoFile
from gcnformer.model.config import PRESETS, ModelSpec
from gcnformer.model.device import choose_device
from gcnformer.model.ensemble import Model
from gcnformer.model.fast import FastModel
from gcnformer.recognition.recognizer import Recognizer
from gcnformer.skeleton.layout import Joint

_STAGE_SECONDS = 12.0
_PATIENCE = 3 * FPS  # frames after which a newcomer is given up
_CALLING = 1.0  # seconds for which a network is timed


def frame_by_stage(source: Path, seconds: float) -> list[Figure]:
    """Processor time for a 720p frame of one person, since stages have threads of their own."""
    model = Options().load_model(say)
    with TemporaryDirectory() as folder, PoseEstimator(CaptureOptions()) as estimator:
        write_video(source, path := Path(folder, "looped.mp4"), Crowd.ONE, 720, min(seconds, _STAGE_SECONDS))
        with VideoFile(path) as video:
            decoding, _ = _timed(lambda: sum(1 for _ in video.frames()))
            with_poses, poses = _timed(lambda: list(map(estimator.estimate, video.frames())))
    Recognizer(model).feed(poses)  # the first time sets the network up
    recognition, _ = _timed(lambda: Recognizer(model).feed(poses))
    spent = {"decoding": decoding, "pose": with_poses - decoding, "recognition": recognition}
    return [Figure(stage, 1000 * total / len(poses), "ms a frame") for stage, total in spent.items()]


def _timed[T](work: Callable[[], T]) -> tuple[float, T]:
    start = process_time()
    result = work()
    return process_time() - start, result


def newcomer(source: Path) -> list[Figure]:
    """In the video's own time, and at the worst moment between two searches."""
    both = pictures_of(source, Crowd.TWO, 480, FPS)
    empty = pictures_of(source, Crowd.NOBODY, 480, FPS)
    middle = both[0].shape[1] // 2
    one = [np.hstack([two[:, :middle], none[:, middle:]]) for two, none in zip(both, empty, strict=True)]
    arrivals = range(1, 1 + math.ceil(SEARCH_INTERVAL * FPS))
    with PoseEstimator(CaptureOptions()) as estimator:
        return [
            Figure(name, max(_delay(estimator, before[:at], after[at:], people) for at in arrivals), "s", at_most=0.5)
            for name, before, after, people in (("in an empty room", empty, one, 1), ("beside someone", one, both, 2))
        ]


def _delay(estimator: PoseEstimator, before: list[Image], after: list[Image], people: int) -> float:
    for index, picture in enumerate([*before, *islice(cycle([*after, *reversed(after)]), _PATIENCE)]):
        if len(estimator.estimate(Frame(index / FPS, picture)).people) >= people and index >= len(before):
            return (index - len(before)) / FPS
    return _PATIENCE / FPS


def four_streams() -> list[Figure]:
    live = Options(device="cpu").load_model(say)
    fast, eager = _one_window(live, FastModel.logits, Model.logits)
    device = choose_device()
    paper = FastModel(Model(ModelSpec(architecture=PRESETS["paper"]))).to(device)
    (large,) = _one_window(paper, FastModel.logits)
    return [
        Figure("live, four eager calls", eager, "ms"),
        Figure("live, together", fast, "ms"),
        Figure("share of the eager time", fast / eager, "times", at_most=0.4),
        Figure(f"paper, on the {device.type}", large, "ms", at_most=None if device.type == "cpu" else 2),
    ]


def _one_window(model: FastModel, *ways: Callable[..., object]) -> list[float]:
    """Each way's median milliseconds. They take turns, so that a busy moment slows all alike."""
    window = np.random.default_rng(0).random((1, model.spec.preprocessing.frames, len(Joint), 3), np.float32)
    calls = [partial(way, model, window, model.spec.streams) for way in ways]
    for call in calls:
        call()  # the first sets things up
    turns: list[list[float]] = []
    end = perf_counter() + _CALLING
    while not turns or perf_counter() < end:
        turns.append([_milliseconds(call) for call in calls])
    return [median(times) for times in zip(*turns, strict=True)]


def _milliseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return 1000 * (perf_counter() - start)
