"""Labelled pairs and author-labelled texts as one pool of texts, read from disk when asked for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pan_common.documents.corpora.options import DEFAULT_OPTIONS, ReadingOptions
from pan_common.io.author_texts import AuthorText, Text
from pan_common.io.progress import progress
from pan_common.text.language import language_of
from pan_verify.data.cleaning import clean
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import pairs_or_texts

_LANGUAGE_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Pair:
    first: Text
    second: Text

    @property
    def same(self) -> bool:
        return self.first.author == self.second.author


class Corpus(NamedTuple):
    pairs: list[Pair]
    texts: list[Text]
    """Those that came without a partner."""

    names: Sequence[str] = ()
    """Of the files or folders that `Text.corpus` numbers."""

    @property
    def languages(self) -> list[str]:
        """Those of one text in twenty or more, in a sample."""
        pool = self.texts + [pair.first for pair in self.pairs]
        found = Counter(language_of(text.read()) for text in pool[:: len(pool) // _LANGUAGE_SAMPLE + 1])
        return sorted(language for language, count in found.items() if 20 * count >= found.total())


def read_corpus(paths: Sequence[Path], reading: ReadingOptions = DEFAULT_OPTIONS) -> Corpus:
    """Empty texts are left out."""
    pairs, texts = [], []
    for number, path in enumerate(paths):
        items: Sequence[LabelledPair | AuthorText] = pairs_or_texts(path, reading)
        for index, item in enumerate(progress(items, len(items), f"reading {path.name}", "lines")):
            read = partial(_read, items, index)
            if not all(clean(side[:2000]) or clean(side) for side in _sides(item)):
                continue
            if isinstance(item, AuthorText):
                texts.append(Text(number, f"{number} {item.author}", item.work, partial(read, 0), item.venue))
                continue
            first, second = item.authors or ("", "")
            if not (first and second) or (first == second) != item.same:
                first, second = f"pair {index}", f"pair {index}" + ("" if item.same else " other")
            sides = (
                Text(number, f"{number} {a}", f"{index} {s}", partial(read, s))
                for s, a in enumerate((first, second))
            )
            pairs.append(Pair(*sides))
    return Corpus(pairs, texts, [_name(path) for path in paths])


def _name(path: Path) -> str:
    name = path.resolve().name
    return re.sub(r"[-_]train$", "", name if path.is_dir() else Path(name).stem)


def _sides(item: LabelledPair | AuthorText) -> tuple[str, ...]:
    return (item.text,) if isinstance(item, AuthorText) else ("\n".join(item.known), item.questioned)


def _read(corpus: Sequence[LabelledPair | AuthorText], index: int, side: int) -> str:
    return clean(_sides(corpus[index])[side])
