"""Contextual Temporal Attention (section 2.3)."""

import torch
from torch import Tensor, nn

from gcnformer.model.layers import BatchNorm, Conv, neighbours


class ContextualTemporalAttention(nn.Module):
    """Without its temporal branch, this is the Contextual Transformer (CoT) that it builds on."""

    def __init__(self, width: int, kernel: tuple[int, int], temporal: bool = True) -> None:
        super().__init__()
        self.kernel = kernel
        self.keys = nn.Sequential(Conv(width, width, kernel, groups=width), BatchNorm(width), nn.ReLU())
        self.values = nn.Linear(width, width, bias=False)
        bottleneck = max(8, width // 8)
        self.theta = nn.Linear(2 * width, bottleneck)
        self.delta = nn.Linear(bottleneck, kernel[0] * kernel[1])
        self.temporal = Conv(width, width, (kernel[0], 1), groups=width) if temporal else None

    def forward(self, x: Tensor) -> Tensor:
        static: Tensor = self.keys(x)
        attention = self.delta(torch.relu(self.theta(torch.cat([static, x], dim=-1))))  # equation 1
        # torch's softmax is slow along a last axis this short.
        dynamic = self.aggregate(self.values(x), attention.movedim(-1, 0).softmax(dim=0))  # equation 2
        context = static + dynamic
        return context if self.temporal is None else context + torch.relu(self.temporal(x))  # equation 3

    def aggregate(self, values: Tensor, attention: Tensor) -> Tensor:
        """Each position's own weighted sum over its neighbourhood. `attention` is (neighbours, N, T, V)."""
        terms = zip(neighbours(values, *self.kernel), attention.unsqueeze(-1).unbind(), strict=True)
        total = torch.mul(*next(terms))
        for shifted, weight in terms:
            total = torch.addcmul(total, shifted, weight)
        return total
