"""Pairs whose truth is known, to fit a scorer on. Their authors are always new to the embedding."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from pan_common.embedding.authors import Author, Sampler
from pan_common.embedding.embedding import LanguageEmbedding
from pan_common.embedding.kinds import SIGNS
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.embedding.vectors import Embedded
from pan_common.scoring import statistics
from pan_common.scoring.statistics import Statistics
from pan_common.training.features import concatenated

Range = tuple[int, int]

_AUTHORS = 24  # of a trial
_MOST_KNOWN = 100_000  # characters

# In turn: the range of a trial's usual length, and of each known text's where that is another.
_LENGTHS = (
    ((SHORTEST_PASSAGE, 1500), None),
    ((1500, 5000), None),
    ((2500, 8000), None),
    ((8000, LONGEST_PASSAGE), None),
    ((1000, 15_000), (2000, _MOST_KNOWN)),
    ((8000, 70_000), (_MOST_KNOWN, _MOST_KNOWN)),
)


def trials(
    authors: Sequence[Author], embedding: LanguageEmbedding | None, count: int, random: np.random.Generator
) -> Statistics:
    """Each has a known and a questioned text by each of some authors, and a cohort of some of the known
    ones. Without an embedding, it is scored in the cohort's own n-grams."""
    sampler, found = Sampler(random, np.zeros(0)), list[Statistics]()
    authors = [author for author in authors if len(author.works) > 1]
    for lengths in islice(cycle(_LENGTHS), count if len(authors) > 1 else 0):
        # Half of the time they are neighbours, who share a venue.
        chosen = sampler.neighbours(authors, _AUTHORS, random.choice([_AUTHORS, len(authors)]))
        texts, size = _known_and_questioned(chosen, *lengths, sampler), len(chosen)
        cohorts = [size, max(size // 2, 2), min(int(random.integers(2, 6)), size)]
        if embedding:
            found += _measured(texts, embedding.space, embedding, cohorts)
        else:
            cohort = random.choice(cohorts, p=[0.2, 0.5, 0.3])  # half of the authors serve as a reference too
            found += _measured(texts, space_of_collection(texts[:cohort]), None, [cohort])
    return concatenated(found)


def _known_and_questioned(
    authors: Sequence[Author], of_all: Range, of_known: Range | None, sampler: Sampler
) -> list[str]:
    """All the known texts, and then the questioned ones, from other works."""
    random, known, questioned = sampler.random, [], []
    usual = sampler.length(*of_all)

    def excerpt(works: Sequence[str], about: int) -> str:
        """From within one work if it is long enough, as people's documents are. A text that straddles two
        is less like itself, and would set every threshold too high."""
        length = max(round(about * random.uniform(0.8, 1.25)), SHORTEST_PASSAGE)
        start = random.integers(max(len(works[0]) - length, 0) + 1)
        return " ".join(works)[start : start + length]

    for author in authors:
        works = [author.works[number] for number in random.permutation(len(author.works))]
        length = sampler.length(*of_known) if of_known else usual
        known.append(excerpt(works[len(works) // 2 :], length))
        questioned.append(excerpt(works[: len(works) // 2], usual))
    return known + questioned


def _measured(
    texts: Sequence[str], space: Space, embedding: LanguageEmbedding | None, cohorts: Sequence[int]
) -> Iterator[Statistics]:
    tallies, count = space.vocabulary.tallies(texts), len(texts) // 2
    embedded = Embedded.of(tallies, space)
    cosines, measures = embedded.cosines(embedded), embedded.measures
    likeness = embedding.likeness(tallies) if embedding else np.zeros((len(texts), 1, 1 + len(SIGNS)))
    corpora = embedding.kinds.corpora if embedding else np.zeros(1, int)
    known, asked = np.indices((count, count)).reshape(2, -1)
    for size in dict.fromkeys(cohorts):
        standings = statistics.standings(cosines[:, :size])
        standings[:size] = members = statistics.members_standings(cosines[:size, :size])
        # The cohort is a line-up of candidates, and for the other authors a reference.
        rows = (known < size) | ((asked >= size) & (size >= FEWEST_IN_USE))
        first, second = known[rows], count + asked[rows]
        yield {
            **statistics.of_pairs(cosines[first, second], measures[first], measures[second]),
            **statistics.among_kinds(likeness[first], likeness[second], corpora),
            **statistics.against_cohort(standings[first], standings[second], members),
            "same": (known == asked)[rows],
            "is_reference": first >= size,
            "authors": np.full(len(first), count),
            "own_ngrams": np.full(len(first), embedding is None),
        }
