"""Reads documents. Any but plain text is parsed in another process, since only that can be stopped
at a time limit, and since a parser that crashes on a damaged file should cost a message and no more."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from pan_common.documents import sizes
from pan_common.documents.document import Document
from pan_common.documents.formats import read_here, reader_of
from pan_common.documents.messages import Kind, by_sender, kind_of, one_senders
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
        kind = kind_of(path)
        if kind != "mailbox" and reader_of(path) == "text":
            return _read(path, encoding, with_structure, kind)
    return msgspec.convert(_parsed_by(parser, _read, path, encoding, with_structure, kind), Document)


def _read(path: Path, encoding: str, with_structure: bool, kind: Kind | None) -> Document:
    if kind:
        return one_senders(path, encoding, kind, with_structure)
    return read_here(path, encoding, with_structure)


def texts_by_sender(path: Path, encoding: str) -> dict[str, list[Document]] | None:
    """A document for each message of a mailbox, or for each sender of a chat. None for any other file.

    Only senders with prose are named. If there is none, or the file cannot be read, that is a UsageError.
    """
    with as_usage_errors(path):
        kind = kind_of(path)
        if kind != "mailbox":
            return by_sender(path, encoding, kind) if kind else None
    return msgspec.convert(parsed_apart(by_sender, path, encoding, kind), dict[str, list[Document]])


def parsed_apart(parse: Callable[..., object], path: Path, encoding: str, *options: object) -> object:
    """What a module's function gives in a process of its own, as JSON holds it."""
    with closing(ParserProcess(_PARSE)) as parser:
        return _parsed_by(parser, parse, path, encoding, *options)


def _parsed_by(
    parser: ParserProcess, parse: Callable[..., object], path: Path, encoding: str, *options: object
) -> object:
    request = [f"{parse.__module__}:{parse.__name__}", str(path), encoding, *options]
    try:
        answer = parser.ask(request, sizes.MAX_SECONDS)
    except TimeoutError as error:
        raise UsageError(
            f"{path}: reading it takes more than the limit of {sizes.MAX_SECONDS} seconds"
        ) from error
    except ParserCrashError as error:
        raise Source(path, encoding).damaged(error) from error
    if isinstance(answer, str):
        raise UsageError(answer)
    return answer


def _serve() -> None:
    def answer(function: str, path: str, *request: object) -> object:
        try:
            with as_usage_errors(Path(path)):
                return msgspec.to_builtins(resolve_name(function)(Path(path), *request))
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
