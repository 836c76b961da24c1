"""Overlapping the stages of the pipeline."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from itertools import batched


def read_ahead[T](items: Generator[T], depth: int, piece: int = 1) -> Generator[T]:
    """Produce the items on another thread, at most `depth` ahead of their use. Closing this closes them.

    They come over `piece` at a time, since waking a thread costs more than some items do.
    """
    pool = ThreadPoolExecutor(1, "read-ahead")
    try:
        pieces = batched(items, piece, strict=False)
        pending = deque(pool.submit(next, pieces, None) for _ in range(depth // piece))
        while some := pending.popleft().result():
            pending.append(pool.submit(next, pieces, None))
            yield from some
    finally:
        pool.shutdown(cancel_futures=True)
        items.close()
