"""The authors that an embedding learns from, with their habits counted once, and passages drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, Passage
from pan_common.embedding.vocabulary import Vocabulary
from pan_common.io.progress import progress

_VOCABULARY_AUTHORS, _VOCABULARY_CHARACTERS = 200, 1_800_000  # of each corpus
_LARGEST_VOCABULARY = 65_000


@dataclass(frozen=True)
class Author:
    name: str
    venue: str
    """Where, or on what, they mostly write. Strangers who share it are the hardest to tell apart."""

    works: Sequence[str]
    counted: Sequence[Passage] = ()
    person: str = ""
    """The same in each corpus that has them, where that can be told."""


@dataclass(frozen=True)
class Corpus:
    """One kind of text in one language. Neighbours among its authors share a venue where they can."""

    number: int
    language: str
    authors: Sequence[Author]
    holders: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """For each habit, the weight of the authors who show it."""

    @property
    def with_two_works(self) -> list[Author]:
        return [author for author in self.authors if len(author.works) > 1]


@dataclass(frozen=True)
class Sampler:
    """Draws passages. `columns` takes them from the vocabulary that counted them to a narrower one."""

    random: np.random.Generator
    columns: np.ndarray

    def length(self, shortest: float, longest: float = LONGEST_PASSAGE) -> int:
        return round(np.exp(self.random.uniform(np.log(shortest), np.log(longest))))

    def passage(self, author: Author, length: int) -> Passage:
        return self._joined(self._shuffled(author), length)

    def two_passages(self, author: Author, first: int, second: int) -> tuple[Passage, Passage]:
        """From different works or, of an author who has only one, from its two ends."""
        works = self._shuffled(author)
        if len(works) == 1:
            works = [Passage(uses, works[0].length // 2) for uses in np.array_split(works[0].uses, 2)]
        middle = (len(works) + self.random.integers(2)) // 2
        return self._joined(works[:middle], first), self._joined(works[middle:], second)

    def neighbours(self, authors: Sequence[Author], count: int, among: int) -> list[Author]:
        """Up to `count` from a run of `among`."""
        offsets = self.random.permutation(min(among, len(authors)))[:count]
        return [authors[n] for n in (self.random.integers(len(authors)) + offsets) % len(authors)]

    def _shuffled(self, author: Author) -> list[Passage]:
        return [author.counted[number] for number in self.random.permutation(len(author.counted))]

    def _joined(self, works: Sequence[Passage], length: int) -> Passage:
        parts, wanted = [], length
        for uses, available in works:
            taken = min(available, wanted)
            start = int(self.random.integers(available - taken + 1))
            parts.append(uses[len(uses) * start // available : len(uses) * (start + taken) // available])
            if not (wanted := wanted - taken):
                break
        return Passage(self.columns[np.concatenate(parts)], length - wanted)


def count_habits(corpora: Sequence[Corpus], habits: int) -> tuple[Vocabulary, list[Corpus]]:
    """For the corpora of one language. The vocabulary is wider than `habits`, so that an embedding of only
    some of the corpora can take from it the habits that it would have chosen alone."""
    samples = [_samples(corpus) for corpus in corpora]
    weights = list(map(_weight, samples))
    vocabulary = Vocabulary.fit(
        [text for own in samples for text in own],
        np.repeat(weights, [len(own) for own in samples]),
        min(2 * habits, _LARGEST_VOCABULARY),
    )
    return vocabulary, counted_with(vocabulary, corpora)


def counted_with(vocabulary: Vocabulary, corpora: Sequence[Corpus]) -> list[Corpus]:
    counted = []
    for corpus in corpora:
        own = _samples(corpus)
        held = np.concatenate([np.unique(vocabulary.uses(text)) for text in own])
        authors = [
            replace(author, counted=[Passage(vocabulary.uses(work), len(work)) for work in author.works])
            for author in progress(corpus.authors, len(corpus.authors), "counting habits", "authors")
        ]
        holders = _weight(own) * np.bincount(held, minlength=len(vocabulary))
        counted.append(replace(corpus, authors=authors, holders=holders))
    return counted


def _weight(samples: Sequence[str]) -> float:
    return 1 / max(len(samples), _VOCABULARY_AUTHORS / 2)


def _samples(corpus: Corpus) -> list[str]:
    authors = corpus.authors[:: -(-len(corpus.authors) // _VOCABULARY_AUTHORS)]
    length = min(_VOCABULARY_CHARACTERS // len(authors), LONGEST_PASSAGE)
    return [" ".join(author.works)[:length] for author in authors]
