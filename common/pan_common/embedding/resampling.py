"""Cosines from random parts of the habits, to show whether a finding rests on a few of them."""

from collections.abc import Iterator

import numpy as np

from pan_common.embedding.space import PARTS
from pan_common.embedding.vectors import Embedded

_BLOCKS, _BLOCKS_DRAWN = 40, 10


def resampled_cosines(texts: Embedded, draws: int) -> Iterator[np.ndarray]:
    """Tables of shape (texts, texts). Overlapping n-grams repeat each other, so a draw of all the habits
    with replacement would differ too little from the whole. Each has a quarter of them."""
    random, norms = np.random.default_rng(0), np.exp(texts.measures[:, 2])
    habits = texts.vectors.reshape(len(texts), len(PARTS), -1)
    blocks = np.array_split(random.permutation(habits.shape[2]), _BLOCKS)
    parts = (habits[..., block].reshape(len(texts), -1).astype(np.float32) for block in blocks)
    products = np.stack([part @ part.T for part in parts])
    for _ in range(draws):
        table = products[random.choice(_BLOCKS, _BLOCKS_DRAWN, replace=False)].sum(0)
        scale = norms / np.sqrt(table.diagonal() + 1e-9)
        yield table * scale * scale[:, None]
