"""Attribution cases and folders to group, drawn from author-labelled texts. No work is on both sides."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pan_common.io.author_texts import read_author_texts

Works = Mapping[str, Sequence[str]]
"""By author."""

TEXT_LENGTH, LONGEST_QUESTIONED = 3000, 9000  # characters
CANDIDATES = 20


class Case(NamedTuple):
    known: dict[str, list[str]]
    questioned: list[str]
    authors: list[str]
    """Of the questioned texts."""


def works_in(path: Path) -> Works:
    """`path` is a .jsonl file, or a folder with texts.jsonl. Authors of one work are left out."""
    works = defaultdict[str, dict[str, list[str]]](lambda: defaultdict(list))
    for text in read_author_texts(path / "texts.jsonl" if path.is_dir() else path):
        works[text.author][text.work].append(text.text)
    return {
        author: ["\n".join(parts) for parts in own.values()] for author, own in works.items() if len(own) > 1
    }


def closed_case(works: Works, random: np.random.Generator, length: int = LONGEST_QUESTIONED) -> Case:
    """Half of each author's works are known, and the rest are joined into one questioned text."""
    case = Case({}, [], list(works))
    for author, own in works.items():
        shuffled, half = _shuffled(own, random), len(own) // 2
        case.known[author] = shuffled[:half]
        case.questioned.append("\n".join(shuffled[half:])[:length])
    return case


def open_case(works: Works, random: np.random.Generator, candidates: int = CANDIDATES) -> Case:
    """A third of the questioned texts are by outsiders."""
    authors = _shuffled(list(works), random)[: candidates + max(candidates // 2, 1)]
    case = closed_case({author: works[author] for author in authors}, random, TEXT_LENGTH)
    return case._replace(known={author: case.known[author] for author in authors[:candidates]})


def folder_of_writers(works: Works, random: np.random.Generator) -> list[tuple[str, str]]:
    """Twenty authors, or all who have enough, each with two to four texts."""
    texts = {
        author: list(packed(_shuffled(works[author], random))) for author in _shuffled(list(works), random)
    }
    authors = [author for author, own in texts.items() if len(own) > 1][:CANDIDATES]
    return [(author, text) for author in authors for text in texts[author][: random.integers(2, 5)]]


def folder_of_strangers(works: Works, random: np.random.Generator) -> list[str]:
    """As many texts as the other folders have, where there are the authors."""
    chosen = _shuffled(list(works), random)[: 3 * CANDIDATES]
    return ["\n".join(_shuffled(works[author], random))[:TEXT_LENGTH] for author in chosen]


def packed(works: Sequence[str]) -> Iterator[str]:
    """Texts of about `TEXT_LENGTH`, which share no work."""
    text = ""
    for work in works:
        text = f"{text}\n{work}"
        if len(text) >= 0.85 * TEXT_LENGTH:
            yield text[:TEXT_LENGTH]
            text = ""


def _shuffled(items: Sequence[str], random: np.random.Generator) -> list[str]:
    return [items[number] for number in random.permutation(len(items))]
