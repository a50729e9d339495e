"""Assembles documents as people have them: by one writer, with an inserted passage, or in stretches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.text.sentences import sentences
from pan_style.data.assembly import one_of
from pan_style.data.writers import Work, Writer, by_venue, length_of

_NEIGHBOURS = 8  # on either side, among whom strangers are sought
_SHORTEST_INSERTION = 250  # characters
_ONE_AUTHOR = 0.5  # the other documents have passages or stretches, in equal parts
_WITH_KNOWN, _WITH_REFERENCE, _BY_SENTENCE = 0.35, 0.1, 0.03
_LONG = 30_000  # characters
ONE_WORK = 12_000  # up to so many, what is checked against known texts is one essay or article
_LEAPS = 0.8  # that a writer leaves a work for another before having to
_GENERATED_PASSAGES, _GENERATED_STRETCHES, _OF_ANOTHER_KIND, _WITH_DIGRESSION = 0.33, 0.06, 0.2, 0.15


@dataclass(frozen=True)
class Pool:
    """Writers of one kind of text. Neighbours share a venue where they can."""

    language: str
    writers: Sequence[Writer]
    weight: float = 1.0
    models: Sequence[Writer] = ()
    """Texts by language models. One with a writer's name has the same prompt."""

    can_mix: bool = True
    """Whether its writers really are different ones."""

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([writer.length for writer in self.writers])

    @cached_property
    def models_by_venue(self) -> list[list[Writer]]:
        return by_venue(self.models)


@dataclass
class Manuscript:
    pool: Pool
    units: list[str] = field(default_factory=list)
    authors: list[int] = field(default_factory=list)
    has_foreign: bool = False
    """Some of it is by a language model, or of another kind."""

    leaps: bool = False
    """Some writer's text is from several works."""

    known: dict[int, str] = field(default_factory=dict)
    """Other works, by author. Some of those wrote none of the units."""

    reference: Sequence[str] = ()

    def insert(self, place: int, units: Sequence[str], author: int) -> None:
        self.units[place:place], self.authors[place:place] = units, [author] * len(units)


def assemble(pools: Sequence[Pool], random: np.random.Generator) -> Manuscript:
    is_long, plan = random.random() < 0.15, random.random()
    length = log_uniform(_LONG, 250_000, random) if is_long else log_uniform(1500, _LONG, random)
    mixing = [pool for pool in pools if pool.can_mix]
    if plan < _ONE_AUTHOR:
        draft = _Draft(pools, length, random)
        draft.write_alone(length)
    elif plan < (1 + _ONE_AUTHOR) / 2:
        draft = _Draft(mixing, length, random)
        draft.write_alone(length)
        draft.insert_passages()
    else:
        lengths = _stretch_lengths(length, random)
        draft = _Draft(mixing, min(max(lengths), 25_000), random)
        draft.write_stretches(lengths)
    return draft.finished()


def reference_of(writers: Sequence[Writer], random: np.random.Generator) -> list[str]:
    length = log_uniform(1500, 8000, random)
    return [" ".join(_excerpt(writer.works, length, random)) for writer in writers]


class _Draft:
    def __init__(self, pools: Sequence[Pool], length: int, random: np.random.Generator) -> None:
        """Chooses a first writer who has about `length` characters, as far as any has."""
        least = min(0.7 * length, max(pool.lengths.max() for pool in pools))
        able = [np.flatnonzero(pool.lengths >= least) for pool in pools]
        chances = np.sqrt([min(len(own), 200) for own in able]) * [pool.weight for pool in pools]
        number = random.choice(len(pools), p=chances / chances.sum())
        self._pool, self._random, first = pools[number], random, random.choice(able[number])
        places = (first + random.permutation(2 * _NEIGHBOURS + 1) - _NEIGHBOURS) % len(self._pool.writers)
        self._cast = [self._pool.writers[place] for place in dict.fromkeys([first, *places])]
        self._kinds = [p for p in pools if p is not self._pool and p.language == self._pool.language]
        self._manuscript = Manuscript(self._pool)
        self._is_known = random.random() < _WITH_KNOWN and len(self._cast[0].works) > 1
        self._keeps_to_a_work = self._is_known and length < ONE_WORK
        # Short paragraphs stay as they are in half of the documents.
        self._paragraph = log_uniform(250, 800, random) * (random.random() < 0.5)

    def write_alone(self, length: int) -> None:
        """A digression into another work teaches that a new topic is not a new author."""
        works = self._works_of(0, 0.85)
        spare = works.pop() if len(works) > 1 and self._random.random() < _WITH_DIGRESSION else None
        self._manuscript.insert(0, self._text(works, length), 0)
        if spare:
            self._insert([spare], 0)
            self._manuscript.leaps = True

    def insert_passages(self) -> None:
        count = 1 + self._random.poisson(min(0.1 + length_of(self._manuscript.units) / 50_000, 2))
        for author in self._random.integers(1, min(4, len(self._cast)), size=count).tolist():
            if author not in self._manuscript.authors:
                self._insert(self._foreign(_GENERATED_PASSAGES) or self._works_of(author, 0.3), author)

    def write_stretches(self, lengths: Sequence[int]) -> None:
        order = [0]
        for _ in lengths[1:]:
            earlier = sorted(set(order) - {order[-1]})
            returns = earlier and (self._random.random() < 0.35 or max(order) + 1 == len(self._cast))
            order.append(one_of(earlier, self._random) if returns else max(order) + 1)
        self._cast[1:] = sorted(self._cast[1:], key=lambda writer: writer.length < 0.7 * max(lengths))
        texts = {}
        for author in dict.fromkeys(order):
            works = (author and self._foreign(_GENERATED_STRETCHES)) or self._works_of(author, 0.7)
            texts[author] = self._text(
                works, sum(n for n, a in zip(lengths, order, strict=True) if a == author)
            )
        for length, author in zip(lengths, order, strict=True):
            count = int(np.searchsorted(np.cumsum([len(text) for text in texts[author]]), length)) + 1
            self._manuscript.insert(len(self._manuscript.units), texts[author][:count], author)
            del texts[author][:count]

    def finished(self) -> Manuscript:
        manuscript, random = self._manuscript, self._random
        strangers = [number for number in range(1, len(self._cast)) if number not in manuscript.authors]
        if self._is_known:
            for number in strangers[: max(one_of([0, 0, 1, 2, 5], random), not manuscript.known)]:
                manuscript.known.setdefault(number, self._sample(self._cast[number].works))
        if len(strangers) >= FEWEST_IN_USE and random.random() < _WITH_REFERENCE:
            manuscript.reference = reference_of([self._cast[number] for number in strangers], random)
        if random.random() < _BY_SENTENCE:
            cut = [sentences(unit) for unit in manuscript.units]
            manuscript.authors = np.repeat(manuscript.authors, [len(own) for own in cut]).tolist()
            manuscript.units = [sentence for own in cut for sentence in own]
        return manuscript

    def _works_of(self, author: int, chance_of_known: float) -> list[Work]:
        own = self._cast[author].works
        works = [own[number] for number in self._random.permutation(len(own))]
        if self._is_known and len(works) > 1 and self._random.random() < chance_of_known:
            self._manuscript.known[author] = self._sample(works[: len(works) // 2])
            works = works[len(works) // 2 :]
        return [max(works, key=length_of)] if self._keeps_to_a_work else works

    def _foreign(self, chance_of_a_model: float) -> Sequence[Work]:
        """Perhaps a language model's text or, so that gross differences are learnt too, another kind's."""
        if self._pool.models and self._random.random() < chance_of_a_model:
            on_the_prompt = [text for text in self._pool.models if text.name == self._cast[0].name]
            writers: Sequence[Writer] = on_the_prompt or one_of(self._pool.models_by_venue, self._random)
        elif self._kinds and self._random.random() < _OF_ANOTHER_KIND:
            writers = one_of(self._kinds, self._random).writers
        else:
            return ()
        self._manuscript.has_foreign = True
        return one_of(writers, self._random).works

    def _sample(self, works: Sequence[Work]) -> str:
        return " ".join(_excerpt(works, log_uniform(3000, 100_000, self._random), self._random))

    def _text(self, works: Sequence[Work], length: int) -> list[str]:
        runs = _runs(works, length, self._random.random() < _LEAPS, self._random)
        self._manuscript.leaps |= len(runs) > 1
        return _regrouped(list(chain(*runs)), self._paragraph)

    def _insert(self, works: Sequence[Work], author: int) -> None:
        paragraphs = _regrouped(_excerpt(works, 2500, self._random), self._paragraph)
        enough = np.searchsorted(np.cumsum([len(text) for text in paragraphs]), _SHORTEST_INSERTION) + 1
        count, units = max(one_of([1, 2, 2, 3], self._random), int(enough)), len(self._manuscript.units)
        margin = int(units > 1 and self._random.random() < 0.9)
        self._manuscript.insert(
            int(self._random.integers(margin, units + 1 - margin)), paragraphs[:count], author
        )


def _stretch_lengths(total: int, random: np.random.Generator) -> list[int]:
    count = min(1 + random.geometric(0.4 if total < 30_000 else 0.2), 14)
    return (random.dirichlet(np.full(count, 2.5)) * total + _SHORTEST_INSERTION).astype(int).tolist()


def _excerpt(works: Sequence[Work], length: int, random: np.random.Generator) -> list[str]:
    return list(chain(*_runs(works, length, False, random)))


def _runs(works: Sequence[Work], length: int, leaps: bool, random: np.random.Generator) -> list[Work]:
    """A run of paragraphs from each work in turn."""
    found, whole = list[Work](), length
    for remaining, number in zip(range(len(works), 0, -1), random.permutation(len(works)), strict=True):
        least = max(whole * random.uniform(0.15, 0.7), length / remaining)
        wanted = min(least, length) if leaps else length
        ends = np.cumsum([0, *map(len, works[number])])
        start = random.integers(max(np.searchsorted(ends, ends[-1] - wanted), 1))
        taken = works[number][start : max(np.searchsorted(ends, ends[start] + wanted), start + 1)]
        found.append(taken)
        if (length := length - length_of(taken)) <= 0:
            break
    return found


def _regrouped(paragraphs: Sequence[str], shortest: int) -> list[str]:
    found: list[str] = []
    for paragraph in paragraphs:
        if found and len(found[-1]) < shortest:
            found[-1] += f" {paragraph}"
        else:
            found.append(paragraph)
    return found


def log_uniform(low: int, high: int, random: np.random.Generator) -> int:
    return round(np.exp(random.uniform(np.log(low), np.log(high))))
