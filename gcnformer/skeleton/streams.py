"""The four views of a window, each read by a network of its own."""

from enum import StrEnum

import numpy as np

from gcnformer.skeleton.layout import PARENTS, ROOT, Floats

_MAX_STEP = 0.6  # torso lengths a frame; more is a joint that snapped elsewhere
_ROOTS = np.full_like(PARENTS, ROOT)


class Stream(StrEnum):
    JOINT = "joint"
    BONE = "bone"
    JOINT_MOTION = "joint-motion"
    BONE_MOTION = "bone-motion"

    def view(self, windows: Floats) -> Floats:
        """(..., frames, 25, 3) -> the same shape. Confidence stays in the last channel.

        Joints are measured from the root and bones from their parent. The root has neither, and carries the path.
        """
        confidence = windows[..., 2]
        is_bone = self in (Stream.BONE, Stream.BONE_MOTION)
        values = windows - windows.take(PARENTS if is_bone else _ROOTS, axis=-2)
        values[..., ROOT, :] = windows[..., ROOT, :]
        known = confidence > 0
        if self in (Stream.JOINT_MOTION, Stream.BONE_MOTION):
            values = np.diff(values, axis=-3, prepend=values[..., :1, :, :]).clip(-_MAX_STEP, _MAX_STEP)
            changed = np.diff(known, axis=-2, prepend=known[..., :1, :])  # appearing is not moving
            known &= ~(changed | changed[..., PARENTS]) if is_bone else ~changed
        values[..., 0] *= known  # NumPy broadcasts slowly along an axis this short
        values[..., 1] *= known
        values[..., 2] = confidence
        return values

    def view_3d(self, joints: Floats, from_root: bool) -> Floats:
        """The paper's streams of (..., frames, 25, 3) x, y and z. `from_root` measures as `view` does."""
        is_bone = self in (Stream.BONE, Stream.BONE_MOTION)
        values = joints - joints[..., PARENTS if is_bone else [ROOT], :] if is_bone or from_root else joints
        if from_root:
            values[..., ROOT, :] = joints[..., ROOT, :]
        if self in (Stream.JOINT_MOTION, Stream.BONE_MOTION):
            return np.diff(values, axis=-3, prepend=values[..., :1, :, :])
        return values


ALL_STREAMS = tuple(Stream)
