"""Reads documents. Any but plain text is parsed in another process, since only that can be stopped
at a time limit, and since a parser that crashes on a damaged file should cost a message and no more."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec

from pan_common.documents import sizes
from pan_common.documents.document import Document
from pan_common.documents.formats import read_here, reader_of
from pan_common.documents.messages import kind_of, one_senders
from pan_common.documents.parser_process import ParserCrashError, ParserProcess, serve
from pan_common.documents.readers.source import Source
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import existing

_PARSE = "from pan_common.documents.reading import _serve; _serve()"


def read_document(path: Path, encoding: str = "utf-8") -> Document:
    """With one document, any fault leaves no usable input, and so is a UsageError."""
    with document_reader(encoding) as read:
        return read(path)


@contextmanager
def document_reader(encoding: str, with_structure: bool = True) -> Iterator[Callable[[Path], Document]]:
    """`read_document` for many files, which share one process: starting it costs more than most files do."""
    with closing(ParserProcess(_PARSE)) as parser:
        yield partial(_read_with, parser, encoding, with_structure)


def _read_with(parser: ParserProcess, encoding: str, with_structure: bool, path: Path) -> Document:
    with as_usage_errors(path := existing(path)):
        if reader_of(path) == "text" and kind_of(path) != "mailbox":
            return _read(path, encoding, with_structure)
    return msgspec.convert(parsed_by(parser, path, encoding, with_structure), Document)


def _read(path: Path, encoding: str, with_structure: bool) -> Document:
    kind = kind_of(path)
    return (
        one_senders(path, encoding, kind, with_structure)
        if kind
        else read_here(path, encoding, with_structure)
    )


def _serve() -> None:
    serve_reading(_read)


def parsed_by(parser: ParserProcess, path: Path, encoding: str, *options: bool) -> object:
    """The answer of a process that calls `serve_reading`."""
    try:
        answer = parser.ask([str(path), encoding, *options], sizes.MAX_SECONDS)
    except TimeoutError as error:
        raise UsageError(
            f"{path}: reading it takes more than the limit of {sizes.MAX_SECONDS} seconds"
        ) from error
    except ParserCrashError as error:
        raise Source(path, encoding).damaged(error) from error
    if isinstance(answer, str):
        raise UsageError(answer)
    return answer


def serve_reading(read: Callable[..., object]) -> None:
    def answer(path: str, *request: object) -> object:
        try:
            with as_usage_errors(Path(path)):
                return msgspec.to_builtins(read(Path(path), *request))
        except UsageError as error:
            return str(error)

    serve(answer)


@contextmanager
def as_usage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except PanError as error:
        raise UsageError(str(error)) from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
