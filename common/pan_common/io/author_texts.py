"""Author-labelled texts, one JSON object a line, which both systems train on."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.fields import field, identifier, text_of
from pan_common.io.inputs import FaultError
from pan_common.io.lazy import LazySequence
from pan_common.io.records import Line, line_at, read_lines

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class AuthorText:
    author: str
    work: str
    text: str
    venue: str = ""
    """Where it appeared or, failing that, its topic."""


@dataclass(frozen=True, slots=True)
class Text:
    """One of a pool from several sources. Its author's name begins with the number of its own."""

    corpus: int
    author: str
    work: str
    read: Callable[[], str]
    """Gives it clean."""

    venue: str = ""


def by_author(texts: Sequence[Text]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, text in enumerate(texts):
        groups[text.author].append(index)
    return groups


def read_author_texts(path: Path) -> Sequence[AuthorText]:
    """Unusable lines are named and left out. A text is read from disk when it is asked for."""
    places = []
    for line in read_lines(path):
        try:
            _author_text(line)
            places.append((line.offset, line.number))
        except FaultError as error:
            log.warning("%s; left out", error)
    if not places:
        raise UsageError(f'{path} holds no usable line with "author" and "text"')
    return LazySequence(lambda place: _author_text(line_at(path, *place)), places)


def _author_text(line: Line) -> AuthorText:
    record = line.record()
    author = str(identifier(record, line, "author"))
    if not author.strip():
        raise FaultError(line.where, '"author" is empty')
    untold = record.get("title") or f"line {line.number}"  # a title names a work, as in any other table
    work = untold if record.get("work") in (None, "") else identifier(record, line, "work")
    venue = str(record.get("venue") or record.get("topic") or "")
    return AuthorText(author, str(work), text_of(field(record, "text", line), '"text"', line), venue)
