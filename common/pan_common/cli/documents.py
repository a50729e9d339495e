"""What the commands that read people's documents share."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.documents import Document
from pan_common.documents.collection import documents_or_causes, note_document, read_within
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_one_writers_texts, find_texts
from pan_common.documents.document import reading_limits
from pan_common.documents.finding import Finder, Found, count_documents
from pan_common.documents.reading import document_reader
from pan_common.io.display import printable, wrapped
from pan_common.io.errors import UsageError

_MOST_KNOWN_TEXTS, _MOST_KNOWN_CHARACTERS = 5_000, 100_000_000

log = logging.getLogger(__name__)


def read_documents(paths: Sequence[Path], reading: ReadingOptions) -> tuple[list[Document], dict[str, str]]:
    """Between the first and the last, a path may be a corpus of one writer. Of such a corpus, what cannot
    be read is named and left out, and comes back with its cause."""
    documents, unreadable = list[Document](), dict[str, str]()
    with Finder(paths[-1:]) as finder, document_reader(reading.encoding) as read:
        for number, path in enumerate(paths):
            is_known = 0 < number < len(paths) - 1
            if not (found := find_one_writers_texts(finder, path, reading, "--known") if is_known else []):
                documents.append(read(path))
                if path not in paths[:number]:
                    note_document(str(path), path, documents[-1])
                continue
            if (count := count_documents(found)) > _MOST_KNOWN_TEXTS:
                raise UsageError(f"{path}: {count:,} texts are past the limit of {_MOST_KNOWN_TEXTS:,}")
            own = dict(read_within(found, reading.encoding, _MOST_KNOWN_CHARACTERS))
            documents += [document for document in own.values() if isinstance(document, Document)]
            unreadable |= {name: cause for name, cause in own.items() if isinstance(cause, str)}
    for warning in reading_limits(documents).values():
        log.warning(warning)
    return documents, unreadable


def show_text(paths: Sequence[Path], reading: ReadingOptions, as_json: bool) -> int:
    """--show-text. The account goes to standard error, so that the text can be saved and read again."""
    documents, unreadable = read_documents(paths, reading)
    if as_json:
        _print_json(documents)
    else:
        _print_texts(documents, with_titles=len(documents) > 1)
    return int(bool(unreadable))


def show_texts_found(paths: Sequence[Path], reading: ReadingOptions, as_json: bool) -> int:
    """--show-text for files and corpora. An unreadable text is named, and the rest are shown."""
    shown = 0

    def readable(files: Sequence[Found]) -> Iterator[Document]:
        nonlocal shown
        for file, document in documents_or_causes(files, reading.encoding, "reading"):
            if isinstance(document, Document):
                shown += 1
                yield replace(document, name=file.name)

    with Finder() as finder:
        files = find_texts(finder, paths, reading)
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
