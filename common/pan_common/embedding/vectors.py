"""Texts as vectors, whose products are cosines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, Rates, unit_length
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.sums import Sums
from pan_common.embedding.tally import Counted, Tally

MOST_EVENED = 3  # writers

_BATCH = 96  # passages


@dataclass(frozen=True)
class Embedded:
    vectors: np.ndarray
    """Shape (texts, parts * habits). A passage's has length 1. A text's is the mean of its passages', left
    short, so that more of them make a cosine surer and no higher."""

    measures: np.ndarray
    """Shape (texts, 3): a passage's self-similarity, which is the cosine of its halves and shows how much of
    it is chance; and the logarithms of a passage's length and of the vector's."""

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, texts: np.ndarray | slice) -> "Embedded":
        return Embedded(self.vectors[texts], self.measures[texts])

    @classmethod
    def of(cls, texts: Sequence[Counted], space: Space, about: float = math.inf) -> "Embedded":
        sums = Sums.of(texts, space, about)
        return cls(sums.vectors(in_place=True), sums.measures)

    @classmethod
    def joined(cls, parts: Sequence["Embedded"]) -> "Embedded":
        return cls(np.concatenate([p.vectors for p in parts]), np.concatenate([p.measures for p in parts]))

    def cosines(self, others: "Embedded") -> np.ndarray:
        """Shape (ours, theirs)."""
        return self.vectors @ others.vectors.T


def passage_of_writers(texts: Sequence[Tally]) -> float:
    """Two or three cannot show how much nearer to everything a longer passage is, so theirs are even."""
    return median_low(text.length for text in texts) if len(texts) <= MOST_EVENED else math.inf


def rates_of(passages: Sequence[Counted], habits: int) -> Rates:
    counts = np.array([passage.counts(habits) for passage in passages], np.float32)
    return Rates.in_place_of(counts, np.array([passage.length for passage in passages]))


def in_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Each has few passages besides its last text's, so memory follows the longest text alone."""
    start = passages = 0
    for end, text in enumerate(texts, 1):
        passages += -(-len(text) // LONGEST_PASSAGE)
        if passages >= _BATCH or end == len(texts):
            yield texts[start:end]
            start, passages = end, 0


def directions(passages: Sequence[Tally], space: Space) -> np.ndarray:
    """Shape (passages, parts, habits). The parts weigh the same."""
    parts = space.project(rates_of(passages, len(space.vocabulary)))
    return unit_length(parts) / len(PARTS) ** 0.5
