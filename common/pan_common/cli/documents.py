"""What the commands that read people's documents share."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pan_common.documents import Document
from pan_common.documents.document import reading_limits
from pan_common.documents.reading import document_reader
from pan_common.io.display import printable, wrapped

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
        print(
            json.dumps({"documents": [{**d.account_as_json, "paragraphs": d.paragraphs} for d in documents]})
        )
        return 0
    for document in documents:
        title = [f"==> {document.name} <=="] if len(documents) > 1 else []
        print(*map(printable, title + document.paragraphs), sep="\n\n", end="\n\n")
        if document.account:
            log.info(document.account)
    return 0


def account_lines(documents: Sequence[Document]) -> Iterator[str]:
    return ("\n" + wrapped(document.account) for document in documents if document.account)
