"""A trained model that gives the same logits sooner."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from gcnformer.model.backends import Backend, as_convolution, as_products
from gcnformer.model.ensemble import Model
from gcnformer.model.folding import fold
from gcnformer.model.network import Output
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.streams import Stream

_BATCH_FEATURES = 102_400  # numbers in a batch of one stream's features: more gain little, and take memory


class FastModel(Model):
    """For weights that no longer change. All but `logits` is the plain model's."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.spec)
        self._folded: dict[tuple[tuple[Stream, ...], Backend, torch.device], Callable[[Tensor], Output]] = {}
        self.take_weights(model.state_dict())
        shape = model.spec.architecture
        features = model.spec.preprocessing.frames // shape.stem_stride * len(Joint) * shape.widths[0]
        self._batch = max(1, _BATCH_FEATURES // features)

    def take_weights(self, weights: Mapping[str, Tensor]) -> None:
        self.load_state_dict(weights, assign=True)
        self.eval()
        self._folded.clear()

    def logits(self, windows: Floats, streams: Sequence[Stream]) -> Floats:
        if self.device.type != "cpu":
            return self._together(windows, tuple(streams), as_products)
        batches = (windows[start : start + self._batch] for start in range(0, len(windows), self._batch))
        return np.concatenate([self._on_cpu(batch, tuple(streams)) for batch in batches])

    def _on_cpu(self, windows: Floats, streams: tuple[Stream, ...]) -> Floats:
        if len(windows) <= self._batch // 2:
            return self._together(windows, streams, as_products)
        # Convolutions are compiled anew for each number of windows, so they only ever get one.
        full = np.resize(windows, (self._batch, *windows.shape[1:]))
        with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // torch.get_num_threads()), "stream") as pool:
            logits = list(pool.map(lambda stream: self._together(full, (stream,), as_convolution), streams))
        return np.hstack(logits)[: len(windows)]

    @torch.inference_mode()
    def _together(self, windows: Floats, streams: tuple[Stream, ...], backend: Backend) -> Floats:
        key = (streams, backend, self.device)
        if (network := self._folded.get(key)) is None:
            network = self._folded[key] = fold([self.networks[stream] for stream in streams], backend)
        output = network(torch.cat([self.inputs(windows, stream) for stream in streams]))
        read = (output.logits, *output.blocks) if self.spec.lessons else (output.logits,)
        shares = zip(streams, *(tensor.chunk(len(streams)) for tensor in read), strict=True)
        logits = [self.after_lessons(own, blocks, stream) for stream, own, *blocks in shares]
        return torch.stack(logits, dim=1).cpu().numpy()
