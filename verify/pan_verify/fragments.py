"""Cuts texts into the pieces that BERT reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from pan_common.typography import uniform

MAX_FRAGMENT_CHARACTERS = 510

_LINE_TAG = re.compile(r"<(?:nl|new)>")
_OTHER_TAG = re.compile(r"</?[A-Za-z][\w-]{0,40}>")
_UP_TO_SENTENCE_END = re.compile(r'.*[.?!]["\')]*(?= )', re.DOTALL)


def clean(side: str | Sequence[str]) -> str:
    """One text, or an author's several, without PAN 2022/23's markup and with uniform typography."""
    text = side if isinstance(side, str) else "\n".join(side)
    return uniform(_OTHER_TAG.sub(" ", _LINE_TAG.sub("\n", text)))


def fragments(text: str) -> Iterator[str]:
    """As many whole sentences of a clean text as fit; a longer sentence is cut at a space, or anywhere."""
    start = 0
    while start < len(text):
        piece = text[start : start + MAX_FRAGMENT_CHARACTERS + 1]
        if len(piece) > MAX_FRAGMENT_CHARACTERS:
            sentences = _UP_TO_SENTENCE_END.match(piece)
            piece = sentences[0] if sentences else piece.rpartition(" ")[0] or piece[:-1]
        yield piece
        start += len(piece) + text.startswith(" ", start + len(piece))


def fragment_pairs(first: str, second: str, count: int) -> list[tuple[str, str]]:
    """Fragment i of one clean text with fragment i of the other. A short text starts over."""
    return list(islice(zip(cycle(fragments(first)), cycle(fragments(second)), strict=False), count))
