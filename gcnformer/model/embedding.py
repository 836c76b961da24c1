"""The joint embedding (section 2.1)."""

import torch
from torch import Tensor, nn

from gcnformer.model.layers import BatchNorm
from gcnformer.skeleton.layout import Joint

INPUT_CHANNELS = 3


class JointEmbedding(nn.Module):
    """Lifts each joint, `stride` frames at a time, to `width` channels that also say which joint it is, and when."""

    def __init__(self, frames: int, stride: int, width: int, learned: bool = True) -> None:
        super().__init__()
        self.stride = stride
        self.standardise = BatchNorm(len(Joint) * INPUT_CHANNELS)
        self.project = nn.Linear(stride * INPUT_CHANNELS, width)
        joint, time = 0.3 * torch.randn(len(Joint), width), 0.1 * torch.randn(frames // stride, 1, width)
        self.joint = nn.Parameter(joint) if learned else nn.Buffer(0 * joint)
        self.time = nn.Parameter(time) if learned else nn.Buffer(0 * time)

    def forward(self, x: Tensor) -> Tensor:
        x = self.standardise(x.flatten(2).unsqueeze(2)).reshape(x.shape)
        x = x.unflatten(1, (-1, self.stride)).transpose(2, 3).flatten(3)  # (N, T / stride, V, stride * C)
        return self.place(self.project(x))

    def place(self, x: Tensor) -> Tensor:
        return x + (self.joint + self.time).to(x.dtype)
