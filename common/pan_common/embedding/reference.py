"""A reference: unlabelled texts of the same kind as those in question, by other people."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io import limits
from pan_common.io.errors import UsageError
from pan_common.text.habits import word_codes
from pan_common.text.language import language_of
from pan_common.text.ngrams import ngram_hashes

FEWEST_TEXTS, MOST_TEXTS = 10, 1000
FEWEST_IN_USE = 8  # ten texts must still serve if two are copies

_RUN, _COPIED_SHARE = 10, 0.3  # tokens; of the shorter text's runs


class _Text(NamedTuple):
    digest: bytes
    name: str
    opening: str
    language: str
    runs: np.ndarray


class Reference:
    def __init__(
        self, texts: Sequence[tuple[str, str]], clean: Callable[[str], str], source: str = "The reference"
    ) -> None:
        """`texts` are names with their texts. Their order does not matter, nor does a text given twice."""
        limits.check(len(texts), MOST_TEXTS, "texts", source)
        distinct: dict[bytes, _Text] = {}
        for name, raw in texts:
            if len(text := clean(raw)) >= SHORTEST_PASSAGE:
                digest = hashlib.sha256(text.encode()).digest()
                distinct.setdefault(
                    digest, _Text(digest, name, text[:LONGEST_PASSAGE], language_of(text), _runs(text))
                )
        if len(distinct) < FEWEST_TEXTS:
            raise UsageError(
                f"{source} is too small: it needs {FEWEST_TEXTS} different texts of {SHORTEST_PASSAGE} "
                f"characters or more, each by another person, and has {len(distinct)}."
            )
        self._texts = [distinct[digest] for digest in sorted(distinct)]
        self.fingerprint = hashlib.sha256(repr([text[:2] for text in self._texts]).encode()).hexdigest()

    @property
    def openings(self) -> list[tuple[str, str]]:
        """Each text's name, and as much of it as is used."""
        return [(text.name, text.opening) for text in self._texts]

    def serving(self, texts: Sequence[str], language: str) -> tuple[list[str], list[str]]:
        """The texts that can serve some clean ones, and the names of those that are copies of them."""
        own = [_runs(text) for text in texts]
        usable, copies = [], []
        for text in self._texts:
            if any(_is_copy(text.runs, runs) for runs in own):
                copies.append(text.name)
            elif text.language == language:
                usable.append(text.opening)
        return usable, sorted(copies)


def _runs(text: str) -> np.ndarray:
    return np.sort(ngram_hashes(word_codes(text), _RUN))


def _is_copy(one: np.ndarray, other: np.ndarray) -> bool:
    shorter, longer = sorted((one, other), key=len)
    sample = shorter[:: len(shorter) // 200 + 1]  # hashes, so as good as random
    found = longer[np.searchsorted(longer, sample) % max(len(longer), 1)] == sample
    return bool(len(sample) and found.mean() >= _COPIED_SHARE)
