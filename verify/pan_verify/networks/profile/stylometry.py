"""Counts a text's habits: runs of characters, words, and the frames that its small words form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.text.ngrams import TOKEN, code_points, ngram_hashes, token_codes
from pan_common.text.typography import uniform
from pan_verify.results import Habit

VIEWS = (("characters", 3), ("characters", 4), ("words", 1), ("words", 2), ("frames", 2), ("frames", 3))
_SHARES = np.array([5, 4, 6, 4, 3, 2]) / 24  # of the vocabulary, for each view
_SMALL_WORDS = 250
_BUCKET_BITS = 23


@dataclass(frozen=True)
class Vocabulary:
    """Hashes alone, so a model holds no text."""

    small_words: np.ndarray
    buckets: np.ndarray
    """One for each column, view after view."""

    @classmethod
    def fit(cls, texts: Sequence[str], size: int) -> "Vocabulary":
        """What the most texts use: a habit of few texts is more often a topic."""
        small_words = _commonest((token_codes(TOKEN.findall(text.lower())) for text in texts), _SMALL_WORDS)
        views = zip(*([np.unique(view) for view in _views(text, small_words)] for text in texts), strict=True)
        chosen = [_commonest(view, count) for view, count in zip(views, _view_sizes(size), strict=True)]
        return cls(small_words, np.concatenate(chosen))

    @property
    def view_starts(self) -> np.ndarray:
        return np.cumsum([0, *_view_sizes(len(self.buckets))[:-1]])

    @cached_property
    def _columns(self) -> np.ndarray:
        """For each bucket its column plus one, or 0."""
        table = np.zeros(1 << _BUCKET_BITS, np.min_scalar_type(len(self.buckets)))
        table[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return table

    def count(self, text: str) -> np.ndarray:
        """Uses in the first and the second half of a clean text: shape (2, columns)."""
        halves = zip(
            *(np.array_split(self._columns[v], 2) for v in _views(text, self.small_words)), strict=True
        )
        return np.array([np.bincount(np.concatenate(h), minlength=len(self.buckets) + 1)[1:] for h in halves])

    def name(self, text: str) -> dict[int, tuple[str, str]]:
        """The kind and the wording of each column that a clean text uses. Frames have no wording."""
        spans = [match.span() for match in TOKEN.finditer(text)]
        names = {}
        for (kind, size), view in zip(VIEWS, _views(text, self.small_words), strict=True):
            for column, at in zip(*np.unique(self._columns[view], return_index=True), strict=True):
                if column and kind == "characters":
                    names[int(column) - 1] = kind, text[at : at + size]
                elif column and kind == "words":
                    names[int(column) - 1] = kind, text[spans[at][0] : spans[at + size - 1][1]].lower()
        return names


def occurrences(habit: Habit, text: str) -> Iterator[tuple[int, int]]:
    """Where `uniform(text)` shows the habit."""
    text = uniform(text)
    if habit.kind == "characters":
        at = -1
        while (at := text.find(habit.text, at + 1)) >= 0:
            yield at, at + len(habit.text)
        return
    wanted, tokens = TOKEN.findall(habit.text), list(TOKEN.finditer(text))
    lowered = [token[0].lower() for token in tokens]
    for at in range(len(tokens) - len(wanted) + 1):
        if lowered[at : at + len(wanted)] == wanted:
            yield tokens[at].start(), tokens[at + len(wanted) - 1].end()


def _views(text: str, small_words: np.ndarray) -> list[np.ndarray]:
    """For each view, the bucket of each of the text's n-grams in order."""
    numbers: dict[str, int] = {}
    order = np.array([numbers.setdefault(token, len(numbers)) for token in TOKEN.findall(text)], int)
    words = token_codes([token.lower() for token in numbers])
    is_small = np.isin(words, small_words).tolist()
    frames = token_codes(
        [f" {t if small else _blank(t)}" for t, small in zip(numbers, is_small, strict=True)]
    )
    codes = {"characters": code_points(text), "words": words[order], "frames": frames[order]}
    shift = np.uint64(64 - _BUCKET_BITS)
    return [(ngram_hashes(codes[kind], size) >> shift).astype(np.int32) for kind, size in VIEWS]


def _blank(token: str) -> str:
    """What a frame keeps of a word that may be topical."""
    if not token[0].isalnum():
        return token
    if not token[0].islower():
        return "9*" if token[0].isdigit() else "A*"
    return next((f"*{ending}" for ending in ("ing", "ed", "ly", "'s", "s") if token.endswith(ending)), "**")


def _view_sizes(size: int) -> list[int]:
    ends = np.rint(np.cumsum(_SHARES) * size).astype(int)
    return np.diff([0, *ends]).tolist()


def _commonest(bags: Iterable[np.ndarray], count: int) -> np.ndarray:
    """Filled up with zeros, which stand for nothing, where the texts have too few."""
    items, holders = np.unique(np.concatenate([np.unique(bag) for bag in bags]), return_counts=True)
    best = items[np.argsort(-holders, kind="stable")[:count]]
    return np.pad(best, (0, count - len(best)))
