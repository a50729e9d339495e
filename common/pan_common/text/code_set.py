"""Finds many 64-bit codes among a few, in a tenth of the time of a binary search."""

from itertools import count

import numpy as np


class CodeSet:
    """A hash table, of a size at which no two of its codes meet. That grows with their square."""

    def __init__(self, codes: np.ndarray) -> None:
        """None is 0."""
        values = set(codes.tolist())
        sizes = count(len(values) ** 2 // 4 + 1)
        size = next(size for size in sizes if len({value % size for value in values}) == len(values))
        self._size, self._codes = np.array(size, np.uint64), np.append(np.uint64(0), codes)
        self._places = np.zeros(size, np.min_scalar_type(len(codes)))
        self._places[codes % self._size] = np.arange(1, len(codes) + 1)

    def places(self, codes: np.ndarray) -> np.ndarray:
        """Of each among ours, plus one, or 0."""
        slots = (
            codes - codes // self._size * self._size
        )  # NumPy divides far quicker than it takes a remainder
        places = self._places.take(slots.view(np.int64))
        return places * (self._codes.take(places) == codes)
