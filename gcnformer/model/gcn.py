"""The graph convolution (section 2.2)."""

import torch
from torch import Tensor, nn

from gcnformer.model.layers import BatchNorm, Conv
from gcnformer.skeleton.layout import BONES, Joint


def skeleton_graph(outputs: Tensor, inputs: Tensor) -> Tensor:
    """(outputs, 3, inputs): for each node, the weights that pick out itself, its parents and its children.

    Nodes are joints or groups of them, given as (nodes, 25) memberships.
    """
    parents = torch.zeros(len(Joint), len(Joint))
    for joint, parent in BONES:
        parents[joint, parent] = 1
    graph = torch.stack([outputs @ links @ inputs.T for links in (torch.eye(len(Joint)), parents, parents.T)], dim=1)
    return graph / graph.sum(dim=-1, keepdim=True).clamp(min=1)


class GraphConv(nn.Module):
    """Mixes each node with its neighbours. The graph starts as the skeleton and is learned from there."""

    def __init__(self, inputs: int, outputs: int, graph: Tensor, groups: int, learned: bool = True) -> None:
        super().__init__()
        self.groups = groups
        self.graph = nn.Parameter(graph) if learned else nn.Buffer(graph)
        gathered = graph.shape[1] * inputs
        self.mix = Conv(gathered, outputs, (1, 1), groups) if groups > 1 else nn.Linear(gathered, outputs, bias=False)
        self.norm = BatchNorm(outputs)
        self.keeps_shape = inputs == outputs and graph.shape[0] == graph.shape[2]

    def forward(self, x: Tensor) -> Tensor:
        N, T, V, C = x.shape
        gathered = self.gather(x.reshape(N * T, V, C))
        by_group = gathered.view(N, T, len(self.graph), -1, self.groups, C // self.groups).transpose(3, 4).flatten(3)
        mixed = self.norm(self.mix(by_group))
        return torch.relu(mixed + x if self.keeps_shape else mixed)

    def gather(self, frames: Tensor) -> Tensor:
        """(N * T, V, C) -> (N * T, nodes * 3, C)"""
        return self.graph.flatten(0, 1).to(frames.dtype).expand(len(frames), -1, -1) @ frames
