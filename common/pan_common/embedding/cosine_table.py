"""The cosines between all the texts of a collection, in little memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse

from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.vectors import Vectors, in_batches, self_similarities
from pan_common.io.progress import progress

_ROWS_AT_ONCE, _HABITS_AT_ONCE = 500, 1000
_STRETCH = 64  # keeps small values among float16's normal numbers, which are quick to convert


@dataclass(frozen=True)
class Embedded:
    styles: list[np.ndarray]
    """For each part, float16 of shape (texts, habits)."""

    rare_words: sparse.csr_array
    lengths: np.ndarray
    """Of each text's passages."""

    self_similarities: np.ndarray
    """Of its middle passage."""

    @classmethod
    def of(cls, texts: Sequence[str], space: Space) -> "Embedded":
        styles = [np.empty((len(texts), len(space.vocabulary)), np.float16) for _ in PARTS]
        rare_words, lengths, alike = [], list[int](), []
        for batch in progress(in_batches(texts), len(texts), "embedding", "texts", size=len):
            passages = [space.vocabulary.tally(text).passages() for text in batch]
            vectors = Vectors.of_texts(passages, space)
            for stored, part in zip(styles, vectors.styles, strict=True):
                stored[len(lengths) : len(lengths) + len(batch)] = part * _STRETCH
            rare_words.append(vectors.rare_words)
            alike.append(self_similarities([own[len(own) // 2] for own in passages], space))
            lengths += [own[0].length for own in passages]
        return cls(styles, sparse.vstack(rare_words), np.array(lengths), np.concatenate(alike))

    def into_tables(self) -> list[np.ndarray]:
        """For each kernel, float16 of shape (texts, texts). Each part is freed once it has its table."""
        return [*(_dense_gram(self.styles.pop(0)) for _ in PARTS), _sparse_gram(self.rare_words)]


def _dense_gram(vectors: np.ndarray) -> np.ndarray:
    table = np.empty((len(vectors), len(vectors)), np.float16)
    blocks = [slice(start, start + 5 * _ROWS_AT_ONCE) for start in range(0, len(vectors), 5 * _ROWS_AT_ONCE)]
    tiles = list(combinations_with_replacement(blocks, 2))
    for rows, columns in progress(tiles, len(tiles), "comparing", "blocks"):
        total = np.zeros(table[rows, columns].shape, np.float32)
        for start in range(0, vectors.shape[1], _HABITS_AT_ONCE):
            left = vectors[rows, start : start + _HABITS_AT_ONCE].astype(np.float32)
            right = (
                left
                if rows == columns
                else vectors[columns, start : start + _HABITS_AT_ONCE].astype(np.float32)
            )
            total += left @ right.T
        table[rows, columns] = total / _STRETCH**2
        table[columns, rows] = table[rows, columns].T
    return table


def _sparse_gram(vectors: sparse.csr_array) -> np.ndarray:
    table, transposed = np.empty((vectors.shape[0],) * 2, np.float16), vectors.T.tocsr()
    for start in range(0, len(table), _ROWS_AT_ONCE):
        table[start : start + _ROWS_AT_ONCE] = (vectors[start : start + _ROWS_AT_ONCE] @ transposed).toarray()
    return table
