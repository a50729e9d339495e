"""Runs a command line, and turns any failure into one message and an exit status."""

import argparse
import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NoReturn

from pan_common import process
from pan_common.cli import console
from pan_common.cli.signals import Stopped, stopping_promptly
from pan_common.io.display import printable
from pan_common.io.errors import PanError, describe
from pan_common.io.forks import forking
from pan_common.io.run_record import recording
from pan_common.runtime.hardware import cores

Command = Callable[[argparse.Namespace], int]

_BROKEN_PIPE_STATUS = 141  # 128 + SIGPIPE, a name that Windows lacks

log = logging.getLogger(__name__)


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it quotes arguments, which may hold control codes


class Program:
    def __init__(self, name: str, description: str, epilog: str, run: Command) -> None:
        self.top = _ArgumentParser(name, description=description, epilog=epilog, allow_abbrev=False)
        self.top.set_defaults(run=run)

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        return self.top.parse_args(argv)

    def main(self, argv: Sequence[str] | None) -> int:
        with console.messages(self.top.prog), stopping_promptly():
            try:
                return self._run(sys.argv[1:] if argv is None else [os.fspath(word) for word in argv])
            except Stopped as stopped:
                log.info("stopped")
                stopped.end_process()
            except BrokenPipeError:  # as in `| head`: the reader has all that it wants
                console.discard(sys.stdout.fileno())
                return _BROKEN_PIPE_STATUS
            except Exception as error:
                if sys.flags.dev_mode:
                    raise
                log.error(describe(error))
                return error.exit_status if isinstance(error, PanError) else 1

    def _run(self, argv: Sequence[str]) -> int:
        try:
            arguments = self.parse(argv)
        except SystemExit as leaving:  # --help, --version or wrong usage
            status = int(leaving.code or 0)
        else:
            shows_record = any(vars(arguments).get(flag) for flag in ("json", "report", "figures"))
            with (
                process.collecting_rarely(),
                forking(cores()),
                process.tensorflow_for_a_command(cores()),
                recording([self.top.prog, *argv]) if shows_record else nullcontext(),
            ):
                status = arguments.run(arguments)
        _flush_results()
        return status


def _flush_results() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        console.discard(sys.stdout.fileno())
        raise
