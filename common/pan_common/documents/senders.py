"""A chat or a mailbox as a corpus, in which each sender is a writer."""

from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec

from pan_common.documents.document import Document
from pan_common.documents.messages import by_sender, kind_of
from pan_common.documents.parser_process import ParserProcess
from pan_common.documents.reading import as_usage_errors, parsed_by, serve_reading

_PARSE = "from pan_common.documents.senders import _serve; _serve()"


def texts_by_sender(path: Path, encoding: str) -> dict[str, list[Document]] | None:
    """A document for each message of a mailbox, or for each sender of a chat. None for any other file.

    Only senders with prose are named. If there is none, or the file cannot be read, that is a UsageError.
    """
    with as_usage_errors(path):
        kind = kind_of(path)
        if kind != "mailbox":
            return by_sender(path, encoding, kind) if kind else None
    with closing(ParserProcess(_PARSE)) as parser:
        return msgspec.convert(parsed_by(parser, path, encoding), dict[str, list[Document]])


def _serve() -> None:
    serve_reading(partial(by_sender, kind="mailbox"))
