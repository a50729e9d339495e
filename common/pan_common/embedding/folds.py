"""Embeddings that each lack some corpora and some authors, for trials on what they lack."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from pan_common.embedding.authors import Author, Corpus
from pan_common.embedding.config import EmbeddingSettings
from pan_common.embedding.training import Counted, train_embedding
from pan_common.io.files import drafting


@dataclass(frozen=True)
class Fold:
    number: int
    count: int
    left_out: frozenset[int]
    """Numbers of corpora."""

    def new_authors(self, corpus: Corpus) -> list[Author]:
        return list(corpus.authors) if corpus.number in self.left_out else self._split(corpus)[0]

    def learnt(self, corpora: Sequence[Corpus]) -> list[Corpus]:
        return [replace(c, authors=self._split(c)[1]) for c in corpora if c.number not in self.left_out]

    def _split(self, corpus: Corpus) -> tuple[list[Author], list[Author]]:
        """Authors of several works are dealt out evenly, and so are the rest."""
        places = np.argsort([len(author.works) < 2 for author in corpus.authors], kind="stable").argsort()
        is_new = places % self.count == self.number
        new, learnt = (
            [corpus.authors[n] for n in np.flatnonzero(side).tolist()] for side in (is_new, ~is_new)
        )
        return new, learnt


def plan_folds(corpora: Sequence[Corpus], count: int) -> list[Fold]:
    """Each corpus is left out once, unless it is the only one."""
    order = sorted(corpora, key=lambda corpus: (corpus.language, -len(corpus.authors)))
    dealt = [corpus.number for corpus in order] if len(corpora) > 1 else []
    return [Fold(number, count, frozenset(dealt[number::count])) for number in range(count)]


def embedding_of(
    counted: Counted, fold: Fold | None, settings: EmbeddingSettings, seed: int, work: Path
) -> dict[str, np.ndarray]:
    """Of all the data if `fold` is None. It is trained once, and then read from `work`."""
    name = "embedding" if fold is None else f"fold-{fold.number + 1}"
    file, checkpoint = work / f"{name}.weights", work / f"{name}.safetensors"
    if not file.exists():
        data = counted if fold is None else replace(counted, corpora=fold.learnt(counted.corpora))
        weights = train_embedding(data, settings, seed, checkpoint)
        with drafting(file) as draft:
            save_file({key: np.ascontiguousarray(array) for key, array in weights.items()}, draft)
        checkpoint.unlink(missing_ok=True)
    return load_file(file)
