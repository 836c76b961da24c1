"""Derives one network for inference from several trained ones of the same shape.

It runs the model's own `forward` methods, on S streams' samples one after another along N. Only the steps that read
weights are replaced: they hold every stream's, and what is constant in them is worked out here, once.
"""

from collections.abc import Sequence
from copy import copy
from functools import reduce
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gcnformer.model.backends import Backend, Step
from gcnformer.model.embedding import JointEmbedding
from gcnformer.model.gcn import GraphConv
from gcnformer.model.layers import BatchNorm, Conv, Convolution
from gcnformer.model.transformer import ConvolutionalAttention


@torch.no_grad()
def fold(modules: Sequence[Any], backend: Backend) -> Any:
    """A plain function in place of `modules`, the same part of each stream's network. They are left as they are."""
    match first := modules[0]:
        case nn.Linear() | Conv():
            return backend([_as_convolution(module) for module in modules])
        case BatchNorm():
            return _affine(*zip(*map(_scale_and_shift, modules), strict=True))
        case nn.LayerNorm():
            return _layer_norm(modules)
        case nn.ReLU():
            return torch.relu_

    parts = _fold_children(modules, backend)
    match first:
        case nn.Sequential():
            return lambda x: reduce(lambda value, step: step(value), parts.values(), x)
        case nn.ModuleList():
            return list(parts.values())
        case JointEmbedding():
            parts["place"] = _shift([module.joint + module.time for module in modules])
        case GraphConv() if len(modules) > 1:
            graphs = torch.stack([module.graph.flatten(0, 1) for module in modules]).unsqueeze(1)
            parts["gather"] = lambda frames: (graphs @ frames.view(len(graphs), -1, *frames.shape[1:])).flatten(0, 1)
        case ConvolutionalAttention():
            pair = tuple(map(backend, zip(*(module.convolutions() for module in modules), strict=True)))
            parts["convolutions"] = lambda: pair
    folded = copy(first)
    vars(folded).update(parts)  # which hide its own layers and methods of these names
    return folded.forward


def _fold_children(parents: Sequence[nn.Module], backend: Backend) -> dict[str, Any]:
    """A batch norm that directly follows a linear layer or a convolution becomes part of it."""
    children = {name: [parent.get_submodule(name) for parent in parents] for name, _ in parents[0].named_children()}
    folded: dict[str, Any] = {}
    for name, following in pairwise([*children, ""]):
        layers, norms = children[name], children.get(following)
        if norms and isinstance(norms[0], BatchNorm) and isinstance(layers[0], nn.Linear | Conv):
            folded[name], folded[following] = backend(list(map(_with_norm, layers, norms))), lambda x: x
        elif name not in folded:
            folded[name] = fold(layers, backend)
    return folded


def _as_convolution(layer: Any) -> Convolution:
    if isinstance(layer, nn.Linear):
        return Convolution(layer.weight[..., None, None], layer.bias)
    return Convolution(layer.weight, layer.bias, layer.groups)


def _scale_and_shift(norm: Any) -> tuple[Tensor, Tensor]:
    scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
    return scale, norm.bias - norm.running_mean * scale


def _with_norm(layer: nn.Module, norm: nn.Module) -> Convolution:
    (kernels, bias, groups), (scale, shift) = _as_convolution(layer), _scale_and_shift(norm)
    return Convolution(kernels * scale.view(-1, 1, 1, 1), shift if bias is None else shift + bias * scale, groups)


def _affine(scales: Sequence[Tensor], shifts: Sequence[Tensor]) -> Step:
    scale, shift = (torch.stack(list(part)).unsqueeze(1) for part in (scales, shifts))  # (S, 1, C)
    return lambda x: torch.addcmul(shift, x.reshape(len(scale), -1, x.shape[-1]), scale).view(x.shape)


def _shift(shifts: Sequence[Tensor]) -> Step:
    shift = torch.stack(list(shifts)).unsqueeze(1)  # (S, 1, T, V, C)
    return lambda x: (x.view(len(shift), -1, *x.shape[1:]) + shift).flatten(0, 1)


def _layer_norm(norms: Sequence[nn.LayerNorm]) -> Step:
    if len(norms) == 1:
        return norms[0].forward
    affine = _affine([norm.weight for norm in norms], [norm.bias for norm in norms])
    return lambda x: affine(functional.layer_norm(x, x.shape[-1:], eps=norms[0].eps))
