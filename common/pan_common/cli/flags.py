"""Flags that several commands have."""

import argparse
import os
from pathlib import Path

from pan_common.io.errors import UsageError

DEFAULT_INPUT, DEFAULT_OUTPUT = Path("/in"), Path("/out")


def path(text: str) -> Path:
    # An unset shell variable must not come to mean the current folder.
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's version raises on a name like ~draft.txt)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def check_default_input(source: Path) -> None:
    if source == DEFAULT_INPUT and not source.exists():
        raise UsageError(
            f"{source}, the default input, does not exist. Name your problems with -i and a folder for the "
            f'answers with -o or, with Docker, mount them: -v "$PWD/input":{source}. See --help.'
        )


def add_report_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--report", type=path, metavar="FILE.html", help="also write a self-contained page")


def add_reference_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--reference",
        type=path,
        metavar="DIR",
        help="ten or more documents of the same kind by other people, to judge against",
    )


def add_csv_flag(command: argparse.ArgumentParser, of_what: str) -> None:
    command.add_argument("--csv", type=path, metavar="FILE", help=f"also write {of_what} for a spreadsheet")


def add_json_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object")


def add_reading_flags(command: argparse.ArgumentParser) -> None:
    add_encoding_flag(command, "the text files")
    command.add_argument("--show-text", action="store_true", help="print the text as it is read, and stop")


def add_encoding_flag(command: argparse.ArgumentParser, of_what: str) -> None:
    command.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        metavar="NAME",
        help=f"of {of_what}, such as cp1252 or utf-16 (default: UTF-8)",
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no encoding; try cp1252, cp1251 or utf-16") from error
    return name
