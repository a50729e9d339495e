"""A corpus, read whole."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pan_common.documents.collection import documents_or_causes
from pan_common.documents.corpora.options import AUTHOR_TITLE, WRITER, ReadingOptions
from pan_common.documents.corpora.search import find_texts, find_writers
from pan_common.documents.document import Document
from pan_common.documents.finding import Finder, Found
from pan_common.io.errors import UsageError


@dataclass(frozen=True, slots=True)
class CorpusText:
    author: str
    name: str
    work: str
    text: str


def read_corpus(
    path: str | os.PathLike[str],
    *,
    labelled: bool = True,
    encoding: str = "utf-8",
    author_column: str = "author",
    text_column: str = "text",
    file_names: str | None = None,
) -> list[CorpusText]:
    """As the commands read one. A text that cannot be read is logged and left out.

    Without `labelled`, a table needs no authors, and the texts of a folder have none.
    """
    if file_names not in (None, AUTHOR_TITLE, WRITER):
        raise UsageError(f"file_names must be {AUTHOR_TITLE!r}, {WRITER!r} or None, not {file_names!r}")
    options, path = ReadingOptions(encoding, [author_column], [text_column], file_names), Path(path)
    with Finder() as finder:
        found = find_writers(finder, path, options).texts if labelled else find_texts(finder, [path], options)
        return read_texts(found, encoding, path)


def read_texts(found: Sequence[Found], encoding: str, path: Path) -> list[CorpusText]:
    """Those that were found in `path`."""
    texts = [
        CorpusText(file.writer, file.name, file.whole_work or file.name, document.text)
        for file, document in documents_or_causes(found, encoding, f"reading {path.name}", False)
        if isinstance(document, Document)
    ]
    if not texts:
        raise UsageError(f"looked in {path} for documents, but could read none")
    return texts
