"""torch's image layers for features laid out as (N, T, V, C): samples, frames, joints, channels.

With channels last, a 1x1 convolution is a plain linear layer and no step has to copy its input into another order.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional


class Convolution(NamedTuple):
    """A convolution over frames and joints that keeps their number."""

    kernels: Tensor  # (outputs, inputs / groups, frames, joints)
    bias: Tensor | None = None
    groups: int = 1

    def __call__(self, x: Tensor) -> Tensor:
        padding = (self.kernels.shape[2] // 2, self.kernels.shape[3] // 2)
        image = functional.conv2d(x.permute(0, 3, 1, 2), self.kernels, self.bias, padding=padding, groups=self.groups)
        return image.permute(0, 2, 3, 1)


def neighbours(x: Tensor, frames: int, joints: int) -> Iterator[Tensor]:
    """(..., T, V, C), shifted to each place of a kernel of this size. Beyond the edges are zeros."""
    T, V = x.shape[-3:-1]
    padded = functional.pad(x, (0, 0, joints // 2, joints // 2, frames // 2, frames // 2))
    for t in range(frames):
        shifted = padded.narrow(-3, t, T)
        yield from (shifted.narrow(-2, v, V) for v in range(joints)) if joints > 1 else [shifted]


class Conv(nn.Conv2d):
    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int], groups: int = 1) -> None:
        super().__init__(inputs, outputs, kernel, groups=groups, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        return Convolution(self.weight, groups=self.groups)(input)


class BatchNorm(nn.BatchNorm2d):
    running_mean: Tensor
    running_var: Tensor

    def forward(self, input: Tensor) -> Tensor:
        if self.training and distributed.is_available() and distributed.is_initialized():
            return self._across_processes(input.float()).to(input.dtype)
        return super().forward(input.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)

    def _across_processes(self, x: Tensor) -> Tensor:
        """With the whole batch's statistics, as one process would have. torch's SyncBatchNorm takes only GPUs."""
        from torch.distributed.functional_collectives import all_reduce

        def total(values: Tensor) -> Tensor:
            assert distributed.group.WORLD is not None
            summed: Tensor = all_reduce(values, "sum", distributed.group.WORLD)
            return summed

        cells = x.flatten(0, 2)
        sums = total(torch.cat([cells.sum(dim=0), cells.new_full((1,), len(cells))]))
        mean, count = sums[:-1] / sums[-1], sums[-1]
        variance = total((cells - mean).square().sum(dim=0)) / count
        with torch.no_grad():
            self.running_mean.lerp_(mean, self.momentum or 0)
            self.running_var.lerp_(variance * count / (count - 1), self.momentum or 0)
        return (x - mean) * ((variance + self.eps).rsqrt() * self.weight) + self.bias
