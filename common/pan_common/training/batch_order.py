"""Which examples each training step takes."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np


class BatchOrder:
    """Each example once an epoch, in full batches of examples from one bucket. Seeded."""

    def __init__(self, buckets: np.ndarray, batch_sizes: Mapping[int, int], seed: int) -> None:
        self._members = [(np.flatnonzero(buckets == key), size) for key, size in batch_sizes.items()]
        self._seed = seed
        self._epoch = lru_cache(2)(self._shuffle)
        self.steps_per_epoch = sum(-(-len(members) // size) for members, size in self._members)

    @classmethod
    def unbucketed(cls, count: int, batch_size: int, seed: int) -> "BatchOrder":
        return cls(np.zeros(count, np.int8), {0: batch_size}, seed)

    def steps(self, epochs: float) -> int:
        return int(np.ceil(epochs * self.steps_per_epoch))

    def __getitem__(self, step: int) -> np.ndarray:
        epoch, batch = divmod(step, self.steps_per_epoch)
        return self._epoch(epoch)[batch]

    def _shuffle(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self._seed, epoch])
        batches = [
            batch
            for members, size in self._members
            for batch in np.resize(random.permutation(members), (-(-len(members) // size), size))
        ]
        return [batches[index] for index in random.permutation(len(batches))]
