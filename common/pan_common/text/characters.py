"""A property of each of a text's characters, looked up for all of them at once."""

import sys
from collections.abc import Callable

import numpy as np

_LAST = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], np.uint64)


class CharacterTable:
    """Filled as characters are met. The property is a byte other than 0."""

    def __init__(self, property_of: Callable[[str], int]) -> None:
        self._property_of, self._table = property_of, np.zeros(sys.maxunicode + 1, np.uint8)
        self._ascii = bytes(property_of(chr(point)) for point in range(128)).ljust(256)

    def of(self, text: str) -> np.ndarray:
        if text.isascii():
            return np.frombuffer(text.encode().translate(self._ascii), np.uint8)
        points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        if not (found := self._table.take(points)).all():
            for point in set(points[found == 0].tolist()):
                self._table[point] = self._property_of(chr(point))
            found = self._table.take(points)
        return found


def last_bytes(characters: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Up to eight of each span's, as one number."""
    padded = bytes(8) + characters.tobytes()
    return np.ndarray(len(characters) + 1, "<u8", padded, strides=1)[ends] & _LAST.take(lengths, mode="clip")


def as_last_bytes(span: str) -> int:
    """The same of a short one in ASCII."""
    return int.from_bytes(span.encode().rjust(8, b"\0"), "little")
