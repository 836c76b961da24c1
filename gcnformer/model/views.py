"""What each stream's network reads of (..., frames, 25, 3) windows. In torch, so that a GPU can do it."""

from functools import cache

import torch
from torch import Tensor

from gcnformer.skeleton.layout import PARENTS, ROOT
from gcnformer.skeleton.streams import Stream

_MAX_STEP = 0.6  # torso lengths a frame; more is a joint that snapped elsewhere


def view(stream: Stream, windows: Tensor) -> Tensor:
    """Of x, y and confidence, which stays in the last channel."""
    confidence = windows[..., 2]
    known = confidence > 0
    values = view_3d(stream, windows, from_root=True)
    if stream.is_motion:
        values.clamp_(-_MAX_STEP, _MAX_STEP)
        changed = known.diff(dim=-2, prepend=known[..., :1, :])  # appearing is not moving
        if stream.is_bone:
            changed |= changed.gather(-1, _parents(windows.device).expand_as(changed))
        known &= ~changed
    values[..., 0].mul_(known)  # broadcasting is slow along an axis this short
    values[..., 1].mul_(known)
    values[..., 2] = confidence
    return values


def view_3d(stream: Stream, joints: Tensor, from_root: bool) -> Tensor:
    """The paper's streams. With `from_root`, joints are measured from the root, which itself carries the path."""
    values = joints
    if stream.is_bone or from_root:
        values = joints - joints.index_select(-2, _parents(joints.device, all_the_root=not stream.is_bone))
    if from_root:
        values[..., ROOT, :] = joints[..., ROOT, :]
    return values.diff(dim=-3, prepend=values[..., :1, :, :]) if stream.is_motion else values


@cache
@torch.inference_mode(False)
def _parents(device: torch.device, all_the_root: bool = False) -> Tensor:
    return torch.tensor([int(ROOT) if all_the_root else int(parent) for parent in PARENTS], device=device)
