"""Labelled pairs and author-labelled texts as one pool of texts, read from disk when asked for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from pan_common.errors import UsageError
from pan_common.progress import progress
from pan_verify.fragments import clean
from pan_verify.pan_files import AuthorText, LabelledPair, training_corpus

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Text:
    corpus: int
    author: str
    work: str
    read: Callable[[], str]
    """Gives it clean."""


@dataclass(frozen=True, slots=True)
class Pair:
    first: Text
    second: Text

    @property
    def same(self) -> bool:
        return self.first.author == self.second.author


def read_corpora(paths: Sequence[Path]) -> tuple[list[Pair], list[Text]]:
    """The given pairs, and the texts that came without a partner. Empty texts are left out."""
    pairs, texts = [], []
    for number, path in enumerate(paths):
        corpus: Sequence[LabelledPair | AuthorText] = training_corpus(path)
        for index, item in enumerate(progress(corpus, len(corpus), f"reading {path.name}", "lines")):
            read = partial(_read, corpus, index)
            if not all(clean(side[:2000]) or clean(side) for side in _sides(item)):
                continue
            if isinstance(item, AuthorText):
                texts.append(Text(number, f"{number} {item.author}", item.work, partial(read, 0)))
                continue
            first, second = item.authors or ("", "")
            if not (first and second) or (first == second) != item.same:
                first, second = f"pair {index}", f"pair {index}" + ("" if item.same else " other")
            sides = (
                Text(number, f"{number} {a}", f"{index} {s}", partial(read, s))
                for s, a in enumerate((first, second))
            )
            pairs.append(Pair(*sides))
    return pairs, texts


def by_author(texts: Sequence[Text]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, text in enumerate(texts):
        groups[text.author].append(index)
    return groups


def draw_pairs(texts: Sequence[Text], count: int, random: np.random.Generator) -> list[Pair]:
    """Half by one author, from two works if any author has two; half by two authors of one corpus."""
    groups = [[texts[index] for index in group] for group in by_author(texts).values()]
    repeated = [group for group in groups if len({text.work for text in group}) > 1]
    repeated = repeated or [group for group in groups if len(group) > 1]
    if not repeated or len(groups) < 2:
        raise UsageError("Drawing pairs needs at least two authors, one of them with two texts.")

    def one_of(options: Sequence[T]) -> T:
        return options[int(random.integers(len(options)))]

    pairs = []
    for _ in range(count // 2):
        own = one_of(repeated)
        first = one_of(own)
        others = [text for text in own if text.work != first.work] or [t for t in own if t is not first]
        # Strangers come from the same authors, or knowing an author would give the label away.
        strangers = [g for g in repeated if g is not own and g[0].corpus == first.corpus]
        stranger = one_of(strangers or [group for group in groups if group is not own])
        pairs += [Pair(first, one_of(others)), Pair(one_of(own), one_of(stranger))]
    return pairs


def _sides(item: LabelledPair | AuthorText) -> tuple[str, ...]:
    return (item.text,) if isinstance(item, AuthorText) else ("\n".join(item.known), item.questioned)


def _read(corpus: Sequence[LabelledPair | AuthorText], index: int, side: int) -> str:
    return clean(_sides(corpus[index])[side])
