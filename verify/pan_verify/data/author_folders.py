"""Texts with known authors as people keep them, in a corpus, and pairs of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_writers
from pan_common.documents.corpora.writer_folders import WHOLE_NAMES
from pan_common.documents.corpus_reading import read_texts
from pan_common.documents.finding import Finder
from pan_common.documents.formats import has_known_format
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, listing
from pan_common.io.limits import MAX_TEXT_CHARACTERS
from pan_verify.data.corpora import LabelledPair

_MOST_PAIRS, _MOST_WORKS = 1000, 6  # of each class; of each author


def read_labelled(path: Path, reading: ReadingOptions) -> list[AuthorText]:
    """Empty for a folder that does not say which of its texts share an author."""
    with Finder() as finder:
        try:
            corpus = find_writers(finder, _unwrapped(path), reading)
        except UsageError:
            if path.is_dir():  # it may as well have been meant to hold pairs
                return []
            raise
        if corpus.origin == WHOLE_NAMES or (corpus.subfolders and len(corpus.writers) < 2):
            return []
        texts = read_texts(corpus.texts, reading.encoding, path)
    return [AuthorText(text.author, text.work, text.text) for text in texts]


def _unwrapped(path: Path) -> Path:
    """One subfolder, with no more than a note beside it, cannot be the only author."""
    for _ in range(MAX_FOLDER_DEPTH * path.is_dir()):
        folders, files = listing(path)
        if len(folders) != 1 or sum(has_known_format(Path(name)) for name in files) > 1:
            break
        path /= folders[0]
    return path


def pairs_of(texts: Sequence[AuthorText]) -> list[LabelledPair]:
    """Pairs of an author's different works, each whole, and as many of two authors. No pair comes twice."""
    random, works = np.random.default_rng(0), defaultdict[str, dict[str, int]](dict)
    seen, pieces = set(), defaultdict(list)  # a work goes by the number of its first piece
    for number, text in enumerate(texts):
        if (key := hash(text.text)) not in seen:  # a second copy is no other work
            seen.add(key)
            pieces[works[text.author].setdefault(text.work, number)].append(number)
    groups = [random.permutation(list(own.values()))[:_MOST_WORKS].tolist() for own in works.values()]
    same = [pair for group in groups for pair in combinations(group, 2)]
    same = [same[number] for number in random.permutation(len(same))[:_MOST_PAIRS]]
    author_of = {number: author for author, group in enumerate(groups) for number in group}
    drawn = np.sort(random.choice(list(author_of), (20 * len(same), 2))).tolist()
    different = list(dict.fromkeys((a, b) for a, b in drawn if author_of[a] != author_of[b]))[: len(same)]

    @cache
    def whole(work: int) -> AuthorText:
        joined = "\n".join(texts[number].text for number in pieces[work])
        return replace(texts[work], text=joined[:MAX_TEXT_CHARACTERS])

    chosen = ((whole(first), whole(second)) for first, second in same + different)
    return [
        LabelledPair(number, (a.text,), b.text, a.author == b.author, (a.author, b.author))
        for number, (a, b) in enumerate(chosen)
    ]
