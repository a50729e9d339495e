"""The cosines between all the texts of a collection, in little memory."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.vectors import Embedded, in_batches
from pan_common.io.progress import progress

_ROWS_AT_ONCE, _HABITS_AT_ONCE = 2500, 1000
_STRETCH = 64  # keeps small values among float16's normal numbers, which are quick to convert


def embedded_in_half_precision(texts: Sequence[str], space: Space) -> Embedded:
    """Its vectors are stretched, and only for tables of cosines."""
    vectors, measures = np.empty((len(texts), len(PARTS) * len(space.vocabulary)), np.float16), []
    start = 0
    for batch in progress(in_batches(texts), len(texts), "embedding", "texts", size=len):
        found = Embedded.of(space.vocabulary.tallies(batch), space)
        vectors[start : (start := start + len(batch))] = found.vectors * _STRETCH
        measures.append(found.measures)
    return Embedded(vectors, np.concatenate(measures))


def cosine_table(texts: Sequence[str], space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Float16 of shape (texts, texts), and `Embedded.measures`."""
    embedded = embedded_in_half_precision(texts, space)
    vectors, table = embedded.vectors, np.empty((len(texts), len(texts)), np.float16)
    blocks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(texts), _ROWS_AT_ONCE)]
    tiles = list(combinations_with_replacement(blocks, 2))
    for rows, columns in progress(tiles, len(tiles), "comparing", "blocks"):
        total = np.zeros(table[rows, columns].shape, np.float32)
        for start in range(0, vectors.shape[1], _HABITS_AT_ONCE):
            habits = vectors[:, start : start + _HABITS_AT_ONCE]
            left = habits[rows].astype(np.float32)
            total += left @ (left if rows == columns else habits[columns].astype(np.float32)).T
        table[rows, columns] = total / _STRETCH**2
        table[columns, rows] = table[rows, columns].T
    return table, embedded.measures
