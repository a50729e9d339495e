"""Assembles documents of narrative prose with a sentence in each unit, of no particular level."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from pan_common.text.sentences import sentences
from pan_common.text.typography import uniform
from pan_style.data.assembly import Passage, in_stream, labelled, one_of, quote_style
from pan_style.data.training_corpus import Document

_FEWEST_SENTENCES = 20  # of an excerpt
_ONE_AUTHOR = 0.2
_RAREST_CHANGE, _COMMONEST_CHANGE = 0.03, 0.6  # of the boundaries
_ONE_CAST, _OWN_QUOTES = 0.4, 0.25
_WORD = re.compile(r"[^\W\d_]+")
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b(?!\.)")


def cut_excerpts(
    texts: Iterable[tuple[str, str]], characters: int, random: np.random.Generator
) -> dict[str, list[Passage]]:
    """For each author, consecutive sentences from somewhere in each of their texts."""
    excerpts = defaultdict(list)
    for author, text in texts:
        start = int(random.integers(max(len(text) - characters, 0) + 1))
        lines = filter(None, map(uniform, text[start : start + characters].splitlines()))
        whole = [sentence for line in lines for sentence in sentences(line) if _WORD.search(sentence)][1:-1]
        if len(whole) >= _FEWEST_SENTENCES:
            excerpts[author].append(whole)
    return dict(excerpts)


def assemble_story(
    authors: Sequence[list[Passage]], length: int, subset: str, held_out: bool, random: np.random.Generator
) -> Document:
    """Up to `length` sentences by one to four authors, who take turns seldom or very often."""
    writers = 1 if random.random() < _ONE_AUTHOR else min(one_of([2, 2, 3, 4], random), len(authors))
    rate = np.exp(random.uniform(*np.log([_RAREST_CHANGE, _COMMONEST_CHANGE])))
    turns = (random.random(length) < rate) * random.integers(1, max(writers, 2), length)
    labels = (turns.cumsum() % writers).tolist()
    excerpts = [one_of(authors[index], random) for index in random.choice(len(authors), writers, False)]
    if random.random() < _ONE_CAST:
        excerpts = with_one_cast(excerpts)
    styles = [quote_style(random) for _ in range(writers if random.random() < _OWN_QUOTES else 1)]
    leap = one_of([0.0, 0.0, 0.0, 0.1, 0.1, 1.0], random)
    streams = [in_stream([own], labels.count(writer), leap, random) for writer, own in enumerate(excerpts)]
    units = [
        (styles[label % len(styles)](unit), label + 1)
        for label in labels
        if (unit := next(streams[label], None))
    ]
    return labelled(subset, units, held_out)


def with_one_cast(excerpts: Sequence[Passage]) -> list[Passage]:
    """All with the first one's characters, as within one fandom, where names give nothing away."""
    cast = _cast(excerpts[0])
    return [excerpts[0], *(_with_cast(excerpt, cast) for excerpt in excerpts[1:])]


def _cast(excerpt: Passage) -> list[str]:
    """Its names, the commonest first."""
    text = " ".join(excerpt)
    words, uses = set(_WORD.findall(text)), Counter(_WITHIN_SENTENCE.findall(text))
    return [name for name, count in uses.most_common() if count > 1 and name.lower() not in words]


def _with_cast(excerpt: Passage, cast: Sequence[str]) -> Passage:
    renamed = dict(zip(_cast(excerpt), cast, strict=False))
    return [_WORD.sub(lambda word: renamed.get(word[0], word[0]), sentence) for sentence in excerpt]
