"""Finds the passages of a text that others have too: exactly, lightly edited, or as short lines."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pan_common.text.ngrams import ngram_hashes
from pan_common.text.words import Words

# The words in a seed, and how many a chain of such seeds must cover. Stock phrases are shorter.
_CHAINS = (10, 10), (3, 15)
_LONGEST_STEP, _LARGEST_EDIT = 16, 4  # words from one seed to the next; words put in or left out between
# Strangers' dialogue has a few short sentences in common too. Those of a form are more, in words and as a
# share of the two texts.
_SHORTEST_SENTENCE, _FEWEST_IN_SENTENCES, _LEAST_SHARE = 3, 10, 0.01

Spans = tuple[np.ndarray, np.ndarray, np.ndarray]
"""In words: where each starts and ends, and where it starts in the index."""


class Passage(NamedTuple):
    start: int
    end: int
    """Characters: where its first word starts, and where the word after it does."""

    source: int
    """The text that has it too."""


class PassageIndex:
    """Each run of words is looked up once, so time does not grow with the number of pairs of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        # A key is a hash, with the place of its first word among all the texts' in the low bits.
        self._mask = np.uint64((1 << sum(map(len, texts)).bit_length()) - 1)
        offsets, keys = [0], [[np.zeros(0, np.uint64)] for _ in range(len(_CHAINS) + 1)]
        for words, tables in map(_hashed, texts):
            for own, (hashes, places) in zip(keys, tables, strict=True):
                own.append(hashes & ~self._mask | (places + offsets[-1]).astype(np.uint64))
            offsets.append(offsets[-1] + len(words.codes))
        self._offsets = np.array(offsets)
        self._keys = [np.concatenate(keys.pop(0)) for _ in range(len(keys))]
        for table in self._keys:
            table.sort()

    def passages_of(self, text: str, *among: range) -> list[Passage]:
        """Those that the texts with these numbers have. They may overlap."""
        words, tables = _hashed(text)
        edges, found = np.append(words.starts, len(text)), []
        for texts in filter(None, among):
            *seeds, sentences = (
                self._matches(keys, hashes, texts)
                for keys, (hashes, _) in zip(self._keys, tables, strict=True)
            )
            for (places, theirs), (size, least) in zip(seeds, _CHAINS, strict=True):
                found.append(_chains(places, theirs, size, least * words.per_word))
            found.append(self._form_lines(words, *sentences))
        return [
            Passage(*passage)
            for firsts, ends, theirs in found
            for passage in np.column_stack([edges[firsts], edges[ends], self._texts_at(theirs)]).tolist()
        ]

    def _matches(self, keys: np.ndarray, hashes: np.ndarray, texts: range) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the hashes that these texts have, and the first place of each."""
        start, stop = self._offsets[[texts.start, texts.stop]].astype(np.uint64)
        wanted = hashes & ~self._mask | start
        order, beyond = (
            wanted.argsort(),
            np.full(len(wanted), stop - start),
        )  # in order, the search is quicker
        if len(keys):
            beyond[order] = keys.take(keys.searchsorted(wanted[order]), mode="clip") - wanted[order]
        numbers = np.flatnonzero(beyond < stop - start)
        return numbers, (beyond[numbers] + start).astype(np.intp)

    def _form_lines(self, words: Words, numbers: np.ndarray, theirs: np.ndarray) -> Spans:
        """All the sentences that it shares, if those with one text are too many for chance."""
        bounds = np.append(words.sentence_starts, len(words.codes))
        firsts, ends = bounds[numbers], bounds[numbers + 1]
        distinct, once = np.unique(theirs, return_index=True)
        lengths = (ends - firsts)[once]
        sources, which = np.unique(self._texts_at(distinct), return_inverse=True)
        shared = np.bincount(which, lengths * (lengths >= _SHORTEST_SENTENCE * words.per_word))
        usual = np.sqrt((self._offsets[sources + 1] - self._offsets[sources]) * float(len(words.codes)))
        forms = sources[shared >= np.maximum(_FEWEST_IN_SENTENCES * words.per_word, _LEAST_SHARE * usual)]
        if not len(forms):
            return firsts[:0], ends[:0], theirs[:0]
        # A form's commonest lines are found first in some unrelated text, which is no source.
        return firsts, ends, np.where(np.isin(self._texts_at(theirs), forms), theirs, self._offsets[forms[0]])

    def _texts_at(self, places: np.ndarray) -> np.ndarray:
        return self._offsets.searchsorted(places, "right") - 1


def characters_by_source(passages: Sequence[Passage]) -> Counter[int]:
    counts, covered = Counter[int](), Counter[int]()
    for start, end, source in sorted(passages):
        counts[source] += max(end - max(start, covered[source]), 0)
        covered[source] = max(end, covered[source])
    return counts


@lru_cache(2)  # a pair's texts are indexed and then looked up
def _hashed(text: str) -> tuple[Words, list[tuple[np.ndarray, np.ndarray]]]:
    """With the hashes and places of each size of seed, and then of the sentences."""
    words = Words.of(text)
    seeds = [ngram_hashes(words.codes, size) for size, _ in _CHAINS]
    return words, [
        *((own, np.arange(len(own))) for own in seeds),
        (words.sentence_codes, words.sentence_starts),
    ]


def _chains(places: np.ndarray, theirs: np.ndarray, size: int, least: int) -> Spans:
    """Seeds are chained where they follow each other at about the same distance in both texts."""
    shifts, links = theirs - places, np.arange(len(places))
    for back in range(min(_LONGEST_STEP, len(places) - 1), 0, -1):  # so that the nearest link stays
        near = (places[back:] - places[:-back] <= _LONGEST_STEP) & (
            np.abs(shifts[back:] - shifts[:-back]) <= _LARGEST_EDIT
        )
        links[back:][near] = np.flatnonzero(near)
    steps = places - places[links]
    while ((further := links[links]) != links).any():
        links = further
    firsts = np.flatnonzero(np.bincount(links, np.where(steps, steps.clip(max=size), size)) >= least)
    ends = np.zeros_like(places)
    np.maximum.at(ends, links, places + size)
    return places[firsts], ends[firsts], theirs[firsts]
