"""The habits that are counted in one language. It holds their hashes alone, so a model holds no text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.embedding.tally import Tally
from pan_common.text.habits import (
    SMALL_WORDS,
    column_table,
    joint_buckets,
    view_buckets,
    word_codes,
    wordings,
)
from pan_common.text.ngrams import TOKEN, token_codes
from pan_common.text.tokens import in_runs

VIEWS = (
    *(("characters", size) for size in (1, 2, 3, 4)),
    *(("words", size) for size in (1, 2)),
    *(("frames", size) for size in (2, 3)),
)
_SHARES = np.array([1, 12, 50, 60, 50, 35, 27, 25]) / 260  # of the vocabulary, for each view


@dataclass(frozen=True)
class Vocabulary:
    small_words: np.ndarray
    buckets: np.ndarray
    """One for each column."""

    views: np.ndarray
    """The view of each column."""

    @classmethod
    def fit(cls, texts: Sequence[str], weights: np.ndarray, size: int) -> "Vocabulary":
        """What the most texts use: a habit of few texts is more often a topic."""
        small_words = _commonest([np.unique(word_codes(text)) for text in texts], weights, SMALL_WORDS)
        bags = zip(*(map(np.unique, view_buckets(text, VIEWS, small_words)) for text in texts), strict=True)
        chosen = [_commonest(view, weights, most) for view, most in zip(bags, _view_sizes(size), strict=True)]
        views = np.repeat(np.arange(len(VIEWS), dtype=np.uint8), [len(view) for view in chosen])
        return cls(small_words, np.concatenate(chosen), views)

    def __len__(self) -> int:
        return len(self.buckets)

    @cached_property
    def _table(self) -> np.ndarray:
        return column_table(self.buckets)

    @cached_property
    def view_matrix(self) -> np.ndarray:
        """Sums columns by view: shape (habits, views)."""
        return np.eye(len(VIEWS), dtype=np.float32)[self.views]

    def uses(self, text: str) -> np.ndarray:
        """The column of each use of a habit in a clean text. They are in the text's order, so a slice of
        them stands for a passage."""
        views = [self._table.take(view) for view in view_buckets(text, VIEWS, self.small_words)]
        places = [np.linspace(0, 2**16 - 1, len(view), dtype=np.uint16) for view in views]
        columns = np.concatenate(views)[np.argsort(np.concatenate(places), kind="stable")]
        return columns[columns > 0] - 1

    def tally(self, text: str) -> Tally:
        """Of a clean text. Quicker than `uses`, and with the words that have no column."""
        return self.tallies([text])[0]

    def tallies(self, texts: Iterable[str]) -> list[Tally]:
        """The same of each. Short texts are counted about twice as quickly together."""
        return [tally for run in in_runs(texts) for tally in self._counted_together(run)]

    def _counted_together(self, texts: Sequence[str]) -> Iterator[Tally]:
        columns, rare = [], []
        views = joint_buckets(texts, VIEWS, self.small_words)
        for (kind, _), (buckets, by_text) in zip(VIEWS, views, strict=True):
            found = self._table.take(buckets, mode="wrap")  # none wraps, but it spares a check
            columns.append([found[own] for own in by_text])
            if kind == "words":
                words, is_rare = buckets.astype(np.int32), found == 0
                rare.append([words[own].compress(is_rare[own]) for own in by_text])
        return map(Tally, zip(*columns, strict=True), zip(*rare, strict=True), map(len, texts))

    def narrowed(self, holders: np.ndarray, size: int) -> "Vocabulary":
        """The habits with the most holders."""
        order = np.argsort(-holders, kind="stable")[: np.count_nonzero(holders)]
        kept = np.concatenate([order[self.views[order] == v][:n] for v, n in enumerate(_view_sizes(size))])
        return Vocabulary(self.small_words, self.buckets[kept], self.views[kept])

    def columns_of(self, wider: "Vocabulary") -> np.ndarray:
        """For each of its columns ours, or one past our last."""
        found = self._table[wider.buckets].astype(np.uint16)
        return np.where(found > 0, found - 1, len(self))

    def topic_free(self, text: str) -> dict[int, tuple[str, str]]:
        """The kind and the wording of the text's habits that are made of small words and punctuation."""
        names = wordings(text, VIEWS, self.small_words, self._table)
        small = set(self.small_words.tolist())

        def is_style(kind: str, wording: str) -> bool:
            tokens = TOKEN.findall(wording)
            words = [token for token in tokens if token[0].isalnum()]
            if kind == "characters":  # shorter runs of marks are words and pairs of words already
                return not words and len(tokens) > 2
            return small.issuperset(token_codes(words).tolist()) and not any(map(str.isdigit, words))

        return {column: name for column, name in names.items() if is_style(*name)}


def _view_sizes(size: int) -> list[int]:
    return np.ceil(_SHARES * size).astype(int).tolist()


def _commonest(bags: Sequence[np.ndarray], weights: np.ndarray, most: int) -> np.ndarray:
    items, item = np.unique(np.concatenate(bags), return_inverse=True)
    holders = np.bincount(item, np.repeat(weights, [len(bag) for bag in bags]), len(items))
    return items[np.argsort(-holders, kind="stable")[:most]]
