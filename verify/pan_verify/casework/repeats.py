"""Passages that recur among the texts of a collection. They are no evidence, so each counts once at most."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pan_verify.casework.overlap import run_hashes, spans_of, without_spans

NOBODY = -1
_COPY_FROM, _ENOUGH_OF_ITS_OWN = 0.8, 20_000  # of a text's characters; characters


class Remainder(NamedTuple):
    text: str
    """Empty for a copy: what its edits leave still follows the original."""

    sources: list[int]
    """The texts that it lost passages to, the chief one first."""

    @property
    def is_copy(self) -> bool:
        return bool(self.sources) and not self.text


class Repeats:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        runs = [run_hashes(text) for text in texts]
        every = np.concatenate([np.zeros(0, np.uint64), *runs])
        every.sort()
        repeated = np.unique(every[1:][every[1:] == every[:-1]])
        self._count = len(repeated)
        # A table of the hashes' high bits spares most runs the search.
        may_repeat = np.zeros(1 << 22, bool)
        may_repeat[repeated >> np.uint64(42)] = True
        self._places, self._numbers = [], []
        for own in runs:
            places = np.flatnonzero(may_repeat[own >> np.uint64(42)])
            numbers = np.searchsorted(repeated, own[places]) % max(self._count, 1)
            found = repeated[numbers] == own[places]
            self._places.append(places[found].astype(np.int32))
            self._numbers.append(numbers[found].astype(np.int32))

    def holders(self, texts: Iterable[int]) -> np.ndarray:
        """For each repeated run of words, the first of these texts that has it."""
        found = np.full(self._count, NOBODY)
        for text in reversed(list(texts)):
            found[self._numbers[text]] = text
        return found

    def without(self, text: int, holders: np.ndarray, rivals: np.ndarray | None = None) -> Remainder:
        """The text less the runs that another holds. It loses its own too where they have a rival."""
        whole, sources = self._texts[text], holders[self._numbers[text]]
        sources = np.where(
            sources == text, NOBODY if rivals is None else rivals[self._numbers[text]], sources
        )
        if not (lost := sources != NOBODY).any():
            return Remainder(whole, [])
        rest = " ".join(without_spans(whole, spans_of(whole, self._places[text][lost])).split())
        others, counts = np.unique(sources[lost], return_counts=True)
        is_copy = len(rest) <= (1 - _COPY_FROM) * len(whole) and len(rest) < _ENOUGH_OF_ITS_OWN
        return Remainder("" if is_copy else rest, others[np.argsort(-counts, kind="stable")].tolist())
