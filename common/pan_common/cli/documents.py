"""What the commands that read people's documents share."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.documents import Document
from pan_common.documents.collection import documents_or_causes
from pan_common.documents.document import reading_limits
from pan_common.documents.finding import Finder, Found
from pan_common.documents.reading import document_reader
from pan_common.io.display import printable, wrapped
from pan_common.io.errors import UsageError

log = logging.getLogger(__name__)


def read_documents(paths: Sequence[Path], encoding: str) -> list[Document]:
    with document_reader(encoding) as read:
        documents = [read(path) for path in paths]
    for warning in reading_limits(documents).values():
        log.warning(warning)
    return documents


def show_text(paths: Sequence[Path], encoding: str, as_json: bool) -> int:
    """--show-text. The account goes to standard error, so that the text can be saved and read again."""
    documents = read_documents(paths, encoding)
    if as_json:
        _print_json(documents)
    else:
        _print_texts(documents, with_titles=len(documents) > 1)
    return 0


def show_texts_found(paths: Sequence[Path], encoding: str, as_json: bool) -> int:
    """--show-text for files and folders. An unreadable file is named, and the rest are shown."""
    shown = 0

    def readable(files: Sequence[Found]) -> Iterator[Document]:
        nonlocal shown
        for file, document in documents_or_causes(files, encoding, "reading"):
            if isinstance(document, Document):
                shown += 1
                yield replace(document, name=file.name)

    with Finder() as finder:
        files = finder.documents_of(paths)
        if as_json:
            _print_json(readable(files))
        else:
            _print_texts(readable(files), with_titles=True)
    return status_of(shown, len(files))


def status_of(answered: int, files: int) -> int:
    if not answered:
        raise UsageError("found no readable document")
    return int(answered < files)


def _print_json(documents: Iterable[Document]) -> None:
    """One object, but in pieces, so that no more than one text is held."""
    print('{"documents": [', end="")
    for index, document in enumerate(documents):
        entry = json.dumps({**document.account_as_json, "paragraphs": document.paragraphs})
        print(f", {entry}" if index else entry, end="")
    print("]}")


def _print_texts(documents: Iterable[Document], with_titles: bool) -> None:
    for document in documents:
        title = [f"==> {document.name} <=="] if with_titles else []
        print(*map(printable, title + document.paragraphs), sep="\n\n", end="\n\n")
        if document.account:
            log.info(document.account)


def account_lines(documents: Sequence[Document]) -> Iterator[str]:
    return ("\n" + wrapped(document.account) for document in documents if document.account)
