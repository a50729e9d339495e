"""Threads that prepare inputs while a network works, or that run it."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from pan_common import process
from pan_common.io.forks import is_sharing
from pan_common.runtime.hardware import cores

T = TypeVar("T")
U = TypeVar("U")

_every_core = threading.Lock()


def prefetched(prepare: Callable[[T], U], items: Iterable[T], ahead: int = 1) -> Iterator[U]:
    """`map`, with the next `ahead` items under way while the caller works on this one."""
    waiting: deque[Future[U]] = deque()
    with ThreadPoolExecutor(ahead) as threads:
        for item in items:
            waiting.append(threads.submit(prepare, item))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def on_every_core(compute: Callable[[T], U], items: Iterable[T], most: int | None = None) -> Iterator[U]:
    """`map` for NumPy. Threads of BLAS would share only the matrix products, and change their last digits.
    One caller at a time has the cores."""
    items, threads = iter(items), 1 if is_sharing() else min(cores(), most or cores())
    first = list(islice(items, 2 if threads > 1 else 0))
    with process.one_blas_thread():
        if len(first) < 2 or not _every_core.acquire(blocking=False):
            yield from map(compute, chain(first, items))
            return
        try:
            yield from prefetched(compute, chain(first, items), threads)
        finally:
            _every_core.release()
