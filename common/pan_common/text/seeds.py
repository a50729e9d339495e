"""The runs of words and the sentences by which shared passages are found, as hashes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pan_common.text.words import Words

SIZES = 10, 3  # words

_BASE = np.array(0xD1342543DE82EF95, np.uint64)

Seeds = tuple[np.ndarray, np.ndarray]
"""Hashes, and the place of each one's first word."""


class Numbering(NamedTuple):
    """Of words, through several texts."""

    texts: Sequence[str]
    offsets: np.ndarray
    sentence_edges: np.ndarray
    """Both end with the number of words."""

    per_word: np.ndarray
    """Each text's `Words.per_word`."""

    @classmethod
    def joined(cls, parts: Sequence["Numbering"]) -> "Numbering":
        starts = np.cumsum([0, *(part.offsets[-1] for part in parts)])
        placed = list(zip(parts, starts, strict=False))
        return cls(
            [text for part in parts for text in part.texts],
            np.concatenate([*(part.offsets[:-1] + start for part, start in placed), starts[-1:]]),
            np.concatenate([*(part.sentence_edges[:-1] + start for part, start in placed), starts[-1:]]),
            np.concatenate([starts[:0], *(part.per_word for part in parts)]),
        )

    def texts_at(self, places: np.ndarray) -> np.ndarray:
        return self.offsets.searchsorted(places, "right") - 1


def seeds_of(texts: Sequence[str]) -> tuple[Numbering, list[Seeds]]:
    """Those of each size, and then the sentences. There is a text at least."""
    words = list(map(Words.of, texts))
    codes, counts = Words.codes_of(words), [len(own.starts) for own in words]
    offsets = np.cumsum([0, *counts])
    sentences = np.concatenate([own.sentence_starts + at for own, at in zip(words, offsets, strict=False)])
    room = offsets[1:].repeat(counts) - np.arange(len(codes))
    seeds = []
    for size in SIZES:
        places = (room >= size).nonzero()[0]
        seeds.append((_polynomials(codes, size).take(places), places))
    per_word = np.array([own.per_word for own in words])
    numbering = Numbering(texts, offsets, np.append(sentences, len(codes)), per_word)
    return numbering, [*seeds, (np.add.reduceat(codes, sentences), sentences)]


def _polynomials(codes: np.ndarray, size: int) -> np.ndarray:
    """The codes are mixed already, so a third of the steps of `ngram_hashes` will do."""
    count = max(len(codes) - size + 1, 0)
    hashes = codes[:count].copy()
    for offset in range(1, size):
        hashes *= _BASE
        hashes += codes[offset : offset + count]
    return hashes
