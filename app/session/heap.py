"""glibc's allocator, left to itself, keeps a few hundred megabytes that the window has freed."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Otherwise what one thread's models have freed is of no use to the next's."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Decoded pictures are aligned, and so do not fit the gaps that earlier ones of the same size have left."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
