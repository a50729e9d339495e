"""Counts a text's habits: runs of characters, words, and the frames that its small words form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.text.habits import SMALL_WORDS, column_table, view_buckets, word_codes, wordings

VIEWS = (("characters", 3), ("characters", 4), ("words", 1), ("words", 2), ("frames", 2), ("frames", 3))
_SHARES = np.array([5, 4, 6, 4, 3, 2]) / 24  # of the vocabulary, for each view


@dataclass(frozen=True)
class Vocabulary:
    """Hashes alone, so a model holds no text."""

    small_words: np.ndarray
    buckets: np.ndarray
    """One for each column, view after view."""

    @classmethod
    def fit(cls, texts: Sequence[str], size: int) -> "Vocabulary":
        """What the most texts use: a habit of few texts is more often a topic."""
        small_words = _commonest(map(word_codes, texts), SMALL_WORDS)
        views = zip(*([np.unique(view) for view in _views(text, small_words)] for text in texts), strict=True)
        chosen = [_commonest(view, count) for view, count in zip(views, _view_sizes(size), strict=True)]
        return cls(small_words, np.concatenate(chosen))

    @property
    def view_starts(self) -> np.ndarray:
        return np.cumsum([0, *_view_sizes(len(self.buckets))[:-1]])

    @cached_property
    def _columns(self) -> np.ndarray:
        return column_table(self.buckets)

    def count(self, text: str) -> np.ndarray:
        """Uses in the first and the second half of a clean text: shape (2, columns)."""
        halves = zip(
            *(np.array_split(self._columns[v], 2) for v in _views(text, self.small_words)), strict=True
        )
        return np.array([np.bincount(np.concatenate(h), minlength=len(self.buckets) + 1)[1:] for h in halves])

    def name(self, text: str) -> dict[int, tuple[str, str]]:
        """The kind and the wording of each column that a clean text uses. Frames have no wording."""
        return wordings(text, VIEWS, self.small_words, self._columns)


def _views(text: str, small_words: np.ndarray) -> list[np.ndarray]:
    return view_buckets(text, VIEWS, small_words)


def _view_sizes(size: int) -> list[int]:
    ends = np.rint(np.cumsum(_SHARES) * size).astype(int)
    return np.diff([0, *ends]).tolist()


def _commonest(bags: Iterable[np.ndarray], count: int) -> np.ndarray:
    """Filled up with zeros, which stand for nothing, where the texts have too few."""
    items, holders = np.unique(np.concatenate([np.unique(bag) for bag in bags]), return_counts=True)
    best = items[np.argsort(-holders, kind="stable")[:count]]
    return np.pad(best, (0, count - len(best)))
