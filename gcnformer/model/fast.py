"""A trained model that gives the same logits sooner."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor

from gcnformer.model.backends import Backend, as_convolution, as_products
from gcnformer.model.cuda_graphs import Replayed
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
        self._on_gpu = Replayed(self._together)

    @torch.inference_mode()
    def logits(self, windows: Floats, streams: Sequence[Stream]) -> Floats:
        values = torch.as_tensor(windows, device=self.device)
        if self.device.type != "cpu":
            return self._on_gpu(values, streams=tuple(streams), backend=as_products).cpu().numpy()
        return torch.cat([self._on_cpu(batch, tuple(streams)) for batch in torch.split(values, self._batch)]).numpy()

    def _on_cpu(self, windows: Tensor, streams: tuple[Stream, ...]) -> Tensor:
        if len(windows) <= self._batch // 2:
            return self._together(windows, streams, as_products)
        # Convolutions are compiled anew for each number of windows, so they only ever get one.
        full = torch.cat([windows, windows[: self._batch - len(windows)]])
        with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // torch.get_num_threads()), "stream") as pool:
            logits = list(pool.map(lambda stream: self._together(full, (stream,), as_convolution), streams))
        return torch.cat(logits, dim=1)[: len(windows)]

    @torch.inference_mode()
    def _together(self, windows: Tensor, streams: tuple[Stream, ...], backend: Backend) -> Tensor:
        key = (streams, backend, self.device)
        if (network := self._folded.get(key)) is None:
            network = self._folded[key] = fold([self.networks[stream] for stream in streams], backend)
        output = network(torch.cat([self.inputs(windows, stream) for stream in streams]))
        read = (output.logits, *output.blocks) if self.spec.lessons else (output.logits,)
        shares = zip(streams, *(tensor.chunk(len(streams)) for tensor in read), strict=True)
        logits = [self.after_lessons(own, blocks, stream) for stream, own, *blocks in shares]
        return torch.stack(logits, dim=1)
