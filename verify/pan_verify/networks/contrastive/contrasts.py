"""The habits behind an answer about candidates. A cosine is a sum over habits, and these are its largest
terms that cannot be a topic's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pan_common.embedding.rates import unit_length
from pan_common.embedding.sums import Sums
from pan_common.embedding.tally import Tally
from pan_common.text.concordance import in_context
from pan_verify.collection_results import Contrast
from pan_verify.results import FEWEST_USES, words_first

_SAMPLE = 30_000  # characters of a candidate's, in which their habits' wordings and passages are looked for
_SAMPLED_CANDIDATES = 60
_ONE_USE = 1.5  # as far as rounds to 1

Wordings = Mapping[int, tuple[str, str]]


class Asked(NamedTuple):
    text: str
    tally: Tally
    sums: Sums

    @property
    def vector(self) -> np.ndarray:
        return self.sums.vectors()[0]


class Contrasts:
    def __init__(self, known: Sequence[Sequence[str]], tallies: Sequence[Tally], sums: Sums) -> None:
        """All have an entry for each candidate."""
        self._known, self._tallies, self._sums = known, tallies, sums
        self._vocabulary = sums.space.vocabulary
        self._wordings: dict[int, Wordings] = {}

    def between(self, asked: Asked, first: int, second: int, top: int) -> list[Contrast]:
        """Candidates' lengths are made equal, or the shorter one would lack every habit."""
        own, one, other = unit_length(np.stack([asked.vector, *self._vectors[[first, second]]]))
        terms = self._by_habit((own - (one + other) / 2) * (one - other))
        for candidate in {first, second}.difference(self._wordings):
            self._wordings[candidate] = self._vocabulary.topic_free(self._sample(candidate))
        names = {**self._vocabulary.topic_free(asked.text), **self._wordings[first], **self._wordings[second]}
        tallies = asked.tally, self._tallies[first], self._tallies[second]
        rates = np.array([tally.rates(len(self._vocabulary)) for tally in tallies])
        gaps = np.abs(np.sqrt(rates[1:]) - np.sqrt(rates[0]))
        found = _borne_out(names, terms, gaps[1] - gaps[0], rates, tallies)
        return _in_passages(words_first(found, top), [asked.text, *map(self._sample, (first, second))])

    def against_the_rest(self, asked: Asked, claimed: int, top: int) -> list[Contrast]:
        """Where the text and the claimed writer stand out from the others, in one direction or in two."""
        names, centre, usual = self._everyone
        terms = self._by_habit((asked.vector - centre) * (self._vectors[claimed] - centre))
        tallies = asked.tally, self._tallies[claimed]
        rates = np.array([*(tally.rates(len(self._vocabulary)) for tally in tallies), usual])
        found = list(_borne_out(names, terms, (rates[:2] - usual).prod(0), rates, tallies))
        each_way = ([habit for habit in found if (habit.weight > 0) == towards] for towards in (False, True))
        chosen = [habit for own in each_way for habit in words_first(own, top // 2)]
        return _in_passages(chosen, [asked.text, self._sample(claimed)])

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._sums.vectors()

    @cached_property
    def _everyone(self) -> tuple[Wordings, np.ndarray, np.ndarray]:
        """Wordings, the mean vector and the mean rates."""
        sampled = range(0, len(self._known), len(self._known) // _SAMPLED_CANDIDATES + 1)
        names = self._vocabulary.topic_free(" ".join(self._sample(n)[: _SAMPLE // 5] for n in sampled))
        rates = np.sum([self._tallies[n].rates(len(self._vocabulary)) for n in sampled], 0)
        return names, self._vectors.mean(0), rates / len(sampled)

    def _by_habit(self, terms: np.ndarray) -> np.ndarray:
        return terms.reshape(-1, len(self._vocabulary)).sum(0)

    def _sample(self, candidate: int) -> str:
        return " ".join(self._known[candidate])[:_SAMPLE]


def _borne_out(
    names: Wordings, terms: np.ndarray, leanings: np.ndarray, rates: np.ndarray, tallies: Sequence[Tally]
) -> Iterator[Contrast]:
    """Weightiest first. The reader sees rates, so a habit is shown only if they lean as its weight does."""
    columns = np.array(list(names), int)
    uses = np.rint([tally.length / 1000 for tally in tallies] @ rates[: len(tallies), columns])
    # Whether the text has a habit says little unless it has room for more than one use.
    has_room = rates[:, columns].max(0) * tallies[0].length / 1000 > _ONE_USE
    columns = columns[(uses >= FEWEST_USES) & has_room & (leanings[columns] * terms[columns] > 0)]
    for column in columns[np.argsort(-np.abs(terms[columns]), kind="stable")].tolist():
        yield Contrast(*names[column], float(terms[column]), tuple(rates[:, column].tolist()))


def _in_passages(habits: Sequence[Contrast], texts: Sequence[str]) -> list[Contrast]:
    return [
        replace(habit, passages=tuple(in_context(habit.kind, habit.text, text) for text in texts))
        for habit in habits
    ]
