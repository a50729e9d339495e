"""A document as blocks of whole units, and how alike each two are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.tally import Tally
from pan_style.networks.inspector.context import whole_and_halves
from pan_style.networks.inspector.lens import Lens

_MOST_BLOCKS = 1200
_USUAL_LENGTH, _FULL_LENGTH = 500, 2000  # characters; a longer block weighs no more


def block_starts(units: Sequence[str]) -> list[int]:
    """Each block's first unit. A short unit shows too little, so it goes with those after it."""
    total = sum(map(len, units))
    shortest, starts, length = max(SHORTEST_PASSAGE, total / _MOST_BLOCKS), [0], 0
    for number, unit in enumerate(units):
        if length >= shortest and total >= 0.75 * shortest:
            starts, length = [*starts, number], 0
        length, total = length + len(unit), total - len(unit)
    return starts


@dataclass(frozen=True)
class Blocks:
    tallies: list[Tally]
    vectors: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray
    """A vector has length 1, and the author's part in it grows with its block's weight."""

    level: np.ndarray
    """For each kernel, and last for rare words, the mean product of two blocks of weight 1."""

    residuals: np.ndarray
    """Each two blocks' product less its expected value, times their weights: shape (blocks, blocks,
    kernels + 1). The diagonal is 0."""

    probed: np.ndarray
    """Less the document's median: to be plain or formal throughout is no change."""

    novelty: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def of(cls, units: Sequence[str], starts: Sequence[int], lens: Lens) -> "Blocks":
        """The units are clean."""
        texts = [" ".join(units[start:end]) for start, end in pairwise([*starts, len(units)])]
        tallies, lengths = list(map(lens.space.vocabulary.tally, texts)), np.array(list(map(len, texts)))
        vectors = lens.embed(tallies)
        weights = np.sqrt(lengths.clip(max=_FULL_LENGTH) / _USUAL_LENGTH, dtype=np.float32)
        products = np.dstack([lens.kernels(vectors, vectors), _rare_words(tallies)])
        pairs = (np.outer(weights, weights) * (1 - np.eye(len(texts), dtype=np.float32)))[..., None]
        level = np.tensordot(pairs[..., 0], products) / (np.sum(pairs**2) + 1e-6)
        residuals = (products - level * pairs) * pairs
        novelty = lens.novelty(whole_and_halves(tallies)[0])
        probed = lens.probed(vectors)
        return cls(tallies, vectors, lengths, weights, level, residuals, probed - np.median(probed), novelty)

    @property
    def probed_spread(self) -> float:
        return float(np.median(np.abs(self.probed))) + 0.3


def _rare_words(tallies: Sequence[Tally]) -> np.ndarray:
    """The cosines of which words each block has, of those that the space lacks. They show the topic."""
    bags = [np.unique(np.concatenate(tally.rare_words)) for tally in tallies]
    sizes = np.array([len(bag) for bag in bags])
    words, columns = np.unique(np.concatenate(bags), return_inverse=True)
    values = np.repeat(1 / np.sqrt(sizes.clip(1), dtype=np.float32), sizes)
    presence = sparse.csr_array((values, columns, np.cumsum([0, *sizes])), (len(bags), len(words)))
    return (presence @ presence.T).toarray()
