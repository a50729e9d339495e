"""Documents to inspect, assembled from author-labelled texts by simpler rules than training's."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from pan_common.text.sentences import sentences
from pan_style.data.writers import Work, Writer, length_of

SHORTEST_STRETCH, LONGEST_STRETCH = 10_000, 20_000  # characters
FEWEST_AROUND, MOST_AROUND = 8, 28  # paragraphs of the main writer's around an inserted passage
_SHORTEST_PARAGRAPH = 250


class Case(NamedTuple):
    paragraphs: list[str]
    authors: list[int]
    known: str = ""
    """Other works by author 0."""


def with_full_paragraphs(writers: Sequence[Writer]) -> list[Writer]:
    """A paragraph of under 250 characters runs on into the next."""
    full = [Writer(w.name, w.venue, list(filter(None, map(_joined, w.works)))) for w in writers]
    return [writer for writer in full if writer.works]


def alone(writers: Sequence[Writer], paragraphs: int, random: np.random.Generator) -> Iterator[Case]:
    """From two works or more."""
    for writer in _in_turn(
        [w for w in writers if len(w.works) > 1 and _count(w.works) >= paragraphs], random
    ):
        yield Case(_run(writer.works, paragraphs, random, at_least=2), [0] * paragraphs)


def in_stretches(writers: Sequence[Writer], random: np.random.Generator) -> Iterator[Case]:
    """By two to five writers."""
    able = [writer for writer in writers if writer.length >= SHORTEST_STRETCH]
    while len(able) > 1:
        case = Case([], [])
        for author, writer in enumerate(
            islice(_in_turn(able, random), min(int(random.integers(2, 6)), len(able)))
        ):
            wanted = int(random.integers(SHORTEST_STRETCH, LONGEST_STRETCH))
            own = _run(writer.works, min(_count(writer.works), wanted // _SHORTEST_PARAGRAPH), random)
            own = own[: np.searchsorted(np.cumsum(list(map(len, own))), wanted) + 1]
            case.paragraphs.extend(own)
            case.authors.extend([author] * len(own))
        yield case


def with_a_passage(
    writers: Sequence[Writer], sources: Sequence[Writer], random: np.random.Generator
) -> Iterator[Case]:
    """Two paragraphs by one of `sources`, from the same venue if there is one. Half of the main writer's
    works are kept out, as known text."""
    able = [w for w in writers if len(w.works) > 1 and _count(w.works[1::2]) >= FEWEST_AROUND]
    sources = [source for source in sources if any(len(work) > 1 for work in source.works)]
    for writer in _in_turn(able if len(sources) > 1 else [], random):
        others = [source for source in sources if source.name != writer.name]
        source = next(_in_turn([s for s in others if s.venue == writer.venue] or others, random))
        passage = _run([work for work in source.works if len(work) > 1], 2, random)
        count = min(int(random.integers(FEWEST_AROUND, MOST_AROUND + 1)), _count(writer.works[1::2]))
        own, place = _run(writer.works[1::2], count, random), int(random.integers(1, count))
        known = " ".join(paragraph for work in writer.works[::2] for paragraph in work)
        yield inserted_into(own, passage, place)._replace(known=known)


def on_topic(
    writers: Sequence[Writer], passages: Sequence[Work], random: np.random.Generator
) -> Iterator[Case]:
    """Each passage in the part of a work that is nearest to it in subject."""
    works = (work for writer in writers for work in writer.works)
    parts = [
        work[start : start + MOST_AROUND]
        for work in works
        for start in range(0, len(work) - FEWEST_AROUND + 1, MOST_AROUND)
    ]
    for passage, own in zip(passages, nearest_in_subject(passages, parts), strict=True):
        yield inserted_into(own, passage, int(random.integers(1, len(own))))


def inserted_into(own: Work, passage: Work, place: int) -> Case:
    return Case(
        [*own[:place], *passage, *own[place:]], [0] * place + [1] * len(passage) + [0] * (len(own) - place)
    )


def nearest_in_subject(works: Sequence[Work], others: Sequence[Work]) -> list[Work]:
    """By the cosine of their long words' TF-IDF."""
    words = TfidfVectorizer(token_pattern=r"\w{5,}", sublinear_tf=True)
    theirs = words.fit_transform(map(" ".join, others))
    return [others[n] for n in (words.transform(map(" ".join, works)) @ theirs.T).toarray().argmax(1)]


def in_two_paragraphs(name: str, text: str) -> Writer:
    """A language model's short text, cut between sentences if it is as long as two paragraphs."""
    own = sentences(" ".join(text.split()))
    halves = [" ".join(half) for half in (own[: len(own) // 2], own[len(own) // 2 :])]
    return Writer(name, "", [halves] if all(halves) and length_of(halves) >= 2 * _SHORTEST_PARAGRAPH else [])


def _joined(work: Work) -> Work:
    found = [""]
    for paragraph in work:
        found[-1] = f"{found[-1]} {paragraph}".lstrip()
        if len(found[-1]) >= _SHORTEST_PARAGRAPH:
            found.append("")
    return found[:-1]


def _count(works: Sequence[Work]) -> int:
    return sum(map(len, works))


def _in_turn(writers: Sequence[Writer], random: np.random.Generator) -> Iterator[Writer]:
    while writers:
        yield from (writers[number] for number in random.permutation(len(writers)))


def _run(works: Sequence[Work], paragraphs: int, random: np.random.Generator, at_least: int = 1) -> list[str]:
    """Consecutive paragraphs from each work in turn, of `at_least` so many works."""
    found, order = list[str](), [works[number] for number in random.permutation(len(works))]
    for number, work in enumerate(order):
        wanted = paragraphs - len(found)
        share = max(-(-wanted // max(at_least - number, 1)), wanted - _count(order[number + 1 :]))
        start = random.integers(max(len(work) - share, 0) + 1)
        found += work[start : start + share]
    return found
