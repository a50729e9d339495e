"""Prompt Ctrl-C and SIGTERM.

Process 1 of a container ignores signals that it has no handler for, and a Python handler waits until native
code returns. So the handler unwinds the command, and a second thread ends the process if that is slow.
"""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from pan_common.process import STOP_SIGNALS, keeping_signal_handlers

GRACE_SECONDS = 2.0


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number

    def end_process(self) -> NoReturn:
        """Die of the signal, so that a calling shell loop or make stops as well."""
        if os.name == "posix":
            signal.signal(self.number, signal.SIG_DFL)
            signal.raise_signal(self.number)
        os._exit(128 + self.number)  # process 1 survives its own signal


def _stop(number: int, frame: FrameType | None) -> None:
    raise Stopped(number)


def _watch(wakeups: socket.socket) -> None:
    with wakeups:
        while number := wakeups.recv(1):
            if number[0] in STOP_SIGNALS:
                time.sleep(GRACE_SECONDS)
                os._exit(128 + number[0])


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Raise Stopped on either signal; the process ends GRACE_SECONDS later at most."""
    wakeups, writer = socket.socketpair()  # Windows takes no pipe for this
    writer.setblocking(False)
    threading.Thread(target=_watch, args=(wakeups,), daemon=True).start()
    previous = signal.set_wakeup_fd(writer.fileno())
    try:
        with keeping_signal_handlers():
            for number in STOP_SIGNALS:
                if signal.getsignal(number) is not signal.SIG_IGN:  # a script's background job ignores Ctrl-C
                    signal.signal(number, _stop)
            yield
    finally:
        signal.set_wakeup_fd(previous)
        writer.close()
