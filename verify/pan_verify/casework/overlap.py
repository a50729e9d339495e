"""Passages that two sides share. Copying makes texts alike whoever wrote them, so it is no evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.text.ngrams import ngram_hashes

SHORTEST_PASSAGE = 10
"""Words. Stock phrases are shorter."""

_WORD = re.compile(r"\w+")
_ASCII_WORDS = {code: " " for code in range(128) if not _WORD.match(chr(code))}  # quicker than searching


@dataclass(frozen=True, slots=True)
class Remainder:
    paragraphs: list[str]
    passages: list[str]
    """What was taken out."""


def without_shared(paragraphs: Sequence[str], others: Sequence[Sequence[str]]) -> Remainder:
    """A document without the passages found in any of the others, whatever their case and punctuation."""
    elsewhere = [run_hashes("\n".join(other)) for other in others]
    text = "\n".join(paragraphs)
    runs = run_hashes(text)
    spans = spans_of(text, np.flatnonzero(np.isin(runs, np.concatenate([runs[:0], *elsewhere]))))
    rest = without_spans(text, spans)
    return Remainder(
        [" ".join(paragraph.split()) for paragraph in rest.split("\n") if _WORD.search(paragraph)],
        [" ".join(text[start:end].split()) for start, end in spans],
    )


def run_hashes(text: str) -> np.ndarray:
    """Of each run of words. They can be compared within one process only."""
    words = (
        (text.translate(_ASCII_WORDS) if text.isascii() else " ".join(_WORD.findall(text))).casefold().split()
    )
    codes = np.fromiter(map(hash, words), np.int64, len(words))
    return ngram_hashes(codes.view(np.uint64), SHORTEST_PASSAGE)


def spans_of(text: str, runs: np.ndarray) -> list[list[int]]:
    """The passages that some runs make up, each to the end of the punctuation after it."""
    words = [match.span() for match in re.finditer(r"\w+[^\w\s]*", text)] if len(runs) else []
    spans: list[list[int]] = []
    for first in runs.tolist():
        start, end = words[first][0], words[first + SHORTEST_PASSAGE - 1][1]
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return spans


def without_spans(text: str, spans: Sequence[Sequence[int]]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
