"""Texts as vectors, whose products are cosines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
        passages = [passage for own in by_text for passage in own]
        counts = np.array(list(map(len, by_text)), int)
        rows = np.arange(len(texts)).repeat(counts)

        def embedded(start: int) -> tuple[slice, np.ndarray, np.ndarray]:
            some = slice(start, start + _PASSAGES_AT_ONCE)
            owners = slice(rows[start], rows[some][-1] + 1)
            shares = (np.arange(owners.start, owners.stop)[:, None] == rows[some]) / counts[rows[some]]
            return owners, *_weighted_sums(passages[some], shares.astype(np.float32), space)

        vectors = np.zeros((len(texts), len(PARTS) * len(space.vocabulary)), np.float32)
        measures, starts = np.zeros((len(texts), 2), np.float32), range(0, len(passages), _PASSAGES_AT_ONCE)
        found = on_every_core(embedded, starts, MOST_COUNTING) if len(starts) > 1 else map(embedded, starts)
        for owners, their_vectors, their_measures in found:
            vectors[owners] += their_vectors
            measures[owners] += their_measures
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


def _weighted_sums(
    passages: Sequence[Counted], shares: np.ndarray, space: Space
) -> tuple[np.ndarray, np.ndarray]:
    """Of their `directions`, and of their self-similarities and log lengths, by each row of `shares`.
    Whitening is linear, so only the sums need it. The products of whitened passages follow without it."""
    count, habits = len(passages), len(space.vocabulary)
    counts, lengths = np.empty((3, count, habits), np.float32), np.empty((3, count), int)
    for number, passage in enumerate(passages):
        halved = passage.halved(habits)
        counts[1:, number], lengths[1:, number] = halved.of_halves, halved.lengths
    for own in (counts, lengths):
        np.add(own[1], own[2], out=own[0])
    standard = space.standardise(_rates(counts.reshape(-1, habits), lengths.ravel()))
    del counts
    nuisance, tuned = standard @ space.nuisance_axes.T, space.tune(space.saturate(standard))

    whitened = _products(standard, standard) - _products(nuisance @ space.whitening_loss, nuisance)
    *squares, between_halves = np.stack([whitened, _products(tuned, tuned)], 1)
    whole, first, second = np.sqrt(np.maximum(squares, 0)) + 1e-9  # each of shape (parts, passages)
    for_whitened, for_tuned = shares / (whole[:, None] * len(PARTS) ** 0.5)
    vectors = np.empty((len(shares), len(PARTS), habits), np.float32)
    vectors[:, 0] = space.whiten(for_whitened @ standard[:count], for_whitened @ nuisance[:count])
    np.matmul(for_tuned, tuned[:count], out=vectors[:, 1])
    measures = np.column_stack([(between_halves / first / second).mean(0), np.log(lengths[0])])
    return vectors.reshape(len(shares), -1), shares @ measures


def _products(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Their rows are wholes, first halves and second halves. Those of like with like, then of the halves."""
    ours, theirs = (rows.reshape(3, len(rows) // 3, rows.shape[1]) for rows in (ours, theirs))
    return np.vstack([np.vecdot(ours, theirs), np.vecdot(ours[1], theirs[2])])


def _rates(counts: np.ndarray, lengths: np.ndarray) -> Rates:
    """In the place of the counts."""
    counts *= (1000 / lengths).astype(np.float32)[:, None]
    return Rates(np.sqrt(counts, out=counts), lengths)
