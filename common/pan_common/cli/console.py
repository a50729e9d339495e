"""A command's standard streams: messages that name the program, and output that survives any terminal."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pan_common.io import progress
from pan_common.io.display import printable_lines

LOGGERS = ("pan_common", "pan_verify", "pan_style", progress.log.name)


class _Messages(logging.Handler):
    def __init__(self, program: str) -> None:
        super().__init__()
        self.program = program

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        text = printable_lines(record.getMessage())  # names may hold control codes
        try:
            if sys.stderr:
                over_the_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
                print(f"{over_the_bar}{self.program}: {level}{text}", file=sys.stderr, flush=True)
        except OSError:  # nobody reads the messages any more, but the results are still wanted
            discard(sys.stderr.fileno())


def discard(descriptor: int) -> None:
    """Send the rest of a broken stream nowhere, so that Python's flush at exit does not fail again."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), descriptor)


@contextmanager
def messages(program: str) -> Iterator[None]:
    """Print our packages' messages and progress for the length of a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    handler = _Messages(program)
    loggers = [logging.getLogger(name) for name in LOGGERS]
    before = [(logger, logger.level, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False  # libraries attach handlers to the root, which would print each line twice
    try:
        yield
    finally:
        for logger, level, propagate in before:
            logger.removeHandler(handler)
            logger.setLevel(level)
            logger.propagate = propagate
