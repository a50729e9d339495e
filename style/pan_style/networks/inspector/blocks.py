"""A document as blocks of whole units, and how alike each two are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import directions

_MOST_BLOCKS, _AT_ONCE = 1500, 32
_USUAL_LENGTH, _FULL_LENGTH = 500, 2000  # characters; a longer block weighs no more
_COPY_FROM = 0.6  # of two blocks' rare words in common


def block_starts(units: Sequence[str]) -> list[int]:
    """Each block's first unit. A short unit shows too little, so it goes with those after it."""
    total = sum(map(len, units))
    shortest, starts, length = max(SHORTEST_PASSAGE, total / _MOST_BLOCKS), [0], 0
    for number, unit in enumerate(units):
        if length >= shortest and total >= 0.75 * shortest:
            starts.append(number)
            length = 0
        length, total = length + len(unit), total - len(unit)
    return starts


@dataclass(frozen=True)
class Blocks:
    tallies: list[Tally]
    lengths: np.ndarray
    weights: np.ndarray
    """A block's vector has length 1, and what lasts beyond the block grows with its weight."""

    cosines: np.ndarray
    """Of their styles and of their rare words, with 0 on the diagonal and the usual ones between copies:
    shape (2, blocks, blocks)."""

    probed: np.ndarray
    """The log odds that each is by a language model, for each probe: shape (probes, blocks)."""

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def of(
        cls, units: Sequence[str], starts: Sequence[int], space: Space, probes: np.ndarray | None
    ) -> "Blocks":
        """The units are clean."""
        texts = (" ".join(units[start:end]) for start, end in pairwise([*starts, len(units)]))
        tallies = space.vocabulary.tallies(texts)
        lengths, vectors = np.array([tally.length for tally in tallies]), vectors_of(tallies, space)
        cosines = np.stack([vectors @ vectors.T, _rare_words(tallies)]) * ~np.eye(len(tallies), dtype=bool)
        if (is_copy := cosines[1] > _COPY_FROM).any():  # which would drown every difference of style
            others = ~is_copy & ~np.eye(len(tallies), dtype=bool)
            cosines[:, is_copy] = cosines[:, others].sum(1, keepdims=True) / max(others.sum(), 1)
        weights = np.sqrt(lengths.clip(max=_FULL_LENGTH) / _USUAL_LENGTH, dtype=np.float32)
        probed = np.zeros((0, len(lengths)))
        if probes is not None:
            probed = probes[:, :-1] @ vectors[:, -len(space.vocabulary) :].T + probes[:, -1:]
        return cls(tallies, lengths, weights, cosines, probed)

    def cohesion(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Both mean cosines between two sets of blocks, as if all were of the usual length."""
        ours, theirs = self.weights[first], self.weights[second]
        pairs = np.sum(ours**2) * np.sum(theirs**2) - np.sum(self.weights[np.intersect1d(first, second)] ** 4)
        return self.cosines[:, first[:, None], second] @ theirs @ ours / max(pairs, 1e-3)

    def excess(self) -> np.ndarray:
        """How much more alike each two are than is usual here, in standard deviations."""
        everyone = np.arange(len(self))
        pairs = np.outer(self.weights, self.weights) * ~np.eye(len(self), dtype=bool)
        both = self.cosines - self.cohesion(everyone, everyone)[:, None, None] * pairs
        both /= both.std((1, 2), keepdims=True) + 1e-6
        return both.sum(0) / 2**0.5


def vectors_of(passages: Sequence[Tally], space: Space) -> np.ndarray:
    vectors = np.empty((len(passages), len(PARTS), len(space.vocabulary)), np.float32)
    for start in range(0, len(passages), _AT_ONCE):
        vectors[start : start + _AT_ONCE] = directions(passages[start : start + _AT_ONCE], space)
    return vectors.reshape(len(passages), -1)


def _rare_words(tallies: Sequence[Tally]) -> np.ndarray:
    """The cosines of which words each block has, of those that the space lacks. They show the topic."""
    bags = [np.unique(np.concatenate(tally.rare_words)) for tally in tallies]
    sizes = np.array([len(bag) for bag in bags])
    words, columns = np.unique(np.concatenate(bags), return_inverse=True)
    values = np.repeat(1 / np.sqrt(sizes.clip(1), dtype=np.float32), sizes)
    presence = sparse.csr_array((values, columns, np.cumsum([0, *sizes])), (len(bags), len(words)))
    return (presence @ presence.T).toarray()
