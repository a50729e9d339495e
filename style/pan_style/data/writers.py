"""Author-labelled texts as writers, each with works in paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pan_common.io.author_texts import AuthorText
from pan_common.text.sentences import sentences
from pan_common.text.typography import uniform

Work = list[str]
"""Its paragraphs, in uniform typography."""

_LONGEST_PARAGRAPH, _PIECES = 1800, (450, 250, 700, 350, 550)  # characters


@dataclass(frozen=True)
class Writer:
    name: str
    venue: str
    works: Sequence[Work]

    @cached_property
    def length(self) -> int:
        return sum(map(length_of, self.works))


def length_of(paragraphs: Iterable[str]) -> int:
    return sum(map(len, paragraphs))


def by_venue(writers: Iterable[Writer]) -> list[list[Writer]]:
    groups = defaultdict(list)
    for writer in writers:
        groups[writer.venue].append(writer)
    return list(groups.values())


def writers_of(files: Iterable[Iterable[AuthorText]]) -> list[Writer]:
    """Of a work that several files hold, the longest copy is taken."""
    works = defaultdict[str, dict[str, Work]](dict)
    venues = defaultdict[str, Counter[str]](Counter)
    for texts in files:
        own = defaultdict[tuple[str, str], Work](list)
        for text in texts:
            own[text.author, text.work] += paragraphs_of(text.text)
            venues[text.author][text.venue] += 1
        for (author, name), work in own.items():
            if length_of(work) > length_of(works[author].get(name, ())):
                works[author][name] = work
    return [
        Writer(author, venues[author].most_common(1)[0][0], list(own.values()))
        for author, own in works.items()
        if own
    ]


def paragraphs_of(text: str) -> Work:
    """Its lines. Some corpora have lost their line breaks, so a very long line is cut between sentences."""
    lines = filter(None, map(uniform, text.splitlines()))
    return [piece for line in lines for piece in (_cut(line) if len(line) > _LONGEST_PARAGRAPH else [line])]


def _cut(line: str) -> Iterator[str]:
    piece, count = "", 0
    for sentence in sentences(line):
        piece = f"{piece} {sentence}".lstrip()
        if len(piece) >= _PIECES[count % len(_PIECES)]:
            yield piece
            piece, count = "", count + 1
    if piece:
        yield piece
