"""Two ways to carry out the convolutions and linear layers of a folded network."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from gcnformer.model.layers import Convolution, neighbours

type Step = Callable[[Tensor], Tensor]
type Backend = Callable[[Sequence[Convolution]], Step]  # takes one for each of S streams

_MANY_SAMPLES = 16  # torch turns a 1x1 convolution of fewer into a matrix product


def as_products(convolutions: Sequence[Convolution]) -> Step:
    """All streams in one matrix product. A call costs next to nothing, which suits few windows, and GPUs."""
    kernels = torch.stack([convolution.kernels for convolution in convolutions])
    bias = torch.stack([kernels.new_zeros(len(own)) if bias is None else bias for own, bias, _ in convolutions])
    S, outputs, inputs, frames, joints = kernels.shape
    groups = convolutions[0].groups

    if inputs == 1 and groups == outputs:  # each channel on its own
        taps = kernels.flatten(2).permute(2, 0, 1).contiguous()[:, :, None, None, None].unbind()  # (S, 1, 1, 1, C)
        start = bias[:, None, None, None]

        def depthwise(x: Tensor) -> Tensor:
            total = start
            for shifted, tap in zip(neighbours(x.view(S, -1, *x.shape[1:]), frames, joints), taps, strict=True):
                total = torch.addcmul(total, shifted, tap)
            return total.flatten(0, 1)

        return depthwise

    matrices = kernels.view(S * groups, outputs // groups, inputs, -1).permute(0, 3, 2, 1).flatten(1, 2).contiguous()
    offsets = bias.view(S * groups, 1, -1)

    def dense(x: Tensor) -> Tensor:
        shape = (*x.shape[:-1], outputs)
        if frames * joints > 1:
            shifted = list(neighbours(x, frames, joints))
            x = torch.cat(shifted if groups == 1 else [near.view(*shape[:-1], groups, -1) for near in shifted], dim=-1)
        if groups == 1:
            return torch.baddbmm(offsets, x.reshape(S, -1, matrices.shape[1]), matrices).view(shape)
        by_group = x.reshape(S, -1, groups, matrices.shape[1]).transpose(1, 2).flatten(0, 1)
        return (
            torch.baddbmm(offsets, by_group, matrices)
            .view(S, groups, -1, outputs // groups)
            .transpose(1, 2)
            .reshape(shape)
        )

    return dense


def as_convolution(convolutions: Sequence[Convolution]) -> Step:
    """One stream. On many windows, a CPU's convolutions are up to twice as fast as its matrix products."""
    ((kernels, bias, groups),) = convolutions
    convolve = Convolution(kernels.contiguous(memory_format=torch.channels_last), bias, groups)
    if kernels.shape[2:] != (1, 1):
        return convolve.__call__

    def pointwise(x: Tensor) -> Tensor:
        *cells, channels = x.shape
        return convolve(x.reshape(math.gcd(math.prod(cells), _MANY_SAMPLES), 1, -1, channels)).reshape(*cells, -1)

    return pointwise
