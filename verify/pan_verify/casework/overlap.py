"""Passages that two sides share. Copying makes texts alike whoever wrote them, so it is no evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

SHORTEST_PASSAGE = 10
"""Words. Stock phrases are shorter."""

_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Remainder:
    paragraphs: list[str]
    passages: list[str]
    """What was taken out."""


def without_shared(paragraphs: Sequence[str], others: Sequence[Sequence[str]]) -> Remainder:
    """A document without the passages found in any of the others, whatever their case and punctuation."""
    elsewhere = {run for other in others for run, _, _ in _runs("\n".join(other))}
    text = "\n".join(paragraphs)
    spans: list[list[int]] = []
    for run, start, end in _runs(text):
        if run in elsewhere:
            if spans and start <= spans[-1][1]:
                spans[-1][1] = end
            else:
                spans.append([start, end])
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Remainder(
        [" ".join(paragraph.split()) for paragraph in rest.split("\n") if _WORD.search(paragraph)],
        [" ".join(text[start:end].split()) for start, end in spans],
    )


def _runs(text: str) -> Iterator[tuple[int, int, int]]:
    """Each run of words as a hash, with its span up to the end of the punctuation after it."""
    matches = list(re.finditer(r"(\w+)[^\w\s]*", text))
    words = [match[1].casefold() for match in matches]
    for first in range(len(words) - SHORTEST_PASSAGE + 1):
        end = first + SHORTEST_PASSAGE
        yield hash(tuple(words[first:end])), matches[first].start(), matches[end - 1].end()
