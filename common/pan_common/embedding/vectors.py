"""Texts as vectors, whose products are cosines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median_low

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, Rates, unit_length
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.tally import Counted, Tally
from pan_common.runtime.threads import MOST_COUNTING, on_every_core

MOST_EVENED = 3  # writers

_PASSAGES_AT_ONCE, _BATCH = 16, 96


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
        by_text = [text.passages(about) for text in texts]
        passages = [(row, passage) for row, own in enumerate(by_text) for passage in own]
        vectors = np.zeros((len(texts), len(PARTS) * len(space.vocabulary)), np.float32)
        measures = np.zeros((len(texts), 2), np.float32)
        batches = [passages[n : n + _PASSAGES_AT_ONCE] for n in range(0, len(passages), _PASSAGES_AT_ONCE)]
        each = partial(on_every_core, most=MOST_COUNTING) if len(batches) > 1 else map
        results = each(lambda batch: _embedded([passage for _, passage in batch], space), batches)
        for batch, found in zip(batches, results, strict=True):
            for (row, _), vector, own in zip(batch, *found, strict=True):
                count = len(by_text[row])
                vectors[row] += vector if count == 1 else vector / count
                measures[row] += own / count
        log_norms = np.log(np.vecdot(vectors, vectors) + 1e-9) / 2
        return cls(vectors, np.column_stack([measures, log_norms]))

    @classmethod
    def of_writers(cls, texts: Sequence[Tally], space: Space) -> "Embedded":
        """Two or three cannot show how much nearer to everything a longer passage is, so theirs are even."""
        about = median_low(text.length for text in texts) if len(texts) <= MOST_EVENED else math.inf
        return cls.of(texts, space, about)

    @classmethod
    def joined(cls, parts: Sequence["Embedded"]) -> "Embedded":
        return cls(np.concatenate([p.vectors for p in parts]), np.concatenate([p.measures for p in parts]))

    def cosines(self, others: "Embedded") -> np.ndarray:
        """Shape (ours, theirs)."""
        return self.vectors @ others.vectors.T


def rates_of(passages: Sequence[Counted], habits: int) -> Rates:
    counts = np.array([passage.counts(habits) for passage in passages], np.float32)
    return _rates(counts, np.array([passage.length for passage in passages]))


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


def _embedded(passages: Sequence[Counted], space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Each one's `directions` in a row, and its self-similarity and log length. Only the cosine of its
    halves is wanted, so their whitened parts are never made."""
    count, habits = len(passages), len(space.vocabulary)
    counts, lengths = np.empty((3, count, habits), np.float32), np.empty((3, count), int)
    for number, passage in enumerate(passages):
        halved = passage.halved(habits)
        counts[1:, number], lengths[1:, number] = halved.of_halves, halved.lengths
    for both in (counts, lengths):
        np.add(both[1], both[2], out=both[0])
    rates = _rates(counts.reshape(-1, habits), lengths.ravel())
    standard, log_lengths = space.standardise(rates), np.log(rates.lengths[:count])
    del counts, rates
    nuisance, tuned = standard @ space.nuisance_axes.T, space.tune(space.saturate(standard))

    vectors = np.empty((count, len(PARTS), habits), np.float32)
    for place, part in enumerate((space.whiten(standard[:count], nuisance[:count]), tuned[:count])):
        norms = (np.sqrt(np.vecdot(part, part)) + 1e-9) * len(PARTS) ** 0.5
        np.divide(part, norms[:, None], out=vectors[:, place])

    def products(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """Of each first half with itself, each second with itself, and the two."""
        first, second = slice(count, -count), slice(-count, None)
        return np.stack(
            [np.vecdot(ours[a], theirs[b]) for a, b in ((first,) * 2, (second,) * 2, (first, second))]
        )

    of_whitened = products(standard, standard) - products(nuisance @ space.whitening_loss, nuisance)
    firsts_own, seconds_own, between = np.stack([of_whitened, products(tuned, tuned)], 1)
    cosines = between / (np.sqrt(firsts_own.clip(0)) * np.sqrt(seconds_own.clip(0)) + 1e-9)
    return vectors.reshape(count, -1), np.column_stack([cosines.mean(0), log_lengths])


def _rates(counts: np.ndarray, lengths: np.ndarray) -> Rates:
    """In the place of the counts."""
    counts *= (1000 / lengths).astype(np.float32)[:, None]
    return Rates(np.sqrt(counts, out=counts), lengths)
