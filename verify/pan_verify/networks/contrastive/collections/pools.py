"""Authors and excerpts for trials, as varied in number and length as people's collections are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pan_common.embedding.authors import Author, Sampler
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.embedding.space import Space
from pan_common.embedding.vectors import rates_of

_MIXED = 0.15  # the share of pools with authors of a second corpus


def some_authors(
    corpus: int, by_corpus: Mapping[int, Sequence[Author]], count: int, sampler: Sampler
) -> list[Author]:
    """Half of the time they are neighbours, who share a venue."""
    random, others = sampler.random, [own for number, own in by_corpus.items() if number != corpus and own]
    sources = [(by_corpus[corpus], count)]
    if others and random.random() < _MIXED:
        foreign = int(random.integers(1, count))
        sources = [(by_corpus[corpus], count - foreign), (others[random.integers(len(others))], foreign)]
    found = [a for own, n in sources for a in sampler.neighbours(own, n, random.choice([n, len(own)]))]
    return [found[number] for number in random.permutation(len(found))]


def narrowed(space: Space, donor: Author, sampler: Sampler) -> Space:
    """As if every text had some of the donor's habits too. People's own kinds of text, such as one office's
    e-mail, may be far narrower than any corpus."""
    text = excerpt(" ".join(donor.works), LONGEST_PASSAGE, sampler.random)
    habits = space.standardise(rates_of([space.vocabulary.tally(text)], len(space.vocabulary))) / space.scale
    return replace(space, length_means=space.length_means - sampler.random.uniform(0.2, 1.2) * habits)


def shares_of_works(author: Author, count: int, random: np.random.Generator) -> list[str]:
    """Their works dealt into `count` texts, or one for each work."""
    works = [author.works[number] for number in random.permutation(len(author.works))]
    return [" ".join(works[first::count]) for first in range(min(count, len(works)))]


def excerpt(text: str, length: float, random: np.random.Generator) -> str:
    taken = max(int(length), SHORTEST_PASSAGE)
    start = random.integers(max(len(text) - taken, 0) + 1)
    return text[start : start + taken]


def typical_length(sampler: Sampler) -> int:
    return sampler.length(*((SHORTEST_PASSAGE, 1500) if sampler.random.random() < 0.15 else (1500, 20_000)))


def scatter(sampler: Sampler, widest: float) -> float:
    """A factor between 1 / `widest` and `widest`."""
    return float(widest ** sampler.random.uniform(-1, 1))
