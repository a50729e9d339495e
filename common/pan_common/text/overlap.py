"""Texts without what they share. Copying makes texts alike whoever wrote them, so it is no evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from pan_common.text.passages import Passage, PassageIndex, characters_by_source
from pan_common.text.typography import evenly_spaced

_COPY_FROM, _ENOUGH_OF_ITS_OWN = 0.8, 20_000  # of a text's characters; characters
_LONGEST_SCRAP = 500  # characters
_WORD = re.compile(r"[^\W_]")
_OPENING = re.compile(r"(?<!\S)[^\w\s]+$|[“‘«(「『]+$")


@dataclass(frozen=True, slots=True)
class Remainder:
    text: str
    """The very same if nothing was taken out."""

    passages: tuple[str, ...] = ()
    """What was taken out."""

    sources: tuple[int, ...] = ()
    """The texts that it lost passages to, the chief one first."""

    is_copy: bool = False

    @property
    def line(self) -> str:
        return self.text.replace("\n", " ")

    @property
    def unless_a_copy(self) -> str:
        """What the edits of a copy leave may still follow the original."""
        return "" if self.is_copy else self.line


def apart(writers: Sequence[Sequence[str]]) -> list[list[Remainder]]:
    """A passage that one writer repeats stays in the first of their texts, and one that two writers share in
    neither's. Sources are numbered through all the texts."""
    rests = iter(remainders([text for own in writers for text in own], ranges_apart(list(map(len, writers)))))
    return [list(islice(rests, len(own))) for own in writers]


def ranges_apart(counts: Sequence[int]) -> list[list[range]]:
    """For `apart`, from each writer's number of texts: the earlier texts, and the later writers'."""
    starts = [0, *accumulate(counts)]
    return [[range(n), range(end, starts[-1])] for start, end in pairwise(starts) for n in range(start, end)]


def remainders(texts: Sequence[str], among: Sequence[Sequence[range]]) -> list[Remainder]:
    """Each text less what it shares with the others that have its ranges' numbers."""
    return list(map(_less, texts, PassageIndex(texts).own_passages(among)))


def each_once(texts: Sequence[str]) -> list[Remainder]:
    """A passage stays in the first text that has it."""
    return apart([texts])[0]


def without(text: str, index: PassageIndex, *among: range) -> Remainder:
    """The text less what it shares with those of the index that have these numbers."""
    return _less(text, index.passages_of(text, *among))


def _less(text: str, passages: Sequence[Passage]) -> Remainder:
    if not passages:
        return Remainder(text)
    spans = _joined(text, passages)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if is_copy := sum(map(len, pieces)) <= min((1 - _COPY_FROM) * len(text), _ENOUGH_OF_ITS_OWN):
        pieces = [piece for piece in pieces if len(piece) > _LONGEST_SCRAP]
    return Remainder(
        "\n".join(filter(_WORD.search, evenly_spaced(" ".join(pieces)).split("\n"))),
        tuple(" ".join(text[start:end].split()) for start, end in spans),
        tuple(source for source, _ in characters_by_source(passages).most_common()),
        is_copy,
    )


def _joined(text: str, passages: Sequence[Passage]) -> list[list[int]]:
    """Each with the punctuation that opens and closes it, and without the space after it."""

    def opened(place: int) -> int:
        found = _OPENING.search(text, max(place - 4, 0), place) if place < len(text) else None
        return found.start() if found else place

    spans: list[list[int]] = []
    for start, end, _ in sorted(passages):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(end, spans[-1][1])
        else:
            spans.append([start, end])
    found = []
    for start, end in spans:
        start, end = opened(start), opened(end)
        found.append([start, start + len(text[start:end].rstrip())])
    return found
