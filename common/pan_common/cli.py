"""What the two command lines share: common flags, and turning any failure into a message and a status."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from pan_common import console
from pan_common.errors import PanError
from pan_common.signals import Stopped, stopping_promptly

Command = Callable[[argparse.Namespace], int]

DISTRIBUTION = "pan-authorship"
DEFAULT_INPUT = Path("/in")
EXIT_STATUSES = (
    "Exit status: 0 all done; 1 the run failed or some problems were unusable; "
    "2 wrong usage or no usable input."
)

log = logging.getLogger(__name__)


def path(text: str) -> Path:
    # An unset shell variable must not come to mean the current folder.
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's version raises on a name like ~draft.txt)


class Parser:
    """A program that predicts when it is given no command."""

    def __init__(self, program: str, description: str, models: str, predict: Command) -> None:
        self.models = models
        self.top = argparse.ArgumentParser(
            program, description=description, epilog=EXIT_STATUSES, allow_abbrev=False
        )
        self.top.set_defaults(run=predict)
        add = self.top.add_argument
        add("--version", action="version", version=f"{program} {version(DISTRIBUTION)}")
        add(
            "-i",
            "--input",
            type=path,
            default=DEFAULT_INPUT,
            metavar="DIR",
            help="problems: a folder, file or zip (default: /in)",
        )
        add(
            "-o",
            "--output",
            type=path,
            default="/out",
            metavar="DIR",
            help="folder for the answers (default: /out)",
        )
        self.add_model_flags(self.top)
        add("--ray", metavar="ADDRESS", help="spread the work over a Ray cluster; 'local' starts one")
        self.commands = self.top.add_subparsers(
            title="other commands", dest="command", metavar="[COMMAND]", prog=program
        )

    def add_command(self, name: str, summary: str, run: Command) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = self.commands.add_parser(
            name, help=summary, description=description, epilog=EXIT_STATUSES, allow_abbrev=False
        )
        command.set_defaults(run=run)
        return command

    def add_model_flags(self, command: argparse.ArgumentParser) -> None:
        command.add_argument(
            "--model",
            metavar="NAME|DIR",
            help=f"{self.models} or a model folder (default: $PAN_MODEL, else best)",
        )
        command.add_argument(
            "--runtime",
            choices=("auto", "keras", "openvino"),
            default="auto",
            help="auto (the default) picks the fastest; keras is the float32 reference",
        )

    def add_train(self, recipes: str, run: Command) -> None:
        add = self.add_command("train", "train a model, or resume its training", run).add_argument
        add("--recipe", required=True, metavar="NAME|FILE", help=f"{recipes} or a TOML file")
        add(
            "-i",
            "--input",
            type=path,
            required=True,
            nargs="+",
            action="extend",
            metavar="DATA",
            help="labelled data; may be repeated",
        )
        add("-o", "--output", type=path, required=True, metavar="MODEL_DIR", help="folder for the new model")
        add(
            "--encoder", type=path, metavar="DIR", help="a BERT folder to use instead of the recipe's encoder"
        )

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        arguments = self.top.parse_args(argv)
        if arguments.command and argv[0] != arguments.command:  # argparse would silently drop those options
            self.top.error(f"put the options after the command: {self.top.prog} {arguments.command} ...")
        return arguments

    def main(self, argv: Sequence[str] | None) -> int:
        with console.messages(self.top.prog), stopping_promptly():
            try:
                return self._run(sys.argv[1:] if argv is None else [os.fspath(word) for word in argv])
            except Stopped as stopped:
                log.info("stopped")
                stopped.end_process()
            except BrokenPipeError:  # as in `| head`: the reader has all that it wants
                console.discard(sys.stdout.fileno())
                return 128 + signal.SIGPIPE
            except Exception as error:
                if sys.flags.dev_mode:
                    raise
                log.error(describe(error))
                return error.exit_status if isinstance(error, PanError) else 1

    def _run(self, argv: Sequence[str]) -> int:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        try:
            arguments = self.parse(argv)
        except SystemExit as leaving:  # --help, --version or wrong usage
            status = int(leaving.code or 0)
        else:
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


def add_report_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--report", type=path, metavar="FILE.html", help="also write a self-contained page")


def add_json_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object")


def describe(error: Exception) -> str:
    if isinstance(error, PanError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"
