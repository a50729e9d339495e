"""Assembles stories in the shapes of PAN 2026's three levels.

At every level the writers share a fandom, short sentences are left out, and a sentence tends to be followed
by one that is like it, and not by the next of its text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pan_style.data.assembly import Passage, curly, labelled, one_of
from pan_style.data.stories import with_one_cast
from pan_style.data.training_corpus import Document


@dataclass(frozen=True)
class Shape:
    writers: tuple[int, ...]
    after_none: tuple[float, float]
    """The range of a story's chance of a change, at a boundary that follows one without."""

    after_change: tuple[float, float]
    reaches: tuple[int, ...]
    """Among how many of a writer's next sentences the most alike is taken."""

    hides_changes: bool = False
    """Whether a new writer, too, comes in with the sentence that is most like the last."""


SHAPES = {
    "easy": Shape((2, 3, 4), (0.03, 0.15), (0.75, 1.0), (1, 8, 32)),
    "medium": Shape((2,), (0.005, 0.015), (0.0, 0.0), (1, 6, 12)),
    "hard": Shape((3, 4, 4, 4), (0.15, 0.35), (0.35, 0.55), (12, 32, 32), hides_changes=True),
}

_SHORTEST = (100, 100, 100, 50)  # characters of a sentence
_FEWEST_SENTENCES = 12  # of a writer, who brings shorter ones if the long are too few
_ONE_TYPIST = 0.4  # of the stories, so that the network cannot lean on typography alone
_UNSEEN_LIKENESS = 0.03  # noise, since sentences can be alike in meaning and share no word
_CONTENT_WORD = re.compile(r"\b[^\W\d_]{4,5}")  # its start, which inflection leaves alone


def assemble_at_level(
    level: str, authors: Sequence[list[Passage]], length: int, held_out: bool, random: np.random.Generator
) -> Document:
    """Up to `length` sentences. The level is its task."""
    shape, shortest = SHAPES[level], one_of(_SHORTEST, random)
    writers = random.choice(len(authors), min(one_of(shape.writers, random), len(authors)), False)
    excerpts = with_one_cast([one_of(authors[writer], random) for writer in writers])
    unused = [_long_sentences(excerpt, shortest, length, random) for excerpt in excerpts]
    # Two writers could each write all of it, so that its length does not tell of a change.
    length = min(length, min(map(len, unused)) * max(len(unused) - 1, 1))
    typists = [_typist(random) for _ in range(1 if random.random() < _ONE_TYPIST else len(unused))]
    units = [
        (typists[writer % len(typists)](sentence), writer + 1)
        for writer, sentence in _in_turns(shape, unused, length, random)
    ]
    return replace(labelled(f"{level} stories", units, held_out), task=level)


def _long_sentences(excerpt: Passage, shortest: int, most: int, random: np.random.Generator) -> Passage:
    shortest = min(shortest, sorted(map(len, excerpt))[-_FEWEST_SENTENCES])
    long = [sentence for sentence in excerpt if len(sentence) >= shortest]
    start = int(random.integers(max(len(long) - most, 0) + 1))
    return long[start : start + most]


def _in_turns(
    shape: Shape, unused: list[Passage], length: int, random: np.random.Generator
) -> Iterator[tuple[int, str]]:
    """Each sentence with its writer. The changes are drawn first, so that likeness cannot cause them."""
    chances = random.uniform(*shape.after_none), random.uniform(*shape.after_change)
    reach, words = one_of(shape.reaches, random), {s: _content_words(s) for own in unused for s in own}
    writer, changed = 0, random.random() < chances[0] / (1 + chances[0] - chances[1])
    last = unused[0].pop(0)
    yield writer, last
    for _ in range(length - 1):
        others = [other for other, own in enumerate(unused) if own and other != writer]
        changed = bool(others) and (not unused[writer] or random.random() < chances[changed])
        writer = one_of(others, random) if changed else writer
        options = unused[writer][: reach if shape.hides_changes or not changed else 1]
        likeness = np.array([_cosine(words[last], words[sentence]) for sentence in options])
        last = unused[writer].pop(np.argmax(likeness + random.gumbel(0, _UNSEEN_LIKENESS, len(options))))
        yield writer, last


def _content_words(sentence: str) -> set[str]:
    return set(_CONTENT_WORD.findall(sentence.lower()))


def _cosine(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first) * len(second), 1) ** 0.5


def _typist(random: np.random.Generator) -> Callable[[str], str]:
    """From uniform typography to one writer's quotes, dashes and dots."""
    styles: list[Callable[[str], str]] = [str, curly]
    quotes, dots = one_of(styles, random), one_of(["...", "…"], random)
    dash = one_of(["—", "—", " — ", " – ", " - ", "--", " -- "], random)
    return lambda sentence: quotes(sentence).replace(" -- ", dash).replace("...", dots)
