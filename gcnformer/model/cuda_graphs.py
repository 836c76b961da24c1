"""A GPU does the steps of these networks sooner than Python can ask for them, so they are recorded and replayed."""

from collections.abc import Callable, Hashable, Iterable
from threading import Lock

import torch
from torch import Tensor

_REHEARSALS = 2  # plain calls, in which libraries and optimisers set themselves up
_new_stream: Callable[[], torch.cuda.Stream] = torch.cuda.Stream  # which has no annotations


class Replayed:
    """A function of tensors. On CUDA, it is recorded once it has been called with the same shapes and settings a few
    times in a row. Weights that it reads or changes have to stay where they are.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self._function = function
        self._lock = Lock()
        self._key: Hashable = None
        self._calls = 0
        self._recording: _Recording | None = None

    def __call__(self, *tensors: Tensor, **settings: Hashable) -> Tensor:
        if not tensors[0].is_cuda:
            return self._function(*tensors, **settings)
        key = (*((tensor.shape, tensor.device) for tensor in tensors), *settings.items())
        with self._lock, torch.cuda.device(tensors[0].device):
            if key != self._key:
                self._key, self._calls, self._recording = key, 0, None
            self._calls += 1
            if self._calls <= _REHEARSALS:
                return self._function(*tensors, **settings)
            self._recording = self._recording or _Recording(lambda *own: self._function(*own, **settings), tensors)
            return self._recording.replay(tensors)


class _Recording:
    def __init__(self, function: Callable[..., Tensor], tensors: Iterable[Tensor]) -> None:
        self._inputs = [tensor.clone() for tensor in tensors]
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph, stream=_new_stream(), capture_error_mode="thread_local"):
            self._output = function(*self._inputs)

    def replay(self, tensors: Iterable[Tensor]) -> Tensor:
        for own, given in zip(self._inputs, tensors, strict=True):
            own.copy_(given)
        self._graph.replay()
        return self._output.clone()


def is_recording(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_current_stream_capturing()


def side_by_side[T](work: Callable[[T], Tensor], items: Iterable[T], device: torch.device) -> list[Tensor]:
    """The work on each item. In a recording, these become branches that the GPU runs at the same time."""
    if not is_recording(device):
        return [work(item) for item in items]
    trunk, branches, results = torch.cuda.current_stream(), [], []
    for item in items:
        branches.append(branch := _new_stream())
        branch.wait_stream(trunk)
        with torch.cuda.stream(branch):
            results.append(work(item))
    for branch in branches:
        trunk.wait_stream(branch)
    return results
