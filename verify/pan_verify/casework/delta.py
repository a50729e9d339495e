"""Cosine Delta (Smith and Aldridge 2011), the second opinion that stylometry's readers know."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pan_common.embedding.rates import unit_length
from pan_common.text.ngrams import token_codes, tokens_of

WORDS = 500
_SPARE_WORDS = 500  # that may move up when a text is left out
_LONGEST_SAMPLE = 5000  # words

Sample = tuple[np.ndarray, np.ndarray]
"""Words' codes, and how often each is used."""


class _Counts(NamedTuple):
    uses: np.ndarray
    squares: np.ndarray
    """Each sample's squared rate times its length, summed."""

    length: int


class Delta:
    """A word's rate is standardised by its spread over the known texts, since two or three candidates'
    would show none."""

    def __init__(self, known: Sequence[Sequence[str]]) -> None:
        samples = [[sample for text in own for sample in _samples(text)] for own in known]
        codes, uses = (np.concatenate([sample[n] for own in samples for sample in own]) for n in (0, 1))
        words, places = np.unique(codes, return_inverse=True)
        commonest = np.argsort(-np.bincount(places, uses), kind="stable")[: WORDS + _SPARE_WORDS]
        self._known, self._words = known, np.sort(words[commonest])
        counts = list(map(self._counted, samples))
        self._uses, self._squares = np.array([own.uses for own in counts]), sum(c.squares for c in counts)
        self._lengths = np.array([own.length for own in counts])

    def cosines(self, texts: Sequence[str], without: tuple[int, int] | None = None) -> np.ndarray:
        """Shape (texts, candidates). `without` leaves out a known text, by candidate and place."""
        uses, squares, lengths = self._uses.copy(), self._squares, self._lengths.copy()
        if without:
            gone = self._counted(_samples(self._known[without[0]][without[1]]))
            uses[without[0]] -= gone.uses
            lengths[without[0]] -= gone.length
            squares = squares - gone.squares
        pooled, total = uses.sum(0), max(lengths.sum(), 1)
        spread = np.sqrt((squares / total - (pooled / total) ** 2).clip(0))
        words = np.argsort(-pooled, kind="stable")[:WORDS]
        words = words[spread[words] > 1e-9]
        known = (uses / lengths.clip(1)[:, None])[:, words]
        asked = np.array(
            [own.uses[words] / max(own.length, 1) for own in map(self._counted, map(_samples, texts))]
        )
        ours, theirs = (unit_length((rates - known.mean(0)) / spread[words]) for rates in (asked, known))
        return ours @ theirs.T

    def _counted(self, samples: Sequence[Sample]) -> _Counts:
        uses, squares = np.zeros((2, len(self._words)))
        for codes, counts in samples:
            _, ours, theirs = np.intersect1d(self._words, codes, assume_unique=True, return_indices=True)
            uses[ours] += counts[theirs]
            squares[ours] += counts[theirs] ** 2 / max(counts.sum(), 1)
        return _Counts(uses, squares, sum(int(counts.sum()) for _, counts in samples))


def _samples(text: str) -> list[Sample]:
    codes = token_codes([token for token in tokens_of(text.lower()) if token[0].isalpha()])
    parts = np.array_split(codes, len(codes) // _LONGEST_SAMPLE + 1)
    return [np.unique(part, return_counts=True) for part in parts]
