"""Counts a text's habits: runs of characters, words, and the frames that its small words form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.text.habits import column_table, view_buckets, wordings

VIEWS = (("characters", 3), ("characters", 4), ("words", 1), ("words", 2), ("frames", 2), ("frames", 3))


@dataclass(frozen=True)
class Vocabulary:
    """Hashes alone, so a model holds no text."""

    small_words: np.ndarray
    buckets: np.ndarray
    """One for each column, view after view."""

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
