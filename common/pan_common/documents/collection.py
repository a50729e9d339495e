"""Reads many documents, and keeps of each only its text and what limits an answer."""

import logging
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from pan_common.documents.corpora.cells import read_cell
from pan_common.documents.document import Document, reading_limits_in_words
from pan_common.documents.finding import Found
from pan_common.documents.reading import document_reader
from pan_common.io.errors import UsageError
from pan_common.io.forks import in_forks
from pan_common.io.inputs import some_of
from pan_common.io.progress import progress
from pan_common.io.run_record import note_input

_SHOWN_BY = "compare's --show-text"
_FILES_AT_ONCE = 50

log = logging.getLogger(__name__)


@dataclass
class TextCollection:
    """All by the files' names."""

    texts: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    """With the cause."""

    mostly_left_out: set[str] = field(default_factory=set)
    disguised_words: dict[str, int] = field(default_factory=dict)

    def limits(self, names: Collection[str]) -> dict[str, str]:
        """What the reading of these files adds to an answer's limits."""
        found = reading_limits_in_words(
            [name for name in names if name in self.mostly_left_out],
            [(name, self.disguised_words[name]) for name in names if name in self.disguised_words],
            _SHOWN_BY,
        )
        if unreadable := [name for name in names if name in self.unreadable]:
            found["unreadable"] = f"Left out as unreadable: {some_of(unreadable)}."
        return found

    @property
    def unreadable_as_json(self) -> list[dict[str, str]]:
        return [{"file": name, "cause": cause} for name, cause in self.unreadable.items()]


def read_collection(files: Sequence[Found], encoding: str, most_characters: int) -> TextCollection:
    """An unreadable file is named and left out."""
    collection = TextCollection()
    for name, document in read_within(files, encoding, most_characters):
        if isinstance(document, str):
            collection.unreadable[name] = document
            continue
        collection.texts[name] = document.text
        if document.is_mostly_left_out:
            collection.mostly_left_out.add(name)
        if document.disguised_words:
            collection.disguised_words[name] = document.disguised_words
    return collection


def read_within(
    files: Sequence[Found], encoding: str, most_characters: int
) -> Iterator[tuple[str, Document | str]]:
    """Each name with its document or its cause, as far as the limit."""
    characters = 0
    with closing(documents_or_causes(files, encoding, "reading", False, _FILES_AT_ONCE)) as documents:
        for number, (file, document) in enumerate(documents, 1):
            characters += 0 if isinstance(document, str) else len(document.text)
            if characters > most_characters:
                raise UsageError(
                    f"The first {number:,} of {len(files):,} files are already past the limit of "
                    f"{most_characters:,} characters in all. Name fewer files, or shorter ones."
                )
            yield file.name, document if isinstance(document, str) else replace(document, name=file.name)


def documents_or_causes(
    files: Sequence[Found], encoding: str, label: str, with_structure: bool = True, at_once: int = 0
) -> Generator[tuple[Found, Document | str], None, None]:
    """With a progress bar. The cause of an unreadable one has been logged. They are read one at a time, or
    `at_once` on each core."""
    with document_reader(encoding, with_structure) as read:

        def some(start: int) -> list[Document | str]:
            return [_document_or_cause(file, read, with_structure) for file in files[start : start + size]]

        size, each = (at_once, in_forks) if at_once else (1, map)
        documents = chain.from_iterable(each(some, range(0, len(files), size)))
        for file, document in zip(files, progress(documents, len(files), label, "texts"), strict=True):
            if isinstance(document, str):
                log_left_out(document)
                note_input(file.file_name, file.path, unread=[document])
            else:
                note_document(file.file_name, file.path, document)
            yield file, document


def note_document(name: str, path: Path, document: Document) -> None:
    left_out = {reason.value: count for reason, count in document.left_out.characters.items()}
    note_input(name, path, left_out, document.left_out.unread)


def log_left_out(cause: str) -> None:
    log.warning("%s; left out", cause.rstrip("."))


def _document_or_cause(file: Found, read: Callable[[Path], Document], with_structure: bool) -> Document | str:
    if file.fault:
        return file.fault
    try:
        if isinstance(file.held, str):
            return read_cell(file.name, file.held, with_structure)
        return replace(file.held, name=file.name) if file.held else read(file.path)
    except UsageError as error:
        # Not where an archive was unpacked.
        return str(error) if file.held else str(error).replace(str(file.path), file.name)
