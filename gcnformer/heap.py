"""Keeps glibc from hoarding memory that has been freed. Other systems' allocators are left alone."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """For a whole program, at its start. Otherwise each thread has a heap of its own, whose gaps no other can fill."""
    if sys.platform == "linux":  # where MediaPipe itself needs glibc
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def return_freed() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
