"""Counted text that can be joined and cut again without being read again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE

_STRIPE, _MOST_STRIPES = 400, 4  # characters; of a half


@dataclass(frozen=True, slots=True)
class Tally:
    """Each array is in the text's order, so a slice of each stands for a passage."""

    columns: Sequence[np.ndarray]
    """For each view, each n-gram's column plus one, or 0 if the vocabulary lacks it."""

    rare_words: Sequence[np.ndarray]
    """The buckets of the words, and of the pairs of words, that the vocabulary lacks."""

    length: int

    @classmethod
    def joined(cls, parts: Sequence["Tally"]) -> "Tally":
        if len(parts) == 1:
            return parts[0]
        return cls(
            list(map(np.concatenate, zip(*(part.columns for part in parts), strict=True))),
            list(map(np.concatenate, zip(*(part.rare_words for part in parts), strict=True))),
            sum(part.length for part in parts),
        )

    def counts(self, habits: int) -> np.ndarray:
        return np.bincount(np.concatenate(self.columns, dtype=np.intp), minlength=habits + 1)[1:]

    def rates(self, habits: int) -> np.ndarray:
        """Uses in 1,000 characters."""
        return np.multiply(self.counts(habits), 1000 / self.length, dtype=np.float32)

    def between(self, start: int, end: int) -> "Tally":
        def cut(arrays: Sequence[np.ndarray]) -> list[np.ndarray]:
            return [own[len(own) * start // self.length : len(own) * end // self.length] for own in arrays]

        return Tally(cut(self.columns), cut(self.rare_words), end - start)

    def split(self, count: int) -> list["Tally"]:
        if count == 1:
            return [self]
        return [self.between(*ends) for ends in pairwise(self.length * n // count for n in range(count + 1))]

    def halves(self) -> list["Tally"]:
        """Of alternate stripes, so that they differ by chance alone, however the topic drifts. They serve for
        rates alone: each stripe is a view of its own."""
        length = self.length
        count = 2 * min(length // _STRIPE // 2 + 1, _MOST_STRIPES)
        stripes = list(pairwise(length * n // count for n in range(count + 1)))
        sized = [(own, len(own)) for own in self.columns]
        return [
            Tally(
                [own[size * a // length : size * b // length] for own, size in sized for a, b in half],
                (),
                sum(end - start for start, end in half),
            )
            for half in (stripes[::2], stripes[1::2])
        ]

    def halved(self, habits: int) -> "Halved":
        first, second = self.halves()
        counts = np.array([first.counts(habits), second.counts(habits)], np.uint16)
        return Halved(counts, (first.length, second.length))

    def passages(self, about: float = math.inf) -> list["Tally"]:
        """Equal parts, each of a length that models are calibrated on, and of `about` if that is less."""
        return self.split(max(-(-self.length // LONGEST_PASSAGE), round(self.length / about)))


@dataclass(frozen=True, slots=True)
class Halved:
    """All that is embedded of one passage. It serves in the place of its tally, where nothing is cut."""

    of_halves: np.ndarray
    """The counts: shape (2, habits)."""

    lengths: tuple[int, int]

    @property
    def length(self) -> int:
        return sum(self.lengths)

    def counts(self, habits: int) -> np.ndarray:
        return self.of_halves.sum(0, np.int32)

    def halved(self, habits: int) -> "Halved":
        return self

    def passages(self, about: float = math.inf) -> list["Halved"]:
        return [self]


Counted = Tally | Halved
