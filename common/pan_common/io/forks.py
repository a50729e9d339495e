"""`map` on several cores, for work of many small steps. Threads would spend their gain on Python's lock."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")

_MOST = 4  # processes. Each adds its working memory

_ALLOWED = ContextVar("processes", default=1)
_SHARING = ContextVar("sharing", default=False)


@contextmanager
def forking(processes: int) -> Iterator[None]:
    """Only a command allows it, since another program may not survive a fork. Nor may macOS's libraries."""
    token = _ALLOWED.set(processes if sys.platform == "linux" else 1)
    try:
        yield
    finally:
        _ALLOWED.reset(token)


def is_sharing() -> bool:
    """Whether this work is a share of `in_forks`, and so has one core."""
    return _SHARING.get()


def in_forks(compute: Callable[[T], U], items: Iterable[T], most: int = _MOST) -> Iterator[U]:
    """This process and copies of it each take an item in turn. Items and results must pickle, and whatever
    else `compute` changes in a copy is lost."""
    remaining, size = iter(items), 1 if is_sharing() else min(_ALLOWED.get(), most)
    turn = list(islice(remaining, size))
    if len(turn) < 2:
        yield from map(compute, turn)
        yield from map(compute, remaining)
        return

    def share(item: T) -> U:
        token = _SHARING.set(True)
        try:
            return compute(item)
        finally:
            _SHARING.reset(token)

    with ExitStack() as stack:
        forks, done = [stack.enter_context(closing(_Fork(share))) for _ in turn[1:]], list[U]()
        while turn:
            own, others = turn[0], list(zip(forks, turn[1:], strict=False))
            for fork, item in others:
                fork.begin(item)
            yield from done
            done, turn = [share(own)], list(islice(remaining, size))
            done += [fork.result(item) for fork, item in others]
    yield from done


class _Fork(Generic[T, U]):
    """If it cannot start, fails or is killed, its items are computed here, and so raise their errors here."""

    def __init__(self, compute: Callable[[T], U]) -> None:
        from multiprocessing import Pipe

        self._compute, self._pid = compute, 0
        self._pipe, theirs = Pipe()
        if sys.platform != "linux":  # for type checkers: `forking` allows none there
            raise NotImplementedError
        with theirs, suppress(OSError):
            if pid := os.fork():
                self._pid = pid
                return
            try:
                signal.set_wakeup_fd(-1)
                # A lock on the output must end with the command, and so must this process, by its pipe.
                for descriptor in {int(file.name) for file in Path("/proc/self/fd").iterdir()}:
                    if descriptor > 2 and descriptor != theirs.fileno():
                        with suppress(OSError):  # the listing's own
                            os.close(descriptor)
                while True:
                    theirs.send(compute(theirs.recv()))
            finally:
                os._exit(0)

    def begin(self, item: T) -> None:
        with suppress(OSError):
            self._pipe.send(item)

    def result(self, item: T) -> U:
        with suppress(OSError, EOFError):
            return self._pipe.recv()
        return self._compute(item)

    def close(self) -> None:
        self._pipe.close()
        if sys.platform == "linux" and self._pid:
            with suppress(OSError):  # it is gone if the caller's shell ignores SIGCHLD
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)
