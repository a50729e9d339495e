"""Cutting text into sentences. Use `sentences`; each other rule is here because answers depend on it."""

import re
from collections.abc import Iterator

MAX_FRAGMENT_CHARACTERS = 510

_UP_TO_SENTENCE_END = re.compile(r'.*[.?!]["\')]*(?= )', re.DOTALL)
_SENTENCE_END = re.compile(r'(?:(?<=[.?!])|(?<=[.?!]"))(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)(?<!\bSt\.) ')


def sentences(paragraph: str) -> list[str]:
    import sentencex

    return [sentence.strip() for sentence in sentencex.segment("en", paragraph) if sentence.strip()]


def sentences_also_within_quotations(text: str) -> list[str]:
    """Of a text in uniform typography. sentencex keeps a quotation whole, however long the speech, so it
    would assemble other training documents than the style models learnt from."""
    return _SENTENCE_END.split(text)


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
