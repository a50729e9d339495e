"""Assembles labelled documents from author-labelled texts, so that the model also knows ordinary prose."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from pan_common.text.sentences import sentences
from pan_common.text.typography import uniform
from pan_style.data.training_corpus import Document

T = TypeVar("T")

Passage = list[str]
"""Consecutive units of one text."""

_FEWEST_WORDS, _MOST_WORDS = 40, 150
_FEWEST_UNITS, _MOST_UNITS = 5, 30


def cut_passages(
    texts: Iterable[tuple[str, str]], texts_per_author: int, random: np.random.Generator
) -> dict[str, list[Passage]]:
    passages: dict[str, list[Passage]] = defaultdict(list)
    for author, text in texts:
        if (
            len(passages[author]) < texts_per_author
            and len(cut := _paragraphs(text, random)) >= _FEWEST_UNITS
        ):
            passages[author].append(cut)
    return {author: own for author, own in passages.items() if own}


def assemble(
    authors: Sequence[list[Passage]], subset: str, held_out: bool, random: np.random.Generator
) -> Document:
    """5 to 30 paragraphs with uniform typography; by one author in a third of the documents."""
    count = int(random.integers(_FEWEST_UNITS, _MOST_UNITS + 1))
    writers = 1 if random.random() < 1 / 3 else min(int(random.choice([2, 2, 3, 3, 4, 5])), len(authors))
    stretches = min(writers + int(random.geometric(0.5)) - 1, count) if writers > 1 else 1
    order = list(range(writers))
    while len(order) < stretches:
        order.append(one_of([writer for writer in range(writers) if writer != order[-1]], random))
    cuts = np.sort(random.choice(np.arange(1, count), stretches - 1, replace=False))
    labels = np.repeat(order, np.diff([0, *cuts, count])).tolist()
    # A writer who leaps to another place or work teaches that a new topic is not a new author.
    leap = one_of([0.0, 0.0, 0.15, 1.0], random)
    chosen = random.choice(len(authors), writers, replace=False)
    streams = [
        in_stream(authors[index], labels.count(writer), leap, random) for writer, index in enumerate(chosen)
    ]
    units = [(unit, label + 1) for label in labels if (unit := next(streams[label], None))]
    return labelled(subset, units, held_out)


def in_sentences(document: Document, most_units: int) -> Document:
    """The start of the document, a sentence a unit."""
    assert document.authors
    units = [
        (s, a) for unit, a in zip(document.units, document.authors, strict=True) for s in sentences(unit)
    ]
    return replace(labelled(document.subset, units[:most_units], document.held_out), cut_into_sentences=True)


def retyped(document: Document, random: np.random.Generator) -> Document:
    """As if one editor had set all of it: tidy spaces, and one of the usual styles of quotes."""
    style = quote_style(random)
    units = [style(_straight(" ".join(unit.split()))) for unit in document.units]
    return replace(document, units=units)


def quote_style(random: np.random.Generator) -> Callable[[str], str]:
    """For a text with straight quotes."""
    return one_of(_QUOTE_STYLES, random)


def _straight(text: str) -> str:
    return text.translate(str.maketrans("‘’“”", "''\"\""))


def curly(text: str) -> str:
    return re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’")


_QUOTE_STYLES: list[Callable[[str], str]] = [
    str,
    str,
    curly,
    lambda text: text.replace("'", '"'),
    lambda text: text.replace('"', "'"),
]


def labelled(subset: str, units: Sequence[tuple[str, int]], held_out: bool) -> Document:
    texts, labels = zip(*units, strict=True)
    return Document(
        subset, texts, [int(a != b) for a, b in pairwise(labels)], labels, held_out, assembled=True
    )


def _paragraphs(text: str, random: np.random.Generator) -> Passage:
    paragraphs: Passage = []
    words: list[str] = []
    wanted = 0
    for sentence in sentences(uniform(text[:40_000])):
        wanted = wanted or int(random.integers(_FEWEST_WORDS, _MOST_WORDS - 20))
        words += sentence.split()
        if len(words) >= wanted:
            paragraphs.append(" ".join(words[:_MOST_WORDS]))
            words, wanted = [], 0
    return paragraphs[:_MOST_UNITS]


def in_stream(passages: list[Passage], count: int, leap: float, random: np.random.Generator) -> Iterator[str]:
    """An author's units, each once, and in their order except at a leap."""
    unused = [list(passage) for passage in passages]
    while unused := [passage for passage in unused if passage]:
        passage = one_of(unused, random)
        place = int(random.integers(len(passage) if leap else max(len(passage) - count, 0) + 1))
        yield passage.pop(place)
        while place < len(passage) and random.random() >= leap:
            yield passage.pop(place)


def one_of(options: Sequence[T], random: np.random.Generator) -> T:
    return options[int(random.integers(len(options)))]
