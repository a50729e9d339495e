"""Embeddings that each lack some corpora and some authors, for trials on what they lack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from pan_common.embedding.authors import Author, Corpus
from pan_common.embedding.training import Languages
from pan_common.io.files import drafting
from pan_common.io.progress import progress


@dataclass(frozen=True)
class Fold:
    number: int
    count: int
    left_out: frozenset[int]
    """Numbers of corpora."""

    def new_authors(self, corpus: Corpus) -> list[Author]:
        return list(corpus.authors) if corpus.number in self.left_out else self._split(corpus)[0]

    def learnt(self, corpora: Sequence[Corpus]) -> list[Corpus]:
        """Whoever is new in one corpus is kept out of the others too."""
        new = {author.person for corpus in corpora for author in self.new_authors(corpus)} - {""}
        kept = ((c, self._split(c)[1]) for c in corpora if c.number not in self.left_out)
        return [replace(c, authors=[a for a in own if a.person not in new] or own) for c, own in kept]

    def _split(self, corpus: Corpus) -> tuple[list[Author], list[Author]]:
        """Authors of several works are dealt out evenly, and so are the rest."""
        places = np.argsort([len(author.works) < 2 for author in corpus.authors], kind="stable").argsort()
        is_new = places % self.count == self.number
        new, learnt = (
            [corpus.authors[n] for n in np.flatnonzero(side).tolist()] for side in (is_new, ~is_new)
        )
        return new, learnt


def plan_folds(corpora: Sequence[Corpus], count: int) -> list[Fold]:
    """Each corpus is left out once, unless it is the only one in its language."""
    order = sorted(corpora, key=lambda corpus: (corpus.language, -len(corpus.authors)))
    sizes = Counter(corpus.language for corpus in corpora)
    dealt = [corpus.number for corpus in order if sizes[corpus.language] > 1]
    return [Fold(number, count, frozenset(dealt[number::count])) for number in range(count)]


def embedding_of(languages: Languages, fold: Fold | None, work: Path) -> dict[str, np.ndarray]:
    """Of all the data if `fold` is None. Each language is trained once, and then read from `work`."""
    name = "embedding" if fold is None else f"fold-{fold.number + 1}"
    weights: dict[str, np.ndarray] = {}
    for code in progress(languages.codes, len(languages.codes), name, "languages"):
        file, checkpoint = work / f"{name}-{code}.weights", work / f"{name}-{code}.safetensors"
        if not file.exists():
            corpora = fold.learnt(languages.corpora(code)) if fold else languages.corpora(code)
            trained = languages.train(code, corpora, checkpoint)
            with drafting(file) as draft:
                save_file({key: np.ascontiguousarray(array) for key, array in trained.items()}, draft)
            checkpoint.unlink(missing_ok=True)
        weights |= load_file(file)
    return weights
