"""Texts with known authors as people keep them: a folder with a subfolder of documents for each author."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from pan_common.documents.folders import files_in, read_each
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, listing
from pan_verify.data.corpora import LabelledPair

_MOST_PAIRS, _MOST_WORKS = 1000, 6  # of each class; of each author


def author_folders(folder: Path) -> list[Path]:
    """Passes through a folder that only wraps them, as an archive's does. None unless there are several."""
    for _ in range(MAX_FOLDER_DEPTH):
        subfolders = [folder / name for name in listing(folder)[0]]
        if len(subfolders) != 1:
            return subfolders if any(map(files_in, subfolders)) else []
        folder = subfolders[0]
    return []


def read_author_folders(folders: Sequence[Path], encoding: str) -> list[AuthorText]:
    """Each document is a work of its own."""
    root, files = folders[0].parent, [file for folder in folders for file in files_in(folder)]
    texts = [AuthorText(d.name.partition("/")[0], d.name, d.text) for d in read_each(files, root, encoding)]
    if not texts:
        raise UsageError(f"looked in the subfolders of {root} for documents, but could read none")
    return texts


def pairs_of(texts: Sequence[AuthorText]) -> list[LabelledPair]:
    """Pairs of an author's different works, and as many of two authors. No pair comes twice."""
    random, works = np.random.default_rng(0), defaultdict[str, dict[str, int]](dict)
    seen = set()
    for number, text in enumerate(texts):
        if (key := hash(text.text)) not in seen:  # a second copy is no other work
            seen.add(key)
            works[text.author].setdefault(text.work, number)
    groups = [random.permutation(list(own.values()))[:_MOST_WORKS].tolist() for own in works.values()]
    same = [pair for group in groups for pair in combinations(group, 2)]
    same = [same[number] for number in random.permutation(len(same))[:_MOST_PAIRS]]
    author_of = {number: author for author, group in enumerate(groups) for number in group}
    drawn = np.sort(random.choice(list(author_of), (20 * len(same), 2))).tolist()
    different = list(dict.fromkeys((a, b) for a, b in drawn if author_of[a] != author_of[b]))[: len(same)]
    chosen = ((texts[first], texts[second]) for first, second in same + different)
    return [
        LabelledPair(number, (a.text,), b.text, a.author == b.author, (a.author, b.author))
        for number, (a, b) in enumerate(chosen)
    ]
