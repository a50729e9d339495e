"""Many texts' vectors, and the cosines between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pan_common.embedding.rates import LONGEST_PASSAGE, Rates, unit_length
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.tally import Tally
from pan_common.text.habits import BUCKET_BITS

KERNELS = (*PARTS, "rare words")
_PASSAGES_AT_ONCE, _BATCH = 48, 192


@dataclass(frozen=True)
class Vectors:
    styles: np.ndarray
    """Shape (parts, texts, habits). Each part of a passage has length 1."""

    rare_words: sparse.csr_array
    """Which words and pairs of words each text has, of those that the space lacks. A passage has length 1."""

    def __len__(self) -> int:
        return self.styles.shape[1]

    @classmethod
    def of(cls, passages: Sequence[Tally], space: Space) -> "Vectors":
        styles = np.empty((len(PARTS), len(passages), len(space.vocabulary)), np.float32)
        for start in range(0, len(passages), _PASSAGES_AT_ONCE):
            rows = slice(start, start + _PASSAGES_AT_ONCE)
            projected = space.project(rates_of(passages[rows], len(space.vocabulary)))
            styles[:, rows] = unit_length(projected).transpose(1, 0, 2)
        return cls(styles, _presence([np.concatenate(passage.rare_words) for passage in passages]))

    @classmethod
    def of_texts(cls, texts: Sequence[Sequence[Tally]], space: Space) -> "Vectors":
        """A text's vector is the mean of its passages', left short, so that more of them score no higher."""
        return cls.of([passage for text in texts for passage in text], space).means(list(map(len, texts)))

    def means(self, counts: Sequence[int]) -> "Vectors":
        """Of runs of rows."""
        if len(counts) == len(self):
            return self
        shares = np.repeat(1 / np.array(counts, np.float32), counts)
        averaging = sparse.csr_array((shares, np.arange(len(self)), np.cumsum([0, *counts])))
        return Vectors(np.stack([averaging @ part for part in self.styles]), averaging @ self.rare_words)

    def cosines(self, others: "Vectors") -> np.ndarray:
        """Shape (ours, theirs, kernels)."""
        styles = [ours @ theirs.T for ours, theirs in zip(self.styles, others.styles, strict=True)]
        return np.stack([*styles, (self.rare_words @ others._by_word).toarray()], -1)

    @cached_property
    def _by_word(self) -> sparse.csr_array:
        return self.rare_words.T.tocsr()


def self_similarities(passages: Sequence[Tally], space: Space) -> np.ndarray:
    """The cosine of each one's two halves, which shows how much of it is chance: shape (passages, parts)."""
    found = []
    for start in range(0, len(passages), _PASSAGES_AT_ONCE // 2):
        halves = [half for own in passages[start : start + _PASSAGES_AT_ONCE // 2] for half in own.halves()]
        vectors = unit_length(space.project(rates_of(halves, len(space.vocabulary))))
        found.append(np.vecdot(vectors[::2], vectors[1::2]))
    return np.concatenate(found)


def rates_of(passages: Sequence[Tally], habits: int) -> Rates:
    roots = np.stack([passage.rates(habits) for passage in passages])
    return Rates(np.sqrt(roots, out=roots), np.array([passage.length for passage in passages]))


def in_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Each has few passages besides its last text's, so memory follows the longest text alone."""
    start = passages = 0
    for end, text in enumerate(texts, 1):
        passages += -(-len(text) // LONGEST_PASSAGE)
        if passages >= _BATCH or end == len(texts):
            yield texts[start:end]
            start, passages = end, 0


def _presence(bags: Sequence[np.ndarray]) -> sparse.csr_array:
    ordered = [np.sort(bag) for bag in bags]
    distinct = [np.concatenate([bag[:1], bag[1:][bag[1:] != bag[:-1]]]) for bag in ordered]
    sizes = np.array([len(bag) for bag in distinct])
    values = np.repeat(1 / np.sqrt(sizes.clip(1), dtype=np.float32), sizes)
    starts = np.cumsum([0, *sizes], dtype=np.int32)
    return sparse.csr_array((values, np.concatenate(distinct), starts), (len(bags), 1 << BUCKET_BITS))
