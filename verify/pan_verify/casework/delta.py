"""Cosine Delta (Smith and Aldridge 2011), the second opinion that stylometry's readers know."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from pan_common.embedding.rates import unit_length
from pan_common.text.code_set import CodeSet
from pan_common.text.tokens import Tokens, in_runs

WORDS = 500
_SPARE_WORDS = 500  # that may move up when a text is left out
_LONGEST_SAMPLE = 5000  # words


class _Counts(NamedTuple):
    uses: np.ndarray
    squares: np.ndarray
    """Each sample's squared rate times its length, summed."""

    length: int


class Delta:
    """A word's rate is standardised by its spread over the known texts, since two or three candidates'
    would show none."""

    def __init__(self, known: Sequence[Sequence[str]]) -> None:
        words = list(_words_of(chain(*known)))
        codes, uses = np.unique(np.concatenate(words), return_counts=True)
        chosen = np.sort(codes[np.argsort(-uses, kind="stable")[: WORDS + _SPARE_WORDS]])
        self._known, self._words, self._size = known, CodeSet(chosen), len(chosen)
        remaining = iter(words)
        counts = [self._counted(islice(remaining, len(own))) for own in known]
        self._uses, self._squares = np.array([own.uses for own in counts]), sum(c.squares for c in counts)
        self._lengths = np.array([own.length for own in counts])

    def cosines(self, texts: Sequence[str], without: tuple[int, int] | None = None) -> np.ndarray:
        """Shape (texts, candidates). `without` leaves out a known text, by candidate and place."""
        uses, squares, lengths = self._uses.copy(), self._squares, self._lengths.copy()
        if without:
            gone = self._counted(_words_of([self._known[without[0]][without[1]]]))
            uses[without[0]] -= gone.uses
            lengths[without[0]] -= gone.length
            squares = squares - gone.squares
        pooled, total = uses.sum(0), max(lengths.sum(), 1)
        spread = np.sqrt((squares / total - (pooled / total) ** 2).clip(0))
        words = np.argsort(-pooled, kind="stable")[:WORDS]
        words = words[spread[words] > 1e-9]
        known = (uses / lengths.clip(1)[:, None])[:, words]
        asked = np.array([self._uses_in(own)[words] / max(len(own), 1) for own in _words_of(texts)])
        ours, theirs = (unit_length((rates - known.mean(0)) / spread[words]) for rates in (asked, known))
        return ours @ theirs.T

    def _counted(self, texts: Iterable[np.ndarray]) -> _Counts:
        (uses, squares), length = np.zeros((2, self._size)), 0
        for words in texts:
            for sample in np.array_split(words, len(words) // _LONGEST_SAMPLE + 1):
                counts = self._uses_in(sample)
                uses += counts
                squares += counts**2 / max(len(sample), 1)
            length += len(words)
        return _Counts(uses, squares, length)

    def _uses_in(self, words: np.ndarray) -> np.ndarray:
        return np.bincount(self._words.places(words), minlength=self._size + 1)[1:]


def _words_of(texts: Iterable[str]) -> Iterator[np.ndarray]:
    """The codes of each one's."""
    for run in in_runs(map(str.lower, texts)):
        tokens, edges = Tokens.of(run)
        yield from (tokens.words[a:b].compress(tokens.is_lettered[a:b]) for a, b in pairwise(edges))
