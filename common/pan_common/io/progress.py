"""Progress on standard error: a bar on a terminal, an occasional line in a log, nothing in the Python API."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from pan_common.io.display import printable

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 30.0

log = logging.getLogger(__name__)


def progress(
    iterable: Iterable[T],
    total: int | None,
    label: str,
    unit: str,
    done: int = 0,
    size: Callable[[T], int] = lambda _: 1,
) -> Iterator[T]:
    """Yield from `iterable`, whose items are `size` units each. `done` is the part of `total` that an
    earlier run finished; it is not timed."""
    if not log.handlers:  # only a command attaches one
        return iter(iterable)
    show = _bar if sys.stderr and sys.stderr.isatty() else _lines
    return show(((item, size(item)) for item in iterable), total, printable(label), unit, done)


def _bar(sized: Iterable[tuple[T, int]], total: int | None, label: str, unit: str, done: int) -> Iterator[T]:
    from tqdm import tqdm

    # Items differ in cost, so only the overall mean (smoothing=0) gives a steady time remaining.
    with tqdm(
        None, label, total, unit=f" {unit}", initial=done, smoothing=0, miniters=1, dynamic_ncols=True
    ) as bar:
        for item, size in sized:
            yield item
            bar.update(size)


def _lines(
    sized: Iterable[tuple[T, int]], total: int | None, label: str, unit: str, done: int
) -> Iterator[T]:
    started = last_line = time.monotonic()
    count = 0
    for item, size in sized:
        yield item
        count += size
        now = time.monotonic()
        if now - last_line < SECONDS_BETWEEN_LINES:
            continue
        last_line = now
        if total is None:
            log.info(f"{label}: {done + count:,} {unit}")
        else:
            left = timedelta(seconds=round((now - started) / count * max(total - done - count, 0)))
            log.info(f"{label}: {done + count:,} of {total:,} {unit}, about {left} left")
