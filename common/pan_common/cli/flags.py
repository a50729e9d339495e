"""Flags that several commands have."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pan_common.io.errors import UsageError

if TYPE_CHECKING:
    from pan_common.documents.corpora.options import ReadingOptions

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


def add_figures_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--figures", type=path, metavar="DIR", help="also write each plot as .svg, with its numbers as .csv"
    )


def add_reference_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--reference",
        type=path,
        metavar="CORPUS",
        help="a folder or table of ten or more texts of the same kind by other people, to judge against",
    )


def add_csv_flag(command: argparse.ArgumentParser, of_what: str) -> None:
    command.add_argument("--csv", type=path, metavar="FILE", help=f"also write {of_what} for a spreadsheet")


def add_json_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object")


def add_show_text_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--show-text", action="store_true", help="print the text as it is read, and stop")


def add_reading_flags(command: argparse.ArgumentParser, of_what: str, with_writers: bool = True) -> None:
    """Those that `reading_options` gathers."""
    add = command.add_argument
    add(
        "--encoding",
        type=_encoding,
        default="utf-8",
        metavar="NAME",
        help=f"of {of_what}, where they are not UTF-8, such as cp1252 or utf-16",
    )
    for column in ("author", "text"):
        add(
            f"--{column}-column",
            action="append",
            metavar="NAME",
            help=f"the heading of a table's {column}s (default: {column}); repeat it if the tables differ",
        )
    command.set_defaults(file_names=None)
    if with_writers:
        add(
            "--file-names",
            choices=("author_title", "writer"),
            help="whether Ann_Lee.txt is by Ann or by Ann_Lee (default: told from the folder's names)",
        )


def reading_options(arguments: argparse.Namespace) -> "ReadingOptions":
    from pan_common.documents.corpora.options import ReadingOptions  # not for --help

    columns = arguments.author_column or ["author"], arguments.text_column or ["text"]
    return ReadingOptions(arguments.encoding, *columns, arguments.file_names)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no encoding; try cp1252, cp1251 or utf-16") from error
    return name
