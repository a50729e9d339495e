"""Prepares inputs in threads while a network works."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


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
