"""The four views of a window, each read by a network of its own."""

from enum import StrEnum


class Stream(StrEnum):
    JOINT = "joint"
    BONE = "bone"
    JOINT_MOTION = "joint-motion"
    BONE_MOTION = "bone-motion"

    @property
    def is_bone(self) -> bool:
        return self in (Stream.BONE, Stream.BONE_MOTION)

    @property
    def is_motion(self) -> bool:
        return self in (Stream.JOINT_MOTION, Stream.BONE_MOTION)


ALL_STREAMS = tuple(Stream)
