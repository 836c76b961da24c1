"""The Transformer block, with multi-head convolutional attention (section 2.4)."""

import torch
from torch import Tensor, nn

from gcnformer.model.layers import Convolution


class ConvolutionalAttention(nn.Module):
    """Compares features with learned kernels, and rebuilds them from the same kernels.

    Each head has its share of the channels and `kernels` kernels of its own.
    """

    def __init__(self, width: int, heads: int, kernels: int, frames: int) -> None:
        super().__init__()
        self.heads = heads
        fan_in = width // heads * frames
        self.kernels = nn.Parameter(torch.randn(heads * kernels, width // heads, frames, 1) * fan_in**-0.5)
        self.merge = nn.Linear(width, width)
        self.own_channels = nn.Buffer(
            torch.kron(torch.eye(heads), torch.ones(kernels, width // heads))[..., None, None]
        )

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The new features, and each kernel's softmax over frames and joints: (N, T, V, heads, kernels)."""
        N, T, V, _ = x.shape
        compare, rebuild = self.convolutions()
        similarity = compare(x)

        # Equation 4, grouped dual normalisation: a softmax over T x V, then L2 over each head's kernels.
        focus = similarity.reshape(N, T * V, -1).softmax(dim=1).view(N, T, V, self.heads, -1)
        attention = focus * (focus.square().sum(dim=-1, keepdim=True) + 1e-12).rsqrt()
        return rebuild(attention.flatten(3)), focus

    def convolutions(self) -> tuple[Convolution, Convolution]:
        """The one that compares, and the one that rebuilds: equation 5 and the linear layer after it."""
        # One dense kernel that is zero between heads runs several times faster than a grouped convolution.
        kernels = self.kernels.repeat(1, self.heads, 1, 1) * self.own_channels  # (heads * kernels, C, frames, 1)
        values = torch.einsum("oc,kctv->oktv", self.merge.weight, kernels.flip(2))
        return Convolution(kernels), Convolution(values, self.merge.bias)


class Encoder(nn.Module):
    """Equations 6 to 8."""

    def __init__(self, width: int, heads: int, kernels: int, frames: int) -> None:
        super().__init__()
        self.attention = ConvolutionalAttention(width, heads, kernels, frames)
        self.attention_norm = nn.LayerNorm(width)
        self.feed_forward = nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, width))
        self.feed_forward_norm = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        attended, focus = self.attention(x)
        x = self.attention_norm(x + attended)
        return self.feed_forward_norm(x + self.feed_forward(x)), focus
