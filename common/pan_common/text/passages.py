"""Finds the passages of a text that others have too: exactly, lightly edited, or as short lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from pan_common.text.seeds import SIZES, Numbering, Seeds, seeds_of
from pan_common.text.tokens import in_runs
from pan_common.text.words import Words

_LEAST_COVERED = 10, 15  # words, by a chain of seeds of each size. Stock phrases are shorter
_LONGEST_STEP, _LARGEST_EDIT = 16, 4  # words from one seed to the next; words put in or left out between
# Strangers' dialogue has a few short sentences in common too. Those of a form are more, in words and as a
# share of the two texts.
_SHORTEST_SENTENCE, _FEWEST_IN_SENTENCES, _LEAST_SHARE = 3, 10, 0.01
_CHARACTERS_AT_ONCE = 10_000_000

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
        parts, keys, offset = [], [[np.zeros(0, np.uint64)] for _ in range(len(SIZES) + 1)], 0
        for numbering, tables in map(seeds_of, in_runs(texts)):
            for own, (hashes, places) in zip(keys, tables, strict=True):
                own.append(hashes & ~self._mask | (places + offset).view(np.uint64))
            parts.append(numbering)
            offset += numbering.offsets[-1]
        self._numbering = Numbering.joined(parts)
        self._keys = [np.concatenate(keys.pop(0)) for _ in range(len(keys))]
        for table in self._keys:
            table.sort()

    def passages_of(self, text: str, *among: range) -> list[Passage]:
        """Those that the texts with these numbers have. They may overlap."""
        asked, tables = seeds_of([text])
        orders = (hashes.argsort() for hashes, _ in tables)
        ordered = [
            (hashes[n] & ~self._mask, places[n]) for (hashes, places), n in zip(tables, orders, strict=True)
        ]
        return self._shared(asked, ordered, self._keys, [among]).get(0, [])

    def own_passages(self, among: Sequence[Sequence[range]]) -> list[list[Passage]]:
        """The same for each of its own texts, with ranges that lack that text. It is far quicker."""
        repeated, found, end = list(map(self._repeated, self._keys)), dict[int, list[Passage]](), 0
        for run in in_runs(self._numbering.texts, _CHARACTERS_AT_ONCE):
            first, last = self._numbering.offsets[[end, end := end + len(run)]]
            tables = []
            for keys in repeated:
                places = (keys & self._mask).view(np.int64)
                in_run = (places >= first) & (places < last)
                tables.append((keys[in_run] & ~self._mask, places[in_run]))
            found |= self._shared(self._numbering, tables, repeated, among)
        return [found.get(number, []) for number in range(len(among))]

    def _repeated(self, keys: np.ndarray) -> np.ndarray:
        is_next_alike = np.zeros(len(keys) + 1, bool)
        is_next_alike[1:-1] = keys[1:] ^ keys[:-1] <= self._mask
        return keys.compress(is_next_alike[1:] | is_next_alike[:-1])

    def _shared(
        self, asked: Numbering, tables: list[Seeds], keys: list[np.ndarray], among: Sequence[Sequence[range]]
    ) -> dict[int, list[Passage]]:
        """By the number of each text that has any. The seeds are in the order of their hashes."""
        spans, owners = defaultdict(list), [asked.texts_at(places) for _, places in tables]
        for ranges in filter(any, zip_longest(*among, fillvalue=range(0))):
            bounds = self._numbering.offsets[[(own.start, own.stop) if own else (0, 0) for own in ranges],]
            *seeds, sentences = (
                _matches(*each, bounds.view(np.uint64)) for each in zip(tables, owners, keys, strict=True)
            )
            chains = (_chains(asked, *each) for each in zip(seeds, SIZES, _LEAST_COVERED, strict=True))
            for firsts, ends, theirs in (*chains, *self._form_lines(asked, *sentences)):
                if len(firsts):
                    rows = np.column_stack([firsts, ends, self._numbering.texts_at(theirs)]).tolist()
                    for number, row in zip(asked.texts_at(firsts).tolist(), rows, strict=True):
                        spans[number].append(row)
        return {number: _in_characters(asked, number, own) for number, own in spans.items()}

    def _form_lines(self, asked: Numbering, firsts: np.ndarray, theirs: np.ndarray) -> Iterator[Spans]:
        """All the sentences that a text shares, if those with one other text are too many for chance."""
        ends = asked.sentence_edges[asked.sentence_edges.searchsorted(firsts, "right")]
        owners, lengths = asked.texts_at(firsts), ends - firsts
        lengths *= lengths >= _SHORTEST_SENTENCE * asked.per_word[owners]
        for number in (np.bincount(owners, lengths) >= _FEWEST_IN_SENTENCES).nonzero()[0]:
            own, ours = slice(*owners.searchsorted([number, number + 1])), self._numbering
            distinct, once = np.unique(theirs[own], return_index=True)
            sources, which = np.unique(ours.texts_at(distinct), return_inverse=True)
            words = float(asked.offsets[number + 1] - asked.offsets[number])
            usual = np.sqrt((ours.offsets[sources + 1] - ours.offsets[sources]) * words)
            least = np.maximum(_FEWEST_IN_SENTENCES * asked.per_word[number], _LEAST_SHARE * usual)
            if len(forms := sources[np.bincount(which, lengths[own][once]) >= least]):
                # A form's commonest lines are found first in some unrelated text, which is no source.
                is_forms = np.isin(ours.texts_at(theirs[own]), forms)
                yield firsts[own], ends[own], np.where(is_forms, theirs[own], ours.offsets[forms[0]])


def characters_by_source(passages: Sequence[Passage]) -> Counter[int]:
    counts, covered = Counter[int](), Counter[int]()
    for start, end, source in sorted(passages):
        counts[source] += max(end - max(start, covered[source]), 0)
        covered[source] = max(end, covered[source])
    return counts


def _matches(
    seeds: Seeds, owners: np.ndarray, keys: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """In order, the seeds' places that the keys have within their text's bounds, and the first there."""
    hashes, places = seeds
    if not len(keys):
        return places[:0], places[:0]
    starts, stops = bounds.take(owners, 0).T
    wanted = hashes | starts
    beyond = keys.take(keys.searchsorted(wanted), mode="clip") - wanted
    both = (places << 32 | (beyond + starts).view(np.int64)).compress(beyond < stops - starts)
    both.sort()
    return both >> 32, both & 0xFFFFFFFF


def _chains(asked: Numbering, matches: tuple[np.ndarray, np.ndarray], size: int, least: int) -> Spans:
    """Seeds are chained where they follow each other at about the same distance in both texts."""
    places, theirs = matches
    if not len(places):
        return places, places, theirs
    owners, shifts, links = asked.texts_at(places), theirs - places, np.arange(len(places))
    spaced = np.append(
        places + owners * _LONGEST_STEP, -2 * _LONGEST_STEP
    )  # the last stands before the first
    loose, back = links.copy(), 1
    while len(loose := loose[spaced[loose] - spaced[loose - back] <= _LONGEST_STEP]):
        is_near = np.abs(shifts[loose] - shifts[loose - back]) <= _LARGEST_EDIT
        links[loose[is_near]] -= back
        loose, back = loose[~is_near], back + 1
    steps = places - places[links]
    while ((further := links[links]) != links).any():
        links = further
    covered = np.bincount(links, np.where(steps, np.minimum(steps, size), size), len(links))
    firsts = (covered >= least * asked.per_word[owners]).nonzero()[0]
    ends = np.zeros_like(places)
    np.maximum.at(ends, links, places + size)
    return places[firsts], ends[firsts], theirs[firsts]


def _in_characters(asked: Numbering, number: int, spans: list[list[int]]) -> list[Passage]:
    text, offset = asked.texts[number], int(asked.offsets[number])
    edges = np.append(Words.of(text).starts, len(text)).item
    return [Passage(edges(first - offset), edges(end - offset), source) for first, end, source in spans]
