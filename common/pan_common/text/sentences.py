"""Cutting text into sentences. `sentences` serves training and prediction; the fragments are peng21's."""

import re
from collections.abc import Iterator
from itertools import pairwise

MAX_FRAGMENT_CHARACTERS = 510

_QUOTES = frozenset("\"'‘’“”„‚«»‹›")
_OPENING_QUOTES = re.compile(r"(?:[«‹]\s*|(?<=\s)\S*|[“‘„]*)$")
_UP_TO_SENTENCE_END = re.compile(r'.*[.?!]["\')]*(?= )', re.DOTALL)


def sentences(paragraph: str) -> list[str]:
    """sentencex never cuts between two quotation marks or apostrophes, so it is not shown them."""
    import sentencex

    shown = [index for index, character in enumerate(paragraph) if character not in _QUOTES]
    bare = "".join(paragraph[index] for index in shown)
    cuts, start = [0], 0
    for sentence in filter(None, map(str.strip, sentencex.segment("en", bare))):
        found = bare.find(sentence, start)
        if start and found > 0:
            gap = paragraph[shown[start - 1] + 1 : shown[found]]
            if not (sentence[0].islower() and gap.strip()):  # "Go!" he said.
                cuts.append(shown[found] - len(_OPENING_QUOTES.search(gap)[0]))  # type: ignore[index]
        start = found + len(sentence) if found >= 0 else start
    return [piece for start, end in pairwise([*cuts, None]) if (piece := paragraph[start:end].strip())]


def peng21_fragments(text: str) -> Iterator[str]:
    """The rule of Peng et al. 2021, for a text in uniform typography: as many whole sentences as fit.
    A longer sentence is cut at a space, or anywhere."""
    start = 0
    while start < len(text):
        piece = text[start : start + MAX_FRAGMENT_CHARACTERS + 1]
        if len(piece) > MAX_FRAGMENT_CHARACTERS:
            whole = _UP_TO_SENTENCE_END.match(piece)
            piece = whole[0] if whole else piece.rpartition(" ")[0] or piece[:-1]
        yield piece
        start += len(piece) + text.startswith(" ", start + len(piece))


def spread_fragments(text: str, most: int) -> list[str]:
    """The middle fragment of each of `most` equal parts, or all if there are fewer."""
    fragments = list(peng21_fragments(text))
    count = min(most, len(fragments))
    return [fragments[(2 * index + 1) * len(fragments) // (2 * count)] for index in range(count)]
