"""Texts as the means of their passages' directions, short of the whitening.

Whitening is linear, so its effect on a product follows from the two nuisances. Where only cosines are
wanted it is never done, and that of a passage's halves is all that is wanted of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.rates import Rates
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.tally import Counted
from pan_common.runtime.threads import on_every_core

_PASSAGES_AT_ONCE, _ROWS_AT_ONCE = 16, 128
_MOST_THREADS = 4  # a part of the work is Python's, so more would add only memory


@dataclass(frozen=True)
class Sums:
    space: Space
    parts: np.ndarray
    """Shape (texts, parts * habits)."""

    nuisance: np.ndarray
    """The first part's product with the nuisance axes."""

    measures: np.ndarray
    """As `Embedded.measures`."""

    @classmethod
    def of(cls, texts: Sequence[Counted], space: Space, about: float = math.inf) -> "Sums":
        by_text = [text.passages(about) for text in texts]
        passages = [passage for own in by_text for passage in own]
        counts = np.array(list(map(len, by_text)), int)
        rows, starts = np.arange(len(texts)).repeat(counts), range(0, len(passages), _PASSAGES_AT_ONCE)

        def summed(start: int) -> tuple[slice, list[np.ndarray]]:
            some = slice(start, start + _PASSAGES_AT_ONCE)
            owners = slice(rows[start], rows[some][-1] + 1)
            shares = (np.arange(owners.start, owners.stop)[:, None] == rows[some]) / counts[rows[some]]
            return owners, _weighted_sums(passages[some], shares.astype(np.float32), space)

        widths = len(PARTS) * len(space.vocabulary), len(space.shrinkage), 2
        parts, nuisance, measures = totals = [np.zeros((len(texts), width), np.float32) for width in widths]
        batches = on_every_core(summed, starts, _MOST_THREADS) if len(starts) > 1 else map(summed, starts)
        for owners, found in batches:
            for total, own in zip(totals, found, strict=True):
                total[owners] += own
        squares = np.vecdot(parts, parts) - np.vecdot(nuisance @ space.whitening_loss, nuisance)
        return cls(space, parts, nuisance, np.column_stack([measures, np.log(squares.clip(0) + 1e-9) / 2]))

    def __getitem__(self, texts: slice) -> "Sums":
        return Sums(self.space, self.parts[texts], self.nuisance[texts], self.measures[texts])

    def cosines(self, others: "Sums") -> np.ndarray:
        """Shape (ours, theirs)."""
        return self.parts @ others.parts.T - self.nuisance @ self.space.whitening_loss @ others.nuisance.T

    def cosines_of_pairs(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Of the texts with these numbers."""
        loss = np.vecdot(self.nuisance[first] @ self.space.whitening_loss, self.nuisance[second])
        return np.array([self.parts[a] @ self.parts[b] for a, b in zip(first, second, strict=True)]) - loss

    def vectors(self, in_place: bool = False) -> np.ndarray:
        """As `Embedded.vectors`. Made `in_place`, they spare memory and leave this unusable."""
        vectors, habits = self.parts if in_place else self.parts.copy(), len(self.space.vocabulary)
        for rows in (slice(n, n + _ROWS_AT_ONCE) for n in range(0, len(vectors), _ROWS_AT_ONCE)):
            vectors[rows, :habits] -= self.space.removed(self.nuisance[rows])
        return vectors


def _weighted_sums(passages: Sequence[Counted], shares: np.ndarray, space: Space) -> list[np.ndarray]:
    """By each row of `shares`: their parts, their nuisance, and their self-similarities and log lengths."""
    count, habits = len(passages), len(space.vocabulary)
    counts, lengths = np.empty((3, count, habits), np.float32), np.empty((3, count), int)
    for number, passage in enumerate(passages):
        halved = passage.halved(habits)
        counts[1:, number], lengths[1:, number] = halved.of_halves, halved.lengths
    for own in (counts, lengths):
        np.add(own[1], own[2], out=own[0])
    standard = space.standardise(Rates.in_place_of(counts.reshape(-1, habits), lengths.ravel()))
    del counts
    nuisance, tuned = standard @ space.nuisance_axes.T, space.tune(space.saturate(standard))

    whitened = _products(standard, standard) - _products(nuisance @ space.whitening_loss, nuisance)
    *squares, between_halves = np.stack([whitened, _products(tuned, tuned)], 1)
    whole, first, second = np.sqrt(np.maximum(squares, 0)) + 1e-9  # each of shape (parts, passages)
    for_whitened, for_tuned = shares / (whole[:, None] * len(PARTS) ** 0.5)
    parts = np.empty((len(shares), len(PARTS) * habits), np.float32)
    np.matmul(for_whitened, standard[:count], out=parts[:, :habits])
    np.matmul(for_tuned, tuned[:count], out=parts[:, habits:])
    measures = np.column_stack([(between_halves / first / second).mean(0), np.log(lengths[0])])
    return [parts, for_whitened @ nuisance[:count], shares @ measures]


def _products(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Their rows are wholes, first halves and second halves. Those of like with like, then of the halves."""
    ours, theirs = (rows.reshape(3, len(rows) // 3, rows.shape[1]) for rows in (ours, theirs))
    return np.vstack([np.vecdot(ours, theirs), np.vecdot(ours[1], theirs[2])])
