"""Progress on standard error: a bar on a terminal, an occasional line in a log, nothing in the Python API."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 30.0

log = logging.getLogger(__name__)


def progress(iterable: Iterable[T], total: int | None, label: str, unit: str, done: int = 0) -> Iterator[T]:
    """Yield from `iterable`. `done` is the part of `total` that an earlier run finished; it is not timed."""
    if not log.handlers:  # only a command attaches one
        return iter(iterable)
    show = _bar if sys.stderr and sys.stderr.isatty() else _lines
    return show(iterable, total, label, unit, done)


def _bar(iterable: Iterable[T], total: int | None, label: str, unit: str, done: int) -> Iterator[T]:
    from tqdm import tqdm

    # Results come in bursts, so only the overall mean (smoothing=0) gives a steady time remaining.
    with tqdm(
        iterable, label, total, unit=f" {unit}", initial=done, smoothing=0, miniters=1, dynamic_ncols=True
    ) as bar:
        yield from bar


def _lines(iterable: Iterable[T], total: int | None, label: str, unit: str, done: int) -> Iterator[T]:
    started = last_line = time.monotonic()
    for count, item in enumerate(iterable, 1):
        yield item
        now = time.monotonic()
        if now - last_line < SECONDS_BETWEEN_LINES:
            continue
        last_line = now
        if total is None:
            log.info(f"{label}: {done + count:,} {unit}")
        else:
            left = timedelta(seconds=round((now - started) / count * max(total - done - count, 0)))
            log.info(f"{label}: {done + count:,} of {total:,} {unit}, about {left} left")
