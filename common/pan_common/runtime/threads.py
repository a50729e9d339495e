"""Threads that prepare inputs while a network works, or that run it."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from pan_common import process
from pan_common.runtime.hardware import cores

T = TypeVar("T")
U = TypeVar("U")

_every_core = threading.Lock()  # or one caller would restore the BLAS threads that another has set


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


def on_every_core(compute: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """`map` for NumPy. Threads of BLAS would share only the matrix products, and change their last digits."""
    with _every_core, process.one_blas_thread():
        return list(prefetched(compute, items, cores()))
