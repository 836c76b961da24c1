"""A whole model: one network for each stream, and the description that travels with them."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import nn

from gcnformer.model.config import ModelSpec
from gcnformer.model.network import GCNFormer, Output
from gcnformer.model.taught import TaughtHead, summarise
from gcnformer.model.views import view, view_3d
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import XYZ


class Model(nn.Module):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        self.spec = spec
        self.networks = nn.ModuleDict(
            {
                stream.value: GCNFormer(spec.architecture, spec.preprocessing.frames, len(spec.trained_actions))
                for stream in spec.streams
            }
        )
        self.lessons = nn.ModuleList(
            nn.ModuleDict({stream.value: TaughtHead(spec.architecture, lesson) for stream in spec.streams})
            for lesson in spec.lessons
        )

    def taught_head(self, lesson: int, stream: Stream) -> TaughtHead:
        return cast(TaughtHead, self.lessons[lesson].get_submodule(stream))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def parameters_per_stream(self) -> int:
        return sum(parameter.numel() for parameter in self.networks.parameters()) // len(self.networks)

    def inputs(self, windows: Floats | torch.Tensor, stream: Stream) -> torch.Tensor:
        """What one stream's network reads of (N, T, V, C) windows."""
        values, space = torch.as_tensor(windows, device=self.device), self.spec.preprocessing.space
        if space == "picture":
            return view(stream, values)
        return view_3d(stream, torch.stack([values[..., axis] for axis in XYZ], dim=-1), from_root=space == "body")

    def forward(self, windows: Floats, stream: Stream) -> Output:
        """Run one stream's network on (N, T, V, C) windows."""
        return self.run(self.inputs(windows, stream), stream)

    def run(self, inputs: torch.Tensor, stream: Stream) -> Output:
        """The same from the stream's `inputs`."""
        output: Output = self.networks[stream](inputs)
        return output._replace(logits=self.after_lessons(output.logits, output.blocks, stream))

    def after_lessons(self, logits: torch.Tensor, blocks: list[torch.Tensor], stream: Stream) -> torch.Tensor:
        for lesson in range(len(self.lessons)):
            logits = self.taught_head(lesson, stream)(logits, summarise(blocks))
        return logits

    @torch.inference_mode()
    def logits(self, windows: Floats, streams: Sequence[Stream]) -> Floats:
        """(N, T, V, C) -> (N, streams, actions)"""
        return torch.stack([self(windows, stream).logits for stream in streams], dim=1).cpu().numpy()
